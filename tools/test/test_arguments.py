"""The syntax of the command line."""

import re
from pathlib import Path

from support import PAIR, PSNR, USAGE, CliTest, main

# libvmaf's shortest prefix for each flag that takes a value, and a value that the flag refuses.
SHORTEST_PREFIXES = {
    "--r": ("reference", ""),
    "--d": ("distorted", ""),
    "--w": ("width", "x"),
    "--h": ("height", "x"),
    "--he": ("height", "x"),
    "--p": ("pixel_format", "x"),
    "--b": ("bitdepth", "x"),
    "--m": ("model", "x"),
    "--o": ("output", ""),
    "--cp": ("cpumask", "x"),
    "--t": ("threads", "x"),
    "--fe": ("feature", "psnr="),
    "--frame_c": ("frame_cnt", "x"),
    "--frame_skip_r": ("frame_skip_ref", "x"),
    "--frame_skip_d": ("frame_skip_dist", "x"),
    "--subs": ("subsample", "x"),
    "--g": ("gpumask", "x"),
    "--a": ("aom_ctc", "x"),
    "--nf": ("nflx_ctc", "x"),
}


class Syntax(CliTest):
    def test_values_may_be_attached_and_letters_joined(self):
        args = ("-rref.y4m", "--distorted=dis.y4m", "-qn", "--feature=psnr", "-c", "anything")
        self.assertEqual(self.log(*args), self.log(*PAIR, *PSNR))

    def test_the_last_value_wins(self):
        self.assertEqual(len(self.scores(*PAIR, *PSNR, "--frame_cnt", 1, "--frame_cnt", 2)), 2)

    def test_numbers_may_be_octal_or_hexadecimal(self):
        self.write_pair(self.ref.raw(), self.dis.raw())
        self.assert_psnr(self.ref, self.dis, "-w", "0x40", "-h", "060", "-p", 420, "-b", "010")

    def test_masks_may_be_negative(self):
        self.assert_psnr(self.ref, self.dis, "--cpumask", -1, "--gpumask", -1)

    def test_libvmafs_shortest_prefixes_keep_their_meaning(self):
        for prefix, (flag, value) in SHORTEST_PREFIXES.items():
            with self.subTest(prefix):
                self.refuses(USAGE, rf"{flag} (takes|has no version|\")", prefix, value)
        for prefix, start in {"--x": "<VMAF", "--j": "{\n", "--cs": "Frame,"}.items():
            log = self.succeeds(*PAIR, "--no", "--q", "--fe=psnr", "-o-", prefix)
            self.assertEqual(log[: len(start)], start)
        self.assertEqual(self.vmaf("--v").stderr, self.vmaf("--version").stderr)

    def test_added_flags_have_prefixes_too(self):
        self.assertEqual(self.succeeds("--hel"), self.succeeds("--help"))
        self.refuses(USAGE, "--precision takes", "--pre", "x")


class Mistakes(CliTest):
    def test_an_unknown_flag_gets_the_nearest_one(self):
        for word, flag in {
            "--treads=2": "threads",
            "--frame-cnt": "frame_cnt",
            "--list_models": "list-models",
            "--JSON": "json",
            "-json": "json",
            "json": "json",
        }.items():
            with self.subTest(word):
                self.refuses(USAGE, rf'"{word}"; did you mean --{flag}\?', *PAIR, word)
        self.refuses(USAGE, 'unknown flag "--bogus"; the nearest is --', *PAIR, "--bogus")

    def test_an_ambiguous_prefix_gets_its_meanings(self):
        self.refuses(USAGE, "ambiguous.*--subsample or --sub", *PAIR, "--su")
        self.refuses(USAGE, "ambiguous.*--list-features or --list-models", "--list")

    def test_a_stray_word_is_refused(self):
        self.refuses(USAGE, 'stray word "other.y4m"', *PAIR, "other.y4m")
        self.refuses(USAGE, 'stray word "--json"', *PAIR, "--", "--json")

    def test_a_value_must_be_there_exactly_when_the_flag_takes_one(self):
        self.refuses(USAGE, "-h needs a value; see --help", "-h")
        self.refuses(USAGE, "--json takes no value", *PAIR, "--json=yes")

    def test_both_inputs_are_required(self):
        self.refuses(USAGE, "--reference is required", "-d", "dis.y4m")
        self.refuses(USAGE, "--distorted is required", "-r", "ref.y4m")

    def test_partial_geometry_names_what_is_missing(self):
        self.refuses(USAGE, "needs --height --bitdepth", *PAIR, "-w", 64, "-p", 420)

    def test_a_bad_value_names_the_flag_and_what_it_takes(self):
        for flag, value, takes in [
            ("--threads", "-1", "0 to 1024"),
            ("--threads", "2x", "0 to 1024"),
            ("--threads", "", "0 to 1024"),
            ("--subsample", "-1", "a number"),
            ("--frame_cnt", "4294967296", "a number"),
            ("--width", "0", "1 to 16384"),
            ("--height", "16385", "1 to 16384"),
            ("--bitdepth", "7", "8, 10, 12 or 16"),
            ("--pixel_format", "yuv420p", "420, 422 or 444"),
            ("--precision", "18", "0 to 17, or max"),
        ]:
            with self.subTest(flag=flag, value=value):
                self.refuses(USAGE, f'{flag} takes .*{takes}.*"{value}"', *PAIR, flag, value)


class Information(CliTest):
    def test_the_version_goes_to_standard_error_at_once(self):
        done = self.vmaf("-v", "--bogus")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertEqual(done.stderr, self.log(*PAIR, *PSNR)["version"] + "\n")

    def test_no_arguments_is_an_error_that_shows_the_help(self):
        done = self.vmaf()
        self.assertEqual((done.returncode, done.stderr), (USAGE, self.succeeds("--help")))

    def test_the_manual_has_every_flag_of_the_help(self):
        manual = (Path(__file__).resolve().parents[2] / "doc" / "cli.md").read_text()
        flags = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", self.succeeds("--help"), re.MULTILINE)
        self.assertIn("--reference", flags)
        self.assertEqual([flag for flag in flags if f"`{flag}" not in manual], [])

    def test_the_help_has_every_cpumask_bit_of_the_manual(self):
        manual = (Path(__file__).resolve().parents[2] / "doc" / "cli.md").read_text()
        (bits,) = re.findall(r"`--cpumask MASK`.*: (32 .*)\. \|", manual)
        self.assertIn(bits, " ".join(self.succeeds("--help").split()))

    def test_features_are_listed_with_their_options(self):
        listing = self.succeeds("--list-features")
        self.assertRegex(listing, r"(?m)^psnr: .+\n(  .*\n)*  enable_chroma: .*default true\n")
        self.assertRegex(listing, r'motion_max_val: .*"mmxv"')

    def test_models_are_listed_with_where_they_are(self):
        self.write("vmaf_4k_v0.6.1.json", b"{}")
        listing = self.succeeds("--list-models")
        self.assertRegex(listing, r"(?m)^vmaf_approx +built in ")
        self.assertRegex(listing, r"(?m)^vmaf_4k_v0.6.1 +(built in|installed) ")


if __name__ == "__main__":
    main()
