"""Reading Y4M and raw video. PSNR computed here shows which samples reached the library."""

import os
import threading
from contextlib import ExitStack

from support import BAD_FRAMES, FAILED, PAIR, PSNR, REF, CliTest, main, make_pair

LUMA_PSNR = ("-n", "--feature", "psnr=enable_chroma=false")


def widen_411(row):
    padded = [row[0], *row, row[-1], row[-1]]
    sums = (
        sum(tap * padded[x + i] for i, tap in enumerate(taps))
        for x in range(len(row))
        for taps in ((1, 110, 18, -1), (-3, 50, 86, -5))
    )
    return [min(max((total + 64) >> 7, 0), 255) for total in sums]


class Formats(CliTest):
    def test_every_chroma_format_and_depth_is_read_at_even_and_odd_sizes(self):
        for chroma in ("420", "422", "444"):
            for depth in (8, 9, 10, 12, 14, 16):
                for size in ((64, 8), (65, 7), (34, 5)):
                    with self.subTest(chroma=chroma, depth=depth, size=size):
                        ref, dis = make_pair(*size, 2, chroma, depth)
                        self.write_pair(ref.y4m(), dis.y4m())
                        self.assert_psnr(ref, dis)

    def test_planes_that_take_several_reads_are_read_whole(self):
        ref, dis = make_pair(251, 1061, 1, "422", 10)
        self.write_pair(ref.y4m(), dis.y4m())
        self.assert_psnr(ref, dis)

    def test_raw_files_are_read_whatever_their_names(self):
        for chroma, depth in (("420", 8), ("422", 10), ("444", 16)):
            ref, dis = make_pair(33, 9, 2, chroma, depth)
            self.write_pair(ref.raw(), dis.raw())
            self.assert_psnr(ref, dis, *ref.geometry())

    def test_geometry_describes_only_the_raw_input(self):
        self.write("dis.y4m", self.dis.raw())
        self.assert_psnr(self.ref, self.dis, *self.dis.geometry())

    def test_header_tags_that_do_not_describe_samples_change_nothing(self):
        for tags in ("", "C420jpeg F0:0 I? A0:0", "C420mpeg2 ", "C420paldv", "X" + "x" * 999):
            with self.subTest(tags[:20]):
                self.write("dis.y4m", self.dis.y4m(tags, marker=b"FRAME Ip XPTS=1\n") + b"\n")
                self.assert_psnr(self.ref, self.dis)

    def test_interlaced_video_is_scored_with_a_warning(self):
        self.write("dis.y4m", self.dis.y4m("It"))
        self.assert_psnr(self.ref, self.dis, warning="dis.y4m is interlaced")

    def test_another_version_of_y4m_is_read_with_a_warning(self):
        self.write("dis.y4m", self.dis.y4m().replace(b"MPEG2", b"MPEG3", 1))
        self.assert_psnr(self.ref, self.dis, warning="YUV4MPEG3")

    def test_mono_has_neutral_chroma(self):
        for depth, tag in ((8, "Cmono"), (10, "Cmono10")):
            ref, dis = make_pair(depth=depth)
            grey = [[1 << (depth - 1)] * 32] * 24
            self.write_pair(ref.y4m(), dis.map_frames(lambda frame: frame[:1]).y4m(tag))
            self.assert_psnr(ref, dis.map_frames(lambda frame, c=grey: [frame[0], c, c]))

    def test_alpha_is_skipped(self):
        ref, dis = make_pair(chroma="444")
        self.write_pair(ref.y4m(), dis.map_frames(lambda f: [*f, f[0]]).y4m("C444alpha"))
        self.assert_psnr(ref, dis)

    def test_411_is_filtered_up_to_422(self):
        for w in (64, 30, 33):
            ref, dis = make_pair(w, 8, chroma="422")[0], make_pair(w, 8, chroma="411")[1]
            dis.frames[0][1][0][:6] = [0, 255, 255, 0, 0, 255]  # overshoots both ways
            self.write_pair(ref.y4m(), dis.y4m())
            wide = dis.map_frames(lambda f: [f[0], *([*map(widen_411, p)] for p in f[1:])])
            self.assert_psnr(ref, wide)

    def test_planes_that_nothing_reads_are_passed_over(self):
        for depth in (8, 10, 16):
            ref, dis = make_pair(33, 9, depth=depth)
            self.write_pair(ref.y4m(), dis.y4m())
            want = [{"psnr_y": frame["psnr_y"]} for frame in self.scores(*PAIR, *PSNR)]
            self.assertEqual(self.scores(*PAIR, *LUMA_PSNR), want)
            self.assertEqual(self.scores(*REF, "-d-", *LUMA_PSNR, input=dis.y4m()), want)


