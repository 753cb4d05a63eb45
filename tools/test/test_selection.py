"""Scoring part of a clip: ranges and samples."""

import math
import random
from itertools import pairwise

from support import (
    APPROX,
    BAD_FRAMES,
    PAIR,
    PSNR,
    USAGE,
    CliTest,
    flat_clip,
    main,
    make_pair,
)

# Between them, these look furthest back and ahead.
TEMPORAL = (
    APPROX,
    "--feature=motion=motion_five_frame_window=true:motion_moving_average=true",
    "--feature=float_motion",
)


class Parts(CliTest):
    ref, dis = make_pair(frames=24)

    def frames(self, *args, **options):
        return self.log(*PAIR, *TEMPORAL, "-q", *args, **options)["frames"]

    def test_ranges_joined_equal_the_full_run(self):
        parts = [self.frames("--frames", f"{a}:{b}") for a, b in pairwise(["", 1, 2, 3, 9, 23, ""])]
        self.assertEqual([len(part) for part in parts], [1, 1, 1, 6, 14, 1])
        self.assertEqual([frame for part in parts for frame in part], self.frames())

    def test_ranges_join_under_alignment_skipping_and_sampling(self):
        dropped = self.dis.pick([*range(2, 11), *range(12, 24)])
        for flags, dis in (
            (("--align",), dropped),
            (("--frame_skip_ref=3", "--frame_skip_dist=3", "--frame_cnt=15"), self.dis),
            (("--subsample=4",), self.dis),
            (("--sample=4",), self.dis),
        ):
            self.write("dis.y4m", dis.y4m())
            first = self.frames(*flags, "--frames=:11")
            rest = self.frames(*flags, "--frames=11:99", "-r-", input=self.ref.y4m())
            self.assertEqual(first + rest, self.frames(*flags), flags)

    def test_a_range_is_pooled_alone(self):
        values = [frame["metrics"]["vmaf"] for frame in self.frames()[5:8]]
        args = (*PAIR, APPROX, "--frames=5:8")
        self.assertEqual(self.succeeds(*args), f"vmaf_approx: {sum(values) / 3:f}\n")
        self.assertAlmostEqual(self.log(*args)["pooled_metrics"]["vmaf"]["mean"], sum(values) / 3)

    def test_a_range_must_hold_a_frame(self):
        for text in ("3", "3:3", "4:3", ":0", ":", "-1:3", "1:2:3", "0:4294967296"):
            self.refuses(USAGE, "--frames takes", *PAIR, "--frames", text)
        cause = "starts at frame 24, but the clips end after 24"
        self.refuses(BAD_FRAMES, cause, *PAIR, *PSNR, "--frames=24:")

    def test_sampled_frames_score_as_in_the_full_run(self):
        full = self.frames()
        for run, seed in ((2, 0), (8, 0), (8, 1), (12, 2)):
            sample = self.frames("--sample", run, "--seed", seed)
            self.assertEqual([frame["frameNum"] // run for frame in sample], [*range(24 // run)])
            self.assertEqual(sample, [full[frame["frameNum"]] for frame in sample])


class Sampling(CliTest):
    """As from a codec, every fourth frame is far better than the others."""

    ref = flat_clip([100] * 400)
    dis = flat_clip(
        level if i % 4 else 101
        for i, level in enumerate(random.Random(2).choices(range(104, 109), k=400))
    )

    def psnr(self, *flags):
        return self.result(*PAIR, *PSNR, *flags)["metrics"]["psnr_y"]

    def test_a_sample_avoids_the_bias_of_subsampling(self):
        true = self.psnr()["mean"]
        self.assertGreater(self.psnr("--subsample=4")["mean"], true + 10)
        samples = [self.psnr("--sample=4", "--seed", seed) for seed in range(40)]
        self.assertAlmostEqual(sum(s["mean"] for s in samples) / 40, true, delta=0.3)
        self.assertGreaterEqual(
            sum(s["mean_ci95"][0] < true < s["mean_ci95"][1] for s in samples), 35
        )

    def test_the_interval_comes_from_the_steps_between_samples(self):
        # Student's t for two thirds of the steps, from its tables.
        for run, t in {100: 4.303, 25: 2.228, 4: 1.997}.items():
            flags = ("-q", "--sample", run)
            values = [frame["psnr_y"] for frame in self.scores(*PAIR, *PSNR, *flags)]
            n, got = len(values), self.psnr(*flags)
            spread = sum((a - b) ** 2 for a, b in pairwise(values)) / (2 * (n - 1))
            margin = t * math.sqrt((1 - 1 / run) * spread / n)
            for bound, sign in zip(got["mean_ci95"], (-1, 1), strict=True):
                self.assertAlmostEqual((bound - got["mean"]) / margin, sign, places=3)
        note = "psnr_y has a 95% interval for the mean of {:.3f} to {:.3f}\n"
        self.assertIn(note.format(*got["mean_ci95"]), self.vmaf(*PAIR, *PSNR, "--sample=4").stderr)

    def test_one_frame_gives_no_interval(self):
        self.assertEqual(self.psnr("--sample=400")["mean_ci95"], [None, None])

    def test_a_seed_picks_the_same_frames_in_every_release(self):
        for seed, frames in {0: [35, 100, 279, 344], 7: [56, 186, 260, 348]}.items():
            log = self.log(*PAIR, *PSNR, "-q", "--sample=100", "--seed", seed)
            self.assertEqual([frame["frameNum"] for frame in log["frames"]], frames)

    def test_a_sample_that_cannot_be_taken_is_refused(self):
        self.refuses(USAGE, "not both", *PAIR, "--sample=2", "--subsample=2")
        self.refuses(
            BAD_FRAMES, "sampling.* none of the first 400", *PAIR, *PSNR, "--sample=999999"
        )


if __name__ == "__main__":
    main()
