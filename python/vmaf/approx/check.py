"""Fails unless vmaf_approx is within 0.1 of vmaf_v0.6.1 on every frame of the given clips."""

import argparse
import sys
from pathlib import Path

from vmaf.approx.scoring import TEACHER, ScoringError, score

TOLERANCE = 0.1


def check_pair(program: Path, model: str, reference: Path, distorted: Path) -> bool:
    """Prints the pair's worst frame, and returns whether it is within the tolerance."""
    models = [f"version={TEACHER}:name=teacher", f"{model}:name=student"]
    try:
        frames = score(program, reference, distorted, models)
    except ScoringError as error:
        print(f"FAIL {distorted}: {error}")
        return False
    errors = [abs(frame["student"] - frame["teacher"]) for frame in frames]
    worst = max(errors)
    passed = worst <= TOLERANCE
    where = f"frame {errors.index(worst)} of {len(errors)}"
    print(f"{'ok  ' if passed else 'FAIL'} {distorted}: off by at most {worst:.4f}, at {where}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m vmaf.approx.check", description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, metavar="REFERENCE DISTORTED")
    parser.add_argument("--vmaf", type=Path, default="build/tools/vmaf", help="the command to run")
    parser.add_argument("--model", default="version=vmaf_approx", help="or path=FILE for a new fit")
    options = parser.parse_args()
    if len(options.clips) % 2:
        parser.error(f"{options.clips[-1]} has no distorted clip")

    pairs = zip(options.clips[::2], options.clips[1::2], strict=True)
    results = [check_pair(options.vmaf, options.model, *pair) for pair in pairs]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
