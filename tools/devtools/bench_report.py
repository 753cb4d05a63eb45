"""Times vmaf with and without --report on 600 frames of 1080p, which take 4 GB while it runs."""

import argparse
import shutil
import tempfile
from pathlib import Path

from devtools import bench_clips, packages, prepare
from devtools.bench import best_of
from devtools.measure import measure
from devtools.project import CACHE

FRAMES = 600
TARGET = 0.15


def lengthened(clip: Path, target: Path) -> Path:
    """Repeats an 8-bit 4:2:0 Y4M clip until it has FRAMES frames, or a few more."""
    with clip.open("rb") as source, target.open("wb") as copy:
        header = source.readline()
        copy.write(header)
        tags = {tag[:1]: tag[1:] for tag in header.split()}
        size = len(header) + FRAMES * int(tags[b"W"]) * int(tags[b"H"]) * 3 // 2
        while copy.tell() < size:
            source.seek(len(header))
            shutil.copyfileobj(source, copy)
    return target


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("tools/dev bench-report", description=__doc__)
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="best of N (default 3)")
    runs = max(parser.parse_args(arguments).runs, 1)
    program = prepare.cli(packages.BENCH)
    clips = [bench_clips.converted(clip, "8-bit") for clip in bench_clips.default_pair()]
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        ref, dist = (lengthened(clip, Path(folder, clip.name)) for clip in clips)
        page = Path(folder, "report.html")
        print("| threads | ms/frame | with --report | added | peak MB | with --report | page MB |")
        print("|---" + "|--:" * 6 + "|")
        added = []
        for label, threads in (("one", ["--threads=0"]), ("all", [])):
            command = [str(program), f"--reference={ref}", f"--distorted={dist}", *threads]
            rounds = [
                (measure(command), measure([*command, "--report", page])) for _ in range(runs)
            ]
            plain, reported = map(best_of, zip(*rounds, strict=True))
            added.append(reported.ms_per_frame / plain.ms_per_frame - 1)
            print(
                f"| {label} | {plain.ms_per_frame:.2f} | {reported.ms_per_frame:.2f} "
                f"| {added[-1]:.1%} | {plain.peak_mb:.0f} | {reported.peak_mb:.0f} "
                f"| {page.stat().st_size / 1e6:.1f} |",
                flush=True,
            )
    print(f"\nThe target is under {TARGET:.0%}: {'met' if max(added) < TARGET else 'missed'}.")
    return 0
