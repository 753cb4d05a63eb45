"""One timed run of a vmaf command, and the comparison of two runs' scores."""

import json
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from devtools.project import Command, DevError, quietly

Scores = dict[tuple[int, str], float | None]  # by frame and name; None is not finite


@dataclass(frozen=True)
class Measurement:
    ms_per_frame: float
    peak_mb: float
    scores: Scores


def measure(command: Command) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        log, memory = Path(folder, "log.json"), Path(folder, "memory")
        # A process inherits its parent's peak size across fork and exec, so a parent as small as
        # GNU time has to start it.
        timed = ["time", "--format=%M", f"--output={memory}", *map(str, command)]
        start = time.perf_counter()
        quietly([*timed, "--gpumask=1", "--quiet", "--json", "--output", log])
        seconds = time.perf_counter() - start
        try:
            frames = json.loads(log.read_text())["frames"]
            scores = {
                (frame["frameNum"], name): value
                for frame in frames
                for name, value in frame["metrics"].items()
            }
        except (OSError, ValueError, KeyError) as error:
            raise DevError(f"{command[0]} wrote no readable log: {error}") from error
        if not scores:
            raise DevError(f"{command[0]} logged no score")
        peak_kib = int(memory.read_text())
    return Measurement(1000 * seconds / len(frames), peak_kib * 1024 / 1e6, scores)


def disagreement(ours: Scores, theirs: Scores, tolerance: float) -> str | None:
    """The first place where two logs differ by more than `tolerance`."""
    for frame, name in sorted(ours.keys() ^ theirs.keys()):
        return (
            f"frame {frame}: only {'we log' if (frame, name) in ours else 'the peer logs'} {name}"
        )
    for (frame, name), our in ours.items():
        their = theirs[frame, name]
        if our != their and (our is None or their is None or abs(our - their) > tolerance):
            return f"frame {frame}: {name} is {our}, and the peer's is {their}"
    return None
