"""The roofline tool and its section file, against the real Nsight Compute."""

import contextlib
import importlib.util
import io
import os
import re
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

from devtools import nsight
from devtools.project import ROOT
from vmaf import roofline

NSIGHT = nsight.find()
SECTION = ROOT / "resource/VmafRoofline.section"
COLLECTED = re.findall(r'^ +Name: "(.*)"', SECTION.read_text(), re.MULTILINE)


def run(*command, **options):
    return subprocess.run(command, text=True, capture_output=True, check=False, **options)


def launch(microseconds, gigabytes_a_second, **loads):
    """A million warp instructions, half of them integer, on a GPU with 1000 GB/s."""
    return {
        roofline.DURATION: 1e3 * microseconds,
        roofline.INSTRUCTIONS: 1e6,
        roofline.INTEGER: 16e6,
        roofline.BANDWIDTH: 1e9 * gigabytes_a_second,
        roofline.PEAK_PER_CYCLE: 500,
        roofline.DRAM_CLOCK: 2e9,
        **{metric: loads.get(pipe, 1) for pipe, metric in roofline.PIPES.items()},
    }


class Arithmetic(unittest.TestCase):
    def test_launches_are_weighted_by_their_time(self):
        launches = [launch(10, 400, alu=20, issue=70), launch(30, 200, alu=60, issue=30)]
        row = roofline.table([roofline.summarise("k", launches)]).splitlines()[1]
        self.assertEqual(
            " ".join(row.split()), "k 2 40.0 6.40 50% 1600 3200 alu 250.0 1000.0 compute"
        )

    def test_the_lower_roof_binds(self):
        for bandwidth, bound in {0: "compute", 490: "compute", 510: "memory"}.items():
            kernel = roofline.summarise("k", [launch(10, bandwidth, fmaheavy=50)])
            self.assertEqual(kernel.bound, bound)

    def test_the_section_collects_all_that_is_read(self):
        self.assertLessEqual(set(roofline.METRICS), set(COLLECTED))

    def test_it_runs_with_the_standard_library_alone_and_names_what_is_missing(self):
        done = run(sys.executable, "-BES", "-m", "vmaf.roofline", "x.ncu-rep", cwd=ROOT / "python")
        self.assertRegex(done.stderr, r"\Aroofline: error: .*pip install ncu-report.*\n\Z")
        self.assertEqual(done.returncode, 1)


@unittest.skipUnless(NSIGHT, nsight.ABSENT)
class WithNsight(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        sys.path.append(str(NSIGHT.python))
        self.addCleanup(sys.path.remove, str(NSIGHT.python))
        warnings.filterwarnings("ignore", "builtin type [sS]wig")  # from importing ncu_report

    def ncu(self, *args):
        done = run(NSIGHT.ncu, *args, env={**os.environ, "HOME": str(self.folder)})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def sample(self, name):
        (path,) = NSIGHT.samples.glob(f"*/{name}.ncu-rep")
        return path

    def tool(self, *args):
        with (
            contextlib.redirect_stdout(io.StringIO()) as out,
            contextlib.redirect_stderr(io.StringIO()) as err,
        ):
            return roofline.main(list(map(str, args))), out.getvalue(), err.getvalue()

    def refuses(self, cause, *args):
        status, _, err = self.tool(*args)
        self.assertRegex(err, rf"\Aroofline: error: .*{cause}.*\n\Z")
        self.assertEqual(status, 1)

    def test_ncu_loads_the_section(self):
        listing = self.ncu("--section-folder", SECTION.parent, "--list-sections")
        self.assertRegex(listing, r"(?m)^VmafRoofline +VMAF Instruction Roofline")

    def test_the_sections_metrics_exist_on_gh100(self):
        bases = ",".join(sorted({name.partition(".")[0] for name in COLLECTED}))
        listing = self.ncu("--chips=gh100", "--query-metrics-mode=suffix", f"--metrics={bases}")
        self.assertEqual(set(COLLECTED) - set(listing.split()), set())

    def test_the_samples_are_bound_as_their_authors_made_them(self):
        for name, bound in {
            "sobelDouble": ("compute", "fp64"),
            "sobelFloat": ("compute", "issue"),
            "transposeNoBankConflicts": ("memory", mock.ANY),
            "addConstDouble": ("memory", "fp64"),
        }.items():
            (kernel,) = roofline.load(self.sample(name))
            self.assertEqual((kernel.bound, kernel.pipe), bound, name)

    def test_a_samples_row_agrees_with_its_gpu_and_with_ncu(self):
        status, out, _ = self.tool(self.sample("sobelFloat"))
        row = dict(zip(*(re.split(" {2,}", line) for line in out.splitlines()), strict=True))
        self.assertEqual((status, row["kernel"], row["integer"]), (0, "Sobel", "-"))
        raw = self.ncu("--import", self.sample("sobelFloat"), "--page=raw", "--print-units=base")

        def metric(name):
            return float(re.search(rf"(?m) {name} .* (\S+)$", raw)[1].replace(",", ""))

        # An SM issues four warp instructions a cycle.
        peak = 128 * metric("device__attribute_multiprocessor_count")
        peak *= metric("sm__cycles_elapsed.avg.per_second") / 1e9
        self.assertAlmostEqual(float(row["peak Gop/s"]), peak, delta=1)
        traffic = metric("dram__bytes_read.sum") + metric("dram__bytes_write.sum")
        intensity = 32 * metric("smsp__inst_executed.sum") / traffic
        self.assertAlmostEqual(float(row["op/byte"]), intensity, delta=0.01)
        load = 100 * float(row["GB/s"]) / float(row["peak GB/s"])
        self.assertAlmostEqual(load, metric(r"gpu__dram_throughput\.avg\S+"), delta=0.05)

    def test_a_missing_metric_names_the_capture_command(self):
        with mock.patch.object(roofline, "METRICS", (*roofline.METRICS, "lts__t_bytes.max")):
            cause = r"Sobel lacks lts__t_bytes\.max; .*ncu .*--section VmafRoofline"
            self.refuses(cause, self.sample("sobelFloat"))

    def test_a_file_that_is_no_report_is_named(self):
        path = self.folder / "bad.ncu-rep"
        self.refuses("No such file.*bad.ncu-rep", path)
        for content in (b"", b"some text\n", self.sample("sobelFloat").read_bytes()[:5000]):
            path.write_bytes(content)
            self.refuses("bad.ncu-rep", path)

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "there is no Matplotlib")
    def test_the_plot_is_a_png(self):
        picture, report = self.folder / "roofline.png", self.sample("sobelFloat")
        self.assertEqual(self.tool(report, "--plot", picture)[0], 0)
        self.assertEqual(picture.read_bytes()[:4], b"\x89PNG")
        self.refuses("roofline.xyz", report, "--plot", self.folder / "roofline.xyz")
