"""The ranges, as the real Nsight Systems records them."""

import os
import re
import sqlite3
import subprocess
import unittest
from contextlib import closing
from typing import NamedTuple

from support import BAD_FRAMES, PAIR, TIMEOUT, VMAF, CliTest, linear_model, main, make_pair

from devtools import nsight

NSIGHT = nsight.find()
SIMULATOR = os.environ.get("VMAF_CUDA_SIM")
TWINS = os.environ.get("VMAF_CUDA_TWINS", "").split()
FRAMES = 5
EXTRACTORS = ("adm", "motion", "psnr", "vif")
# A second VIF request, as VMAF NEG makes, shares the first one's pass.
FEATURES = ("adm", "motion", "vif", "vif=vif_enhn_gain_limit=1.0")
LOG = ("-o", "log.csv", "--precision=max", "--quiet")
RUN = (*PAIR, "-m", "path=model.json", *(f"--feature={name}" for name in FEATURES), *LOG)
CAPTURE = ("--capture-range=nvtx", "--capture-range-end=none")

# Event types: 59 is a pushed range, and 75, 33 and 39 name a domain, a category and a thread.
RANGES = """
SELECT coalesce(s.value, e.text), s.value IS NOT NULL, d.text, c.text, t.text,
       e.uint64Value, e.color, e.start, e.end
FROM NVTX_EVENTS e
LEFT JOIN StringIds s ON s.id = e.textId
LEFT JOIN NVTX_EVENTS d ON d.eventType = 75 AND d.domainId = e.domainId
LEFT JOIN NVTX_EVENTS c ON c.eventType = 33 AND c.domainId = e.domainId AND c.category = e.category
LEFT JOIN NVTX_EVENTS t ON t.eventType = 39 AND t.globalTid = e.globalTid
WHERE e.eventType = 59 ORDER BY e.start
"""


class Range(NamedTuple):
    name: str
    registered: bool
    domain: str | None  # None for the default one
    category: str
    thread: str
    frame: int | None
    colour: int
    start: int
    end: int | None


def frames_of(ranges, name):
    return sorted(r.frame for r in ranges if r.name == name)


