"""The choice of backend, and scores from the GPU, on the CUDA simulator."""

import functools
import json
import os
import re
import subprocess
import sys

from support import BAD_FRAMES, FAILED, PAIR, PSNR, USAGE, CliTest, extractors, main, make_pair

SIMULATOR = os.environ.get("VMAF_CUDA_SIM")  # its folder
TWINS = os.environ.get("VMAF_CUDA_TWINS", "").split()  # none in a build without CUDA
FRAMES = 3
SMALL, LARGE = (100, 70), (240, 218)

# Every twin is tested. One with no row is tested at the large size and with no options.
# extractor: (size, options of a second request in the same run)
TWIN_CASES = {
    "adm": (SMALL, "adm_enhn_gain_limit=1.0"),
    "motion": (SMALL, "motion_five_frame_window=true"),
    "psnr": (SMALL, None),
    "vif": (SMALL, "vif_enhn_gain_limit=1.0"),
    "float_adm": (SMALL, "adm_enhn_gain_limit=1.0"),
    "float_ansnr": (SMALL, None),
    "float_moment": (SMALL, None),
    "float_motion": (SMALL, "motion_add_uv=true:motion_add_scale1=true"),
    "float_psnr": (SMALL, None),
    "float_ssim": (SMALL, None),
    "float_ms_ssim": (LARGE, None),
    "float_vif": (SMALL, "vif_enhn_gain_limit=1.0"),
    "psnr_hvs": (SMALL, None),
    "ciede": (SMALL, None),
    "cambi": (LARGE, "full_ref=true:window_size=127:enc_width=220:enc_height=160"),
    "speed_chroma": (LARGE, "speed_prescale=1.5:speed_prescale_method=lanczos4"),
    "speed_temporal": (LARGE, "speed_use_ref_diff=true"),
    "worst_block": (SMALL, None),
}
# (chroma, depth, ((seed, threads), ...))
RUNS = [("420", 8, ((1, 0), (2, 3))), ("422", 10, ((3, 1),)), ("444", 12, ((4, 7),))]
VMAF = ("-m", "version=vmaf_v0.6.1")
NEG = ("-m", "version=vmaf_v0.6.1neg:name=neg")
ADM_AND_MOTION = {"adm": ("adm_total", FRAMES), "motion": ("motion_sad", FRAMES - 1)}
CAMBI = {"cambi": ("cambi_banding", FRAMES)}


