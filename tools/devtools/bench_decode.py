"""Times an MP4 pair against two FFmpeg processes piped into vmaf, and compares the peak memory of a
short and a long run."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from devtools import bench_clips, packages, prepare
from devtools.bench import best_of
from devtools.measure import disagreement, measure
from devtools.project import DevError, quietly

FFMPEG = ["ffmpeg", "-v", "error", "-nostdin"]
PIPED = f"""
decode() {{ {" ".join(FFMPEG)} -i "file:$1" -fps_mode passthrough -strict -1 -f yuv4mpegpipe -; }}
exec "${{@:3}}" -r <(decode "$1") -d <(decode "$2")
"""
SHORT_FRAMES = 1000
LOOPS = 10


def default_pair(folder: Path) -> list[Path]:
    pair = []
    for clip in bench_clips.default_pair():
        pair.append(clip if clip.suffix == ".mp4" else folder / f"{clip.stem}.mp4")
        if pair[-1] != clip:
            quietly([*FFMPEG, "-i", clip, "-c:v", "libx264", "-preset", "veryfast", pair[-1]])
    return pair


def compare_speed(vmaf: Path, pair: Sequence[Path], repeats: int) -> None:
    ref, dist = (clip.absolute() for clip in pair)
    commands: list[list[str | Path]] = [
        [vmaf, "-r", ref, "-d", dist],
        ["bash", "-c", PIPED, "bash", ref, dist, vmaf],
    ]
    rounds = [[measure(command) for command in commands] for _ in range(repeats)]
    direct, piped = (best_of(runs) for runs in zip(*rounds, strict=True))
    if fault := disagreement(direct.scores, piped.scores, 0):
        raise DevError(f"the scores differ from those through FFmpeg, the peer here: {fault}")
    print(f"{ref.name} and {dist.name}, all cores, best of {repeats}, the same scores")
    print(f"  decoded by vmaf:   {direct.ms_per_frame:6.2f} ms a frame")
    print(f"  piped from FFmpeg: {piped.ms_per_frame:6.2f} ms a frame")
    print(f"  speed-up:          {piped.ms_per_frame / direct.ms_per_frame:6.2f}x", flush=True)


def compare_memory(vmaf: Path, folder: Path, size: str) -> None:
    """The reference is H.264 in MP4 and the encode AV1 in IVF at half the size, so that both
    decoders and the conversion run."""
    encodes = {
        "ref.mp4": "-c:v libx264 -preset veryfast",
        "dist.ivf": "-vf scale=iw/2:ih/2 -c:v libaom-av1 -usage realtime -cpu-used 8",
    }
    source = ["-f", "lavfi", "-i", f"testsrc2=s={size},trim=end_frame={SHORT_FRAMES}"]
    for name, options in encodes.items():
        quietly([*FFMPEG, *source, *options.split(), f"short-{name}"], folder)
        loop = ["-stream_loop", str(LOOPS - 1), "-i", f"short-{name}"]
        quietly([*FFMPEG, *loop, "-c", "copy", f"long-{name}"], folder)

    print(f"\npeak memory at {size}: H.264 in MP4 against AV1 in IVF, with --convert")
    peaks = []
    for length in ("short", "long"):
        ref, dist = (folder / f"{length}-{name}" for name in encodes)
        run = measure([vmaf, "-r", ref, "-d", dist, "--convert"])
        frames = len({frame for frame, _ in run.scores})
        print(f"  {frames:5} frames: {run.peak_mb:6.1f} MB", flush=True)
        peaks.append(run.peak_mb)
    print(f"  ratio:        {peaks[1] / peaks[0]:6.2f}x")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("tools/dev bench-decode", description=__doc__)
    parser.add_argument("--clips", nargs=2, type=Path, metavar=("REF", "DIST"))
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="best of N (default 5)")
    parser.add_argument("--size", default="640x360", help="of the long run (default %(default)s)")
    options = parser.parse_args(arguments)
    if options.runs < 1:
        parser.error(f"--runs {options.runs}: must be at least 1")
    vmaf = prepare.cli([*packages.BENCH, *packages.FEATURES, *packages.FFMPEG])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare_speed(vmaf, options.clips or default_pair(folder), options.runs)
        compare_memory(vmaf, folder, options.size)
    return 0
