"""Per-frame scores from the vmaf command."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

TEACHER = "vmaf_v0.6.1"

Frame = dict[str, float]


class ScoringError(Exception):
    """The command could not score a pair."""


def score(program: Path, reference: Path, distorted: Path, models: Sequence[str]) -> list[Frame]:
    """Each frame's features and scores, by logged name. `models` are arguments for --model."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.json")
        command = [str(program), "-r", str(reference), "-d", str(distorted), "-q"]
        command += ["--json", "-o", str(log), *(f"--model={model}" for model in models)]
        try:
            done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        except OSError as error:
            raise ScoringError(f"cannot run {program}: {error.strerror}") from error
        if done.returncode:
            raise ScoringError(done.stderr.strip() or f"{program} exited with {done.returncode}")
        return [frame["metrics"] for frame in json.loads(log.read_bytes())["frames"]]
