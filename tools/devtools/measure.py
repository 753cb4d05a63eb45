"""One timed run of a vmaf command, and the comparison of two runs' scores."""

import json
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.project import Command, DevError, quietly

Scores = dict[tuple[int, str], float | None]  # by frame and name; None is not finite
LOG_FLAGS = ("--gpumask=1", "--quiet", "--json", "--output")


@dataclass(frozen=True)
class Measurement:
    ms_per_frame: float
    peak_mb: float
    scores: Scores


def read_scores(program: object, log: Path) -> Scores:
    try:
        scores = {
            (frame["frameNum"], name): value
            for frame in json.loads(log.read_text())["frames"]
            for name, value in frame["metrics"].items()
        }
    except (OSError, ValueError, KeyError) as error:
        raise DevError(f"{program} wrote no readable log: {error}") from error
    if not scores:
        raise DevError(f"{program} logged no score")
    return scores


def measure(
    command: Command, log_flags: Sequence[str] = LOG_FLAGS, names: Sequence[str] = ()
) -> Measurement:
    """The path of the log goes last. With `names`, it is a pattern for one log of each name."""
    with tempfile.TemporaryDirectory() as folder:
        log, memory = Path(folder, "{name}.json" if names else "log.json"), Path(folder, "memory")
        # A process inherits its parent's peak size across fork and exec, so a parent as small as
        # GNU time has to start it.
        timed = ["time", "--format=%M", f"--output={memory}", *map(str, command)]
        start = time.perf_counter()
        quietly([*timed, *log_flags, log])
        seconds = time.perf_counter() - start
        logs = [log.with_stem(name) for name in names] or [log]
        scores = [read_scores(command[0], path) for path in logs]
        peak_kib = int(memory.read_text())
    frames = len({frame for frame, _ in scores[0]})
    return Measurement(1000 * seconds / frames, peak_kib * 1024 / 1e6, merged(scores))


def merged(logs: Sequence[Scores]) -> Scores:
    """The scores of several encodes. Those after the first get their number."""
    return {
        (frame, f"{name} of encode {number + 1}" if number else name): value
        for number, log in enumerate(logs)
        for (frame, name), value in log.items()
    }


def in_turn(runs: Sequence[Measurement]) -> Measurement:
    """Runs made one after the other, as one."""
    return Measurement(
        sum(run.ms_per_frame for run in runs),
        max(run.peak_mb for run in runs),
        merged([run.scores for run in runs]),
    )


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
