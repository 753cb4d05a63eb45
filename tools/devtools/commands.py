"""The table of subcommands. Each is a module with `main(arguments) -> exit code`."""

import importlib
import signal
import sys

from devtools.project import DevError, say
from vmaf import VmafError

# name: (module, summary)
COMMANDS = {
    "run": ("run", "set up, build and run vmaf; with no arguments, on a generated pair"),
    "test": ("testing", "set up, build and run all tests"),
    "python": ("python_package", "build the Python package, and run a Python that has it"),
    "wheel-check": ("wheel_check", "install the Python package in clean environments, and score"),
    "sim": ("sim", "run a command on the CUDA simulator"),
    "gpu-check": ("gpu_check", "check and time the CUDA backend on a GPU"),
    "arm-check": ("arm_check", "cross-compile for AArch64, and check NEON in an emulator"),
    "models": ("models", "find or download Netflix's models, and print their folder"),
    "install": ("packages", "install the Debian packages that a job needs"),
    "nsight": ("nsight", "install Nsight's tools for the tests, and print the path of nsys"),
    "bench": ("bench", "time vmaf, alone or against a libvmaf binary"),
    "bench-decode": ("bench_decode", "time the decoders against FFmpeg in pipes; check memory"),
    "ffmpeg-check": ("ffmpeg_check", "build FFmpeg against the library, and check its filter"),
    "install-check": ("install_check", "install from a clone and from an archive, and score"),
    "fuzz": ("fuzz", "run libFuzzer on the parsers"),
    "tsan": ("tsan", "run the library under ThreadSanitizer"),
    "scale-check": ("scale_check", "score a million small frames, and 8K at 16 bits"),
    "bench-report": ("bench_report", "time what --report adds to a run"),
    "lint": ("lint", "check the format, the C code, the Python code and its types"),
}


def usage() -> str:
    width = max(map(len, COMMANDS))
    rows = [f"  {name:{width}}  {summary}" for name, (_, summary) in COMMANDS.items()]
    return "\n".join(["usage: tools/dev COMMAND [ARGUMENTS]", "", *rows])


def main(arguments: list[str]) -> int:
    name = arguments[0] if arguments else ""
    if name in ("-h", "--help"):
        print(usage())
        return 0
    if name not in COMMANDS:
        say(f"unknown command {name!r}" if name else "no command given")
        print(usage(), file=sys.stderr)
        return 2
    try:
        module = importlib.import_module(f"devtools.{COMMANDS[name][0]}")
        return int(module.main(arguments[1:]))
    except (DevError, VmafError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
