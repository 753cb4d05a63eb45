"""Installs a wheel, and then the last commit through Git, in clean environments, and scores."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from devtools import packages, synthetic
from devtools.project import ROOT, DevError, capture, quietly, say
from devtools.tally import Tally

SCORE = """
import sys, vmaf
files = vmaf.score(*sys.argv[1:])
assert files == vmaf.score(*map(vmaf.read_frames, sys.argv[1:]))
print(repr(files.pool()))
"""


def new_environment(folder: Path) -> Path:
    quietly([sys.executable, "-m", "venv", folder])
    return folder / "bin"


def check_scores(programs: Path, pair: tuple[Path, Path]) -> None:
    """Python and the command, run from outside the checkout, must agree."""
    home, log = programs.parent, programs.parent / "log.json"
    score = float(quietly([programs / "python", "-I", "-W", "ignore", "-c", SCORE, *pair], home))
    quietly([programs / "vmaf", "-r", pair[0], "-d", pair[1], "--precision=max", "-o", log], home)
    pooled = json.loads(log.read_bytes())["pooled_metrics"]
    means = [pooled[name]["mean"] for name in pooled if name.startswith("vmaf")]
    if means != [score] or not 0 < score < 100:
        raise DevError(f"Python gives {score} for {pair[1].name}, and the command {means}")


def check_installation(source: str | Path, home: Path, pairs: list[tuple[Path, Path]]) -> None:
    programs = new_environment(home)
    quietly([programs / "pip", "install", source], home)
    installed = quietly([programs / "pip", "freeze", "--disable-pip-version-check"], home)
    if (names := [line[:4] for line in installed.splitlines()]) != ["nump", "vmaf"]:
        raise DevError(f"more than NumPy came with the package: {names}")
    for pair in pairs:
        check_scores(programs, pair)
    quietly([programs / "python", "-I", "-m", "vmaf", "models"], home)


def check_refusal(pip: Path, scratch: Path) -> None:
    """With no library to be found, the build must fail and name the packages."""
    hidden = {"PKG_CONFIG_LIBDIR": str(scratch / "nowhere"), "PKG_CONFIG_PATH": ""}
    done = capture([pip, "wheel", "--no-deps", ROOT], scratch, hidden)
    if not done.returncode or "libjansson-dev libdav1d-dev libavformat-dev" not in done.stdout:
        raise DevError(f"the missing packages were not named:\n{done.stdout}")


def check_wheel(pip: Path, scratch: Path, pairs: list[tuple[Path, Path]]) -> None:
    quietly([pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], scratch)
    check_installation(next(scratch.glob("vmaf-*.whl")), scratch / "from-wheel", pairs)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="tools/dev wheel-check", description=__doc__).parse_args(arguments)
    packages.ensure([*packages.BUILD, *packages.FEATURES, *packages.PYTHON, *packages.FFMPEG])
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="vmaf-wheel-") as folder:
        scratch = Path(folder)
        reference, distorted = synthetic.pair("sample", 576, 324, 24)
        encode = scratch / "encode.mp4"  # for the libav module
        quietly(["ffmpeg", "-i", reference, "-codec:v", "mpeg4", encode])
        pairs = [(reference, distorted), (reference, encode)]
        pip = new_environment(scratch / "builder") / "pip"
        checks: dict[str, Callable[[], None]] = {
            "missing libraries are named": lambda: check_refusal(pip, scratch),
            "a wheel": lambda: check_wheel(pip, scratch, pairs),
            "pip install git+file://": lambda: check_installation(
                f"git+{ROOT.as_uri()}", scratch / "from-git", pairs
            ),
        }
        for name, check in checks.items():
            say(name)
            try:
                check()
                tally.passed += 1
            except DevError as error:
                tally.failed.append(f"{name}: {error}")
    print(tally.report())
    return int(bool(tally.failed))
