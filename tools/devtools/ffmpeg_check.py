"""Builds FFmpeg against the installed library, and compares its libvmaf filter with vmaf."""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

from devtools import meson, packages, prepare, staging, synthetic
from devtools.project import CACHE, ROOT, DevError, cores, quietly, say
from devtools.staging import Installation
from devtools.tally import Tally

FOLDER = CACHE / "ffmpeg-check"
# Only what reads Y4M, changes its format and runs the filter.
CONFIGURATION = """
    --enable-libvmaf --disable-everything --disable-autodetect --disable-asm --disable-doc
    --disable-debug --disable-optimizations --disable-stripping --disable-network
    --disable-avdevice --disable-swresample --disable-programs --enable-ffmpeg
    --enable-protocol=file --enable-demuxer=yuv4mpegpipe --enable-decoder=rawvideo
    --enable-encoder=wrapped_avframe --enable-muxer=null,yuv4mpegpipe --enable-filter=libvmaf,scale
"""
WIDTH, HEIGHT = 352, 288
OWN_MODEL = ROOT / "resource/vmaf_approx.json"


@dataclass(frozen=True)
class Case:
    name: str
    options: str  # of the filter
    flags: str  # of vmaf, for the same work
    log_format: str = "json"
    pix_fmt: str = "yuv420p"
    pool: str = "mean"


CASES = [
    *(Case(f"{kind} log", "", "", log_format=kind) for kind in ("xml", "json", "csv", "sub")),
    Case("4 threads", "n_threads=4", "--threads 0"),
    Case("subsampling", "n_subsample=3:n_threads=2", "--subsample 3"),
    Case("minimum", "", "", pool="min"),
    Case("4:2:2", "feature=name=psnr", "--feature psnr", pix_fmt="yuv422p"),
    Case("10-bit 4:4:4", "feature=name=psnr", "--feature psnr", pix_fmt="yuv444p10le"),
    Case(
        "three models",
        r"n_threads=3:model='version=vmaf_v0.6.1|version=vmaf_v0.6.1neg\:name=neg"
        r"|version=vmaf_4k_v0.6.1\:name=uhd'",
        "-m version=vmaf_v0.6.1 -m version=vmaf_v0.6.1neg:name=neg"
        " -m version=vmaf_4k_v0.6.1:name=uhd",
    ),
    Case("v1 model", "model=version=vmaf_v1.0.16_3d0h", "-m version=vmaf_v1.0.16_3d0h"),
    Case("float model", "model=version=vmaf_float_v0.6.1", "-m version=vmaf_float_v0.6.1"),
    Case("model file", "model=path=model.json", "-m path=model.json"),
    Case(
        "phone transform and overload",
        r"model='version=vmaf_v0.6.1\:enable_transform=true\:motion.motion_force_zero=true'",
        "-m version=vmaf_v0.6.1:enable_transform:motion.motion_force_zero=true",
    ),
    Case(
        "six features",
        r"n_threads=4:feature='name=psnr\:enable_mse=true|name=float_ssim|name=float_ms_ssim"
        "|name=psnr_hvs|name=ciede|name=cambi'",
        "--feature psnr=enable_mse=true --feature float_ssim --feature float_ms_ssim"
        " --feature psnr_hvs --feature ciede --feature cambi",
    ),
]


