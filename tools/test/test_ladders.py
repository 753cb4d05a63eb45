"""Several encodes in one run, and the summary."""

import json
import os
import statistics

from support import (
    APPROX,
    BAD_FRAMES,
    FAILED,
    PAIR,
    PSNR,
    REF,
    USAGE,
    CliTest,
    linear_model,
    main,
    make_pair,
)

METRICS = (APPROX, "--feature=psnr")


class Ladder(CliTest):
    ref, dis = make_pair(frames=20)

    def setUp(self):
        super().setUp()
        self.write("same.y4m", self.ref.y4m())
        self.write("short.y4m", self.dis.cut(0, 5).y4m())

    def assert_as_alone(self, names, *flags):
        """Standard input can be read only once, so the reference is."""
        encodes = [f"-d{name}.y4m" for name in names]
        common = (*METRICS, "--precision=max", *flags)
        ladder = self.summary("-r-", *encodes, *common, "-o{name}.csv", input=self.ref.y4m())
        for name, result in zip(names, ladder["results"], strict=True):
            alone = self.result(
                "-r-", f"-d{name}.y4m", *common, "-oalone.csv", input=self.ref.y4m()
            )
            self.assertEqual(self.read(f"{name}.csv"), self.read("alone.csv"))
            self.assertEqual(result, {**alone, "log": f"{name}.csv"})
        return ladder["results"]

    def test_each_encode_scores_as_it_does_alone_and_has_its_own_warnings(self):
        for threads in (0, 3):
            results = self.assert_as_alone(("short", "dis", "same"), "--threads", threads)
            got = [(r["frames"], len(r["warnings"]), r["identical"]) for r in results]
            self.assertEqual(got, [(5, 1, False), (20, 0, False), (20, 0, True)])

    def test_each_encode_is_aligned_as_it_is_alone(self):
        self.write("late.y4m", self.dis.cut(3).y4m())
        results = self.assert_as_alone(("late", "dis"), "--align", "--crop=48x40+2+4")
        self.assertEqual([result["first_frame"] for result in results], [3, 0])

    def test_a_warning_about_the_reference_is_given_once_and_recorded_for_all(self):
        self.write("ref.y4m", self.ref.y4m("F25:1 It"))
        results = self.summary(*PAIR, "-dsame.y4m", *PSNR)["results"]
        self.assertEqual([len(result["warnings"]) for result in results], [1, 1])

    def test_printed_scores_name_their_encodes(self):
        alone = [self.succeeds(*REF, "-qd", name, APPROX) for name in ("dis.y4m", "same.y4m")]
        printed = self.succeeds(*PAIR, "-qdsame.y4m", APPROX)
        self.assertEqual(printed, "dis.y4m: {}same.y4m: {}".format(*alone))

    def test_names_grow_until_they_differ(self):
        for folder in ("a", "b"):
            (self.folder / folder).mkdir()
            self.write(f"{folder}/x.y4m", self.dis.y4m())
        self.write("a/x.yuv", self.dis.y4m())
        for paths, names in {
            ("a/x.y4m", "-"): ["x", "stdin"],
            ("a/x.y4m", "./b/x.y4m"): ["a_x", "b_x"],
            ("a/x.y4m", "a/x.yuv"): ["x.y4m", "x.yuv"],
            ("a/x.y4m", "a/x.y4m"): ["1_x", "2_x"],
        }.items():
            args = (*REF, *(f"-d{path}" for path in paths), *PSNR, "-o{name}-{name}.csv")
            results = self.summary(*args, input=self.dis.y4m())["results"]
            self.assertEqual([result["name"] for result in results], names)
            for name in names:
                self.assertIn("psnr_y", self.read(f"{name}-{name}.csv"))

    def test_outputs_may_not_collide(self):
        two = (*PAIR, "-dsame.y4m", *PSNR)
        self.refuses(USAGE, "2 encodes needs a log of its own: put {name}", *two)
        self.refuses(USAGE, "put {name}", *two, "-o-")
        self.refuses(FAILED, "dis.y4m is the same file as the distorted", *two, "-o{name}.y4m")
        self.refuses(FAILED, "same file as the summary", *two, "-o{name}", "--summary=./same")
        self.refuses(FAILED, "same file as the summary", *PAIR, "-o-", "--summary=-")
        self.refuses(FAILED, "same file as the reference", *PAIR, "--summary=ref.y4m")
        self.refuses(FAILED, "nowhere/s: No such", *PAIR, "--summary=nowhere/s")

    def test_one_bad_encode_fails_the_run_and_nothing_is_written(self):
        self.write("cut.y4m", self.dis.y4m()[:-1])
        args = (*PAIR, *PSNR, "-o{name}.xml", "--summary=log")
        self.refuses(BAD_FRAMES, "cut.y4m: frame 19 is truncated", *args, "-dcut.y4m")
        self.refuses(FAILED, "cannot be two distorted", *args, "-d-", "-d-", input=b"")


