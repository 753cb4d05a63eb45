"""Starts the vmaf command, which lives in the package so that it finds the modules beside it."""

import os
import signal
import sys

# pathlib would double the time that this takes.
PROGRAM = __file__.removesuffix("_command.py") + "vmaf"


def main() -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec keeps that
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["vmaf", *sys.argv[1:]])
