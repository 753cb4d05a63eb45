"""Tiny encodes made by FFmpeg, for tests of the decoders. Starting it is what costs, so one run
makes many files, and a class of tests shares them."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import TIMEOUT, VMAF, CliTest

CONFIG = (Path(VMAF).parent / "media/config.h").read_text()
FRAMES = 12
SOURCE = f"testsrc2=s=96x64:r=25,noise=alls=12:allf=t,trim=end_frame={FRAMES}"
X264 = "-c:v libx264 -preset veryfast"
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none"
VP9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8"
AV1 = "-c:v libaom-av1 -cpu-used 8"
Y4M = "-fps_mode passthrough -strict -1 -f yuv4mpegpipe"
MSE = ("-n", "--feature", "psnr=enable_mse=true")


def lacking():
    """Why these tests cannot run, if they cannot."""
    if not shutil.which("ffmpeg"):
        return "ffmpeg is not installed"
    for name in ("DAV1D", "LIBAV"):
        if f"VMAF_HAVE_{name} 1" not in CONFIG:
            return f"the build has no {name.lower()}"
    return None


def ffmpeg(folder, *arguments):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *shlex.split(" ".join(arguments))]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=TIMEOUT, check=False)
    if done.returncode:
        raise RuntimeError(f"{shlex.join(command)}: {done.stderr.decode()}")


def leb128(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + leb128(value >> 7)


def sized(content):
    return leb128(len(content)) + content


def annex_b(stream):
    """A row of OBUs in the other form: without their own sizes, and a frame unit for each frame."""
    units, at = [], 0
    while at < len(stream):
        header, size, shift = stream[at], 0, 0
        while not shift or stream[at] & 128:
            at += 1
            size |= (stream[at] & 127) << shift
            shift += 7
        kind, obu = header >> 3, sized(bytes([header & ~2]) + stream[at + 1 : at + 1 + size])
        at += 1 + size
        if kind == 2:
            units.append([b""])
        units[-1][-1] += obu
        if kind in (3, 6):
            units[-1].append(b"")
    return b"".join(sized(b"".join(sized(frame) for frame in unit if frame)) for unit in units)


class EncodeTest(CliTest):
    """A subclass names its `encodes` of SOURCE, and may make more files in `prepare`. A test finds
    links to them all in its folder, and to source.y4m."""

    encodes = ()  # pairs of a name and FFmpeg's options
    stock = None

    @classmethod
    def make(cls, *arguments):
        ffmpeg(cls.stock.name, *arguments)

    @classmethod
    def stocked(cls, name):
        return Path(cls.stock.name, name)

    @classmethod
    def decode(cls, *names, options=""):
        """Makes NAME.y4m of each."""
        inputs = (f"{options} -i {name}" for name in names)
        cls.make(*inputs, *(f"-map {i}:v {Y4M} {name}.y4m" for i, name in enumerate(names)))

    @classmethod
    def prepare(cls):
        pass

    def setUp(self):
        if reason := lacking():
            self.skipTest(reason)
        super().setUp()
        cls = type(self)
        if not cls.stock:
            cls.stock = tempfile.TemporaryDirectory()
            outputs = (f"-threads 1 {options} {name}" for name, options in cls.encodes)
            cls.make(f"-f lavfi -i {SOURCE}", "source.y4m", *outputs)
            cls.prepare()
        for path in Path(cls.stock.name).iterdir():
            (self.folder / path.name).symlink_to(path)

    def content(self, name):
        return (self.folder / name).read_bytes()

    def assert_same(self, expected, name, *args, frames=None, **options):
        """Every sample is equal, and so are the lengths, since nothing is warned of."""
        scores = self.scores("-r", expected, "-d", name, *MSE, *args, **options)
        errors = [[frame[f"mse_{plane}"] for plane in ("y", "cb", "cr")] for frame in scores]
        self.assertEqual(errors, [[0, 0, 0]] * (frames or len(errors)), name)

    def assert_decodes(self, name, *args, **options):
        with self.subTest(name):
            self.assert_same(f"{name}.y4m", name, *args, **options)
