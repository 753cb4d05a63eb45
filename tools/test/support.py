"""Clips, models and a TAP runner for black-box tests of the command that VMAF_CLI names."""

import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from array import array
from dataclasses import dataclass, replace
from pathlib import Path

VMAF = str(Path(os.environ["VMAF_CLI"]).resolve())
REF = ("-r", "ref.y4m")
PAIR = (*REF, "-d", "dis.y4m")
PSNR = ("-n", "--feature", "psnr")
APPROX = "-mversion=vmaf_approx"  # the model that every build has
USAGE, GATE, INTERRUPTED, BAD_FRAMES, FAILED = 1, 3, 130, 234, 255
TIMEOUT = 120  # seconds; only a hang reaches it
EARLIER_LOG = b"an earlier log\n"


@dataclass(frozen=True)
class Clip:
    """Frames are lists of planes, and planes are lists of rows, with sizes rounded up."""

    frames: list
    chroma: str
    depth: int

    @property
    def size(self):
        luma = self.frames[0][0]
        return len(luma[0]), len(luma)

    def packed(self):
        kind = "H" if self.depth > 8 else "B"
        return [
            b"".join(array(kind, row).tobytes() for plane in frame for row in plane)
            for frame in self.frames
        ]

    def raw(self):
        return b"".join(self.packed())

    def geometry(self):
        return ("-w", self.size[0], "-h", self.size[1], "-p", self.chroma, "-b", self.depth)

    def y4m(self, tags=None, marker=b"FRAME\n"):
        if tags is None:
            tags = f"F25:1 Ip C{self.chroma}" + (f"p{self.depth}" if self.depth > 8 else "")
        header = "YUV4MPEG2 W{} H{} {}\n".format(*self.size, tags).encode()
        return header + b"".join(marker + frame for frame in self.packed())

    def cut(self, start, stop=None):
        return replace(self, frames=self.frames[start:stop])

    def pick(self, indices):
        return replace(self, frames=[self.frames[i] for i in indices])

    def map_frames(self, change, **fields):
        return replace(self, frames=[change(frame) for frame in self.frames], **fields)

    def deepened(self, depth):
        shift = depth - self.depth
        return self.map_frames(
            lambda frame: [[[s << shift for s in row] for row in plane] for plane in frame],
            depth=depth,
        )


