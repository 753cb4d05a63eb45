"""Fails unless vmaf_approx is within 0.1 of vmaf_v0.6.1 on every frame of the given clips."""

import argparse
import sys
from pathlib import Path

import vmaf
from vmaf._cli import exit_status
from vmaf.approx import TEACHER

TOLERANCE = 0.1


def check_pair(model: str, reference: Path, distorted: Path) -> bool:
    """Prints the pair's worst frame, and returns whether it is within the tolerance."""
    try:
        result = vmaf.score(reference, distorted, model={"teacher": TEACHER, "student": model})
    except vmaf.VmafError as error:
        print(f"FAIL {distorted}: {error}")
        return False
    errors = abs(result["student"] - result["teacher"])
    worst = float(errors.max())
    passed = worst <= TOLERANCE
    where = f"frame {errors.argmax()} of {len(errors)}"
    print(f"{'ok  ' if passed else 'FAIL'} {distorted}: off by at most {worst:.4f}, at {where}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m vmaf.approx.check", description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, metavar="REFERENCE DISTORTED")
    parser.add_argument("--model", default="vmaf_approx", help="or the file of a new fit")
    options = parser.parse_args()
    if len(options.clips) % 2:
        parser.error(f"{options.clips[-1]} has no distorted clip")

    pairs = zip(options.clips[::2], options.clips[1::2], strict=True)
    results = [check_pair(options.model, *pair) for pair in pairs]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(exit_status(main))
