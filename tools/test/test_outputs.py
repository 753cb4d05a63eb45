"""Logs, and the scores on standard output."""

import math
import os
import unittest
from pathlib import Path

from support import FAILED, PAIR, PSNR, REF, CliTest, expected_psnr, linear_model, main

STARTS = {"xml": "<VMAF ", "json": '{\n  "version"', "csv": "Frame,", "sub": "{0}{1}frame"}


class Logs(CliTest):
    def assert_format(self, kind, name, *flags):
        self.assertEqual(self.succeeds(*PAIR, *PSNR, "-o", name, *flags), "")
        self.assertEqual(self.read(name)[: len(STARTS[kind])], STARTS[kind])

    def test_the_extension_decides_the_format(self):
        for kind in STARTS:
            self.assert_format(kind, f"log.{kind}")
        self.assert_format("json", "LOG.JSON")
        self.assert_format("xml", "log.json.txt")

    def test_the_last_format_flag_overrules_the_extension(self):
        for kind in STARTS:
            self.assert_format(kind, "log.json", "--csv", f"--{kind}")

    def test_precision_sets_the_decimals(self):
        psnr = expected_psnr(self.ref, self.dis)[0]["psnr_y"]
        for flags, decimals in {(): 6, ("--precision", 0): 0, ("--precision", 9): 9}.items():
            args = (*PAIR, *PSNR, "--frame_cnt", 1, *flags)
            self.assertIn(f"\n0,{psnr:.{decimals}f},", self.succeeds(*args, "--csv", "-o-"))
            self.assertIn(f"psnr_y: {psnr:.{decimals}f}\n", self.succeeds(*args))

    def test_a_run_leaves_only_its_log(self):
        self.succeeds(*PAIR, *PSNR, "-o", "log")
        self.assertEqual(self.files().keys(), {"ref.y4m", "dis.y4m", "log"})

    def test_dev_stdout_is_written_in_place(self):
        args = (*PAIR, *PSNR, "--csv", "-o")
        self.assertEqual(self.succeeds(*args, "/dev/stdout"), self.succeeds(*args, "-"))


class BadOutput(CliTest):
    def setUp(self):
        super().setUp()
        # An output that is checked only after scoring would lose to this fault.
        self.write("dis.y4m", self.dis.y4m()[:-1])

    def test_an_output_that_cannot_be_created_is_found_before_scoring(self):
        (self.folder / "link").symlink_to("nowhere/log")
        for path, cause in {
            "nowhere/log": "No such file",
            "link": "No such file",
            "ref.y4m/log": "Not a directory",
            ".": "Is a directory",
            "x" * 300: "too long",
        }.items():
            self.refuses(FAILED, f"could not open file: {path}: .*{cause}", *PAIR, "-o", path)

    @unittest.skipIf(os.geteuid() == 0, "permissions do not bind root")
    def test_a_read_only_log_or_folder_is_found_before_scoring(self):
        self.write("kept", b"kept")
        (self.folder / "kept").chmod(0o444)
        (self.folder / "closed").mkdir(0o555)
        for path in ("kept", "closed/log"):
            self.refuses(FAILED, f"{path}: Permission denied", *PAIR, "-o", path)

    def test_an_output_may_not_be_an_input_by_any_name(self):
        (self.folder / "soft").symlink_to("ref.y4m")
        (self.folder / "hard").hardlink_to(self.folder / "dis.y4m")
        self.write("m.json", linear_model())
        for path, role in {"soft": "reference", "hard": "distorted", "./m.json": "model"}.items():
            self.refuses(FAILED, f"{path} is the same .*{role}", *PAIR, "-mpath=m.json", "-o", path)

    def test_standard_output_may_not_be_appended_to_an_input(self):
        with (self.folder / "ref.y4m").open("ab") as ref:
            self.refuses(FAILED, "same file as the reference", *PAIR, "-o-", stdout=ref)


class Scores(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.json", linear_model())
        pooled = self.log(*PAIR, *PSNR)["pooled_metrics"]
        self.means = {name: values["mean"] for name, values in pooled.items()}
        self.model_mean = f"{2 * self.means['psnr_y']:f}"
        self.feature_lines = "".join(f"{name}: {mean:f}\n" for name, mean in self.means.items())

    def test_without_a_log_each_models_mean_is_printed(self):
        self.assertEqual(self.succeeds(*PAIR, "-mpath=m.json"), f"m.json: {self.model_mean}\n")

    def test_models_from_one_file_are_told_apart(self):
        printed = self.succeeds(*PAIR, "-mpath=m.json", "-mpath=m.json:name=b")
        mean = self.model_mean
        self.assertEqual(printed, f"m.json as vmaf: {mean}\nm.json as b: {mean}\n")

    def test_asking_for_a_feature_prints_the_features_too(self):
        self.assertEqual(self.succeeds(*PAIR, *PSNR), self.feature_lines)
        printed = self.succeeds(*PAIR, "-mpath=m.json", "--feature=psnr")
        self.assertEqual(printed, f"m.json: {self.model_mean}\n{self.feature_lines}")

    def test_the_greatest_precision_loses_nothing(self):
        printed = self.succeeds(*PAIR, *PSNR, "--precision=max").split()
        self.assertEqual([*map(float, printed[1::2])], [*self.means.values()])

    @unittest.skipUnless(Path("/dev/full").exists(), "there is no /dev/full")
    def test_a_failed_write_is_an_error(self):
        for flags in ((), ("-o-",)):
            with Path("/dev/full").open("wb") as full:
                done = self.vmaf(*PAIR, *PSNR, *flags, stdout=full)
            self.assertEqual(done.returncode, FAILED)
            self.assertRegex(done.stderr, r"\Avmaf: error: .*No space.*\n\Z")


class Aggregates(CliTest):
    APSNR = ("-n", "--feature=psnr=enable_apsnr=true")

    def setUp(self):
        super().setUp()
        frames = expected_psnr(self.ref, self.dis)
        errors = {name: [10 ** (-frame[name] / 10) for frame in frames] for name in frames[0]}
        self.values = {f"a{name}": -10 * math.log10(sum(e) / len(e)) for name, e in errors.items()}
        self.lines = "".join(f"{name}: {value:f}\n" for name, value in self.values.items())

    def test_they_are_printed_after_the_means(self):
        self.assertEqual(
            self.succeeds(*PAIR, *self.APSNR), self.succeeds(*PAIR, *PSNR) + self.lines
        )
        self.assertEqual(self.succeeds(*PAIR, *self.APSNR, "-o", "log"), "")

    def test_those_of_a_models_extractor_are_printed(self):
        self.write("m.json", linear_model())
        printed = self.succeeds(*PAIR, "-mpath=m.json:psnr.enable_apsnr=true")
        self.assertEqual(printed, self.succeeds(*PAIR, "-mpath=m.json") + self.lines)

    def test_each_encode_has_its_own(self):
        args = (*REF, "-dref.y4m", "-ddis.y4m", "-q", *self.APSNR)
        self.assertIn(f"\ndis.y4m: apsnr_y: {self.values['apsnr_y']:f}\n", self.succeeds(*args))
        same, other = (result["aggregates"] for result in self.summary(*args)["results"])
        self.assertEqual(same, self.log(*REF, "-dref.y4m", "-q", *self.APSNR)["aggregate_metrics"])
        self.assertEqual(list(other), list(self.values))
        for name, value in self.values.items():
            self.assertAlmostEqual(other[name], value, places=9)

    def test_a_summary_without_any_has_no_member_for_them(self):
        self.assertNotIn("aggregates", self.result(*PAIR, *PSNR))


if __name__ == "__main__":
    main()
