"""enable_nvtx with and without enable_cuda, from either source root, and on Windows."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import VMAF, main

ROOT = Path(__file__).resolve().parents[3]
NVCC = shutil.which("nvcc", path=f"{os.environ['PATH']}:/usr/local/cuda/bin:/opt/cuda/bin")
TRACES = re.compile(rb"nvtx[A-Z]\w+|vmaf_nvtx_\w+|NVTX_\w+|fetch idx")
WINDOWS = """
[binaries]
c = 'cc'
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
"""

needs_nvcc = unittest.skipUnless(NVCC, "nvcc is not installed")


def run(*command, **options):
    return subprocess.run(command, text=True, capture_output=True, check=False, **options)


class ThisBuild(unittest.TestCase):
    def test_the_binaries_hold_nvtx_only_if_it_is_on(self):
        for binary in (VMAF, os.environ["VMAF_LIBRARY"]):
            found = set(TRACES.findall(Path(binary).read_bytes()))
            if os.environ["VMAF_HAVE_NVTX"]:
                self.assertLessEqual({b"NVTX_DISABLE", b"fetch idx"}, found)
            else:
                self.assertEqual(found, set())


@unittest.skipIf(os.environ["VMAF_SANITIZED"], "these do not use the sanitized build")
class Configure(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.build = self.folder / "build"

    def configure(self, source, cuda, nvtx, *more):
        options = [f"-Denable_cuda={json.dumps(cuda)}", f"-Denable_nvtx={json.dumps(nvtx)}"]
        # Without optimisation, nothing is left out that a debug build would keep.
        options += ["-Denable_tests=false", "-Doptimization=0", f"-Dmodel_dir={self.folder}"]
        return run("meson", "setup", self.build, source, *options, *more)

    def compiled_traces(self, source, cuda, nvtx):
        """Configures, compiles the tracing files alone, and returns what they hold of NVTX."""
        done = self.configure(source, cuda, nvtx)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        commands = json.loads((self.build / "compile_commands.json").read_text())
        objects = [c["output"] for c in commands if re.search(r"base/trace\w*\.c$", c["file"])]
        self.assertEqual(len(objects), 2 if nvtx else 1)
        done = run("ninja", "-C", self.build, *objects)
        self.assertEqual(done.returncode, 0, done.stdout)
        return set(TRACES.findall(b"".join((self.build / name).read_bytes() for name in objects)))

    def test_neither_option_compiles_no_range(self):
        self.assertEqual(self.compiled_traces(ROOT, cuda=False, nvtx=False), set())

    @needs_nvcc
    def test_cuda_alone_compiles_no_range(self):
        self.assertEqual(self.compiled_traces(ROOT, cuda=True, nvtx=False), set())

    @needs_nvcc
    def test_both_options_compile_the_ranges_from_core_too(self):
        found = self.compiled_traces(ROOT / "core", cuda=True, nvtx=True)
        self.assertLessEqual({b"vmaf_nvtx_push", b"nvtxDomainRangePushEx"}, found)

    def test_nvtx_alone_is_refused_with_the_remedy(self):
        done = self.configure(ROOT, False, True)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stdout, "ERROR: .*add -Denable_cuda=true")

    def test_windows_turns_it_off_before_looking_for_anything(self):
        cross_file = self.folder / "windows.ini"
        cross_file.write_text(WINDOWS)
        output = self.configure(ROOT, False, True, "--cross-file", cross_file).stdout
        before, warning, _ = output.partition("Windows, so enable_nvtx is turned off")
        self.assertTrue(warning, output)
        self.assertNotRegex(before, "(?i)dependency")
        self.assertNotIn("add -Denable_cuda", output)


if __name__ == "__main__":
    main()
