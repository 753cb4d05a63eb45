"""Cross-compiles for AArch64, and checks the NEON kernels and the scores under qemu-user."""

import argparse
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from devtools import meson, packages
from devtools.project import ROOT, SHARED, Command, capture, cores
from devtools.tally import Tally

FOLDER = ROOT / "build-arm"
CROSS_FILE = Path(__file__).with_name("aarch64.ini")
OPTIONS = {
    "optimization": "2",
    "werror": "true",
    "enable_tests": "true",
    "dav1d": "disabled",
    "libav": "disabled",
}
# The oldest kind of AArch64 processor, so that any later instruction is a fault.
QEMU = ["qemu-aarch64", "-cpu", "cortex-a53"]
CHECKER = "core/test/checker/checker"
VIF_TERMS = "core/test/simd/test_vif_terms_neon"
CLI = "tools/vmaf"

# The checker makes one in so many of its runs. Kernels with NEON bodies of their own get most.
THINNING = {"adm": 12, "motion": 3, "psnr": 4, "vif": 3}
OTHER_THINNING = 40
# Even one run of each of their cases is slow, so the sample leaves them to the scores below.
SLOW = ("cambi", "float_ms_ssim", "speed_chroma")
# Name: (cases, arguments).
CONFORMANCE = {
    "NEON": ("^(core/(sparks16|neg-akiyo)|v1/(odd|cambi-sky)|metrics/odd|float/small)$", []),
    "C": ("^core/small$", ["--cpumask", "1"]),
}


def run_tap(name: str, command: Command) -> dict[str, object]:
    """The program's outcome, in the form of a line of Meson's test log."""
    done = capture([*QEMU, *command], env={"CMOCKA_MESSAGE_OUTPUT": "TAP"})
    print(done.stdout, end="", flush=True)
    result = "FAIL" if done.returncode else "OK"
    return {"name": name, "result": result, "returncode": done.returncode, "stdout": done.stdout}


def check_kernels(full: bool, tally: Tally) -> None:
    programs: dict[str, Command] = {"vif_terms": [FOLDER / VIF_TERMS]} if full else {}
    for cases in sorted(ROOT.glob("core/test/checker/cases/*.txt")):
        thin = 1 if full else THINNING.get(cases.stem, OTHER_THINNING)
        if full or cases.stem not in SLOW:
            programs[cases.stem] = [FOLDER / CHECKER, "--isa=neon", f"--thin={thin}", cases.stem]
    with ThreadPoolExecutor(cores()) as pool:
        for record in pool.map(run_tap, programs, programs.values()):
            tally.add_meson(record)


def record(name: str, passed: bool, output: str, tally: Tally) -> None:
    print(f"{name}: {output.rstrip()}", flush=True)
    if passed:
        tally.passed += 1
    else:
        tally.failed.append(name)


def check_cpumask(vmaf: Path, tally: Tally) -> None:
    """Bit 1 turns NEON off, and the bits of x86's later instruction sets do not."""
    clip = FOLDER / "grey.y4m"
    clip.write_bytes(b"YUV4MPEG2 W32 H32 F25:1 Cmono\nFRAME\n" + b"\x80" * 32 * 32)
    for mask, isa in {"0": "neon", "62": "neon", "1": "c", "-1": "c"}.items():
        done = capture([vmaf, "-r", clip, "-d", clip, "--backend", "cpu", "--cpumask", mask])
        passed = done.returncode == 0 and f"cpu ({isa})" in done.stdout
        record(f"--cpumask {mask}", passed, isa if passed else done.stdout, tally)


def check_scores(vmaf: Path, full: bool, tally: Tally) -> None:
    if not SHARED.is_dir():
        tally.skipped.append("agreement with libvmaf: there is no ../shared")
        return
    for name, (cases, arguments) in CONFORMANCE.items():
        only = "" if full else cases
        done = capture(
            [sys.executable, SHARED / "bin/conform", vmaf, "--only", only, "--", *arguments]
        )
        record(f"agreement with libvmaf, {name}", done.returncode == 0, done.stdout, tally)


def emulated_cli() -> Path:
    """A script that stands for the AArch64 vmaf."""
    script = FOLDER / "vmaf-in-qemu"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*QEMU, str(FOLDER / CLI)])} "$@"\n')
    script.chmod(0o755)
    return script


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev arm-check", description=__doc__)
    parser.add_argument("--full", action="store_true", help="every case, rather than a sample")
    full = parser.parse_args(arguments).full
    packages.ensure([*packages.ARM, *(packages.FFMPEG if full and SHARED.is_dir() else [])])
    models = {"model_dir": str(SHARED / "models")} if SHARED.is_dir() else {}
    meson.configure(FOLDER, {**OPTIONS, **models}, cross_file=CROSS_FILE)
    meson.compile_targets(FOLDER, [CHECKER, CLI, *([VIF_TERMS] if full else [])])

    tally, vmaf = Tally(), emulated_cli()
    check_kernels(full, tally)
    check_cpumask(vmaf, tally)
    check_scores(vmaf, full, tally)
    print(tally.report())
    return int(bool(tally.failed))
