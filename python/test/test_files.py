import errno
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from support import (
    APPROX,
    APPROX_FLAGS,
    TIMEOUT,
    assert_as_command,
    command,
    cut,
    encode,
    frames_of,
    make_clips,
    needs_ffmpeg,
    write_y4m,
    y4m,
)

import vmaf
from vmaf import _native
from vmaf._options import SWITCHES


def test_every_option_is_a_flag_of_the_command():
    flags = {name: value is None for name, value, _ in _native.flags()}
    flags["features"] = flags["feature"]
    options = vmaf.Options.__annotations__
    assert {name: flags.get(name) for name in options} == {n: n in SWITCHES for n in options}


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"frames": range(2, 5), "features": ["psnr"]}, ["--frames=2:5", "--feature=psnr"]),
        ({"frames": slice(6, None)}, ["--frames=6:"]),
        ({"crop": (48, 40, 4, 2), "subsample": 3}, ["--crop=48x40+4+2", "--subsample=3"]),
        ({"sample": 3, "seed": 5, "convert": False}, ["--sample=3", "--seed=5"]),
        ({"align": True, "frame_skip_dist": 2}, ["--align", "--frame_skip_dist=2"]),
    ],
)
@pytest.mark.filterwarnings("ignore::vmaf.VmafWarning")
def test_options_act_as_the_flags_do(files, options, flags):
    assert_as_command(vmaf.score(*files, **options, **APPROX), *files, *APPROX_FLAGS, *flags)


def test_models_are_named_in_every_way(files, expected):
    source = Path(__file__).parents[2] / "resource/vmaf_approx.json"
    Path("mine.json").write_bytes(source.read_bytes())
    models = ["vmaf_approx", "mine.json", "version=vmaf_approx:name=third"]
    result = vmaf.score(*files, model=models, backend="cpu")
    assert result.models == ["vmaf", "mine", "third"]
    result = vmaf.score(*files, model={"a b": Path("mine.json")}, backend="cpu")
    assert result["a b"].tolist() == expected["vmaf"].tolist()


@needs_ffmpeg
def test_encodes_are_decoded_and_converted(files):
    small = encode(files[1], "small.mp4", "-s", "48x32")
    with pytest.raises(vmaf.VmafError, match="convert"):
        vmaf.score(files[0], small, **APPROX)
    options = {"convert": True, "scaler": "lanczos", "summary": "summary.json", **APPROX}
    results = vmaf.score(files[0], [small, files[1]], **options)
    for result, path in zip(results, (small, files[1]), strict=True):
        assert_as_command(result, files[0], path, *APPROX_FLAGS, "--convert", "--scaler=lanczos")
    entry = json.loads(Path("summary.json").read_bytes())["results"][0]
    assert results[0].info["bitrate_kbps"] == entry["bitrate_kbps"] > 0
    assert [frame[0].shape for frame in vmaf.read_frames(small)] == 9 * [(32, 48)]


def test_raw_files_and_odd_names_are_read(clips, files, expected):
    name = os.fsdecode(b"-\xff $(x) ;.yuv")
    Path(name).write_bytes(b"".join(p.tobytes() for frame in frames_of(clips[1]) for p in frame))
    raw = {"width": 64, "height": 48, "pixel_format": 420, "bitdepth": 8}
    assert vmaf.score(files[0], name, **raw, **APPROX) == expected
    assert vmaf.score(clips[0], name, **raw, **APPROX) == expected
    for read, frame in zip(vmaf.read_frames(name, **raw), frames_of(clips[1]), strict=True):
        assert all(map(np.array_equal, read, frame))