class Pipes(CliTest):
    def test_a_dash_is_standard_input(self):
        self.assert_psnr(self.ref, self.dis, "-d-", input=self.dis.y4m())
        self.assert_psnr(self.ref, self.dis, "-r-", *self.ref.geometry(), input=self.ref.raw())

    def test_standard_input_is_read_from_where_it_stands(self):
        self.write("padded", b"pad" + self.dis.raw())
        with (self.folder / "padded").open("rb", buffering=0) as padded:
            padded.seek(3)
            self.assert_psnr(self.ref, self.dis, "-d-", *self.dis.geometry(), stdin=padded)

    def test_standard_input_cannot_be_both_inputs(self):
        self.refuses(FAILED, "cannot be both", "-r-", "-d-", input=self.ref.y4m())

    def test_one_producer_can_feed_two_pipes_with_frames_larger_than_they_hold(self):
        paths = [self.folder / name for name in ("a", "b")]
        for path in paths:
            os.mkfifo(path)

        def produce():
            with ExitStack() as stack:
                pipes = [stack.enter_context(path.open("wb")) for path in paths]
                for value, pipe in enumerate(2 * pipes):
                    pipe.write(bytes([value]) * (3 << 20))
                    pipe.flush()

        threading.Thread(target=produce, daemon=True).start()
        got = self.scores("-ra", "-db", "-w1024", "-h1024", "-p444", "-b8", *PSNR)
        self.assertEqual([round(frame["psnr_cr"], 4) for frame in got], [48.1308] * 2)


class Ranges(CliTest):
    def test_frames_are_skipped_and_counted(self):
        ref, dis = make_pair(frames=6)
        self.write_pair(ref.y4m(), dis.y4m())
        args = ("--frame_skip_ref", 2, "--frame_skip_dist", 1, "--frame_cnt", 3)
        self.assert_psnr(ref.cut(2, 5), dis.cut(1, 4), *args)
        self.assert_psnr(ref.cut(2, 5), dis.cut(1, 4), *args, "-r-", input=ref.y4m())

    def test_subsampled_frames_keep_their_numbers(self):
        frames = self.log(*PAIR, *PSNR)["frames"]
        self.assertEqual(self.log(*PAIR, *PSNR, "--subsample", 2)["frames"], frames[::2])

    def test_unequal_lengths_score_the_common_frames_with_a_warning(self):
        self.write_pair(self.ref.y4m(), self.dis.cut(0, 2).y4m())
        self.assert_psnr(self.ref, self.dis.cut(0, 2), warning='"dis.y4m" ended before "ref.y4m"')
        self.write_pair(self.ref.cut(0, 1).y4m(), self.dis.y4m())
        self.assert_psnr(self.ref.cut(0, 1), self.dis, warning='"ref.y4m" ended before "dis.y4m"')

    def test_no_frames_is_an_error(self):
        self.refuses(BAD_FRAMES, "it has 3, and 5 are", *PAIR, *PSNR, "--frame_skip_ref", 5)
        self.write("dis.y4m", b"YUV4MPEG2 W64 H48\n")
        self.refuses(BAD_FRAMES, "dis.y4m has no frames", *PAIR, *PSNR)


