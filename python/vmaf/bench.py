"""Times scoring arrays against the vmaf command, which reads the same frames from Y4M files."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import vmaf
from vmaf._cli import exit_status
from vmaf._command import PROGRAM

TARGET = 0.9  # of the command's speed


def best_times(rows: dict[str, Callable[[], object]], runs: int) -> dict[str, float]:
    """The rows take turns, so that a change in the machine's speed meets them all."""
    best = dict.fromkeys(rows, float("inf"))
    for _ in range(runs):
        for name, work in rows.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def compare(reference: Path, distorted: Path, threads: int, runs: int, log: Path) -> bool:
    readers = vmaf.read_frames(reference), vmaf.read_frames(distorted)
    clips = [tuple(map(np.stack, zip(*reader, strict=True))) for reader in readers]
    options = vmaf.Options(threads=threads, backend="cpu")
    depth = vmaf.Options(bitdepth=readers[0].bitdepth)
    command = [PROGRAM, "-r", str(reference), "-d", str(distorted), f"--threads={threads}", "-q"]
    command += ["--backend=cpu", "--precision=max", f"--output={log}"]
    results: dict[str, vmaf.Result] = {}

    def stream() -> vmaf.Result:
        with vmaf.Scorer(bitdepth=readers[0].bitdepth, threads=threads, backend="cpu") as scorer:
            for pair in zip(*(zip(*clip, strict=True) for clip in clips), strict=True):
                scorer.push(*pair)
            return scorer.result()

    rows: dict[str, Callable[[], object]] = {
        "command": lambda: subprocess.run(command, check=True),
        "arrays": lambda: results.update(arrays=vmaf.score(*clips, **options | depth)),
        "Scorer": lambda: results.update(Scorer=stream()),
        "paths": lambda: results.update(paths=vmaf.score(reference, distorted, **options)),
    }
    times = best_times(rows, runs)
    logged = [frame["metrics"] for frame in json.loads(log.read_bytes())["frames"]]
    passed = True
    for name, seconds in times.items():
        speed = times["command"] / seconds
        same = name == "command" or all(
            results[name][key].tolist() == [row[key] for row in logged] for key in logged[0]
        )
        verdict = "DIFFERENT SCORES" if not same else "" if speed >= TARGET else "TOO SLOW"
        print(f"{threads:7}  {name:8} {1000 * seconds / len(logged):10.3f} {speed:6.0%}  {verdict}")
        passed &= not verdict
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m vmaf.bench", description=__doc__)
    parser.add_argument("reference", type=Path, help="a Y4M file that fits in memory")
    parser.add_argument("distorted", type=Path)
    parser.add_argument("--threads", type=int, nargs="+", default=[0, 2], help="default: 0 2")
    parser.add_argument("--runs", type=int, default=5, help="the best counts (default: 5)")
    options = parser.parse_args()
    print("threads  input    ms a frame  speed")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.json")
        passed = [
            compare(options.reference, options.distorted, threads, options.runs, log)
            for threads in options.threads
        ]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(exit_status(main))