def configure(source: Path, folder: Path, library: Installation, *flags: str) -> str:
    """Returns the libraries that FFmpeg's configure chose for libavfilter."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [str(source / "configure"), *CONFIGURATION.split(), *flags]
    stamp, state = folder / "stamp", f"{command}\n{library.pc_file.read_text()}"
    if not stamp.exists() or stamp.read_text() != state:
        say(f"configuring FFmpeg in {folder}")
        quietly(command, folder, library.env)
        stamp.write_text(state)
    settings = (folder / "ffbuild/config.mak").read_text()
    return str(re.findall(r"(?m)^EXTRALIBS-avfilter=.*", settings)[0])


def build_ffmpeg(source: Path, libraries: dict[str, Installation]) -> dict[str, Path]:
    """Each kind has its own configure run. The objects are the same, so they are compiled once."""
    objects, programs = FOLDER / "shared", {}
    for kind, library in libraries.items():
        flags = ["--pkg-config-flags=--static"] if kind == "static" else []
        linking = configure(source, FOLDER / kind, library, *flags)
        say(f"building FFmpeg with the {kind} library")
        (objects / "ffmpeg_g").unlink(missing_ok=True)
        quietly(["make", f"-j{cores()}", "ffmpeg_g", linking], objects)
        programs[kind] = (objects / "ffmpeg_g").replace(FOLDER / f"ffmpeg-{kind}")
        if staging.links_libvmaf(programs[kind]) != (kind == "shared"):
            raise DevError(f"{programs[kind]} did not link the {kind} library")
    return programs


def log_of(path: Path) -> str:
    text = path.read_text()
    path.unlink()
    return re.sub(r'(fps(="|": ))[\d.]+', r"\1", text)


def blank_right_half(clip: Path) -> None:
    """For 4:4:4 of two bytes a sample, of which FFmpeg 5.1 passes on only half of each row."""
    header, _, body = clip.read_bytes().partition(b"\n")
    data, marker = bytearray(body), len(b"FRAME\n")
    frame_size = marker + 3 * HEIGHT * 2 * WIDTH
    for frame in range(0, len(data), frame_size):
        for row in range(frame + marker, frame + frame_size, 2 * WIDTH):
            data[row + WIDTH : row + 2 * WIDTH] = bytes(WIDTH)
    clip.write_bytes(header + b"\n" + data)


def compare(ffmpeg: Path, library: Installation, case: Case) -> str | None:
    """What differs between the filter and the command, if anything."""
    start = [str(ffmpeg), "-nostdin", "-y"]
    ref, dist = (FOLDER / f"{side}_{case.pix_fmt}.y4m" for side in ("ref", "dis"))
    for clip, copy in zip(synthetic.pair("cif", WIDTH, HEIGHT, 7), (ref, dist), strict=True):
        conversion = ["-pix_fmt", case.pix_fmt, "-strict", "-1"]
        quietly([*start, "-i", clip, *conversion, copy], env=library.env)
        if case.pix_fmt == "yuv444p10le":
            blank_right_half(copy)

    options = f"log_path=log:log_fmt={case.log_format}:pool={case.pool}:{case.options}"
    graph = ["-lavfi", f"libvmaf={options.rstrip(':')}", "-f", "null", "-"]
    printed = quietly([*start, "-i", dist, "-i", ref, *graph], FOLDER, library.env)
    filter_log = log_of(FOLDER / "log")

    command = [str(library.vmaf), "-r", str(ref), "-d", str(dist), "--no_cuda", *case.flags.split()]
    quietly([*command, f"--{case.log_format}", "-o", "log"], FOLDER)
    if log_of(FOLDER / "log") != filter_log:
        return "the logs differ"
    quietly([*command, "--xml", "-o", "log"], FOLDER)
    pooled = rf'<metric name="(?:vmaf|neg|uhd)".*? {case.pool}="([\d.]+)"'
    want, got = re.findall(pooled, log_of(FOLDER / "log")), re.findall(r"VMAF score: (.*)", printed)
    return None if want and got == want else f"FFmpeg printed {got}, and vmaf logged {want}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev ffmpeg-check", description=__doc__)
    parser.add_argument("source", type=Path, metavar="SOURCE_DIR", help="FFmpeg 5.1 or later")
    source = parser.parse_args(arguments).source.resolve()
    if not (source / "libavfilter/vf_libvmaf.c").exists():
        raise DevError(f"{source} is not FFmpeg's source; `apt-get source ffmpeg` gets Debian's")

    prepare.configured(prepare.BUILD, [*packages.BUILD, packages.program("make")], {})
    meson.compile_targets(prepare.BUILD, staging.installed_targets(prepare.BUILD))
    shared = staging.stage(prepare.BUILD, FOLDER / "installed")
    libraries = {"shared": shared, "static": shared.static_only(FOLDER / "installed-static")}
    (FOLDER / "model.json").write_bytes(OWN_MODEL.read_bytes())

    tally = Tally()
    for kind, ffmpeg in build_ffmpeg(source, libraries).items():
        for case in CASES:
            tally.add(f"{kind}: {case.name}", compare(ffmpeg, libraries[kind], case))
    print(tally.report())
    return int(bool(tally.failed))
