"""The benchmark's clips, as Y4M files of the depth and size that a row asks for."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools import packages, synthetic
from devtools.project import CACHE, SHARED, quietly, replacing, say


@dataclass(frozen=True)
class Variant:
    header: bytes  # a pattern for the header of a Y4M file that serves as it is
    filters: str  # FFmpeg's way to make one


# Tiling keeps the detail in each pixel; an enlarged picture would be smoother, and easier.
TILED = "scale=1920:1080,split[a][b];[a][b]hstack,split[c][d];[c][d]vstack"
EIGHT_BITS = rb".* C420(jpeg|mpeg2)?\s"
NO_FILE = rb"(?!)"
VARIANTS = {
    "8-bit": Variant(EIGHT_BITS, "format=yuv420p"),
    "10-bit": Variant(rb".* C420p10\s", "format=yuv420p10le"),
    "2160p": Variant(rb" W3840 H2160" + EIGHT_BITS, f"trim=end_frame=30,{TILED},format=yuv420p"),
    "blurred": Variant(NO_FILE, "format=yuv420p,gblur=sigma=1"),
    "noisy": Variant(NO_FILE, "format=yuv420p,noise=alls=6:allf=t"),
    "sharpened": Variant(NO_FILE, "format=yuv420p,unsharp"),
}


def default_pair() -> Sequence[Path]:
    pair = [SHARED / "clips" / f"mosaic1080_{side}.mp4" for side in ("ref", "dis")]
    return pair if all(map(Path.exists, pair)) else synthetic.pair("bench", 1920, 1080, 60)


def converted(source: Path, name: str) -> Path:
    """The variant `name` of a clip, which is decoded only once."""
    variant, status = VARIANTS[name], source.stat()
    with source.open("rb") as file:
        if re.match(b"YUV4MPEG2" + variant.header, file.readline(1024)):
            return source.absolute()
    key = zlib.crc32(
        ascii((source.resolve(), status.st_size, status.st_mtime_ns, variant)).encode()
    )
    target = CACHE / "clips" / f"{source.stem}_{name}_{key:08x}.y4m"
    if not target.exists():
        packages.ensure(packages.FFMPEG)
        say(f"converting {source} to {name} Y4M")
        with replacing(target) as partial:
            command = ["ffmpeg", "-v", "error", "-i", str(source.absolute())]
            command += ["-vf", variant.filters, "-vsync", "passthrough", "-strict", "-1"]
            quietly([*command, "-f", "yuv4mpegpipe", partial])
    return target
