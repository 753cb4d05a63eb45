"""Remakes report.png: the report on an encode of a generated clip. Needs FFmpeg and Chromium."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from devtools import packages, prepare
from devtools.browser import Browser

TARGET = Path(__file__).with_name("report.png")
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
SOURCE = "mandelbrot=960x540:maxiter=400:end_pts=900:inner=black,trim=end_frame=300,hue=-95:0.55"
ENCODER = "-c:v libx264 -threads 1 -preset veryfast -crf 24 -g 75 -x264-params zones=150,185,q=38"
# The picture has room for the top of the page and the worst frame.
TRIM = """
for (const node of document.querySelectorAll("#distribution, .chips, .minimap")) node.hidden = true;
Math.ceil(document.querySelector(".moment").getBoundingClientRect().bottom) + 9
"""
FEW_COLOURS = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"


def main() -> None:
    packages.ensure([*packages.FFMPEG, *packages.BROWSER])
    vmaf = str(prepare.cli(packages.BUILD))
    with tempfile.TemporaryDirectory() as folder, closing(Browser()) as browser:

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, check=True)

        run(*FFMPEG, "-f", "lavfi", "-i", SOURCE, "-pix_fmt", "yuv420p", "zoom.y4m")
        run(*FFMPEG, "-i", "zoom.y4m", *ENCODER.split(), "zoom_x264.mp4")
        run(vmaf, "-q", "-r", "zoom.y4m", "-d", "zoom_x264.mp4", "--report", "report.html")
        page = Path(folder, "report.html")
        browser.open(page)
        browser.open(page, size=(1280, browser.evaluate(TRIM)))
        browser.evaluate(TRIM)
        Path(folder, "full.png").write_bytes(browser.screenshot())
        run(*FFMPEG, "-i", "full.png", "-vf", FEW_COLOURS, str(TARGET.absolute()))


if __name__ == "__main__":
    main()