def test_errors_and_warnings_carry_the_librarys_message(clips, files):
    with pytest.raises(vmaf.VmafError, match=r"nothing\.y4m.*No such file") as caught:
        vmaf.score(files[0], "nothing.y4m", **APPROX)
    assert caught.value.errno == errno.ENOENT
    Path("cut.y4m").write_bytes(y4m(clips[1])[:-9])
    for attempt in (
        lambda: vmaf.score(files[0], "cut.y4m", **APPROX),
        lambda: list(vmaf.read_frames("cut.y4m")),
    ):
        with pytest.raises(vmaf.VmafError, match=r"cut\.y4m.*frame 8|frame 8.*cut\.y4m"):
            attempt()
    with pytest.warns(vmaf.VmafWarning, match=r"short\.y4m") as warned:
        result = vmaf.score(files[0], write_y4m("short.y4m", cut(clips[1], 5)), **APPROX)
    assert result.info["warnings"] == [str(warning.message) for warning in warned]
    assert warned[0].filename == __file__


def test_other_threads_run_while_a_file_is_read(clips, files, expected):
    """A call that held the GIL would never get its input."""
    os.mkfifo("pipe")
    for reference in (files[0], clips[0]):
        writer = threading.Thread(
            target=Path("pipe").write_bytes, args=[y4m(clips[1])], daemon=True
        )
        writer.start()
        assert vmaf.score(reference, "pipe", **APPROX) == expected
        writer.join()


def test_other_threads_run_while_arrays_are_scored():
    """With switching turned off, only a call that releases the GIL lets the other thread in."""
    reference, distorted = (clip[0][0] for clip in make_clips(640, 480, 1))
    go, ran = threading.Lock(), []
    go.acquire()
    other = threading.Thread(target=lambda: ran.append(go.acquire()), daemon=True)
    interval = sys.getswitchinterval()
    with vmaf.Scorer(threads=0, **APPROX) as scorer:
        other.start()
        sys.setswitchinterval(TIMEOUT)
        try:
            go.release()
            for _ in range(2000):
                scorer.push(reference, distorted)
                if ran:
                    break
            assert ran
        finally:
            sys.setswitchinterval(interval)


@pytest.mark.parametrize("arrays", [False, True])
def test_ctrl_c_ends_a_job_whose_input_has_stalled(clips, files, arrays):
    os.mkfifo("pipe")
    release = threading.Event()

    def stall():
        with Path("pipe").open("wb", buffering=0) as pipe:
            pipe.write(y4m(cut(clips[1], 3)))
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            release.wait(TIMEOUT)

    writer = threading.Thread(target=stall, daemon=True)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            writer.start()
            options = APPROX if arrays else APPROX | {"summary": "summary.json"}
            vmaf.score(clips[0] if arrays else files[0], "pipe", **options)
        jobs = [thread for thread in threading.enumerate() if thread.name == "vmaf job"]
        for job in jobs:
            job.join(TIMEOUT / 2)
        assert writer.is_alive() and not any(job.is_alive() for job in jobs)
    finally:
        signal.signal(signal.SIGINT, previous)
        release.set()
    assert [path.name for path in Path().iterdir()] == ["pipe"]


def test_the_progress_bar_shows_when_asked_and_is_erased(clips, capsys, monkeypatch):
    monkeypatch.setattr("vmaf._progress.REDRAW_SECONDS", 0)
    vmaf.score(*clips, **APPROX)
    assert capsys.readouterr().err == ""
    vmaf.score(*clips, progress=True, **APPROX)
    drawn = capsys.readouterr().err.split("\r")
    assert any(line.startswith("[########................] 3/9 frames") for line in drawn)
    assert not "".join(drawn[-2:]).strip()


def test_long_work_on_a_terminal_shows_the_bar_unasked(files, capsys, monkeypatch):
    monkeypatch.setattr("vmaf._progress.DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    vmaf.score(*files, **APPROX)
    assert " frames, " in capsys.readouterr().err


def test_the_entry_point_becomes_the_command(files):
    words = ["-r", files[0], "-d", files[1], *APPROX_FLAGS, "-q"]
    start = [sys.executable, "-c", "from vmaf._command import main; main()"]
    assert subprocess.check_output([*start, *words]) == command(*files, *APPROX_FLAGS) != b""


def test_a_switch_does_not_take_text(files):
    with pytest.raises(TypeError, match="align must be True or False, not 'false'"):
        vmaf.score(*files, align="false")
