"""Builds the vmaf command, and becomes it."""

import json
import os
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import NoReturn

from devtools import packages, prepare, synthetic
from devtools.project import say


def score_sample(vmaf: Path) -> int:
    """Prints the score itself, since vmaf prints one only on a terminal."""
    ref, dist = synthetic.pair("sample", 576, 324, 24)
    inputs = ["-r", os.path.relpath(ref), "-d", os.path.relpath(dist)]
    say(f"scoring a generated pair: vmaf {shlex.join(inputs)}")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.json")
        done = subprocess.run([vmaf, *inputs, "--quiet", "--json", "-o", log], check=False)
        if done.returncode:
            return done.returncode
        for name, pooled in json.loads(log.read_text())["pooled_metrics"].items():
            if name.startswith("vmaf"):
                print(f"{name}: {pooled['mean']:.6f}")
    return 0


def become(program: str | Path, arguments: list[str]) -> NoReturn:
    # Python ignores these signals, and a program that replaces it would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *arguments])


def main(arguments: list[str]) -> int:
    vmaf = prepare.cli(packages.BUILD)
    return become(vmaf, arguments) if arguments else score_sample(vmaf)
