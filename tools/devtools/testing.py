"""Builds everything, and runs the Meson tests and the Python ones."""

import argparse
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from devtools import cuda, meson, packages, prepare, python_package
from devtools.project import ROOT, DevError, cores
from devtools.tally import Tally

SANITIZE_FOLDER = ROOT / "build-sanitize"
# Line numbers are enough for a report. Tracking variables too makes SIMD files compile for minutes.
SANITIZE_FLAGS = "-g1 -fno-sanitize-recover=all"
SANITIZE_OPTIONS = {
    "b_sanitize": "address,undefined",
    "b_lundef": "false",  # Clang leaves the runtime out of shared libraries
    "optimization": "1",
    "debug": "false",
    "c_args": SANITIZE_FLAGS,
}
# A report aborts, as its usual exit status of 1 would satisfy a test that expects a refusal.
SANITIZE_ENV = {
    "ASAN_OPTIONS": "abort_on_error=1",
    "UBSAN_OPTIONS": "halt_on_error=1:abort_on_error=1:print_stacktrace=1",
}
SANITIZE_SLOWDOWN = 4


def run_meson_tests(folder: Path, sanitize: bool, tally: Tally) -> None:
    log = folder / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    command = ["meson", "test", "-C", str(folder), "--no-rebuild", "--print-errorlogs"]
    command += [f"--num-processes={cores()}"]
    command += [f"--timeout-multiplier={SANITIZE_SLOWDOWN}"] if sanitize else []
    env = {**os.environ, "VMAF_OFFLINE": "1", **(SANITIZE_ENV if sanitize else {})}
    status = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, check=False).returncode
    records = log.read_bytes().splitlines() if log.exists() else []
    for record in records:
        tally.add_meson(json.loads(record))
    if not records or (status and not tally.failed):
        tally.failed.append(f"meson test: ran {len(records)} programs, exit status {status}")


def run_own_tests(tally: Tally) -> None:
    tests = unittest.TestLoader().discover(str(Path(__file__).with_name("test")))
    tally.add_unittest(unittest.TextTestRunner(sys.stdout, buffer=True).run(tests))


def meson_option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not OPTION=VALUE")
    return name, value


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev test", description=__doc__)
    parser.add_argument("--sanitize", action="store_true", help="under ASan and UBSan")
    parser.add_argument(
        "-D",
        dest="meson",
        metavar="OPTION=VALUE",
        type=meson_option,
        action="append",
        default=[],
        help="a Meson option, which the build folder keeps",
    )
    options = parser.parse_args(arguments)
    folder, needs = prepare.BUILD, [*packages.TEST, *packages.PYTHON]
    settings = python_package.options()
    if options.sanitize:
        folder, needs, settings = SANITIZE_FOLDER, packages.SANITIZE, SANITIZE_OPTIONS
    tally = Tally()
    backend = (
        cuda.known(cuda.OFF) if ("enable_cuda", "false") in options.meson else cuda.options(folder)
    )
    settings = {"enable_tests": "true", **backend, **settings, **dict(options.meson)}
    if settings["enable_cuda"] != "true":
        tally.skipped.append(f"the CUDA backend: {cuda.why_absent() or 'it is turned off'}")
    elif options.sanitize:
        settings.setdefault("cpp_args", SANITIZE_FLAGS)  # for the simulator
    try:
        prepare.configured(folder, needs, settings)
        meson.compile_targets(folder, ["all", "meson-test-prereq"])
        run_meson_tests(folder, options.sanitize, tally)
        if settings.get("python"):
            python_package.run_tests(folder, tally)
    except DevError as error:
        print(error, file=sys.stderr, flush=True)
        tally.failed.append(f"the build in {folder.name}/")
    if not options.sanitize:
        run_own_tests(tally)
    print(tally.report())
    return int(bool(tally.failed))