@unittest.skipUnless(os.environ["VMAF_HAVE_NVTX"], "the build has no NVTX")
@unittest.skipUnless(NSIGHT, nsight.ABSENT)
@unittest.skipIf(os.environ["VMAF_SANITIZED"], "nsys and the sanitizers cannot share a process")
class Nsys(CliTest):
    ref, dis = make_pair(frames=FRAMES)

    def setUp(self):
        super().setUp()
        self.write("model.json", linear_model())
        self.env.pop("LD_LIBRARY_PATH", None)  # nsys itself must not find the simulator
        self.env["TMPDIR"] = str(self.folder)

    def nsys(self, *args, status=0):
        done = subprocess.run(
            [NSIGHT.nsys, *args],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def trace(self, *args, gpu=False, options=(), status=0):
        """Records a run as trace.nsys-rep, and returns its ranges."""
        launcher = ("env", f"LD_LIBRARY_PATH={SIMULATOR}") if gpu else ()
        command = (*launcher, VMAF, *RUN, f"--backend={'cuda' if gpu else 'cpu'}", *args)
        quick = ("--trace=nvtx", "--sample=none", "--cpuctxsw=none", "--export=sqlite")
        self.nsys("profile", *quick, *options, "-f", "true", "-o", "trace", *command, status=status)
        with closing(sqlite3.connect(self.folder / "trace.sqlite")) as db:
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'NVTX_EVENTS'").fetchone():
                return []
            return [Range(*row) for row in db.execute(RANGES)]

    def assert_one_per_frame(self, ranges, names, category, domain=None):
        found = [r for r in ranges if r.category == category]
        want = [(name, frame) for name in sorted(names) for frame in range(FRAMES)]
        self.assertEqual(sorted((r.name, r.frame) for r in found), want)
        self.assertEqual({(r.domain, r.registered) for r in found}, {(domain, True)})
        self.assertTrue(all(r.end for r in ranges))

    def assert_scores_are_unchanged(self, *args):
        traced = self.read("log.csv")
        self.succeeds(*RUN, "--no_cuda", *args)
        self.assertEqual(traced, self.read("log.csv"))

    def test_each_extractor_has_one_range_a_frame_and_keeps_its_colour(self):
        colours = set()
        for threads, thread in {0: "vmaf main", 4: "vmaf worker [0-3]"}.items():
            ranges = self.trace(f"--threads={threads}")
            self.assert_one_per_frame(ranges, EXTRACTORS, "extract/cpu")
            self.assert_scores_are_unchanged()
            default = [r for r in ranges if not r.domain]
            self.assertEqual({r.name for r in default}, set(EXTRACTORS))
            for r in default:
                self.assertRegex(r.thread, thread)
            colours |= {(r.name, r.colour) for r in default}
        self.assertEqual(len(colours), len(EXTRACTORS))
        self.assertEqual(len({colour for _, colour in colours}), len(EXTRACTORS))

    def test_detail_has_its_own_domain_and_stats_lists_the_names(self):
        ranges = self.trace("--threads=1")
        detail = {(r.name, r.category) for r in ranges if r.domain == "libvmaf"}
        self.assertLessEqual(
            {("read reference", "io/read"), ("predict", "score"), ("write", "io/write")}, detail
        )
        self.assertEqual(frames_of(ranges, "read distorted"), list(range(FRAMES + 1)))
        self.assertEqual(frames_of(ranges, "predict"), list(range(FRAMES)))
        self.assertEqual(frames_of(ranges, "write"), [None])
        summary = self.nsys("stats", "--report=nvtx_sum", "--format=csv", "trace.sqlite")
        for name in (*(f":{name}" for name in EXTRACTORS), "libvmaf:predict"):
            self.assertRegex(summary, f"(?m),{FRAMES},.*,{name}$")

    def test_a_tool_can_filter_the_detail_out(self):
        ranges = self.trace(options=["--nvtx-domain-exclude=libvmaf"])
        self.assertEqual({r.name for r in ranges}, set(EXTRACTORS))

    def test_an_extractors_name_starts_a_capture(self):
        ranges = self.trace("--threads=0", options=[*CAPTURE, "--nvtx-capture=vif"])
        self.assertEqual(frames_of(ranges, "vif"), list(range(FRAMES)))
        self.assertEqual(frames_of(ranges, "read reference"), list(range(1, FRAMES + 1)))

    def test_ranges_are_ended_when_the_input_is_cut_short(self):
        self.write("dis.y4m", self.dis.y4m()[:-100])
        ranges = self.trace("--threads=0", status=BAD_FRAMES)
        self.assertEqual((ranges[-1].name, ranges[-1].frame), ("read distorted", FRAMES - 1))
        self.assertTrue(all(r.end for r in ranges))

    def test_the_environment_turns_ranges_off(self):
        self.env["NVTX_DISABLE"] = "1"
        self.assertEqual(self.trace(), [])
        self.assert_scores_are_unchanged()

    def cuda_trace(self, *args, **options):
        """The ranges of a run on the simulator, and the twins that it uses."""
        if not SIMULATOR:
            self.skipTest("the build has no CUDA simulator")
        twins = [f"{name}_cuda" for name in EXTRACTORS if name in TWINS]
        return self.trace(*args, gpu=True, **options), twins

    def test_twins_and_the_pool_have_their_ranges(self):
        for threads in (0, 4):
            ranges, twins = self.cuda_trace(f"--threads={threads}")
            self.assert_one_per_frame(ranges, twins, "extract/cuda")
            self.assert_scores_are_unchanged()
            self.assertEqual(frames_of(ranges, "drain"), list(range(FRAMES)))
            self.assertEqual(frames_of(ranges, "upload"), sorted(2 * list(range(FRAMES))))

            fetches = [r for r in ranges if r.category == "pool"]
            self.assertEqual({r.domain for r in fetches}, {None})
            names = [re.fullmatch(r"fetch idx (\d+) (\d+)", r.name) for r in fetches]
            # A page-locked and a device picture for each input, and one that finds the end.
            self.assertEqual([int(name[2]) for name in names], list(range(4 * FRAMES + 1)))
            self.assertEqual([int(name[1]) for name in names[:8]], [0, 1, 0, 1, 2, 3, 2, 3])

    def test_a_twins_or_a_fetchs_name_starts_a_capture(self):
        twin = "float_vif" if "float_vif" in TWINS else "psnr"
        for name in (f"{twin}_cuda", "fetch idx 0 2"):
            options = [*CAPTURE, f"--nvtx-capture={name}"]
            ranges, _ = self.cuda_trace("--threads=0", f"--feature={twin}", options=options)
            self.assertEqual(ranges[0].name, name)

    def test_a_host_program_can_move_both_ranges_into_its_domain(self):
        self.env["VMAF_NVTX_DOMAIN"] = "encoder"
        ranges, twins = self.cuda_trace()
        self.assert_one_per_frame(ranges, twins, "extract/cuda", "encoder")
        self.assertEqual({r.domain for r in ranges if r.category == "pool"}, {"encoder"})
        self.assertEqual({r.domain for r in ranges}, {"encoder", "libvmaf"})


if __name__ == "__main__":
    main()