class BadInput(CliTest):
    def test_a_file_that_cannot_be_read_is_named(self):
        self.refuses(FAILED, "could not open file: absent: No such", *REF, "-d", "absent")
        self.refuses(FAILED, r"reference file.*\.: Is a directory", *PAIR, "-r", ".")

    def test_a_bad_header_is_explained(self):
        for content, cause in {
            b"": "is empty",
            self.dis.raw(): "not Y4M.*--width",
            b"YUV4MPEG2 W64 H48": "header is truncated",
            b"YUV4MPEG2 W64\n": "no height",
            b"YUV4MPEG2 W0 H48\n": 'width.*"0"',
            b"YUV4MPEG2 W64 H-48\n": 'height.*"-48"',
            b"YUV4MPEG2 W16385 H48\n": "16384",
            b"YUV4MPEG2 W64 H48 C420p17\n": '"C420p17"',
            b"YUV4MPEG2 X" + b"x" * 70000: "limit of 65536",
        }.items():
            with self.subTest(cause):
                self.write("dis.y4m", content)
                self.refuses(FAILED, f"distorted file: dis.y4m.*{cause}", *PAIR, *PSNR)

    def test_formats_must_match_exactly(self):
        for difference, text in (
            ({"w": 62}, "62x48 4:2:0 8-bit"),
            ({"h": 46}, "64x46 4:2:0 8-bit"),
            ({"chroma": "444"}, "64x48 4:4:4 8-bit"),
            ({"depth": 10}, "64x48 4:2:0 10-bit"),
        ):
            self.write("dis.y4m", make_pair(**difference)[1].y4m())
            self.refuses(FAILED, f"ref.y4m is 64x48 4:2:0 8-bit, but dis.y4m is {text}", *PAIR)

    def test_a_truncated_frame_is_named_even_in_a_plane_that_nothing_reads(self):
        cut = self.dis.y4m()[:-1]
        self.write("dis.y4m", cut)
        for features in (PSNR, LUMA_PSNR):
            self.refuses(BAD_FRAMES, "dis.y4m: frame 2 is truncated", *PAIR, *features)
            self.refuses(BAD_FRAMES, "input: frame 2 is trunc", *REF, "-d-", *features, input=cut)

    def test_a_frame_needs_its_marker(self):
        self.write("ref.y4m", b"FRAMES".join(self.ref.y4m().rsplit(b"FRAME\n", 1)))
        self.refuses(BAD_FRAMES, "ref.y4m: frame 2 does not start with.*FRAME", *PAIR, *PSNR)

    def test_a_raw_file_of_the_wrong_length_is_refused_before_its_first_frame(self):
        self.write("dis.y4m", self.dis.raw() + b"x")
        args = (*PAIR, *PSNR, *self.dis.geometry(), "--frame_cnt", 1)
        self.refuses(BAD_FRAMES, "dis.y4m: its 13825 bytes are not a multiple of the 4608", *args)

    def test_a_sample_above_the_depth_is_refused_wherever_it_is(self):
        places = [(0, 0, x) for x in (0, 9, 18, 31, 64)] + [(1, 4, 32), (2, 2, 5)]
        for plane, y, x in places:
            with self.subTest(plane=plane, y=y, x=x):
                ref, dis = make_pair(65, 9, depth=10)
                ref.frames[1][plane][y][x], dis.frames[1][plane][y][x] = 1023, 1024
                self.write_pair(ref.y4m(), dis.y4m())
                cause = f"dis.y4m: frame 1 has a {('Y', 'Cb', 'Cr')[plane]} sample of 1024"
                self.refuses(BAD_FRAMES, cause, *PAIR, *LUMA_PSNR)

    def test_a_size_that_an_extractor_refuses_is_found_before_any_frame_is_read(self):
        self.write_pair(*2 * [b"YUV4MPEG2 W8 H8\nnot a frame"])
        self.refuses(BAD_FRAMES, "8x8", *PAIR, "-n", "--feature", "adm")


if __name__ == "__main__":
    main()