@functools.cache
def clips(size, chroma="420", depth=8):
    pair = make_pair(*size, FRAMES, chroma, depth)
    if size == LARGE:  # a dark staircase at the top, since grain has no banding
        for tread, clip in zip((13, 7), pair, strict=True):
            for t, (luma, _, _) in enumerate(clip.frames):
                for y in range(48):
                    luma[y] = [(20 + (x + y + t) // tread) << (depth - 8) for x in range(size[0])]
    return [clip.y4m() for clip in pair]


class WithoutDriver(CliTest):
    cause = "no NVIDIA driver" if TWINS else "CUDA"
    backend = ()

    def setUp(self):
        super().setUp()
        self.env.pop("LD_LIBRARY_PATH", None)  # Meson puts the simulator there
        probe = [sys.executable, "-c", "import ctypes; ctypes.CDLL('libcuda.so.1')"]
        found = subprocess.run(probe, env=self.env, capture_output=True, check=False)
        if TWINS and found.returncode == 0:
            self.skipTest("this machine has an NVIDIA driver")

    def test_the_default_is_silent(self):
        self.assert_psnr(self.ref, self.dis)

    def test_asking_for_auto_or_a_device_gives_the_reason(self):
        for flag in ("--backend=auto", "--device=1"):
            self.assert_psnr(self.ref, self.dis, "-q", flag, warning=f"the CPU: .*{self.cause}")

    def test_cuda_and_named_twins_fail(self):
        self.refuses(FAILED, self.cause, *PAIR, *PSNR, "--backend=cuda")
        self.refuses(FAILED, self.cause, *PAIR, "-n", "--feature=psnr_cuda")


class Flags(CliTest):
    def test_an_unknown_backend_is_refused(self):
        self.refuses(USAGE, 'auto, cpu or cuda, not "gpu"', *PAIR, "--backend=gpu")

    def test_a_given_backend_is_reported_unless_quiet(self):
        shown = self.vmaf(*PAIR, *PSNR, "--backend=cpu").stderr
        self.assertRegex(shown, r"\Abackend: cpu \(\w+\): psnr\n\Z")
        self.succeeds(*PAIR, *PSNR, "--backend=cpu", "-q")

    def test_a_twin_cannot_run_on_the_cpu(self):
        self.refuses(
            FAILED, "psnr_cuda needs the CUDA", *PAIR, "-n", "--feature=psnr_cuda", "--no_c"
        )


class Simulated(CliTest):
    backend = ()

    def setUp(self):
        super().setUp()
        if not SIMULATOR:
            self.skipTest("the build has no CUDA simulator")
        # Beside the folder that `refuses` watches.
        self.report_file = self.folder / "simulator/report.json"
        self.report_file.parent.mkdir()
        self.env.update(LD_LIBRARY_PATH=SIMULATOR, VMAF_SIM_REPORT=str(self.report_file))

    def report(self):
        """What the simulator saw of the latest run, which must have released everything."""
        report = json.loads(self.report_file.read_text())
        self.report_file.unlink()
        self.assertEqual({kind: n for kind, n in report["live"].items() if n}, {})
        return report

    def launches(self):
        return sum(self.report()["launches"].values())

    def assert_as_on_cpu(self, args, settings):
        """Returns the number of launches."""
        want = self.log(*PAIR, *args, "--no_cuda")
        for seed, threads in settings:
            self.env["VMAF_SIM_SEED"] = str(seed)
            flags = ("--backend=cuda", "--threads", threads, "-o-", "--json", "--precision=max")
            done = self.vmaf(*PAIR, *args, *flags)
            self.assertRegex(done.stderr, r"\Abackend: cuda \(.*\): \w+_cuda(, \w+_cuda)*\n\Z")
            got = json.loads(done.stdout)
            del got["fps"]
            self.assertEqual(got, want, f"seed {seed}, {threads} threads")
            launches = self.launches()
            self.assertGreaterEqual(launches, FRAMES - 1)
        return launches


class Scores(Simulated):
    def need_model(self, name):
        if not re.search(rf"(?m)^{re.escape(name)} +built in", self.succeeds("--list-models")):
            self.skipTest("the official models are not built in")

    def check_twin(self, name):
        size, options = TWIN_CASES.get(name, (LARGE, None))
        args = ["-n", f"--feature={name}"] + ([f"--feature={name}={options}"] if options else [])
        for chroma, depth, settings in RUNS:
            with self.subTest(chroma=chroma, depth=depth):
                self.write_pair(*clips(size, chroma, depth))
                self.assert_as_on_cpu(args, settings)

    def test_neg_beside_vmaf_costs_no_launch(self):
        self.need_model("vmaf_v0.6.1neg")
        self.write_pair(*clips(SMALL))
        alone = self.assert_as_on_cpu(VMAF, [(5, 2)])
        self.assertEqual(self.assert_as_on_cpu(VMAF + NEG, [(6, 0), (7, 4)]), alone)

    def assert_wholly_on_device(self, args, launches):
        """`launches` has, for each twin, one of its kernels and how often it must run."""
        want = self.log(*PAIR, *args, "--no_cuda")
        flags = ("--backend=cuda", "--threads=2", "--profile", "-o-", "--json", "--precision=max")
        done = self.vmaf(*PAIR, *args, *flags)
        self.assertEqual(json.loads(done.stdout)["frames"], want["frames"])
        rows = re.findall(r"(?m)^(\w+) +(extract/\w+) +(\d+) ", done.stderr)
        self.assertEqual(
            set(rows), {(f"{name}_cuda", "extract/cuda", str(FRAMES)) for name in launches}
        )
        counted = self.report()["launches"]
        for kernel, count in launches.values():
            self.assertEqual(counted.get(kernel), count, kernel)

    def test_a_v1_model_runs_wholly_on_the_device(self):
        self.need_model("vmaf_v1.0.16_3d0h")
        self.write_pair(*clips(LARGE, "444", 12))
        launches = {**ADM_AND_MOTION, **CAMBI, "speed_chroma": ("speed_covariance", FRAMES)}
        self.assert_wholly_on_device(("-m", "version=vmaf_v1.0.16_3d0h"), launches)

    def test_the_aom_preset_runs_wholly_on_the_device(self):
        self.need_model("vmaf_v0.6.1neg")
        self.write_pair(*clips(LARGE, "422", 10))
        launches = {
            **ADM_AND_MOTION,
            **CAMBI,
            "ciede": ("ciede_sum", FRAMES),
            "float_ms_ssim": ("ssim_level", (5 + 1) * FRAMES),  # the two share it
            "float_ssim": ("ssim_level", (5 + 1) * FRAMES),
            "psnr": ("psnr_sse", FRAMES),
            "psnr_hvs": ("psnr_hvs_sum", FRAMES),
            "vif": ("vif_scale3", FRAMES),
        }
        self.assert_wholly_on_device(("--aom_ctc=v7.0",), launches)

    def test_every_metric_has_a_twin(self):
        self.assertEqual(set(extractors()) - {"null"}, set(TWINS))

    def test_heat_maps_send_only_cambi_to_the_cpu(self):
        self.write_pair(*clips(LARGE))
        args = (*PAIR, *PSNR, "--feature=cambi=heatmaps_path=maps", "--backend=cuda")
        done = self.vmaf(*args, "-o-", "--json")
        self.assertRegex(done.stderr, "cambi runs on the CPU: cambi_cuda cannot write heat maps")
        self.assertRegex(done.stderr, r": psnr_cuda; cpu \(\w+\): cambi\n")
        self.assertGreater(json.loads(done.stdout)["pooled_metrics"]["cambi"]["min"], 0)
        self.assertEqual(len(list((self.folder / "maps").iterdir())), 5)
        self.assertEqual([name for name, n in self.report()["launches"].items() if n], ["psnr_sse"])

    def test_subsampled_frames_score_as_on_the_cpu(self):
        self.assert_as_on_cpu((*PSNR, "--feature=motion", "--subsample=2"), [(8, 2)])

    def test_a_cropped_range_of_a_ladder_scores_as_on_the_cpu(self):
        args = (*PAIR, "-dref.y4m", *PSNR, "--feature=motion", "--crop=40x36+2+4", "--frames=1:2")
        want = self.summary(*args, "--no_cuda")["results"]
        got = self.summary(*args, "--backend=cuda", "--threads=2")["results"]
        self.assertEqual(got, [{**result, "backend": "cuda"} for result in want])
        self.assertGreater(self.launches(), 0)


for twin in TWINS:
    setattr(Scores, f"test_{twin}_equals_the_cpu", functools.partialmethod(Scores.check_twin, twin))


class Choice(Simulated):
    def test_the_default_is_the_gpu(self):
        self.assert_psnr(self.ref, self.dis)
        self.assertGreaterEqual(self.launches(), FRAMES)

    def test_the_cpu_does_not_load_the_driver(self):
        for flag in ("--backend=cpu", "--no_cuda", "--gpumask=1"):
            self.assert_psnr(self.ref, self.dis, "-q", flag)
            self.assertFalse(self.report_file.exists(), flag)

    def test_a_named_twin_passes_the_mask(self):
        args = ("-n", "--feature=psnr_cuda=enable_mse=true", "--feature=motion", "--gpumask=1")
        shown = self.vmaf(*PAIR, *args, "--backend=auto").stderr
        self.assertRegex(shown, r"\Abackend: cuda \(.+\): psnr_cuda; cpu \(\w+\): motion\n\Z")
        self.assertGreaterEqual(self.launches(), FRAMES)

    def test_a_twins_name_scores_as_its_extractors(self):
        want = self.scores(*PAIR, "-n", "--feature=float_vif", "--no_cuda")
        for name in ("float_vif", "float_vif_cuda"):
            self.assertEqual(self.scores(*PAIR, "-n", f"--feature={name}"), want)
            launches = {kernel: n for kernel, n in self.report()["launches"].items() if n}
            self.assertEqual(launches, {f"float_vif_scale{i}": FRAMES for i in range(4)})

    def test_an_option_that_a_twin_lacks_gives_a_notice_and_the_cpus_scores(self):
        args = (*PAIR, "-n", "--feature=float_adm=adm_p_norm=2.5")
        notice = "float_adm runs on the CPU: float_adm_cuda cannot use an adm_p_norm"
        self.assertEqual(self.scores(*args, warning=notice), self.scores(*args, "--no_cuda"))
        self.assertEqual(self.launches(), 0)

    def test_a_misspelt_twin_is_refused(self):
        self.refuses(FAILED, 'no extractor "psnt_cuda".*"psnr"', *PAIR, "-n", "--feature=psnt_cuda")

    def test_another_device_can_be_chosen(self):
        self.env["VMAF_SIM_DEVICES"] = "2"
        self.assert_psnr(self.ref, self.dis, "--device=1")
        self.assertGreaterEqual(self.launches(), FRAMES)

    def assert_only_auto_falls_back(self, cause, *args):
        self.assert_psnr(self.ref, self.dis, *args, warning=f"falling back to the CPU: .*{cause}")
        self.assertEqual(self.launches(), 0)
        self.refuses(FAILED, f"CUDA backend .*{cause}", *PAIR, *PSNR, *args, "--backend=cuda")
        self.assertEqual(self.launches(), 0)

    def test_a_missing_device_is_named(self):
        self.assert_only_auto_falls_back("5", "--device=5")

    def test_a_driver_with_no_gpu_gives_a_warning(self):
        self.env["VMAF_SIM_DEVICES"] = "0"
        self.assert_only_auto_falls_back("CUDA")

    def test_a_full_gpu_is_found_before_the_first_frame(self):
        self.env["VMAF_SIM_MEMORY"] = "64"
        self.assert_only_auto_falls_back("memory")

    def test_a_size_that_no_backend_takes_is_one_error(self):
        self.write_pair(*clips((8, 8)))
        self.refuses(BAD_FRAMES, "vif", *PAIR, "-n", "--feature=vif")


class Faults(Simulated):
    args = (*PAIR, *PSNR, "--feature=motion", "--csv", "--precision=max")

    def setUp(self):
        super().setUp()
        self.want = self.succeeds(*self.args, "-o-")
        self.calls = self.report()["calls"]

    def outcome(self, **controls):
        """A run gives the right log, or one line and no log. Returns the kind of its message."""
        self.env.update({f"VMAF_SIM_{name}": str(value) for name, value in controls.items()})
        log = self.folder / "log"
        log.unlink(missing_ok=True)
        done = self.vmaf(*self.args, "-o", log)
        self.report()
        if done.returncode:
            self.assertRegex(done.stderr, r"\Avmaf: error: .*CUDA.*\n\Z")
            self.assertEqual((done.returncode, log.exists()), (FAILED, False))
            return "error"
        self.assertRegex(done.stderr, r"\A(vmaf: warning: falling back to the CPU: .*\n)?\Z")
        self.assertEqual(log.read_text(), self.want)
        return "warning" if done.stderr else "none"

    def test_a_failing_call_means_the_cpu_at_first_and_an_error_later(self):
        calls = range(1, self.calls, self.calls // 30 | 1)
        outcomes = [self.outcome(FAIL_CALL=call, FAIL_STICKY=call % 2) for call in calls]
        self.assertEqual(outcomes[0], "warning")
        self.assertIn("error", outcomes)

    def test_any_amount_of_memory_gives_the_scores(self):
        outcomes = [self.outcome(MEMORY=1 << bits) for bits in range(6, 24)]
        self.assertEqual((outcomes[0], outcomes[-1]), ("warning", "none"))
        self.assertNotIn("error", outcomes)


if __name__ == "__main__":
    main()
