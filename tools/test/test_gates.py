"""Limits on scores, --strict, and the table that says where quality was lost."""

import copy
import json
import math
import re

from support import (
    APPROX,
    FAILED,
    GATE,
    PAIR,
    PSNR,
    REF,
    USAGE,
    CliTest,
    flat_clip,
    linear_model,
    main,
    make_pair,
)

ERRORS = ("-n", "--feature=psnr=enable_mse=true")


class Gates(CliTest):
    # The squared errors are 1, 4, 25, 9 and 16.
    ref, dis = flat_clip([100] * 5), flat_clip([101, 102, 105, 103, 104])

    def test_a_failed_gate_says_by_how_much_and_the_files_are_written(self):
        gates = (
            "--fail-below=mse_y.mean=12.5",
            "--fail-below=mse_y.min=1",
            "--fail-above=mse_y.max=20",
        )
        done = self.vmaf(*PAIR, *ERRORS, *gates, "-olog.json", "--summary=s.json")
        self.assertEqual(done.returncode, GATE)
        self.assertEqual(
            done.stderr,
            "vmaf: failed: dis.y4m: mse_y.mean is 11.000000, which is 1.5 below the limit of 12.5\n"
            "vmaf: failed: dis.y4m: mse_y.max is 25.000000, which is 5 above the limit of 20, "
            "at frame 2, 0:00:00.080\n",
        )
        self.assertEqual(len(json.loads(self.read("log.json"))["frames"]), 5)
        summary = json.loads(self.read("s.json"))
        gates = summary["results"][0]["gates"]
        self.assertEqual(
            [summary["passed"], *(g["passed"] for g in gates)], [False, False, True, False]
        )
        first = {
            "metric": "mse_y",
            "statistic": "mean",
            "fail": "below",
            "limit": 12.5,
            "value": 11,
        }
        self.assertEqual(gates[0], {**first, "passed": False})

    def test_every_statistic_can_be_tested(self):
        want = {
            "mean": 11,
            "harmonic_mean": 5 / sum(1 / (value + 1) for value in (1, 4, 9, 16, 25)) - 1,
            "min": 1,
            "max": 25,
            "median": 9,
            "stddev": math.sqrt(74.8),
            "p0": 1,
            "p12.5": 2.5,
            "p100": 25,
        }
        gates = self.result(*PAIR, *ERRORS, *(f"--fail-above=mse_y.{s}=25" for s in want))["gates"]
        self.assertEqual([gate["statistic"] for gate in gates], list(want))
        for gate in gates:
            self.assertAlmostEqual(gate["value"], want[gate["statistic"]], msg=gate["statistic"])

    def test_each_encode_is_judged_by_itself(self):
        args = (*PAIR, "-dref.y4m", *ERRORS, "--fail-above=mse_y.max=0")
        results = self.summary(*args, status=GATE)["results"]
        self.assertEqual([result["passed"] for result in results], [False, True])

    def test_a_metric_may_have_dots_or_be_cut_at_an_underscore(self):
        self.write("m.json", linear_model())
        for metric in ("v1.0_a=b", "v1.0"):
            args = ("-mpath=m.json:name=v1.0_a=b", f"--fail-below={metric}.p0.1=-1e3")
            self.assertEqual(self.result(*PAIR, *args)["gates"][0]["metric"], "v1.0_a=b")

    def test_a_malformed_gate_is_refused(self):
        for gate in (
            "vmaf",
            "vmaf=9",
            "vmaf.mean",
            ".min=9",
            "vmaf.avg=9",
            "vmaf.p101=9",
            "v.min=",
            "v.min=9x",
            "v.min=nan",
        ):
            self.refuses(USAGE, "is not METRIC.STATISTIC=NUMBER", *PAIR, "--fail-below", gate)

    def test_gates_are_limited(self):
        self.succeeds(*PAIR, *PSNR, *32 * ["--fail-below=psnr_y.min=1"])
        self.refuses(USAGE, "limit is 32 gates", *PAIR, *PSNR, *33 * ["--fail-below=psnr_y.min=1"])

    def test_a_gate_on_no_metric_is_refused_before_the_rest_is_scored(self):
        self.write("dis.y4m", self.dis.y4m()[:-1])
        for metric, cause in {
            "cambi": "--feature cambi adds",
            "pnsr_y": "the nearest is psnr_y",
            "psnr": "could be psnr_y or psnr_cb",
        }.items():
            self.refuses(FAILED, cause, *PAIR, *PSNR, f"--fail-above={metric}.max=5")


