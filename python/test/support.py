"""Tiny clips, and the command as the measure of every score."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from vmaf._command import PROGRAM

# Every build has this model, and a machine's GPU changes no test.
APPROX = {"model": "vmaf_approx", "backend": "cpu"}
APPROX_FLAGS = ("--model=version=vmaf_approx", "--backend=cpu")
TIMEOUT = 120  # seconds; only a hang reaches it
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="there is no ffmpeg")


def make_clips(width=64, height=48, frames=9, chroma="420", depth=8, noise=12):
    """A moving pattern and a noisy copy, each as Y, Cb and Cr arrays with sizes rounded up."""
    rng = np.random.default_rng(1)
    across, down = {"420": (2, 2), "422": (2, 1), "444": (1, 1)}[chroma]
    unit, dtype = 1 << (depth - 8), np.uint8 if depth == 8 else np.uint16
    reference, distorted = [], []
    for w, h in [(width, height)] + 2 * [(-(-width // across), -(-height // down))]:
        t, y, x = np.ogrid[:frames, :h, :w]
        pattern = 30 + ((x + t + t * t // 7) // 5 * (y // 3 + 7) * 13) % 150
        plane = pattern * unit + rng.integers(8 * unit, size=pattern.shape)
        reference.append(plane.astype(dtype))
        distorted.append(
            (plane * 7 // 8 + rng.integers(noise * unit, size=plane.shape)).astype(dtype)
        )
    return tuple(reference), tuple(distorted)


def frames_of(clip):
    return list(zip(*clip, strict=True))


def cut(clip, *limits):
    return tuple(plane[slice(*limits)] for plane in clip)


def y4m(clip, chroma="420", depth=8):
    _, height, width = clip[0].shape
    tag = chroma + (f"p{depth}" if depth > 8 else "")
    frames = (b"FRAME\n" + b"".join(p.tobytes() for p in frame) for frame in frames_of(clip))
    return f"YUV4MPEG2 W{width} H{height} F25:1 Ip C{tag}\n".encode() + b"".join(frames)


def write_y4m(path, clip, chroma="420", depth=8):
    Path(path).write_bytes(y4m(clip, chroma, depth))
    return Path(path)


def command(reference, distorted, *flags):
    """Standard output of the vmaf command."""
    words = [PROGRAM, "-q", "-r", reference, "-d", distorted, *flags]
    return subprocess.run(words, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT).stdout


def assert_as_command(result, reference, distorted, *flags):
    log = json.loads(command(reference, distorted, *flags, "--json", "--precision=max", "-o-"))
    assert result.frames.tolist() == [frame["frameNum"] for frame in log["frames"]]
    assert list(result) == list(log["pooled_metrics"])
    for name, values in result.items():
        assert values.tolist() == [frame["metrics"][name] for frame in log["frames"]], name
    assert result.aggregates == log["aggregate_metrics"]
    assert "aggregates" not in result.info


def encode(source, target, *options):
    words = ["ffmpeg", "-v", "error", "-y", "-i", source, "-codec:v", "mpeg4", *options, target]
    subprocess.run(words, check=True, timeout=TIMEOUT)
    return target


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
