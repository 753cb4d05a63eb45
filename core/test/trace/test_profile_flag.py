"""vmaf --profile."""

import os
import re
import shlex
import subprocess
import unittest

from support import PAIR, PSNR, USAGE, CliTest, linear_model, main, make_pair

SIMULATOR = os.environ.get("VMAF_CUDA_SIM")
ROW = re.compile(r"(.+?) +(\S+) +(\d+) +([\d.]+) +([\d.]+) +([\d.]+)%")
# Thousands of times more work than reading the frames.
HEAVY = ("-n", "--cpumask=-1", "--feature=ciede", "--feature=float_vif", "--feature=psnr_hvs")


class Profile(CliTest):
    def profile(self, *args, **options):
        """The tables, as {title: {name: (calls, total, mean, share)}}, and the last line."""
        done = self.vmaf(*PAIR, "--quiet", "--profile", *args, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        *blocks, verdict = done.stderr.split("\n\n")
        tables = {}
        for heading, *lines in map(str.splitlines, blocks):
            rows = [ROW.fullmatch(line).groups() for line in lines]
            tables[heading.split()[0]] = {row[0]: tuple(map(float, row[2:])) for row in rows}
        return tables, verdict

    def test_each_extractor_and_stage_has_a_row_that_adds_up(self):
        self.write("model.json", linear_model())
        tables, _ = self.profile("--no_cuda", "-m", "path=model.json", "--feature=vif", "-o", "log")
        self.assertEqual(list(tables), ["Host"])
        rows = tables["Host"]
        # A fourth read finds the end of the file.
        calls = {"vif": 3, "psnr": 3, "read reference": 4, "collect": 3, "predict": 3, "write": 1}
        self.assertEqual({name: rows[name][0] for name in calls}, calls)
        everything = sum(total for _, total, _, _ in rows.values())
        for count, total, mean, share in rows.values():
            self.assertAlmostEqual(mean, total / count, delta=0.0011)
            self.assertAlmostEqual(share / 100 * everything, total, delta=0.01 + everything / 1000)

    def test_standard_output_is_the_same(self):
        args = (*PAIR, *PSNR, "-o-", "--csv", "--precision=max")
        self.assertEqual(self.vmaf(*args, "--profile").stdout, self.succeeds(*args))

    def test_its_prefixes_leave_libvmafs_alone(self):
        self.refuses(USAGE, "--pixel_format takes", "--p", "x")
        self.assertIn("Limited by", self.vmaf(*PAIR, *PSNR, "--pro").stderr)

    def test_a_slow_producer_is_blamed(self):
        reference = shlex.quote(str(self.folder / "ref.y4m"))
        # The pipe ends a second after the command has read its frames, however late that is.
        self.write_pair(*(clip.y4m() for clip in make_pair(256, 256, 1)))
        feed = ["sh", "-c", f"cat {reference}; sleep 1"]
        with subprocess.Popen(feed, stdout=subprocess.PIPE) as producer:
            _, verdict = self.profile(*PSNR, "--no_cuda", "-r-", stdin=producer.stdout)
        self.assertRegex(verdict, r"\ALimited by input: .*\n\Z")

    def heavy(self, *args, **options):
        self.write_pair(*(clip.y4m() for clip in make_pair(320, 240)))
        return self.profile(*HEAVY, "--no_cuda", *args, **options)

    def test_idle_cores_are_blamed(self):
        if not any(name.startswith("wait") for name in self.heavy()[0]["Host"]):
            self.skipTest("no worker is started by default, so only one core may be used")
        self.assertRegex(self.heavy("--threads=0")[1], "Limited by too few threads: .* 1 of ")

    def test_busy_cores_mean_compute(self):
        core = min(os.sched_getaffinity(0))
        _, verdict = self.heavy(preexec_fn=lambda: os.sched_setaffinity(0, {core}))
        self.assertRegex(verdict, "Limited by compute: extractors")

    @unittest.skipUnless(SIMULATOR, "the build has no CUDA simulator")
    def test_the_gpu_is_timed_by_events(self):
        self.env["LD_LIBRARY_PATH"] = SIMULATOR
        for threads in (0, 3):
            args = (*PSNR, "--feature=motion", "--backend=cuda", "--subsample=2")
            tables, _ = self.profile(*args, f"--threads={threads}")
            calls = {name: row[0] for name, row in tables["GPU"].items()}
            host = tables["Host"]
            self.assertEqual(
                calls, {"copies": 3, "motion_cuda": 3, "psnr_cuda": calls["psnr_cuda"]}
            )
            self.assertEqual((host["psnr_cuda"][0], host["drain"][0]), (calls["psnr_cuda"], 3))
            self.assertTrue(all(total > 0 for _, total, _, _ in tables["GPU"].values()))


if __name__ == "__main__":
    main()
