"""Scores a million small frames, and two frames of 7680x4320 at 16 bits."""

import argparse
import math
import random
import tempfile
from array import array
from pathlib import Path

from devtools import measure, packages, prepare
from devtools.project import quietly
from devtools.tally import Tally

MAX_BYTES_A_FRAME = 300
MAX_SLOWDOWN = 1.5  # of a frame's CPU time, in a clip ten times as long
# `yes` repeats a frame far faster than it can be scored. Its newline is the last sample.
ENDLESS = """
clip() { echo YUV4MPEG2 W18 H18; yes "$1"; }
command time --format='%M %U %S' "$1" -r <(clip "$2") -d <(clip "$3") --frame_cnt "$4" \
    --no_cuda --threads 2 --quiet --csv -o /dev/null
"""
WIDTH, HEIGHT, TILE, PEAK = 7680, 4320, 240, 65535


def cost(vmaf: Path, frames: int) -> tuple[int, float]:
    """Peak resident bytes, and seconds of CPU."""
    generator = random.Random(1)
    ref = [generator.randrange(48, 120) for _ in range(18 * 18 * 3 // 2 - 1)]
    pair = ["FRAME\n" + bytes(s // step * step for s in ref).decode() for step in (1, 4)]
    printed = quietly(["bash", "-c", ENDLESS, "bash", vmaf, *pair, str(frames)])
    kib, user, system = printed.splitlines()[-1].split()
    return int(kib) * 1024, float(user) + float(system)


def check_long_clip(vmaf: Path, frames: int, tally: Tally) -> None:
    few = frames // 10
    (few_bytes, few_seconds), (peak, seconds) = cost(vmaf, few), cost(vmaf, frames)
    growth, slowdown = (peak - few_bytes) / (frames - few), seconds / few_seconds / 10
    tally.add(
        f"{frames} frames: {peak / 1e6:.0f} MB, growing by {growth:.0f} bytes a frame",
        None if growth <= MAX_BYTES_A_FRAME else f"the limit is {MAX_BYTES_A_FRAME}",
    )
    tally.add(
        f"{frames} frames: each takes {slowdown:.2f} times as long as each of {few}",
        None if slowdown <= MAX_SLOWDOWN else f"the limit is {MAX_SLOWDOWN}",
    )


def write_large_pair(ref: Path, dist: Path) -> float:
    """Raw 4:2:0 from a tile with rows of the largest possible errors. Returns its PSNR."""
    generator = random.Random(1)
    source = [
        [(x * y * 7) % 50000 + generator.randrange(15000) for x in range(TILE)] for y in range(TILE)
    ]
    copy = [[sample // 3000 * 3000 for sample in row] for row in source]
    for y in range(16):
        source[y] = [(x + y) % 2 * PEAK for x in range(TILE)]
        copy[y] = [PEAK - sample for sample in source[y]]

    for path, tile in ((ref, source), (dist, copy)):
        with path.open("wb") as file:
            for shift in (0, 3):
                rows = [array("H", row[shift:] + row[:shift]).tobytes() for row in tile]
                for scale in (1, 2, 2):
                    band = b"".join(row * (WIDTH // scale // TILE) for row in rows)
                    file.write(band * (HEIGHT // scale // TILE))
    rows_apart = (math.dist(a, b) ** 2 for a, b in zip(source, copy, strict=True))
    return 10 * math.log10(PEAK**2 * TILE**2 / sum(rows_apart))


def check_large_frames(vmaf: Path, peer: Path | None, tally: Tally) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ref, dist = Path(folder, "ref.yuv"), Path(folder, "dis.yuv")
        psnr = write_large_pair(ref, dist)
        flags = f"-w {WIDTH} -h {HEIGHT} -p 420 -b 16 --feature psnr".split()
        flags += ["-r", str(ref), "-d", str(dist)]
        ours = measure.measure([vmaf, *flags, "--threads=2"])
        name = f"{WIDTH}x{HEIGHT} at 16 bits, in {ours.peak_mb:.0f} MB"
        got = [ours.scores[i, f"psnr_{plane}"] for i in (0, 1) for plane in ("y", "cb", "cr")]
        right = got == [round(psnr, 6)] * 6
        tally.add(f"{name}: PSNR as calculated", None if right else f"{got}, not {psnr}")
        for label, program in (("the C kernels", vmaf), ("the peer's C code", peer)):
            if program:
                other = measure.measure([program, *flags, "--threads=0", "--cpumask=255"])
                fault = measure.disagreement(ours.scores, other.scores, 0)
                tally.add(f"{name}: every score as from {label}", fault)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev scale-check", description=__doc__)
    parser.add_argument("--frames", type=int, default=1000000, help="default: %(default)s")
    parser.add_argument("--peer", type=Path, help="libvmaf's vmaf, to compare the large frames")
    options = parser.parse_args(arguments)
    vmaf, tally = prepare.cli(packages.BENCH), Tally()
    check_large_frames(vmaf, options.peer and options.peer.resolve(), tally)
    check_long_clip(vmaf, options.frames, tally)
    print(tally.report())
    return int(bool(tally.failed))
