"""Inputs that do not belong together as they are: each is warned of, and a flag puts it right."""

import re
import subprocess
from pathlib import Path

from encodes import X264, Y4M, EncodeTest
from support import (
    APPROX,
    FAILED,
    GATE,
    PAIR,
    PSNR,
    REF,
    USAGE,
    CliTest,
    linear_model,
    main,
    make_pair,
)

FRAMES = 24
CAMBI = "Cambi_feature_cambi_score"


class Timing(CliTest):
    ref, dis = make_pair(frames=FRAMES)

    def assert_mistake(self, kept, tags, warnings, seen, alignment, *flags):
        """The encode has the `kept` frames, and a viewer sees `seen` in place of the reference's
        last frames. Returns the note about it."""
        self.write("bad.y4m", self.dis.pick(kept).y4m(tags))
        self.write("seen.y4m", self.dis.pick(seen).y4m())
        bad = (*REF, "-d", "bad.y4m", APPROX, "--strict", *flags)
        true = self.result(*REF, "-d", "seen.y4m", APPROX, "--frame_skip_ref", FRAMES - len(seen))
        plain, aligned = self.result(*bad, status=GATE), self.result(*bad, "--align")

        for warning in warnings:
            self.assertRegex("\n".join(plain["warnings"]), f"{warning}.*--align")
        self.assertLess(plain["metrics"]["vmaf"]["mean"], true["metrics"]["vmaf"]["mean"] - 5)
        self.assertEqual(plain["alignment"]["method"], "order")
        self.assertEqual(aligned["metrics"]["vmaf"]["mean"], true["metrics"]["vmaf"]["mean"])
        self.assertEqual((aligned["frames"], aligned["last_frame"]), (len(seen), FRAMES - 1))
        self.assertEqual({key: aligned["alignment"][key] for key in alignment}, alignment)
        return self.vmaf(*bad, "--align").stderr

    def test_the_true_pair_draws_no_warning_and_is_left_alone(self):
        plain, aligned = (self.result(*PAIR, APPROX, "--strict", *f) for f in ((), ("--align",)))
        self.assertEqual(plain["metrics"], aligned["metrics"])

    def test_two_frames_of_offset(self):
        late = range(2, FRAMES)
        found = {"offset": 2, "dropped": 0, "repeated": 0}
        note = self.assert_mistake(late, None, ["its frame 0 matches frame [12] of"], late, found)
        self.assertEqual(note, "vmaf: note: bad.y4m: aligned: offset 2, 0 dropped, 0 repeated\n")

    def test_extra_frames_at_the_start(self):
        whole = range(FRAMES)
        self.assert_mistake([20, 15, *whole], None, ["misaligned"], whole, {"offset": -2})

    def test_one_dropped_frame_is_scored_as_held(self):
        before, after = range(9), range(10, FRAMES)
        found = {"offset": 0, "dropped": 1, "dropped_runs": [{"first": 9, "count": 1}]}
        warning = "its frame 9 matches frame 10"
        note = self.assert_mistake([*before, *after], None, [warning], [*before, 8, *after], found)
        self.assertIn("1 dropped (frame 9), 0 repeated", note)

    def test_repeated_frames(self):
        kept = [*range(9), 8, 8, *range(9, FRAMES)]
        found = {"repeated": 2, "repeated_runs": [{"first": 9, "count": 2}]}
        note = self.assert_mistake(kept, None, ["misaligned"], range(FRAMES), found)
        self.assertIn("2 repeated (frames 9-10)", note)

    def test_half_the_frame_rate(self):
        warnings = ["ref.y4m has 25 fps, but bad.y4m has 12.5", "misaligned"]
        held = [i // 2 * 2 for i in range(FRAMES)]
        found = {"method": "time", "offset": 0, "dropped": 0}
        self.assert_mistake(range(0, FRAMES, 2), "F25:2", warnings, held, found)

    def test_rates_differ_by_value_not_by_spelling(self):
        self.write("ref.y4m", self.ref.y4m("F30000:1001"))
        for rate, n_warnings in {"2997:100": 0, "0:0": 0, "30:1": 1}.items():
            self.write("dis.y4m", self.dis.y4m(f"F{rate}"))
            self.assertEqual(len(self.result(*PAIR, *PSNR)["warnings"]), n_warnings, rate)

    def test_a_warning_within_a_range_has_the_clips_frame_numbers(self):
        self.write("dis.y4m", self.dis.cut(1).y4m())
        warning = "its frame 10 matches frame 11"
        self.succeeds(*PAIR, *PSNR, "--frames=10:20", warning=warning)

    def test_aligning_does_not_hide_a_missing_start(self):
        self.write("dis.y4m", self.dis.cut(18).y4m())
        warning = "dis.y4m lacks the first 18 frames of ref.y4m. Frames in common: 6"
        result = self.result(*PAIR, *PSNR, "--align", "--strict", status=GATE)
        self.assertEqual(result["warnings"], [warning])

    def test_aligning_another_clip_is_warned_of(self):
        mirrored = self.dis.map_frames(lambda frame: [[r[::-1] for r in p[::-1]] for p in frame])
        self.write("dis.y4m", mirrored.y4m())
        warnings = self.result(*PAIR, *PSNR, "--align")["warnings"]
        self.assertRegex(warnings[-1], "most frames of dis.y4m match no frame of ref.y4m")

    def test_aligning_does_not_hide_unequal_lengths(self):
        for name, short, long in (("dis", "dis", "ref"), ("ref", "ref", "dis")):
            self.write_pair(self.ref.y4m(), self.dis.y4m())
            self.write(f"{name}.y4m", getattr(self, name).cut(0, 18).y4m())
            warning = f'"{short}.y4m" ended before "{long}.y4m". Frames in common: 18'
            self.succeeds(*PAIR, *PSNR, "--align", warning=warning)


class Crop(CliTest):
    def test_a_region_scores_as_files_of_that_region_do(self):
        for chroma, depth, down in (("420", 8, 2), ("422", 10, 1)):
            pair = make_pair(chroma=chroma, depth=depth)

            def crop(frame, down=down):
                steps = [(1, 1), (2, down), (2, down)]
                return [
                    [row[10 // dx : 50 // dx] for row in plane[6 // dy : 42 // dy]]
                    for plane, (dx, dy) in zip(frame, steps, strict=True)
                ]

            self.write_pair(*(clip.map_frames(crop).y4m() for clip in pair))
            want = self.scores(*PAIR, APPROX, "--feature=psnr")
            self.write_pair(*(clip.y4m() for clip in pair))
            for region in ("40x36+10+6", "40:36:10:6"):
                got = self.scores(*PAIR, APPROX, "--feature=psnr", "--crop", region)
                self.assertEqual(got, want)
        recorded = {"input": "both", "kind": "crop", "from": "64x48", "to": "40x36+10+6"}
        self.assertEqual(self.result(*PAIR, *PSNR, "--crop=40:36:10:6")["conversions"], [recorded])

    def test_a_region_that_cannot_be_cut_is_refused(self):
        self.refuses(FAILED, "does not fit in frames of 64x48", *PAIR, "--crop=60x40+6+0")
        self.refuses(FAILED, "does not fit", *PAIR, "--crop=60x40+0+10")
        self.refuses(FAILED, "would split the chroma", *PAIR, "--crop=40x40+2+1")

    def test_malformed_geometry_is_refused(self):
        for flag, values in {
            "--crop": ("40x40", "0x4+0+0", "4x4+-2+0", "4:4:0:0:0"),
            "--size": ("64", "64x0", "64x16385", "64x48 "),
            "--scaler": ("cubic",),
        }.items():
            for value in values:
                self.refuses(USAGE, f"{flag} takes", *PAIR, flag, value)

    def test_converting_equal_formats_changes_nothing(self):
        self.assertEqual(self.log(*PAIR, *PSNR, "--convert"), self.log(*PAIR, *PSNR))
        self.assertEqual(self.result(*PAIR, *PSNR, "--convert")["conversions"], [])


class Formats(EncodeTest):
    BANDS = "-vf scale=8:6,scale={}:flags=bilinear -frames 2 -strict -1"
    encodes = (
        ("full.y4m", "-vf scale=out_range=full -color_range pc"),
        ("small.mp4", f"{X264} -s 48x32"),
        ("small.h264", f"{X264} -s 48x32 -frames 6"),
        ("large.h264", f"{X264} -frames 6"),
        ("full.h264", f"{X264} -frames 6 -vf scale=out_range=full -color_range pc"),
        ("limited-in-order.h264", f"{X264} -bf 0 -frames 6 -x264-params colormatrix=bt709"),
        ("full-in-order.h264", f"{X264} -bf 0 -frames 6 -vf scale=out_range=full -color_range pc"),
        ("rich.y4m", "-pix_fmt yuv422p10le -strict -1"),
        ("709.mkv", f"{X264} -vf setparams=color_trc=bt709 -colorspace bt709 -color_trc bt709"),
        ("601.mkv", f"{X264} -colorspace smpte170m"),
        ("pal.mkv", f"{X264} -colorspace bt470bg"),
        ("pq.mkv", f"{X264} -vf setparams=color_trc=smpte2084 -color_trc smpte2084"),
        ("bands.y4m", BANDS.format("320:240") + " -pix_fmt yuv420p10le"),
        ("bands_240.y4m", BANDS.format("240:180")),
        ("bands_160.y4m", BANDS.format("160:120")),
    )
    SOURCE = ("-r", "source.y4m")

    def changes(self, *args):
        return [tuple(entry.values()) for entry in self.result(*args)["conversions"]]

    def test_a_full_range_encode(self):
        pair = (*self.SOURCE, "-d", "full.y4m", *PSNR, "--strict")
        plain, converted = self.result(*pair, status=GATE), self.result(*pair, "--convert")
        self.assertRegex(plain["warnings"][0], "ranges differ.*full.y4m has full range.*--convert")
        self.assertLess(plain["metrics"]["psnr_y"]["max"], 35)
        self.assertGreater(converted["metrics"]["psnr_y"]["min"], 50)
        recorded = {"input": "distorted", "kind": "range", "from": "full", "to": "limited"}
        self.assertEqual((plain["conversions"], converted["conversions"]), ([], [recorded]))

    def test_the_scaler_moves_the_score_and_is_recorded(self):
        pair = (*self.SOURCE, "-d", "small.mp4", *PSNR)
        self.refuses(FAILED, "96x64.* but small.mp4 is 48x32.*--convert", *pair)
        means = set()
        for scaler, flags in {"bicubic": (), "neighbor": ("--scaler=neighbor",)}.items():
            summary = self.summary(*pair, "--convert", *flags)
            (result,) = summary["results"]
            size = {"input": "distorted", "kind": "size", "from": "48x32", "to": "96x64"}
            self.assertEqual(result["conversions"], [{**size, "method": scaler}])
            self.assertEqual(summary["settings"]["scaler"], scaler)
            means.add(result["metrics"]["psnr_y"]["mean"])
        self.assertEqual(len(means), 2)

    def test_the_manuals_ffmpeg_command_equals_convert(self):
        manual = (Path(__file__).resolve().parents[2] / "doc" / "inputs.md").read_text()
        command = re.search(r"^ffmpeg (-i .*?) - \|", manual.replace("\\\n", ""), re.MULTILINE)[1]
        self.make(command.replace("288p.mp4", "small.mp4").replace("720:480", "96:64"), "up.y4m")
        piped = self.scores(*self.SOURCE, "-d", self.stocked("up.y4m"), APPROX, "--feature=psnr")
        converted = self.scores(*self.SOURCE, "-dsmall.mp4", APPROX, "--feature=psnr", "--convert")
        self.assertEqual(converted, piped)

    def test_both_inputs_get_the_richer_depth_and_chroma_format(self):
        richer = [("depth", "8-bit", "10-bit"), ("chroma", "4:2:0", "4:2:2", "bicubic")]
        for names, poorer in {
            ("source.y4m", "rich.y4m"): "reference",
            ("rich.y4m", "source.y4m"): "distorted",
        }.items():
            changes = self.changes("-r", names[0], "-d", names[1], *PSNR, "--convert")
            self.assertEqual(changes, [(poorer, *change) for change in richer])

    def test_a_ladder_has_one_format(self):
        ladder = (*self.SOURCE, "-dsmall.mp4", "-drich.y4m", *PSNR, "--convert")
        self.assertEqual(self.summary(*ladder)["settings"]["scored_as"], "96x64 4:2:2 10-bit")

    def test_a_display_size_scales_both_before_the_crop(self):
        flags = "-vf scale=120:80:flags=bicubic+accurate_rnd+bitexact,crop=64:48:20:10"
        outputs = (f"-map {i} {flags} {Y4M} {i}.y4m" for i in (0, 1))
        self.make("-i source.y4m -i small.mp4", *outputs)
        want = self.scores("-r", self.stocked("0.y4m"), "-d", self.stocked("1.y4m"), *PSNR)
        args = (*self.SOURCE, "-dsmall.mp4", *PSNR, "--size=120x80", "--crop=64x48+20+10")
        self.assertEqual(self.scores(*args), want)
        self.assertEqual([c[0] for c in self.changes(*args)], ["reference", "distorted", "both"])

    def test_a_change_of_size_in_mid_stream_is_recorded(self):
        self.write("both.h264", self.content("large.h264") + self.content("small.h264"))
        later = ("later frames", "48x32 4:2:0 8-bit (from frame 6)", "96x64 4:2:0 8-bit")
        changes = self.changes(*self.SOURCE, "-dboth.h264", *PSNR, "--convert")
        self.assertEqual(changes, [("distorted", *later, "bicubic")])

    def assert_range_changes_at_frame_6(self, stream):
        self.write("both.h264", stream)
        pair = (*self.SOURCE, "-dboth.h264", *PSNR)
        warning = "both.h264 changes to full range at frame 6; --convert"
        self.assertIn(warning, self.result(*pair)["warnings"][0])
        later = ("distorted", "later frames", "full range (from frame 6)", "limited range")
        self.assertEqual(self.changes(*pair, "--convert"), [later])

    def test_a_change_of_range_in_mid_stream_is_warned_of_or_recorded(self):
        stream = self.content("limited-in-order.h264") + self.content("full-in-order.h264")
        self.assert_range_changes_at_frame_6(stream)

    def test_so_is_one_after_reordered_frames_without_a_tag(self):
        stream = self.content("large.h264") + self.content("full.h264")
        probe = ["ffprobe", "-v", "error", "-show_entries", "frame=color_range", "-"]
        frames = subprocess.run(probe, input=stream, capture_output=True, check=True).stdout
        if frames.count(b"color_range=pc") > 6:
            self.skipTest("this FFmpeg gives the later range to earlier frames")
        self.assert_range_changes_at_frame_6(stream)

    def test_matrices_are_compared_where_both_are_tagged(self):
        warning = "709.mkv has the BT.709 matrix, but 601.mkv has the BT.601"
        self.succeeds("-r709.mkv", "-d601.mkv", *PSNR, "-q", "--convert", warning=warning)
        self.succeeds("-r601.mkv", "-dpal.mkv", "-dsource.y4m", *PSNR, "-q")

    def test_hdr_is_warned_of_under_an_sdr_model(self):
        pair = (*self.SOURCE, "-dpq.mkv")
        self.succeeds(*pair, APPROX, warning=r"pq.mkv is HDR \(PQ\), but vmaf_approx is .* SDR")
        self.write("my_HDR.json", linear_model())
        self.succeeds(*pair, "-mpath=my_HDR.json")
        self.succeeds("-r709.mkv", "-dpq.mkv", *PSNR, "-q", warning="709.mkv is SDR, but pq.* PQ")

    def banding(self, name, options=""):
        self.write("m.json", linear_model(CAMBI))
        result = self.result("-rbands.y4m", "-d", name, "--convert", "-mpath=m.json" + options)
        return result, result["models"][0]["options"], result["metrics"]["vmaf"]["mean"]

    def test_a_model_that_reads_cambi_is_told_the_encodes_size_and_depth(self):
        _, options, score = self.banding("bands_240.y4m")
        told = {"cambi.enc_width": "240", "cambi.enc_height": "180", "cambi.enc_bitdepth": "8"}
        self.assertEqual(options, told)
        by_hand = "".join(f":{key}={value}" for key, value in told.items())
        self.assertEqual(self.banding("bands_240.y4m", by_hand)[1:], (told, score))

        _, options, untold = self.banding("bands_240.y4m", ":cambi.enc_width=320")
        self.assertEqual(options, {"cambi.enc_width": "320", "cambi.enc_bitdepth": "8"})
        self.assertNotEqual(untold, score)
        self.assertEqual(self.banding("bands.y4m")[1], {})
        other = self.result("-rbands.y4m", "-dbands_160.y4m", "--convert", APPROX)
        self.assertEqual((other["models"][0]["options"], other["warnings"]), ({}, []))

    def test_an_encode_too_small_for_cambi_gets_the_least_size_and_a_warning(self):
        result, options, _ = self.banding("bands_160.y4m")
        self.assertEqual((options["cambi.enc_width"], options["cambi.enc_height"]), ("216", "162"))
        self.assertRegex(result["warnings"][0], "160x120 is too small for CAMBI")


if __name__ == "__main__":
    main()
