"""--report: the data in the page, and the page itself in headless Chromium."""

import atexit
import base64
import functools
import json
import math
import os
import re
import shutil
import subprocess
import sys
import unittest
from array import array
from collections import Counter
from pathlib import Path

from support import FAILED, GATE, PAIR, REF, CliTest, linear_model, main

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from devtools import browser

W, H = 160, 96
MODEL = ("-m", "path=model.json")  # twice psnr_y, so that more noise is a lower score
REPORT = ("--report", "report.html")
BOX = (100, 36)
HOSTILE = "<!--<script>alert(1)<\\script><img src=x onerror=alert(2)> \"&amp;' é.y4m"
CHART = "#time canvas.tall"


@functools.cache
def luma(noise=0):
    """A texture, with an error of `noise` in every sample."""
    places = ((x, y) for y in range(H) for x in range(W))
    return bytes(70 + (x // 3 * (y // 2 + 5) * 7) % 90 + noise * (-1) ** (x + y) for x, y in places)


def boxed():
    samples = bytearray(luma())
    for y in range(BOX[1], BOX[1] + 48):
        samples[y * W + BOX[0] : y * W + BOX[0] + 48] = bytes([16]) * 48
    return bytes(samples)


def y4m(lumas, tags="F10:1 C420", chroma=bytes([128]) * (W * H // 2), size=(W, H)):
    header = "YUV4MPEG2 W{} H{} {}\n".format(*size, tags).encode()
    return header + b"".join(b"FRAME\n" + plane + chroma for plane in lumas)


def noisy(levels):
    return y4m(map(luma, levels))


# Single bad frames at 7 and 9, which are too close to both be shown, and at 52; and a second, from
# 30 to 39, that is worse on average.
LEVELS = [{7: 20, 9: 18, 34: 10, 52: 14}.get(i, 8 if 30 <= i < 40 else 1) for i in range(60)]


def numbers(kind, text):
    return list(array(kind, base64.b64decode(text)))


def spans(moments):
    return [(moment["first"], moment["last"], moment["shot"]) for moment in moments]


class ReportTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("model.json", linear_model())
        self.write_pair(noisy([0] * 60), noisy(LEVELS))

    def report(self, *args, status=0, **options):
        """Writes report.html, and returns the data in it."""
        done = self.vmaf("-q", *args, *REPORT, **options)
        if "a report needs libjpeg" in done.stderr:
            self.skipTest("this build has no libjpeg")
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(re.search(r'"application/json">([^<]*)</', self.read("report.html"))[1])


class Data(ReportTest):
    def test_worst_frames_and_stretches_are_those_of_the_log(self):
        data = self.report(*PAIR, *MODEL, "--threads=3", "--summary=summary.json")
        self.assertEqual(data["summary"], json.loads(self.read("summary.json")))
        scores = [frame["vmaf"] for frame in self.scores(*PAIR, *MODEL)]
        (encode,) = data["encodes"]
        self.assertEqual(spans(encode["frames"]), [(7, 7, 7), (52, 52, 52), (34, 34, 34)])
        self.assertEqual([m["value"] for m in encode["frames"]], [scores[i] for i in (7, 52, 34)])
        self.assertEqual(spans(encode["stretches"]), [(30, 39, 34), (0, 9, 7)])
        self.assertAlmostEqual(encode["stretches"][0]["value"], sum(scores[30:40]) / 10, places=9)
        self.assertEqual([m["value"] for m in encode["blocks"]], [20, 14])
        self.assertEqual(set(encode["shots"]), {"7", "34", "52"})

        column = next(column for column in encode["columns"] if column["name"] == "vmaf")
        self.assertEqual(numbers("f", column["values"]), list(array("f", scores)))
        self.assertEqual(sum(column["histogram"]["counts"]), 60)
        self.assertEqual(numbers("i", data["times"]), list(range(0, 6000, 100)))

    def test_a_pipe_and_other_threads_give_the_same_report(self):
        from_file = self.report(*PAIR, *MODEL, "--threads=0")
        piped = self.report(*REF, "-d", "-", *MODEL, "--threads=4", input=noisy(LEVELS))
        self.assertEqual(piped["encodes"], from_file["encodes"])

    def test_only_scored_frames_are_ranked(self):
        (encode,) = self.report(*PAIR, *MODEL, "--subsample=4", "--frames=8:56")["encodes"]
        self.assertEqual(numbers("I", encode["columns"][0]["indices"]), list(range(8, 56, 4)))
        self.assertEqual(spans(encode["frames"])[0], (52, 52, 52))
        self.assertEqual(spans(encode["stretches"])[0], (27, 36, 32))

    def test_a_black_box_is_found_and_mapped_without_a_model(self):
        self.write_pair(noisy([0] * 6), y4m([luma()] * 4 + [boxed(), luma()]))
        (encode,) = self.report(*PAIR, "-n", "--feature=worst_block")["encodes"]
        self.assertEqual((encode["ranking"], encode["frames"]), ("worst_block", []))
        self.assertEqual(spans(encode["blocks"]), [(4, 4, 4)])
        self.assertEqual(spans(encode["stretches"]), [(0, 5, 4)])
        shot = encode["shots"]["4"]
        errors = Counter()
        for i, (a, b) in enumerate(zip(luma(), boxed(), strict=True)):
            errors[i % W // 16 * 16, i // W // 16 * 16] += (a - b) ** 2
        (((x, y), squares),) = errors.most_common(1)
        self.assertEqual(
            shot["block"], {"x": x, "y": y, "side": 16, "error": math.sqrt(squares) / 16}
        )
        for axis, length in ("xw", "yh"):
            inside = shot["block"][axis] - shot["detail"][axis]
            self.assertIn(inside, range(shot["detail"][length] - 15))
        losses = numbers("B", shot["map"]["vif"])
        self.assertGreater(losses[3 * 10 + 7], 200)
        self.assertEqual(set(losses[::10]), {0})

    def test_the_log_only_gains_the_columns_of_worst_block(self):
        self.report(*PAIR, "--frame_cnt=8", "-o", "with.csv")
        self.succeeds(*PAIR, "-q", "--frame_cnt=8", "-o", "without.csv", "--feature=worst_block")
        self.assertEqual(self.read("with.csv"), self.read("without.csv"))

    def test_a_failed_run_keeps_the_earlier_report(self):
        self.report(*PAIR, *MODEL, "--frame_cnt=1")
        self.refuses(FAILED, "missing/report.html", *PAIR, "--report=missing/report.html")
        self.write("dis.y4m", noisy(LEVELS)[:-100])
        before = self.files()
        self.assertNotEqual(self.vmaf(*PAIR, *MODEL, *REPORT).returncode, 0)
        self.assertEqual(self.files(), before)


@functools.cache
def chromium():
    tab = browser.Browser()
    atexit.register(tab.close)
    return tab


@unittest.skipUnless(browser.program(), "Chromium is not installed")
class Page(ReportTest):
    def open(self, *args, theme="light", **options):
        self.data = self.report(*args, **options)
        self.tab = chromium()
        self.tab.open(self.folder / "report.html", theme)
        self.addCleanup(self.assert_no_complaint_or_request)

    def assert_no_complaint_or_request(self):
        self.assertEqual(self.tab.seen(*browser.COMPLAINTS), [])
        urls = [event["request"]["url"] for event in self.tab.seen("Network.requestWillBeSent")]
        page = (self.folder / "report.html").as_uri()
        self.assertEqual([url for url in urls if not url.startswith("data:")], [page])

    def each(self, selector, script="node.textContent"):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.tab.evaluate(f"Promise.all({nodes}.map(async (node) => {script}))")

    def press(self, selector, text):
        found = self.each(selector, f"node.textContent === {json.dumps(text)} && !node.click()")
        self.assertIn(True, found)

    def place_of(self, frame, last):
        """Where a frame is in the first chart, while that shows frames 0 to `last`."""
        script = "(node.scrollIntoView({block: 'center'}), node.getBoundingClientRect().toJSON())"
        (box,) = self.each(CHART, script)
        return box["x"] + 56 + (box["width"] - 72) * frame / last, box["y"] + 100

    def hover(self, x, y):
        self.tab.mouse("Moved", x, y)
        return self.each(".tooltip:not([hidden]) > *")

    def test_one_encode_shows_its_figures_and_answers_the_mouse(self):
        self.open(*PAIR, *MODEL, "--fail-below=vmaf.min=50", status=GATE)
        vmaf = self.data["summary"]["results"][0]["metrics"]["vmaf"]
        figures = [f"{vmaf[key]:.2f}" for key in ("mean", "harmonic_mean", "p5", "min")]
        self.assertEqual(self.each(".tile strong")[:4], figures)
        self.assertEqual(self.each(".notice span"), ["vmaf.min is 44.22, below 50 by 5.78"])
        self.assertEqual(
            self.each(".moment img", "(await node.decode(), node.naturalWidth)"), [W] * 21
        )
        self.assertEqual(self.each("#ladder"), [])

        start, end = self.place_of(30, 59), self.place_of(40, 59)
        self.assertEqual(
            self.hover(*self.place_of(52, 59))[:2], ["frame 52 · 0:05.200", "vmaf50.42"]
        )
        drawing = self.each(CHART, "node.toDataURL()")
        self.tab.mouse("Pressed", *start, button="left", clickCount=1)
        self.tab.mouse("Released", *end, button="left", clickCount=1)
        self.assertEqual(self.each("#time output"), ["frames 30–40"])  # noqa: RUF001
        self.assertEqual(self.hover(*self.place_of(4, 10))[0], "frame 34 · 0:03.400")
        self.assertNotEqual(self.each(CHART, "node.toDataURL()"), drawing)
        self.press("#time button", "Whole clip")
        self.assertEqual(self.each(CHART, "node.toDataURL()"), drawing)

        self.press("#moments > .heading button", "Close-up")
        self.each("#frames article:first-of-type .panels button:first-child", "node.click()")
        self.assertEqual(self.each("dialog[open] img", "node.alt"), ["Reference"])
        self.assertEqual(
            self.each("dialog img", "(await node.decode(), node.naturalWidth)"), [W / 2]
        )

    def test_a_ladder_keeps_names_as_text_in_either_theme(self):
        names = [HOSTILE, os.fsdecode(b"caf\xe9.y4m"), "short.y4m"]
        self.write(names[0], noisy([2] * 60))
        self.write(names[1], y4m([luma(4)] * 60, "F10:1 C420 XCOLORRANGE=FULL"))
        self.write(names[2], noisy([9] * 20))
        model = ("-m", "path=model.json:name=</script><b>")
        self.open(*REF, *(f"--distorted={name}" for name in names), *model, theme="dark")
        results = self.data["summary"]["results"]
        self.assertEqual(self.each("#overview td .file"), [result["name"] for result in results])
        self.assertEqual(
            self.each("#run dl > dd:first-of-type .file")[:2], [HOSTILE, r"caf\xe9.y4m"]
        )
        self.assertEqual(self.each(".chart h3")[0], "</script><b>")
        self.assertEqual((len(self.each("script")), self.each("img[onerror]")), (2, []))
        warnings = [line for result in results for line in result["warnings"]]
        self.assertEqual((self.each(".notice span"), len(warnings)), (warnings, 2))

        self.assertEqual(len(self.hover(*self.place_of(10, 59))), 4)
        self.each("#overview tr:last-child input", "node.click()")
        self.assertEqual(len(self.hover(*self.place_of(11, 59))), 3)

        ground = "getComputedStyle(node).backgroundColor"
        dark = self.each("body", ground), self.each(CHART, "node.toDataURL()")
        self.press("nav button", "Light")
        self.assertEqual(
            dark[0] + self.each("body", ground), ["rgb(14, 17, 22)", "rgb(245, 246, 248)"]
        )
        self.assertNotEqual(self.each(CHART, "node.toDataURL()"), dark[1])

    @unittest.skipUnless(shutil.which("ffmpeg"), "FFmpeg is not installed")
    def test_a_ladder_plots_score_against_bitrate(self):
        rungs = {"best.mkv": 2, "worst.mkv": 30, "middle.mkv": 8}
        command = ["ffmpeg", "-v", "error", "-i", "ref.y4m"]
        for name, quantiser in rungs.items():
            command += ["-c:v", "mpeg4", "-q:v", str(quantiser), name]
        subprocess.run(command, cwd=self.folder, check=True)
        if "this build lacks" in self.vmaf(*REF, "-d", "best.mkv", "--frame_cnt=1").stderr:
            self.skipTest("this build has no libav")
        self.open(*REF, *(f"--distorted={name}" for name in rungs), *MODEL)
        self.assertEqual(self.each("#ladder .point"), ["worst", "middle", "best"])
        places = self.each("#ladder circle", "[node.cx.baseVal.value, -node.cy.baseVal.value]")
        for axis in zip(*places, strict=True):
            self.assertEqual(list(axis), sorted(set(axis)))
        self.assertEqual(self.each("#ladder .frontier", "node.points.length"), [3])

    def test_pictures_have_the_colours_of_their_stream(self):
        """An orange of (200, 100, 50): as limited BT.709 in 10 bits, and full BT.601 in 8."""
        for tags, kind, yuv, size in (
            ("C420p10", "H", (468, 384, 696), (1026, 578)),
            ("C420 XCOLORRANGE=FULL", "B", (124, 86, 182), (18, 8)),
        ):
            area = size[0] * size[1]
            y, u, v = (array(kind, [sample]).tobytes() * (area // 4) for sample in yuv)
            clip = y4m([y * 4], f"F10:1 {tags}", u + v, size)
            self.write_pair(clip, clip)
            self.open(*PAIR, *MODEL)
            script = """{
                await node.decode();
                const pen = new OffscreenCanvas(1, 1).getContext("2d");
                pen.drawImage(node, 1 - node.naturalWidth, 1 - node.naturalHeight);
                return [...pen.getImageData(0, 0, 1, 1).data];
            }"""
            (pixel,) = self.each("#frames .distorted img", script)
            for got, want in zip(pixel, (200, 100, 50, 255), strict=True):
                self.assertAlmostEqual(got, want, delta=3, msg=tags)

    def test_one_bad_frame_in_200000_is_drawn_and_can_be_hovered(self):
        def clip(lumas):
            return y4m(lumas, "F25:1 Cmono", b"", (2, 2))

        lumas = [bytes([101 + i % 3] * 4) for i in range(3)] * 66667
        lumas[123457] = bytes(4)
        self.write_pair(clip([bytes([100] * 4)] * 200001), clip(lumas))
        # Every model is a column, so that together they do not fit the page whole.
        models = [f"--model=path=model.json:name=m{i}" for i in range(19)]
        self.open(*PAIR, *models, "--threads=0")
        self.assertLess((self.folder / "report.html").stat().st_size, 25e6)
        self.assertIn("thinned", self.each(".chart h3")[1])
        self.assertLess(self.tab.evaluate("document.querySelectorAll('*').length"), 1500)
        self.assertEqual(
            self.hover(*self.place_of(123457, 200000))[:3],
            ["frame 123457 · 1:22:18.280", "m016.26", "m116.26"],
        )


if __name__ == "__main__":
    main()
