import contextlib
import io
import sys
import tempfile
import unittest
from pathlib import Path

from devtools import bench, bench_clips, bench_rows, packages, synthetic
from devtools.measure import Measurement, disagreement, measure
from devtools.project import DevError

SCORER = """
import json, sys
ballast = b"x" * int(sys.argv[1])
json.dump({"frames": [{"frameNum": 0, "metrics": {"vmaf": 50.0}}]}, open(sys.argv[-1], "w"))
"""


class Rows(unittest.TestCase):
    def test_a_row_brings_its_baseline(self):
        names = [row.name for row in bench_rows.select("threads")]
        self.assertEqual(names, ["default", "default-2-threads"])

    def test_a_pattern_that_selects_nothing_is_refused(self):
        for pattern in ("no such row", "("):
            with self.assertRaisesRegex(DevError, "--rows"):
                bench_rows.select(pattern)


class Scores(unittest.TestCase):
    def test_the_last_digit_counts_unless_the_row_has_a_tolerance(self):
        ours, theirs = {(3, "vmaf"): 50.000001}, {(3, "vmaf"): 50.000002}
        self.assertIn("frame 3: vmaf", disagreement(ours, theirs, 0))
        self.assertIsNone(disagreement(ours, theirs, 1e-5))

    def test_the_peers_scalar_code_settles_a_difference(self):
        ours, other = (Measurement(1, 1, {(0, "vmaf"): score}) for score in (50.0, 50.000001))
        row = bench_rows.ROWS[0]
        with contextlib.redirect_stdout(io.StringIO()) as table:
            self.assertIsNone(bench.report_row(row, [ours, other], lambda _: ours))
            self.assertIn("frame 0", bench.report_row(row, [ours, other], lambda _: other))
        self.assertRegex(table.getvalue(), r"same \(C\).*\n.*DIFFER")

    def test_a_missing_or_non_finite_score_disagrees(self):
        self.assertIn("only the peer", disagreement({}, {(0, "vmaf"): 1.0}, 9))
        self.assertIn("None", disagreement({(0, "vmaf"): None}, {(0, "vmaf"): 1.0}, 9))


@unittest.skipIf(packages.missing([packages.GNU_TIME]), "GNU time is not installed")
class Measuring(unittest.TestCase):
    def test_peak_memory_is_the_childs_alone(self):
        ballast = b"x" * 150_000_000
        small, large = (measure([sys.executable, "-c", SCORER, size]) for size in ("0", "60000000"))
        self.assertLess(small.peak_mb, len(ballast) / 2e6)
        self.assertAlmostEqual(large.peak_mb - small.peak_mb, 60, delta=6)
        self.assertEqual(small.scores, {(0, "vmaf"): 50.0})

    def test_a_run_without_a_log_is_refused(self):
        with self.assertRaisesRegex(DevError, "no readable log"):
            measure([sys.executable, "-c", "pass"])


class Clips(unittest.TestCase):
    def test_a_generated_clip_is_whole_moves_and_serves_as_it_is(self):
        with tempfile.TemporaryDirectory() as folder:
            clip = Path(folder, "clip.y4m")
            synthetic.write_clip(clip, synthetic.texture(), 300, 20, 2)
            _, first, second = clip.read_bytes().split(b"FRAME\n")
            self.assertEqual(bench_clips.converted(clip, "8-bit"), clip)
        self.assertEqual((len(first), len(second)), (9000, 9000))
        self.assertEqual(second[:298], first[302:600])