class Strict(CliTest):
    ref, dis = make_pair(frames=24)

    def test_an_encode_with_6_of_24_frames_fails(self):
        self.write("dis.y4m", self.dis.cut(0, 6).y4m())
        args = (*PAIR, APPROX, "--fail-below=vmaf.mean=1", "-olog.csv")
        self.assertEqual(self.vmaf(*args).returncode, 0)
        (self.folder / "log.csv").unlink()
        done = self.vmaf(*args, "--strict")
        self.assertEqual(done.returncode, GATE)
        self.assertIn('failed: dis.y4m: --strict: "dis.y4m" ended before', done.stderr)
        self.assertEqual(self.read("log.csv").count("\n"), 7)

    def test_the_default_model_fails_only_as_the_stand_in(self):
        real = re.search(r"(?m)^vmaf_v0.6.1 +(built in|installed)", self.succeeds("--list-models"))
        result = self.result(*PAIR, "--strict", "--frame_cnt=2", status=0 if real else GATE)
        self.assertEqual(
            ["stand-in" in line for line in result["warnings"]], [] if real else [True]
        )

    def test_a_warning_about_the_command_line_fails(self):
        done = self.vmaf(*PAIR, "--strict", APPROX + ":disable_clip=yes")
        self.assertEqual((done.returncode, done.stdout), (GATE, ""))

    def test_a_score_that_is_not_a_number_passes_no_gate(self):
        args = (*REF, "-dref.y4m", "-n", "--feature=psnr_hvs", "--frame_cnt=2")
        self.summary(*args, "--fail-below=psnr_hvs.min=50")  # infinite
        for flag in ("--fail-below", "--fail-above"):
            self.summary(*args, flag, "psnr_hvs.stddev=0", status=GATE)


class Table(CliTest):
    def test_it_has_the_models_and_the_features_that_were_asked_for(self):
        args = (*PAIR, APPROX, "--feature=psnr=enable_chroma=false")
        metrics = self.result(*args)["metrics"]
        lines = self.vmaf(*args, "--table").stderr.splitlines()
        self.assertEqual(lines[0], "dis.y4m: 3 frames")
        self.assertEqual(lines[1].split(), ["mean", "harmonic", "p5", "min"])
        for line, name in zip(lines[2:], ("psnr_y", "vmaf"), strict=True):
            m = metrics[name]
            values = " ".join(f"{m[key]:.3f}" for key in ("mean", "harmonic_mean", "p5", "min"))
            moment = f"frame {m['min_frame']}, 0:00:00.{40 * m['min_frame']:03}"
            self.assertEqual(" ".join(line.split()), f"{name} {values} at {moment}")

    def test_times_have_hours_and_are_left_out_without_a_rate(self):
        ref, dis = flat_clip([9, 9]), flat_clip([9, 20])
        for tags, end in {"F2:7323": "at frame 1, 1:01:01.500\n", "": "at frame 1\n"}.items():
            self.write_pair(ref.y4m(tags), dis.y4m(tags))
            self.assertIn(end, self.vmaf(*PAIR, *PSNR, "--table").stderr)

    def test_identical_inputs_are_noted(self):
        args = (*REF, "-dref.y4m", APPROX)
        self.assertRegex(self.vmaf(*args).stderr, r"\Avmaf: note: .*identical.*below 100.*\n\Z")
        self.assertIn("  the inputs are identical", self.vmaf(*args, "--table", "-olog").stderr)
        self.succeeds(*args, "-olog")

    def test_one_sample_makes_inputs_differ(self):
        for plane in range(3):
            dis = copy.deepcopy(self.ref)
            dis.frames[-1][plane][-1][-1] ^= 1
            self.write("dis.y4m", dis.y4m())
            self.assertFalse(self.result(*PAIR, *PSNR)["identical"])

    def test_a_black_box_on_one_frame_is_found_and_named(self):
        ref = flat_clip([120] * 4).map_frames(
            lambda _: [[[120] * w for _ in range(h)] for w, h in ((160, 96), (80, 48), (80, 48))]
        )
        dis = copy.deepcopy(ref)
        for row in dis.frames[2][0][32:80]:
            row[96:144] = [16] * 48
        self.write_pair(ref.y4m(), dis.y4m())
        args = (*PAIR, APPROX, "--feature=worst_block")
        found = {"frame": 2, "time": 0.08, "x": 96, "y": 32, "error": 104}
        self.assertEqual(self.result(*args)["worst_block"], found)
        self.assertEqual(self.result(*args, "--crop=96x64+64+16")["worst_block"], found)
        done = self.vmaf(*args, "--fail-above=worst_block.max=60")
        self.assertEqual(done.returncode, GATE)
        self.assertIn("worst block: frame 2, 0:00:00.080, at x=96 y=32", done.stderr)
        self.assertIsNone(self.result(*args, "--frames=:2")["worst_block"])


if __name__ == "__main__":
    main()
