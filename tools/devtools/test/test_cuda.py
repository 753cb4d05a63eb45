import os
import subprocess
import sys
import time
import unittest
from dataclasses import replace
from unittest import mock

from toy import ToyCase, write

from devtools import gpu_check, gpu_checks, gpu_rows, meson, packages

SIMULATOR = """
shared_library('cuda', 'cuda.c', soversion: 1)
"""
USES_KIT = """
project('user', 'c')
libraries = [dependency('jansson', version: '>= 2.10'), dependency('cmocka')]
executable('user', 'user.c', dependencies: libraries)
"""


class StandIns(ToyCase):
    def script(self, name, body):
        path = self.home / "toolkit/bin" / name
        write(path, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path


class Toolkit(StandIns):
    def setUp(self):
        super().setUp()
        nvcc = self.script("nvcc", "echo sm_75; echo sm_86; echo sm_90")
        self.script("nvidia-smi", "echo No devices were found; exit 6")
        self.env.update(VMAF_CUDA="", PATH=f"{nvcc.parent}:{os.environ['PATH']}")

    def options(self, *command):
        self.dev(*command)
        with mock.patch.object(meson, "ROOT", self.root):
            options = meson.current_options(self.root / "build")
        return options["enable_cuda"], options["gpu_architectures"]

    def test_run_takes_cuda_only_for_a_gpu_that_nvcc_serves(self):
        self.assertEqual(self.options("run", "x"), ("false", ""))
        self.script("nvidia-smi", "echo 6.1")
        self.assertEqual(self.options("run", "x"), ("false", ""))
        self.script("nvidia-smi", "echo 9.0; echo 8.9; echo 9.0")
        self.assertEqual(self.options("run", "x"), ("true", "86,90"))

    def test_the_tests_take_cuda_without_a_gpu(self):
        self.assertEqual(self.options("test"), ("true", "90"))

    def test_sim_becomes_the_command_and_selects_the_build(self):
        write(self.root / "core/test/cuda_sim/meson.build", SIMULATOR)
        write(self.root / "core/test/cuda_sim/cuda.c", "int simulated;")
        with (self.root / "meson.build").open("a") as file:
            file.write("subdir('core/test/cuda_sim')\n")
        done = self.dev("sim", "sh", "-c", 'echo $PPID; ls "${LD_LIBRARY_PATH%%:*}"; vmaf x')
        self.assertRegex(done.stdout, rf"(?s)\A{os.getpid()}\n.*libcuda\.so\.1\n.*embedded 0")
        self.assertEqual(done.returncode, 7)
        self.assertEqual(self.dev("sim", "absent").stderr, "dev: absent: no such command\n")

    def test_gpu_check_refuses_a_machine_with_no_gpu(self):
        done = self.dev("gpu-check")
        self.assertEqual(done.returncode, 1)
        self.assertIn("no GPU", done.stderr)

    @unittest.skipIf(packages.missing(packages.TEST), "the test packages are not installed")
    def test_a_moved_kit_supplies_the_libraries(self):
        self.assertEqual(self.dev("gpu-check", "--prepare").returncode, 0)
        root = self.root.rename(self.home / "moved")
        write(root / "meson.build", USES_KIT)
        write(root / "user.c", "#include <jansson.h>\nint main(void) { return !json_true(); }")
        build = (
            "from devtools import gpu_check as g\n"
            "g.meson.configure(g.FOLDER, {}, env=g.gpu_kit.build_environment())\n"
            "g.meson.compile_targets(g.FOLDER, ['user'])"
        )
        subprocess.run(
            [sys.executable, "-c", build], cwd=root / "tools", check=True, capture_output=True
        )
        loaded = subprocess.check_output(["ldd", root / "build-gpu/user"], text=True)
        self.assertIn("gpu-kit/lib/libjansson.so", loaded)


class Verdicts(StandIns):
    """What gpu-check makes of programs that stand in for those on a GPU."""

    def setUp(self):
        super().setUp()
        self.program = self.script("program", "")
        self.rig = gpu_checks.Rig(*[self.program] * 3, {}, False, self.home, time.monotonic() + 600)
        self.work = gpu_rows.of_features("psnr", "psnr")

    def verdict(self, body, check, *arguments):
        self.script("program", body)
        with mock.patch.object(gpu_check, "say"):
            return gpu_check.attempt(self.rig, ("", lambda rig: check(rig, *arguments))).verdict

    def test_a_missed_target_fails_only_on_the_gpu_that_it_is_for(self):
        row = gpu_rows.Speed(self.work, target=100)
        for gpu, fps, want in (("H100", 99, "FAIL"), ("H100", 100, "ok"), ("L4", 99, "ok")):
            body = f"echo 'backend: cuda (NVIDIA {gpu}): psnr_cuda'; echo fps: {fps}"
            self.assertEqual(self.verdict(body, gpu_checks.speed, row), want)

    def test_a_twin_that_was_not_used_fails(self):
        for rest, want in (("; cpu (avx2): psnr", "FAIL"), ("", "ok")):
            body = f"echo 'backend: cuda (L4): vif_cuda{rest}'; echo fps: 1"
            self.assertEqual(self.verdict(body, gpu_checks.speed, gpu_rows.Speed(self.work)), want)

    def test_a_checker_that_skips_the_gpu_fails(self):
        for end, want in (("", "ok"), (" # SKIP no driver", "FAIL")):
            body = f"echo 'ok 1 - psnr, cuda: equals the reference, 9 runs{end}'"
            self.assertEqual(self.verdict(body, gpu_checks.kernels, "psnr"), want)

    def test_one_different_digit_fails(self):
        body = 'for log; do :; done; case "$*" in '
        body += '*no_cuda*) echo 0,1.5 >"$log";; *--output*) echo 0,{} >"$log"; esac'
        row = gpu_rows.Speed(self.work)
        for score, want in (("1.5", "ok"), ("1.51", "FAIL")):
            self.assertEqual(self.verdict(body.format(score), gpu_checks.arrival_parity, row), want)

    def test_a_sanitizer_that_is_missing_or_refuses_is_skipped(self):
        for tool, body, want in (
            (None, "", "SKIP"),
            (self.program, "echo Device not supported; exit 1", "SKIP"),
            (self.program, "echo ERROR SUMMARY: 1 error; exit 1", "FAIL"),
            (self.program, "echo ERROR SUMMARY: 0 errors", "ok"),
        ):
            with mock.patch("devtools.cuda.tool", return_value=tool):
                self.assertEqual(
                    self.verdict(body, gpu_checks.sanitizer, "memcheck", self.work, 8), want
                )

    def test_a_check_past_the_deadline_fails(self):
        self.rig = replace(self.rig, deadline=0)
        self.assertEqual(self.verdict("exec sleep 600", gpu_checks.kernels, "psnr"), "FAIL")
