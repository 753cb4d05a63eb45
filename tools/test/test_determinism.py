"""Scores do not depend on the instruction set or on the number of threads."""

from support import PAIR, CliTest, extractors, main, make_pair

SETTINGS = [
    ("--cpumask", 32),
    ("--cpumask", 48),
    ("--cpumask", 255),
    ("--threads", 0),
    ("--threads", 7),
]


class Determinism(CliTest):
    def assert_identical_logs(self, ref, dis):
        self.write_pair(ref.y4m(), dis.y4m())
        args = [*PAIR, "-m", "version=vmaf_approx"]
        args += ["-m", "version=vmaf_approx:name=neg:vif.vif_enhn_gain_limit=1"]
        args += [f"--feature={name}" for name in extractors()]
        want = self.log(*args)
        self.assertLessEqual({"vmaf", "neg", "psnr_y"}, want["pooled_metrics"].keys())
        self.assertEqual(len(want["frames"]), len(ref.frames))
        for setting in SETTINGS:
            with self.subTest(setting):
                got = self.log(*args, *setting)
                self.assertEqual(got, want)
                self.assertEqual(list(got["pooled_metrics"]), list(want["pooled_metrics"]))

    def test_every_digit_is_the_same_at_8_bits(self):
        self.assert_identical_logs(*make_pair(256, 224, frames=9))

    def test_every_digit_is_the_same_at_10_bits_and_an_odd_size(self):
        self.assert_identical_logs(*make_pair(251, 219, frames=4, depth=10))


if __name__ == "__main__":
    main()
