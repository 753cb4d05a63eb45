"""Models, features and presets."""

import re

from support import (
    BAD_FRAMES,
    FAILED,
    PAIR,
    PSNR,
    USAGE,
    CliTest,
    extractors,
    linear_model,
    main,
    make_pair,
)

ADVICE = "VMAF_MODEL_PATH.*github.com/Netflix/vmaf.*`python -m vmaf models --download`"
MOTION = "VMAF_integer_feature_motion2_score"


class Models(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.json", linear_model())

    def first_frame(self, *models, **options):
        return self.scores(*PAIR, *(f"-m{model}" for model in models), **options)[0]

    def skip_unless(self, state, model):
        """Models that are built in or installed for all users cannot be hidden from a test."""
        if not re.search(rf"(?m)^{model} +{state}", self.succeeds("--list-models")):
            self.skipTest(f"{model} is not {state} here")

    def test_models_are_logged_under_their_names_in_order(self):
        self.write("n=3.json", linear_model(gain=3))
        frame = self.first_frame("path=n=3.json:name=z", "path=m.json")
        self.assertEqual(list(frame)[-2:], ["z", "vmaf"])
        self.assertEqual((frame["z"], frame["vmaf"]), (3 * frame["psnr_y"], 2 * frame["psnr_y"]))

    def test_switches_are_on_when_bare_or_true(self):
        self.write("m.json", linear_model(score_clip=[0, 10], score_transform={"p0": 5}))
        raw = 2 * self.first_frame("path=m.json")["psnr_y"]
        for switches, score in {
            "": 10,
            ":disable_clip": raw,
            ":disable_clip=false": 10,
            ":enable_transform=true": 5,
        }.items():
            self.assertEqual(self.first_frame("path=m.json" + switches)["vmaf"], score, switches)
        frame = self.first_frame("path=m.json:disable_clip=1", warning="leaves it off")
        self.assertEqual(frame["vmaf"], 10)

    def test_a_path_may_have_a_drive_letter(self):
        self.write("C:\\m.json", linear_model())
        self.assertIn("drive", self.first_frame("path=C:\\m.json:name=drive"))

    def test_a_version_wins_over_a_path(self):
        self.refuses(FAILED, "problem loading model.*bogus", *PAIR, "-mversion=bogus:path=m.json")

    def test_overloads_reach_the_models_extractors(self):
        self.write("m.json", linear_model(MOTION))
        frames = self.scores(*PAIR, "-mpath=m.json:motion.motion_max_val=0.25")
        self.assertEqual([frame["vmaf"] for frame in frames], [0, 0.5, 0.5])

    def test_an_overload_of_an_unused_extractor_is_silent(self):
        frame = self.first_frame("path=m.json:motion.motion_force_zero=true")
        self.assertEqual(frame, self.first_frame("path=m.json"))

    def test_a_collection_adds_its_members_and_statistics_after_all_models(self):
        kind = {"model_type": "BOOTSTRAP_LIBSVMNUSVR"}
        self.write("b.json", {str(i): linear_model(gain=i + 1, **kind) for i in range(3)})
        frame = self.first_frame("path=b.json:name=b", "path=m.json")
        added = ["0001", "0002", "bagging", "stddev", "ci_p95_lo", "ci_p95_hi"]
        self.assertEqual(list(frame)[3:], ["b", "vmaf", *(f"b_{name}" for name in added)])
        mean = self.log(*PAIR, *PSNR)["pooled_metrics"]["psnr_y"]["mean"]
        self.assertEqual(
            self.succeeds(*PAIR, "-mpath=b.json"),
            f"b.json: {mean:f}\nb.json: {2.5 * mean:f}, "
            f"ci.p95: [{2.025 * mean:f}, {2.975 * mean:f}], stddev: {0.5 * mean:f}\n",
        )

    def test_no_prediction_keeps_a_models_features(self):
        self.assertEqual(self.log(*PAIR, "-n", "-mpath=m.json"), self.log(*PAIR, *PSNR))

    def test_the_default_is_the_official_model(self):
        self.write("vmaf_v0.6.1.json", linear_model())
        self.assertEqual(self.log(*PAIR), self.log(*PAIR, "-mversion=vmaf_v0.6.1"))

    def test_without_the_official_model_the_stand_in_scores_under_its_own_name(self):
        self.skip_unless("missing", "vmaf_v0.6.1")
        log = self.log(*PAIR, "-q", warning=f"vmaf_v0.6.1.*vmaf_approx.*{ADVICE}")
        self.assertEqual(log, self.log(*PAIR, "-mversion=vmaf_approx:name=vmaf_approx"))

    def test_the_list_says_how_to_get_missing_models(self):
        self.skip_unless("missing", "vmaf_v0.6.1")
        self.assertRegex(self.succeeds("--list-models"), f"(?s){ADVICE}")

    def test_a_model_asked_for_by_name_is_never_replaced(self):
        self.skip_unless("missing", "vmaf_v0.6.1")
        self.refuses(FAILED, "problem loading model.*vmaf_v0.6.1", *PAIR, "-mversion=vmaf_v0.6.1")

    def test_a_malformed_model_file_is_named(self):
        self.write("m.json", b'{"model_dict": ')
        self.refuses(FAILED, "problem loading model.*m.json", *PAIR, "-mpath=m.json")

    def test_malformed_model_arguments_are_usage_errors(self):
        for text, cause in {
            "vmaf_v0.6.1": "version=NAME",
            "path=m.json:": "not KEY=VALUE",
            "path=m.json:name=": "not KEY=VALUE",
            "name=x": "needs version=NAME or path=FILE",
            "path=m.json:nmae=x": 'unknown key "nmae"',
            "path=m.json:name=\x1b[2J": "control character",
        }.items():
            with self.subTest(text):
                self.refuses(USAGE, cause, *PAIR, "-m", text)

    def test_names_are_unique_and_models_limited(self):
        self.refuses(USAGE, 'two models are named "vmaf"', *PAIR, *2 * ["-mpath=m.json"])
        models = [f"path=m.json:name=m{i}" for i in range(33)]
        self.assertIn("m31", self.first_frame(*models[:32]))
        self.refuses(USAGE, "limit is 32 models", *PAIR, *(f"-m{model}" for model in models))


class Features(CliTest):
    def test_options_reach_the_extractor(self):
        frames = self.scores(*PAIR, "-n", "--feature", "psnr=enable_chroma=false:enable_mse=true")
        self.assertEqual(list(frames[0]), ["psnr_y", "mse_y"])

    def test_an_option_needs_a_value(self):
        for text in ("psnr=", "psnr=enable_mse", "psnr=enable_mse=true:"):
            self.refuses(USAGE, "not OPTION=VALUE", *PAIR, "--feature", text)

    def test_mistaken_names_get_the_right_one(self):
        self.write("m.json", linear_model())
        for extractor, option, cause in [
            ("psrn", "min_sse=1", 'no extractor "psrn"; did you mean "psnr"'),
            ("psnr", "enable_croma=true", 'did you mean "enable_chroma"'),
            ("psnr", "bogus=1", 'no option "bogus"; see vmaf --list-features'),
            ("motion", "mmxv=1", '"mmxv".*the key is "motion_max_val"'),
            ("psnr", "enable_mse=maybe", "enable_mse"),
        ]:
            with self.subTest(cause):
                self.refuses(FAILED, cause, *PAIR, "-n", f"--feature={extractor}={option}")
                self.refuses(FAILED, cause, *PAIR, f"-mpath=m.json:{extractor}.{option}")

    def test_heat_maps_that_cannot_be_made_are_an_error(self):
        self.write_pair(*2 * [b"YUV4MPEG2 W216 H216 Cmono\nFRAME\n" + bytes(216 * 216)])
        for folder, cause in {
            "ref.y4m": "Not a directory",
            "ref.y4m/maps": "Not a directory",
            "m" * 2000: "File name too long",
            "m" * 5000: "File name too long",
        }.items():
            maps = f"--feature=cambi=heatmaps_path={folder}"
            self.refuses(BAD_FRAMES, f"heatmaps_path: cannot create .*{cause}", *PAIR, "-n", maps)

    def test_long_text_leaves_room_for_the_cause(self):
        for text in ("m" * 5000, "€" * 2000, "€" * 2000 + "m", "m" + "€" * 2000 + "mm"):
            for flag, cause in {
                f"-r{text}": "File name too long",
                f"--summary={text}": "File name too long",
                f"-mpath={text}": "File name too long",
                f"--feature=psnr={text}=1": "see vmaf --list-features",
            }.items():
                with self.subTest(flag[:20]):
                    # A split character would appear as \xNN.
                    self.refuses(FAILED, rf"[m€]\.\.\.+[m€]+[^m€].*{cause}", *PAIR, "-q", flag)

    def test_two_encodes_cannot_share_their_heat_maps(self):
        self.write("m.json", linear_model())
        for flag in (
            "--feature=cambi=heatmaps_path=maps",
            "--feature=cambi_cuda=heatmaps_path=maps",
            "-mpath=m.json:cambi.heatmaps_path=maps",
        ):
            self.refuses(FAILED, "one encode at a time", *PAIR, "-dref.y4m", "-o{name}", flag)

    def test_a_model_file_cannot_make_two_encodes_share_their_heat_maps(self):
        self.write_pair(*2 * [b"YUV4MPEG2 W216 H216 Cmono\nFRAME\n" + bytes(216 * 216)])
        options = [{"heatmaps_path": "maps"}]
        self.write("m.json", linear_model("Cambi_feature_cambi_score", feature_opts_dicts=options))
        args = (*PAIR, "-q", "-mpath=m.json")
        cause = 'heatmaps_path takes one encode at a time.*"maps"'
        self.refuses(FAILED, cause, *args, "-dref.y4m", "-o{name}")
        self.assertFalse((self.folder / "maps").exists())
        self.succeeds(*args)
        self.assertEqual(len(list((self.folder / "maps").iterdir())), 5)

    def test_the_librarys_warnings_are_shown(self):
        self.assert_psnr(self.ref, self.dis, "--feature=psnr=enable_mse=true", warning="psnr")


class Presets(CliTest):
    def write_models(self):
        for name in ("v0.6.1", "v0.6.1neg", "4k_v0.6.1", "4k_v0.6.1neg"):
            self.write(f"vmaf_{name}.json", linear_model(MOTION))

    def require_extractors(self):
        needed = {"ciede", "float_ssim", "float_ms_ssim", "psnr_hvs", "cambi"}
        if missing := needed - set(extractors()):
            self.skipTest(f"this build lacks {', '.join(sorted(missing))}")
        self.write_models()

    def test_an_unknown_version_is_a_usage_error(self):
        self.refuses(USAGE, '"proposed"; the latest is v7.0', *PAIR, "--aom_ctc", "proposed")
        self.refuses(USAGE, '"v2.0"; the latest is v1.0', *PAIR, "--nflx_ctc", "v2.0")

    def test_a_preset_brings_its_own_models(self):
        for flag in ("--aom_ctc", "--nflx_ctc"):
            self.refuses(USAGE, 'named "vmaf_neg"', *PAIR, flag, "v1.0", "-mpath=m:name=vmaf_neg")

    def test_depths_may_differ_from_aom_v6_on(self):
        self.write("dis.y4m", self.dis.deepened(10).y4m())
        self.refuses(FAILED, "incompatible", *PAIR, "--aom_ctc", "v5.0")
        for version in ("v6.0", "v7.0"):
            # The inputs are accepted, so the run gets as far as the model that cannot load.
            args = ("-mpath=absent:name=x", "--aom_ctc", version)
            self.refuses(FAILED, "problem loading model.*absent", *PAIR, *args)

    def test_the_shallower_input_is_shifted_up(self):
        self.require_extractors()
        for shallow, deep in ((8, 10), (10, 12)):
            ref, dis = make_pair(256, 224, 2, depth=shallow)
            logs = []
            for depths in ((deep, deep), (shallow, deep), (deep, shallow)):
                self.write_pair(ref.deepened(depths[0]).y4m(), dis.deepened(depths[1]).y4m())
                logs.append(self.log(*PAIR, "--aom_ctc", "v6.0"))
            self.assertEqual(logs[1:], 2 * logs[:1])

    def test_a_preset_is_its_flags(self):
        self.require_extractors()
        self.write_pair(*(clip.y4m() for clip in make_pair(400, 400, 1)))
        db = "enable_db=true:clip_db=true"
        models = "-mversion=vmaf_{0}v0.6.1 -mversion=vmaf_{0}v0.6.1neg:name=vmaf_neg"
        aom = "psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5 ciede float_ssim={}"
        aom += f"{db} float_ms_ssim={db} psnr_hvs"
        for preset, size, features in [
            ("--aom_ctc=v2.0", "", aom.format("")),
            ("--aom_ctc=v3.0", "", aom.format("") + " cambi"),
            ("--aom_ctc=v7.0", "", aom.format("scale=1:") + " cambi"),
            ("--nflx_ctc=v1.0", "4k_", f"psnr=enable_apsnr=true float_ssim={db} cambi"),
        ]:
            flags = models.format(size).split() + [f"--feature={f}" for f in features.split()]
            self.assertEqual(self.log(*PAIR, preset), self.log(*PAIR, *flags), preset)


class HeatMapsOfTwoOptionSets(CliTest):
    FIRST = "--feature=cambi=heatmaps_path=maps"
    CAUSE = r"cambi and cambi_\w+ would overwrite each other's files.*its own heatmaps_path"

    def setUp(self):
        super().setUp()
        ramp = bytes(60 + x // 8 for x in range(256)) * 256
        self.write_pair(*2 * [b"YUV4MPEG2 W256 H256 Cmono\nFRAME\n" + ramp])

    def maps(self, folder="maps"):
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir()}

    def test_a_clash_is_refused_and_earlier_maps_stay(self):
        self.succeeds(*PAIR, "-qn", self.FIRST)
        earlier = self.maps()
        (self.folder / "link").symlink_to("maps")
        self.write("m.json", linear_model("Cambi_feature_cambi_score"))
        for flags in (
            (self.FIRST, f"{self.FIRST}:window_size=31"),
            (self.FIRST, "--feature=cambi=heatmaps_path=link:window_size=31"),
            (self.FIRST, f"{self.FIRST}:enc_width=241:enc_height=241"),  # only at the last scale
            (self.FIRST, f"{self.FIRST}:enc_width=999:enc_height=999"),  # too large to be used
            ("-mpath=m.json:cambi.heatmaps_path=maps", f"{self.FIRST}:window_size=31"),
        ):
            with self.subTest(flags):
                self.refuses(FAILED, self.CAUSE, *PAIR, "-n", *flags)
                self.assertEqual(self.maps(), earlier)

    def test_two_names_of_a_new_folder_clash(self):
        second = "--feature=cambi=heatmaps_path=./maps/:window_size=31"
        self.refuses(FAILED, self.CAUSE, *PAIR, "-n", self.FIRST, second)

    def test_sets_that_do_not_clash_share_a_folder(self):
        smaller = "enc_width=240:enc_height=256"
        self.succeeds(*PAIR, "-qn", "--feature=cambi=heatmaps_path=a")
        self.succeeds(*PAIR, "-qn", f"--feature=cambi=heatmaps_path=b:{smaller}")
        caps = [f"{self.FIRST}:cambi_max_val={cap}" for cap in range(5)]  # more than one pass takes
        self.succeeds(*PAIR, "-qn", *caps, f"{self.FIRST}:{smaller}")
        self.assertEqual(self.maps(), self.maps("a") | self.maps("b"))
        self.assertEqual(len(self.maps()), 10)


if __name__ == "__main__":
    main()