class Summary(CliTest):
    ref, dis = make_pair(frames=7)

    def test_it_records_the_run(self):
        self.write("m.json", linear_model())
        models = ("-mpath=m.json:name=m:disable_clip:psnr.min_sse=1", APPROX)
        self.succeeds(*PAIR, *models, "--summary=s.json")
        summary = json.loads(self.read("s.json"))
        head = {"format": 1, "reference": "ref.y4m", "partial": False, "passed": True}
        self.assertEqual({key: summary[key] for key in head}, head)
        options = {"disable_clip": "true", "psnr.min_sse": "1"}
        want = {
            "distorted": "dis.y4m",
            "frames": 7,
            "bitrate_kbps": None,
            "backend": "cpu",
            "models": [
                {"name": "m", "path": "m.json", "options": options},
                {"name": "vmaf", "version": "vmaf_approx", "options": {}},
            ],
            "conversions": [],
            "warnings": [],
        }
        (result,) = summary["results"]
        self.assertEqual({key: result[key] for key in want}, want)
        self.assertEqual(
            [result["alignment"][k] for k in ("offset", "dropped", "repeated")], [0] * 3
        )
        self.assertEqual(self.files().keys(), {"ref.y4m", "dis.y4m", "m.json", "s.json"})

    def test_its_statistics_are_those_of_the_log(self):
        args = (*PAIR, *METRICS, "--frame_skip_ref=1", "--frame_skip_dist=1")
        log, metrics = self.log(*args), self.result(*args)["metrics"]
        self.assertEqual(list(metrics), list(log["pooled_metrics"]))
        for name, got in metrics.items():
            values = [frame["metrics"][name] for frame in log["frames"]]
            percentiles = statistics.quantiles(values, n=100, method="inclusive")
            want = {
                **log["pooled_metrics"][name],
                "median": statistics.median(values),
                "p1": percentiles[0],
                "p5": percentiles[4],
                "stddev": statistics.pstdev(values),
            }
            for kind, extreme in {"min": min, "max": max}.items():
                want[f"{kind}_frame"] = values.index(extreme(values))
                want[f"{kind}_time"] = (want[f"{kind}_frame"] + 1) / 25
            self.assertEqual(got.keys(), want.keys())
            for key, value in want.items():
                self.assertAlmostEqual(got[key], value, places=10, msg=f"{name}.{key}")

    def test_awkward_names_and_values_stay_valid_json(self):
        for name, text in {
            'a"\\\n映': 'a"\\\n映',
            os.fsdecode(b"\xed\xa0\x80"): r"\xed\xa0\x80",
        }.items():
            self.write(name, self.ref.y4m())
            result = self.result(*REF, "-d", name, "-n", "--feature=psnr_hvs")
            self.assertEqual(result["distorted"], text)
            self.assertIsNone(result["metrics"]["psnr_hvs"]["mean"])

    def test_columns_of_one_name_are_numbered_as_in_the_log(self):
        self.write("m.json", linear_model())
        args = (*PAIR, APPROX, "-mpath=m.json:name=integer_adm2")
        self.assertEqual(list(self.result(*args)["metrics"]), list(self.scores(*args)[0]))
        self.assertIn("integer_adm2_2", self.scores(*args)[0])


if __name__ == "__main__":
    main()