def make_pair(w=64, h=48, frames=3, chroma="420", depth=8):
    """A moving pattern with grain, and a copy of it with less contrast and more noise."""
    rng = random.Random(1)
    across = {"444": 1, "411": 4}.get(chroma, 2)
    sizes = [(w, h)] + 2 * [(-(-w // across), -(-h // 2) if chroma == "420" else h)]
    unit = 1 << (depth - 8)

    def pattern(x, y):
        return (30 + (x // 5 * (y // 3 + 7) * 13) % 170) * unit + rng.randrange(8 * unit)

    def damage(frame):
        return [[[s * 7 // 8 + rng.randrange(24 * unit) for s in r] for r in p] for p in frame]

    ref = Clip(
        [
            [[[pattern(x + t, y) for x in range(pw)] for y in range(ph)] for pw, ph in sizes]
            for t in range(frames)
        ],
        chroma,
        depth,
    )
    return ref, ref.map_frames(damage)


def flat_clip(levels):
    """Tiny frames, each of one level."""
    return Clip([[[[level] * n] * n for n in (4, 2, 2)] for level in levels], "420", 8)


def expected_psnr(ref, dis):
    """The psnr extractor's values for each frame. Pictures round chroma sizes down."""
    w, h = ref.size
    chroma = (w if ref.chroma == "444" else w // 2, h // 2 if ref.chroma == "420" else h)
    sizes = {"psnr_y": (w, h), "psnr_cb": chroma, "psnr_cr": chroma}

    def psnr(a, b, w, h):
        sse = sum((a[y][x] - b[y][x]) ** 2 for y in range(h) for x in range(w))
        peak = (1 << ref.depth) - 1
        return 10 * math.log10(peak * peak * w * h / sse) if sse else 6 * ref.depth + 12

    return [
        {name: psnr(a[p], b[p], *size) for p, (name, size) in enumerate(sizes.items())}
        for a, b in zip(ref.frames, dis.frames, strict=False)
    ]


def linear_model(feature="psnr_y", gain=2, **members):
    """A model whose score is `gain` times one feature."""
    svm = f"svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n{gain} 1:1\n"
    fields = {"model_type": "LIBSVMNUSVR", "norm_type": "none", "feature_names": [feature]}
    return {"model_dict": {**fields, "model": svm, **members}}


def extractors():
    """The names of the extractors that this build has."""
    listing = subprocess.run([VMAF, "--list-features"], capture_output=True, text=True, check=True)
    return re.findall(r"^(\w+):", listing.stdout, re.MULTILINE)


class CliTest(unittest.TestCase):
    """Runs in a folder of its own, which starts with ref.y4m and dis.y4m."""

    ref, dis = make_pair()
    maxDiff = None
    backend = ("--no_cuda",)  # so that a machine's GPU changes no test

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {**os.environ, "VMAF_MODEL_PATH": folder.name, "XDG_DATA_HOME": folder.name}
        self.write_pair(self.ref.y4m(), self.dis.y4m())

    def write(self, name, content):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (self.folder / name).write_bytes(data)

    def write_pair(self, ref, dis):
        self.write("ref.y4m", ref)
        self.write("dis.y4m", dis)

    def read(self, name):
        return (self.folder / name).read_text()

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def vmaf(self, *args, **options):
        """Runs the command; its output comes back as text."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        command = [VMAF, *(self.backend if args else ()), *map(str, args)]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, timeout=TIMEOUT, check=False, **options
        )
        done.stdout, done.stderr = (done.stdout or b"").decode(), (done.stderr or b"").decode()
        return done

    def succeeds(self, *args, warning=None, **options):
        """Returns standard output. Standard error must hold the warning, and otherwise nothing."""
        done = self.vmaf(*args, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        if warning:
            self.assertRegex(done.stderr, rf"\Avmaf: warning: .*{warning}.*\n\Z")
        else:
            self.assertEqual(done.stderr, "")
        return done.stdout

    def log(self, *args, **options):
        """The JSON log of a run, with every digit and without its speed."""
        log = json.loads(self.succeeds("-o-", "--json", "--precision=max", *args, **options))
        del log["fps"]
        return log

    def scores(self, *args, **options):
        return [frame["metrics"] for frame in self.log(*args, **options)["frames"]]

    def summary(self, *args, status=0, **options):
        """The summary of a quiet run, whose standard error holds just the warnings in it."""
        done = self.vmaf("-q", "--summary=-", *args, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        summary = json.loads(done.stdout)
        recorded = {line for result in summary["results"] for line in result["warnings"]}
        self.assertCountEqual(re.findall(r"(?m)^vmaf: warning: (.*)", done.stderr), recorded)
        return summary

    def result(self, *args, **options):
        """The summary's result for the only encode."""
        (result,) = self.summary(*args, **options)["results"]
        return result

    def assert_psnr(self, ref, dis, *args, **options):
        """The run, of ref.y4m and dis.y4m unless `args` names others, reads these two clips."""
        pair = REF if any(str(arg).startswith("-d") for arg in args) else PAIR
        got, want = self.scores(*pair, *PSNR, *args, **options), expected_psnr(ref, dis)
        self.assertEqual([list(frame) for frame in got], [list(frame) for frame in want])
        for got_frame, want_frame in zip(got, want, strict=True):
            for name, value in want_frame.items():
                self.assertAlmostEqual(got_frame[name], value, places=9, msg=name)

    def refuses(self, status, cause, *args, **options):
        """The run ends with one line that matches `cause`, and touches no file."""
        self.write("log", EARLIER_LOG)
        before = self.files()
        done = self.vmaf("-o", "log", *args, **options)
        self.assertRegex(done.stderr, rf"\Avmaf: error: .*{cause}.*\n\Z")
        self.assertEqual((done.returncode, done.stdout), (status, ""))
        self.assertEqual(self.files(), before)


def main():
    """Runs the tests of the main module, and reports them in the Test Anything Protocol."""
    suites = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    tests = [test for suite in suites for test in suite]
    print(f"1..{len(tests)}")
    failed = False
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        verdict = "ok" if result.wasSuccessful() else "not ok"
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped else ""
        print(f"{verdict} {number} - {test.id().removeprefix('__main__.')}{skip}", flush=True)
        for case, trace in result.errors + result.failures:
            print(case, trace, sep="\n", file=sys.stderr)
            failed = True
    sys.exit(failed)
