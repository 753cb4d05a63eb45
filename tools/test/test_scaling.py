"""A conversion gives the samples that FFmpeg's scale filter does with bit-exact flags."""

from encodes import AV1, FRAMES, X264, Y4M, EncodeTest
from support import BAD_FRAMES, PSNR, main

SCALERS = ("bicubic", "bilinear", "lanczos", "spline", "area", "neighbor")
TWO = "-frames 2 -strict -1"
# name: the input, and the size, pixel format and further options of the reference
CASES = {
    "smaller": ("source.y4m", "50:30", "yuv420p", ""),
    "from odd sizes": ("odd.y4m", "96:64", "yuv420p", ""),
    "to odd sizes": ("small.mp4", "65:33", "yuv420p", ""),
    "deeper": ("source.y4m", "96:64", "yuv420p10le", ""),
    "richer chroma": ("source.y4m", "96:64", "yuv444p", ""),
    "everything at once": ("small.ivf", "96:64", "yuv422p12le", "out_range=full"),
    "to full range": ("source.y4m", "96:64", "yuv420p", "out_range=full"),
    "from full range": ("full.mp4", "96:64", "yuv420p", "in_range=full"),
    "from deep full range": ("full.y4m", "96:64", "yuv420p10le", "in_range=full"),
    "JPEG": ("still.jpg", "48:32", "yuv444p", "in_range=full"),
    "RGB": ("rgb.png", "96:64", "yuv444p", "in_range=full"),
    "deep RGB with alpha": ("deep.png", "48:32", "yuv444p16le", "in_range=full"),
    "RGB in AV1": ("rgb.ivf", "96:64", "yuv444p", "in_range=full"),
    **dict.fromkeys(SCALERS, ("small.mp4", "96:64", "yuv420p", "")),
}


def scale(size, pix_fmt, options="", scaler="bicubic"):
    settings = {"in_range": "limited", "out_range": "limited"}
    settings.update(option.split("=") for option in options.split())
    listed = ":".join(map("=".join, settings.items()))
    return f"-vf scale={size}:flags={scaler}+accurate_rnd+bitexact:{listed},format={pix_fmt}"


class Scaling(EncodeTest):
    encodes = (
        ("odd.y4m", f"-vf scale=51:35 {TWO}"),
        ("small.mp4", f"{X264} -s 48x32 {TWO}"),
        ("small.ivf", f"{AV1} -s 48x32 {TWO}"),
        ("full.mp4", f"{X264} -color_range pc -pix_fmt yuvj420p {TWO}"),
        ("full.y4m", f"-vf scale=out_range=full -color_range pc -pix_fmt yuv420p10le {TWO}"),
        ("still.jpg", "-frames 1"),
        ("rgb.png", "-frames 1"),
        ("deep.png", "-pix_fmt rgba64be -frames 1"),
        ("palette.png", "-pix_fmt pal8 -frames 1"),
        ("rgb.ivf", f"{AV1} -pix_fmt gbrp -colorspace rgb -frames 1"),
        ("large.h264", X264),
        ("small.h264", f"{X264} -s 48x32"),
    )

    @classmethod
    def prepare(cls):
        cls.make(
            *(f"-i {case[0]}" for case in CASES.values()),
            *(
                f"-map {i} {scale(*case[1:], name if name in SCALERS else 'bicubic')} {Y4M} {i}.y4m"
                for i, (name, case) in enumerate(CASES.items())
            ),
        )
        bt709 = scale("96:64", "yuv444p", "in_range=full out_color_matrix=bt709")
        cls.make(
            "-i large.h264 -i small.h264 -i rgb.png -i palette.png",
            f"-map 0 {Y4M} large.y4m -map 1 {scale('96:64', 'yuv420p')} {Y4M} small.y4m",
            f"-map 2 {bt709} -colorspace bt709 -c:v ffv1 rgb.mkv",
            f"-map 3 {bt709.replace('-vf ', '-vf format=rgb24,')} -colorspace bt709 -c:v ffv1",
            "palette.mkv",
        )

    def test_each_change_equals_the_filter(self):
        for i, (name, case) in enumerate(CASES.items()):
            with self.subTest(name):
                scaler = ("--scaler", name) if name in SCALERS else ()
                self.assert_same(f"{i}.y4m", case[0], "--convert", *scaler)

    def test_rgb_takes_the_matrix_of_the_other_input(self):
        for name in ("rgb", "palette"):
            self.assert_same(f"{name}.mkv", f"{name}.png", "--convert")

    def test_rgb_needs_a_conversion(self):
        self.refuses(BAD_FRAMES, "rgb.png.* RGB.*--convert", "-rrgb.png", "-drgb.png", *PSNR)

    def test_a_size_that_changes_in_mid_stream_is_followed(self):
        large, small = (self.content(f"{size}.y4m").partition(b"\n") for size in ("large", "small"))
        self.write("all.y4m", b"".join((*large, small[2], large[2])))
        self.write("all", b"".join(self.content(f"{s}.h264") for s in ("large", "small", "large")))
        self.assert_same("all.y4m", "all", "--convert", frames=3 * FRAMES)

    def test_frames_of_a_pipe_are_converted_and_skipped(self):
        skips = ("--frame_skip_ref", 3, "--frame_skip_dist", 3)
        source = self.content("source.y4m")
        self.assert_same("0.y4m", "-", "--convert", *skips, input=source, frames=FRAMES - 3)

    def test_a_fault_in_a_y4m_file_that_is_converted_is_still_named(self):
        self.write("cut.y4m", self.content("source.y4m")[:-1])
        cause = "cut.y4m: frame 11 is truncated .read as 96x64"
        self.refuses(BAD_FRAMES, cause, "-r0.y4m", "-dcut.y4m", "--convert", *PSNR)


if __name__ == "__main__":
    main()
