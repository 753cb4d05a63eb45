"""Compressed inputs give the frames that FFmpeg decodes from them, or an error that says why."""

import json
import os
import re
import shutil
import socket
import struct
import subprocess
from pathlib import Path

from encodes import AV1, FRAMES, VP9, X264, X265, Y4M, EncodeTest, annex_b
from support import BAD_FRAMES, FAILED, PAIR, PSNR, TIMEOUT, VMAF, main

DEEP = "-pix_fmt yuv420p10le"
CODECS = {"x264": X264, "x265": X265, "vp9": VP9, "av1": AV1}
CONTAINERS = {
    "x264": ("mp4", "ts", "h264"),
    "x265": ("mp4", "ts"),
    "vp9": ("webm", "ivf"),
    "av1": ("mp4", "webm", "ivf", "obu"),
}


def against_source(name, *args):
    return ("-r", "source.y4m", "-d", name, *PSNR, *args)


def ivf_frames(ivf):
    """Where each frame's data starts, and its size."""
    frames, at = [], 32
    while at < len(ivf):
        frames.append((at + 12, struct.unpack_from("<I", ivf, at)[0]))
        at = sum(frames[-1])
    return frames


class Codecs(EncodeTest):
    encodes = tuple(
        (f"{codec}-{depth}.mkv", f"{options} {format_}")
        for codec, options in CODECS.items()
        for depth, format_ in ((8, ""), (10, DEEP))
    )

    @classmethod
    def prepare(cls):
        names = [name for name, _ in cls.encodes]
        cls.make(
            *(f"-i {name}" for name in names),
            *(
                f"-map {i} -c copy {name[:-3]}{suffix}"
                for i, name in enumerate(names)
                for suffix in CONTAINERS[name.partition("-")[0]]
            ),
            "-map 0 -c copy -movflags +faststart fast.mp4",
            "-map 0 -c copy -movflags +frag_keyframe+empty_moov fragments.mp4",
        )
        cls.decode(*names)
        for depth in (8, 10):
            stream = cls.stocked(f"av1-{depth}.obu").read_bytes()
            cls.stocked(f"av1-{depth}.annexb").write_bytes(annex_b(stream))

    def test_every_codec_depth_and_container_gives_the_frames_that_ffmpeg_does(self):
        for codec, suffixes in CONTAINERS.items():
            for depth, threads in ((8, 0), (10, 3)):
                for suffix in ("mkv", *suffixes, *["annexb"] * (codec == "av1")):
                    name = f"{codec}-{depth}"
                    with self.subTest(f"{name}.{suffix}"):
                        args = (f"{name}.mkv.y4m", f"{name}.{suffix}", "--threads", threads)
                        self.assert_same(*args, frames=FRAMES)

    def test_vmaf_is_exactly_that_of_the_decoded_y4m(self):
        for ref, dis in (("x264-8.mp4", "av1-8.ivf"), ("x265-10.ts", "vp9-10.webm")):
            decoded = [name.partition(".")[0] + ".mkv.y4m" for name in (ref, dis)]
            want = self.scores("-r", decoded[0], "-d", decoded[1])
            self.assertEqual(self.scores("-r", ref, "-d", dis, "--threads", 2), want)

    def test_streams_come_through_pipes(self):
        for name in ("x264-8.mkv", "x264-8.ts", "fast.mp4", "fragments.mp4"):
            self.assert_same("x264-8.mkv.y4m", "-", input=self.content(name), frames=FRAMES)
        for name in ("av1-8.ivf", "av1-8.obu", "av1-8.annexb"):
            self.assert_same("av1-8.mkv.y4m", "-", input=self.content(name), frames=FRAMES)

    def test_standard_input_is_read_from_where_it_stands(self):
        self.write("padded", b"pad" + self.content("x264-8.mp4"))
        with (self.folder / "padded").open("rb", buffering=0) as padded:
            padded.seek(3)
            self.assert_same("x264-8.mkv.y4m", "-", stdin=padded, frames=FRAMES)

    def test_a_piped_mp4_with_its_index_last_is_explained(self):
        mp4 = self.content("x264-8.mp4")
        index = mp4.rindex(b"moov") - 4
        filler = struct.pack(">I4s", 8 + (1 << 21), b"free") + bytes(1 << 21)
        self.refuses(
            FAILED, "faststart", *against_source("-"), input=mp4[:index] + filler + mp4[index:]
        )

    def test_a_run_ends_while_its_decoder_waits_for_a_pipe(self):
        # The stream lacks the end of its last frame, and the pipe stays open.
        reading, writing = os.pipe()
        os.write(writing, self.content("av1-8.obu")[:-1])
        args = ("--frame_cnt", FRAMES - 2, "--threads", 0)
        self.assert_same("av1-8.mkv.y4m", "-", *args, stdin=reading, frames=FRAMES - 2)
        os.close(reading)
        os.close(writing)

    def test_the_geometry_of_a_raw_reference_is_not_applied_to_the_encode(self):
        geometry = ("-w96", "-h64", "-p420", "-b8")
        for name in ("x264-8.mp4", "x264-8.ts", "x264-8.h264", "av1-8.obu"):
            y4m = self.content(name.partition(".")[0] + ".mkv.y4m")
            self.write("raw", b"".join(y4m.split(b"FRAME\n")[1:]))
            self.assert_same("raw", name, *geometry, frames=FRAMES)
            if not name.endswith("h264"):
                self.assert_same("raw", "-", *geometry, input=self.content(name), frames=FRAMES)

    def test_a_name_is_only_a_name(self):
        for name in ("pipe:0", "concat:a|b", "frame%03d.png", "clip.y4m"):
            self.write(name, self.content("x264-8.mp4"))
            self.assert_same("x264-8.mkv.y4m", name, frames=FRAMES)

    def test_lists_of_files_and_addresses_are_not_followed(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            address = f"http://127.0.0.1:{server.getsockname()[1]}/clip.ts"
            playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
            for name, text in {
                "remote.m3u8": playlist.format(address),
                "local.m3u8": playlist.format("x264-8.ts"),
                "list.ffconcat": "ffconcat version 1.0\nfile x264-8.ts\n",
            }.items():
                self.write(name, text.encode())
                self.refuses(FAILED, "(list of other files|known format)", *against_source(name))
            server.setblocking(False)
            self.assertRaises(BlockingIOError, server.accept)

    def test_the_bitrate_counts_the_coded_video_over_its_duration(self):
        size = sum(size for _, size in ivf_frames(self.content("vp9-8.ivf")))
        av1_size = len(self.content("av1-8.obu"))
        for name, coded in (("vp9-8.ivf", size), ("vp9-8.webm", size), ("av1-8.ivf", av1_size)):
            self.succeeds(*against_source(name), "--summary", "summary.json")
            result = json.loads(self.read("summary.json"))["results"][0]
            self.assertAlmostEqual(result["bitrate_kbps"], coded * 8 / 1000 * 25 / FRAMES, 2)

    def test_the_bitrate_of_a_first_part_leaves_out_what_the_decoder_read_ahead(self):
        for name in ("vp9-8.ivf", "av1-8.ivf"):
            coded = sum(size for _, size in list(ivf_frames(self.content(name)))[:3])
            for threads in (0, 16):
                result = self.result(*against_source(name), "--frame_cnt=3", "--threads", threads)
                self.assertAlmostEqual(result["bitrate_kbps"], coded * 8 / 1000 * 25 / 3, 2)

    def test_the_rate_of_ivf_comes_from_its_timestamps(self):
        ivf = bytearray(self.content("av1-8.ivf"))
        struct.pack_into("<II", ivf, 16, 1000, 1)
        for rate in (24, 30000 / 1001, 30, 50):
            for i, (start, _) in enumerate(ivf_frames(ivf)):
                struct.pack_into("<q", ivf, start - 8, 500 + round((i + (i > 4)) * 1000 / rate))
            self.write("timed.ivf", bytes(ivf))
            self.succeeds(*against_source("timed.ivf"), warning=rf" {rate:.4g}\b")


class Loading(EncodeTest):
    encodes = (("clip.mp4", X264), ("clip.ivf", f"{AV1} -frames 1"))

    def run_copy(self, program, *args):
        """Through a link, as package managers install commands."""
        link = self.folder / "link"
        link.unlink(missing_ok=True)
        link.symlink_to(program)
        command = ["vmaf", "--no_cuda", *map(str, args)]
        return subprocess.run(
            command,
            executable=link,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )

    def test_only_a_file_that_needs_a_library_loads_it(self):
        self.env["LD_DEBUG"] = "files"
        self.write("raw", self.dis.raw())
        for args, needed in (
            ((*PAIR, "--convert"), set()),
            ((*PAIR, "-d", "raw", *self.dis.geometry()), set()),
            (("-r", "clip.ivf", "-d", "clip.ivf"), {"dav1d"}),
            (("-r", "clip.mp4", "-d", "clip.mp4"), {"dav1d", "avutil"}),
        ):
            done = self.vmaf(*args, *PSNR)
            self.assertEqual(done.returncode, 0)
            self.assertEqual(set(re.findall("file=lib(avutil|dav1d)", done.stderr)), needed, args)

    def test_the_module_is_found_in_an_installation_that_was_moved(self):
        installed = json.loads(
            (Path(VMAF).parents[1] / "meson-info/intro-installed.json").read_text()
        )
        copies = {}
        for built, target in installed.items():
            if Path(built).name in ("vmaf", "vmaf-libav.so") and Path(built).is_file():
                copy = copies[Path(built).name] = self.folder / f"moved{target}"
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(built, copy)
        done = self.run_copy(copies["vmaf"], *against_source("clip.mp4"))
        self.assertEqual((done.returncode, done.stderr), (0, ""))

        copies["vmaf-libav.so"].rename(self.folder / "vmaf-libav.so")  # the working directory
        done = self.run_copy(copies["vmaf"], *against_source("clip.mp4"))
        self.assertRegex(done.stderr, "libavformat.*vmaf-libav.so is not in")
        self.assertEqual(done.returncode, FAILED)

        copies["vmaf-libav.so"].write_bytes(b"not a library")
        done = self.run_copy(copies["vmaf"], *against_source("clip.mp4"))
        self.assertRegex(done.stderr, "could not be loaded: .*vmaf-libav.so")
        self.assertEqual(done.returncode, FAILED)

    def test_a_build_without_the_libraries_says_which_is_missing(self):
        for args, cause in (
            (against_source("clip.ivf"), "clip.ivf is AV1 and needs libdav1d"),
            (against_source("clip.mp4"), "need libavformat and libavcodec"),
            (against_source("dis.y4m", "--convert"), "converting dis.y4m needs libswscale"),
        ):
            done = self.run_copy(Path(VMAF).parent / "test/vmaf-without-decoders", *args)
            self.assertRegex(done.stderr, f"{cause}, which this build lacks")
            self.assertEqual(done.returncode, FAILED)


class Formats(EncodeTest):
    ODD = "-vf scale=65:33 -frames 2"
    encodes = (
        ("422.mp4", f"{X264} -pix_fmt yuv422p10le -frames 2"),
        ("444.webm", f"{VP9} -pix_fmt yuv444p {ODD}"),
        ("odd.ivf", f"{AV1} {ODD}"),
        ("422.ivf", f"{AV1} -pix_fmt yuv422p12le -frames 1"),
        ("mono.ivf", f"{AV1} -pix_fmt gray10le -frames 1"),
        ("mono.mkv", f"-c:v ffv1 -pix_fmt gray {ODD}"),
        ("alpha.mkv", "-c:v ffv1 -pix_fmt yuva444p -frames 2"),
        ("prores.mov", "-c:v prores -frames 2"),
        ("still.jpg", "-frames 1"),
        ("still.tiff", "-frames 1 -pix_fmt yuv444p"),
        ("still.webp", "-frames 1"),
        ("preview.jpg", "-frames 1 -s 32x32"),
        ("grain.mkv", f"{AV1} -aom-params film-grain-test=1 -frames 3"),
        ("fields.ts", "-c:v mpeg2video -flags +ildct+ilme"),
        ("nv12.nut", "-c:v rawvideo -pix_fmt nv12"),
        ("uyvy.nut", "-c:v rawvideo -pix_fmt uyvy422"),
        ("uyvy.nut.y4m", "-vf format=uyvy422,format=yuv422p"),
        ("deep.nut", f"-c:v rawvideo {DEEP} -frames 1"),
    )

    @classmethod
    def prepare(cls):
        cls.decode(*(name for name, _ in cls.encodes if ".nut" not in name and "alpha" not in name))
        cls.make(
            "-export_side_data film_grain -i grain.mkv -i alpha.mkv -f lavfi -i sine=d=0.1",
            f"-map 0 {Y4M} smooth.y4m -map 0 -c copy grain.ivf",
            f"-map 1 -pix_fmt yuv444p {Y4M} alpha.mkv.y4m -map 2 sound.wav",
            "-map 2 -map 0 -c:v copy -c:a pcm_s16le sound.mkv",
        )

    def test_other_depths_chroma_formats_and_odd_sizes(self):
        for name in ("422.mp4", "444.webm", "odd.ivf", "422.ivf", "prores.mov", "alpha.mkv"):
            self.assert_decodes(name)

    def test_grey_has_neutral_chroma(self):
        self.assert_decodes("mono.ivf")
        self.assert_decodes("mono.mkv")

    def test_a_still_image_is_one_frame(self):
        for name in ("still.jpg", "still.tiff", "still.webp"):
            self.assert_decodes(name, frames=1)

    def test_the_preview_that_a_camera_appends_to_a_photo_is_no_frame(self):
        jpeg, index = self.content("still.jpg"), b"\xff\xe2\0\x0eMPF\0II*\0\x08\0\0\0"
        self.write("photo", jpeg[:2] + index + jpeg[2:] + self.content("preview.jpg"))
        self.assert_same("still.jpg.y4m", "photo", frames=1)

    def test_packed_samples_are_put_into_planes_unasked(self):
        self.assert_same("source.y4m", "nv12.nut", frames=FRAMES)
        self.assert_decodes("uyvy.nut", frames=FRAMES)

    def test_an_uncompressed_sample_above_the_depth_is_refused(self):
        nut = bytearray(self.content("deep.nut"))
        nut[2000:2002] = b"\xff\xff"
        self.write("high.nut", bytes(nut))
        self.refuses(BAD_FRAMES, "high.nut: frame 0 has a Y sample", "-rdeep.nut", "-dhigh.nut")

    def test_film_grain_is_applied_unless_it_is_turned_off(self):
        self.assertNotEqual(self.content("grain.mkv.y4m"), self.content("smooth.y4m"))
        for name in ("grain.mkv", "grain.ivf"):
            self.assert_same("grain.mkv.y4m", name, frames=3)
            self.assert_same("smooth.y4m", name, "--no_film_grain", frames=3)

    def test_interlacing_is_warned_of(self):
        self.succeeds(*against_source("fields.ts"), warning="fields.ts is interlaced")

    def test_sound_is_passed_over(self):
        self.assert_same("grain.mkv.y4m", "sound.mkv", frames=3)
        self.refuses(FAILED, "sound.wav has no video", *against_source("sound.wav"))


class Presentation(EncodeTest):
    # The corners a, b, c and d of a display matrix.
    TURNS = (
        *((0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0)),
        *((-1, 0, 0, 1), (1, 0, 0, -1), (0, 1, 1, 0), (0, -1, -1, 0)),
    )
    encodes = (
        ("plain.mp4", X264),
        ("deep.mp4", f"{X264} {DEEP} -frames 2"),
        ("plain.webm", f"{VP9} -frames 2 -color_range tv"),
        ("large.ts", X264),
        ("small.ts", f"{X264} -s 48x32"),
        ("large.obu", f"{AV1} -frames 2"),
        ("small.obu", f"{AV1} -frames 2 -s 48x32"),
        ("open.ts", f"{X264} -x264-params open-gop=1:keyint=4:bframes=2:b-adapt=0:scenecut=0"),
    )

    @classmethod
    def turned(cls, name, corners):
        mp4 = bytearray(cls.stocked(name).read_bytes())
        a, b, c, d = (round(value * 65536) for value in corners)
        struct.pack_into(">5i", mp4, mp4.rindex(b"tkhd") + 44, a, b, 0, c, d)
        return bytes(mp4)

    @classmethod
    def prepare(cls):
        for i, corners in enumerate(cls.TURNS):
            cls.stocked(f"turn{i}.mp4").write_bytes(cls.turned("plain.mp4", corners))
        cls.stocked("deep-turn.mp4").write_bytes(cls.turned("deep.mp4", cls.TURNS[0]))
        cls.make(
            "-i plain.mp4 -ss 0.2 -i plain.mp4 -i open.ts",
            "-map 0 -c copy -bsf h264_metadata=crop_left=6:crop_top=2:crop_right=10 cropped.mp4",
            f"-map 0 -vf crop=80:62:6:2 {Y4M} cropped.mp4.y4m",
            f"-map 1 -c copy edited.mp4 -map 0 -vf trim=start_frame=5 {Y4M} edited.mp4.y4m",
            r"-map 2 -c copy -bsf noise=drop=lt(n\\,2) cut.ts",
        )
        # PixelCropBottom takes the place of the colour description.
        webm = bytearray(cls.stocked("plain.webm").read_bytes())
        at = webm.index(b"\x55\xb0")
        size = webm[at + 2] & 127
        webm[at : at + 3 + size] = b"\x54\xaa" + bytes([128 + size]) + (4).to_bytes(size, "big")
        cls.stocked("cropped.webm").write_bytes(webm)
        turns = (f"turn{i}.mp4" for i in range(len(cls.TURNS)))
        cls.decode(*turns, "deep-turn.mp4", "cropped.webm", "cut.ts", "large.ts")

    def test_rotation_and_mirroring_are_applied(self):
        self.assertIn(b" W64 H96 ", self.content("turn0.mp4.y4m"))
        for i in range(len(self.TURNS)):
            self.assert_decodes(f"turn{i}.mp4")
        self.assert_decodes("deep-turn.mp4")

    def test_an_oblique_rotation_is_refused(self):
        self.write("oblique.mp4", self.turned("plain.mp4", (0.8, 0.6, -0.6, 0.8)))
        self.refuses(FAILED, "no multiple of 90", *against_source("oblique.mp4"))

    def test_cropping_is_applied_to_the_sample(self):
        self.assert_decodes("cropped.mp4", frames=FRAMES)

    def test_cropping_by_the_container_is_applied(self):
        if b" H60 " not in self.content("cropped.webm.y4m")[:30]:
            self.skipTest("libavformat reports a container's cropping only from FFmpeg 7.1")
        self.assert_decodes("cropped.webm")

    def test_an_edit_list_hides_the_frames_before_it(self):
        self.assert_decodes("edited.mp4", frames=FRAMES - 5)

    def test_a_stream_that_starts_in_an_open_gop_is_read_from_its_key_frame(self):
        for threads in (0, 3):
            self.assert_decodes("cut.ts", "--threads", threads, warning="first key frame")

    def test_joined_transport_streams_are_read_with_a_warning(self):
        header, _, frames = self.content("large.ts.y4m").partition(b"\n")
        self.write("twice.ts.y4m", header + b"\n" + 2 * frames)
        self.write("twice.ts", 2 * self.content("large.ts"))
        self.assert_decodes("twice.ts", frames=2 * FRAMES, warning="joined")

    def test_a_change_of_size_needs_a_conversion(self):
        for suffix, frame in (("ts", FRAMES), ("obu", 2)):
            self.write("both", self.content(f"large.{suffix}") + self.content(f"small.{suffix}"))
            done = self.vmaf("-rboth", "-dboth", *PSNR)
            cause = f"both changes from 96x64 .* to 48x32 .* at frame {frame}; --convert"
            self.assertRegex(done.stderr, cause)
            self.assertEqual(done.returncode, BAD_FRAMES)


class Damage(EncodeTest):
    """Without reordering, the frame that is named must be the very one that was damaged."""

    X265_IN_ORDER = f"{X265}:bframes=0:hash=1"
    encodes = (
        ("x264.mp4", f"{X264} -bf 0 -crf 10 -movflags +faststart"),
        ("x264.mkv", f"{X264} -bf 0 -crf 10"),
        ("x264.ts", f"{X264} -bf 0 -crf 10"),
        ("reordered.mp4", f"{X264} -crf 10 -x264-params b-adapt=0 -movflags +faststart"),
        ("x265.mp4", f"{X265_IN_ORDER} -crf 10 -movflags +faststart"),
        ("vp9.ivf", VP9),
        ("av1.ivf", f"{AV1} -lag-in-frames 0"),
        ("late-index.mp4", X264),
    )

    @classmethod
    def prepare(cls):
        cls.make("-i av1.ivf -c copy av1.obu")

    def sample(self, name, index):
        """Where a frame's data starts, and its size."""
        content = self.content(name)
        if name.endswith("ivf"):
            return ivf_frames(content)[index]
        sizes = struct.unpack_from(f">{FRAMES}I", content, content.index(b"stsz") + 16)
        return content.index(b"mdat") + 4 + sum(sizes[:index]), sizes[index]

    def assert_fails_at(self, frame, content, cause="the stream is damaged"):
        self.write("bad", content)
        for threads in (0, 3):
            args = against_source("bad", "--threads", threads)
            self.refuses(BAD_FRAMES, f"bad: cannot decode frame {frame}: {cause}", *args)

    def with_half_a_slice(self, name, index):
        """H.264 has no checksum, and garbage can decode. Here, a filler takes the other half."""
        content, (start, size) = bytearray(self.content(name)), self.sample(name, index)
        struct.pack_into(">I", content, start, size // 2)
        struct.pack_into(">IB", content, start + 4 + size // 2, size - size // 2 - 8, 12)
        return bytes(content)

    def test_garbage_in_a_frame(self):
        self.assert_fails_at(7, self.with_half_a_slice("x264.mp4", 7))
        for name, skip in (("x265.mp4", 40), ("vp9.ivf", 0), ("av1.ivf", 4)):
            with self.subTest(name):
                content, (start, _) = self.content(name), self.sample(name, 7)
                at = start + skip
                self.assert_fails_at(7, content[:at] + b"\xff" * 24 + content[at + 24 :])

    def test_garbage_in_a_frame_that_is_shown_after_later_ones(self):
        # The sixth to be coded is frame 8, on which frames 5 to 7 depend.
        self.assert_fails_at("[58]", self.with_half_a_slice("reordered.mp4", 5))

    def test_a_file_that_ends_within_a_frame(self):
        for name in ("x264.mp4", "x265.mp4", "vp9.ivf", "av1.ivf"):
            with self.subTest(name):
                start, size = self.sample(name, 7)
                cut = self.content(name)[: start + size // 2]
                self.assert_fails_at(7, cut, "the stream is truncated")

    def test_an_mp4_that_ends_between_frames(self):
        for name, index, frame in (("x264.mp4", 7, 7), ("reordered.mp4", 6, "[2-5]")):
            cut = self.content(name)[: self.sample(name, index)[0]]
            self.assert_fails_at(frame, cut, "the stream is truncated")

    def test_matroska_that_is_cut_short_or_broken(self):
        start, size = self.sample("x264.mp4", 7)
        mkv = self.content("x264.mkv")
        at = mkv.index(self.content("x264.mp4")[start : start + size])
        self.assert_fails_at(7, mkv[: at + 9], "the stream is truncated")
        self.assert_fails_at(7, mkv[: at - 7] + bytes(7) + mkv[at:])

    def test_a_transport_stream_that_lost_a_whole_frame(self):
        ts = self.content("x264.ts")
        starts = [at for at in range(0, len(ts), 188) if ts[at + 1 : at + 3] == b"\x41\x00"]
        self.assert_fails_at("[6-8]", ts[: starts[7]] + ts[starts[8] :], "packets are missing")

    def test_bare_av1_that_is_cut_short_or_broken(self):
        obu = self.content("av1.obu")
        for stream in (obu, annex_b(obu)):
            self.assert_fails_at(FRAMES - 1, stream[:-1], "the stream is truncated")
        at = sum(size for _, size in ivf_frames(self.content("av1.ivf"))[:7])
        self.assert_fails_at(7, obu[:at] + b"\xff" + obu[at + 1 :])
        self.assert_fails_at(7, annex_b(obu[:at]) + b"\x01\x7f" + annex_b(obu[at:]))
        self.assert_fails_at(7, annex_b(obu[:at]) + b"\x80" * 9 + annex_b(obu[at:]))

    def test_a_codec_without_a_decoder_is_refused(self):
        self.write(
            "odd.mkv", self.content("x264.mkv").replace(b"V_MPEG4/ISO/AVC", b"V_" + b"X" * 13)
        )
        self.refuses(FAILED, "odd.mkv: this libavcodec has no decoder", *against_source("odd.mkv"))

    def test_a_file_that_gives_no_frame_at_all(self):
        for content, cause in {
            self.content("late-index.mp4")[:2000]: " is damaged or incomplete: moov atom not found",
            self.content("av1.ivf")[:20]: ": the IVF header is truncated",
            self.content("av1.ivf")[:32]: " has no frames",
            self.content("av1.ivf")[:60]: ": cannot decode frame 0",
        }.items():
            self.write("bad", content)
            self.refuses(FAILED, f"bad{cause}", *against_source("bad"))


if __name__ == "__main__":
    main()
