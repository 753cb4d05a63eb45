"""What the benchmark can time."""

import re
from dataclasses import dataclass

from devtools.project import DevError

DEFAULT_PATTERN = "^default"
AVX2 = "--cpumask 48"
FLOAT = 1e-3  # for work in floating point, where the order of additions changes the last digits


@dataclass(frozen=True)
class Row:
    name: str
    arguments: str = ""
    clips: str = "8-bit"  # a key of bench_clips.VARIANTS
    threads: int = 0
    tolerance: float = 0.0  # by how much a logged score may differ from the peer's
    encodes: tuple[str, ...] = ()  # more variants of the distorted clip, to make a ladder
    contexts: int = 0  # runs context_bench this many times, in place of vmaf
    baseline: str = ""  # the row that this one's speed is also compared with


ROWS = [
    Row("default"),
    Row("default-10bit", clips="10-bit"),
    Row("default-avx2", AVX2),
    Row("default-avx2-10bit", AVX2, clips="10-bit"),
    Row("default-2-threads", threads=2, baseline="default"),
    Row("2160p", clips="2160p"),
    Row("vmaf-and-neg", "-m version=vmaf_v0.6.1 -m version=vmaf_v0.6.1neg:name=vmaf_neg"),
    Row("ladder-of-4", encodes=("blurred", "noisy", "sharpened")),
    Row("context", contexts=3000),
    Row("v1-10bit", "-m version=vmaf_v1.0.16_3d0h", clips="10-bit", tolerance=FLOAT),
    Row("float-model", "-m version=vmaf_float_v0.6.1", tolerance=0.01),
    Row("aom-ctc-v6", "--aom_ctc v6.0", tolerance=FLOAT),
    Row("ciede", "-n --feature ciede", tolerance=FLOAT),
    Row("float_ms_ssim", "-n --feature float_ms_ssim", tolerance=FLOAT),
    Row("float_ssim", "-n --feature float_ssim", tolerance=FLOAT),
    Row("psnr_hvs", "-n --feature psnr_hvs", tolerance=FLOAT),
    Row("cambi", "-n --feature cambi", tolerance=FLOAT),
]


def select(pattern: str) -> list[Row]:
    """The rows whose names match, and their baselines."""
    try:
        matches = [row for row in ROWS if re.search(pattern, row.name)]
    except re.error as error:
        raise DevError(f"--rows {pattern!r}: {error}") from error
    if not matches:
        raise DevError(f"--rows {pattern!r} matches none of: {' '.join(row.name for row in ROWS)}")
    return [row for row in ROWS if any(row.name in (m.name, m.baseline) for m in matches)]
