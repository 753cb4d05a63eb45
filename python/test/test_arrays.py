import gc
import weakref

import numpy as np
import pytest
from support import APPROX, APPROX_FLAGS, assert_as_command, cut, frames_of, make_clips, write_y4m

import vmaf


@pytest.mark.parametrize(
    ("chroma", "depth", "width", "height"),
    [("420", 8, 64, 48), ("420", 10, 67, 51), ("422", 12, 65, 48), ("444", 16, 48, 50)],
)
def test_arrays_score_exactly_as_files_do(chroma, depth, width, height):
    clips = make_clips(width, height, 4, chroma, depth)
    paths = [write_y4m(f"{i}.y4m", clip, chroma, depth) for i, clip in enumerate(clips)]
    features = {"psnr": {"enable_apsnr": True}, "ciede": {}}
    result = vmaf.score(*clips, bitdepth=depth, features=features, **APPROX)
    flags = ("--feature=psnr=enable_apsnr=true", "--feature=ciede")
    assert_as_command(result, *paths, *APPROX_FLAGS, *flags)
    assert (result.width, result.height, len(result.aggregates)) == (width, height, 3)
    for first in (paths[0], vmaf.read_frames(paths[0])):
        assert vmaf.score(first, clips[1], bitdepth=depth, features=features, **APPROX) == result


class DLPackOnly:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def one_buffer(clip):
    buffer = np.empty_like(clip[0][0])
    for luma in clip[0]:
        buffer[...] = luma
        yield buffer
        buffer[...] = 0


def read_only(clip):
    return np.frombuffer(clip[0].tobytes(), np.uint8).reshape(clip[0].shape)


FORMS = {
    "luma": lambda clip: clip[0],
    "list of luma": lambda clip: list(clip[0]),
    "list of tuples": frames_of,
    "iterator": lambda clip: iter(frames_of(clip)),
    "one buffer, reused": one_buffer,
    "NV12": lambda clip: (clip[0], np.stack(clip[1:], axis=-1)),
    "crop": lambda clip: np.pad(clip[0], 3)[3:-3, 3:-3, 3:-3],
    "column-major": lambda clip: np.asfortranarray(clip[0]),
    "bottom-up": lambda clip: clip[0][:, ::-1].copy()[:, ::-1],
    "read-only": read_only,
    "DLPack": lambda clip: DLPackOnly(clip[0]),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_a_clip_scores_alike(clips, expected, form):
    assert vmaf.score(*map(form, clips), threads=3, **APPROX) == expected


def test_every_form_of_deep_samples_scores_alike():
    clips = make_clips(frames=2, depth=10)
    options = {"bitdepth": 10, "features": "psnr", **APPROX}
    for form in (
        lambda clip: tuple(plane.astype(">u2") for plane in clip),
        lambda clip: tuple(plane.astype(np.int16) for plane in clip),
        lambda clip: (clip[0] << 6, np.stack(clip[1:], axis=-1) << 6),
    ):
        assert vmaf.score(*map(form, clips), **options) == vmaf.score(*clips, **options)


def test_one_frame_is_a_clip(clips, expected):
    result = vmaf.score(clips[0][0][0], clips[1][0][0], **APPROX)
    assert result["vmaf"].tolist() == [expected["vmaf"][0]]


def test_a_ladder_scores_each_encode_as_it_would_alone(clips, files):
    reference = clips[0]
    noisy, short = make_clips(noise=40)[1], cut(clips[1], 4)
    with pytest.warns(vmaf.VmafWarning, match="distorted clip 1 ends after 4 frames"):
        results = vmaf.score(reference, [noisy, iter(frames_of(short)), files[1]], **APPROX)
    alone = [(reference, noisy), (cut(reference, 4), short), clips]
    assert results == [vmaf.score(*pair, **APPROX) for pair in alone]
    assert [len(result.info["warnings"]) for result in results] == [0, 1, 0]
    assert results[0] != results[2]


def test_a_short_reference_is_warned_of(clips):
    with pytest.warns(vmaf.VmafWarning, match="the reference ends after 3 frames"):
        assert vmaf.score(cut(clips[0], 3), clips[1], **APPROX).frames.tolist() == [0, 1, 2]


LUMA = np.zeros((2, 48, 64), np.uint8)
DEEP = LUMA.astype(np.uint16)


@pytest.mark.parametrize(
    ("reference", "distorted", "options", "cause"),
    [
        (LUMA, LUMA[:, 1:], {}, "distorted frame 0: it is 64x47 4:0:0 at 8 bits, but the ref"),
        ([LUMA[0], LUMA[0, 1:]], LUMA, {}, "reference frame 1: it is 64x47"),
        (LUMA / 1, LUMA / 1, {}, "uint8 or all uint16, not float64"),
        (DEEP, DEEP, {}, "need a bitdepth"),
        (LUMA, LUMA, {"bitdepth": 10}, "uint8 cannot hold"),
        (DEEP, DEEP + 1024, {"bitdepth": 10}, "distorted frame 0: .* outside the 10-bit range"),
        (LUMA[..., None].repeat(3, 3), LUMA, {}, "convert RGB"),
        (np.zeros((48, 64, 3), np.uint8), LUMA, {}, "convert RGB"),
        ((LUMA, LUMA[:, :9], LUMA[:, :9]), LUMA, {}, r"not \(48, 64\), \(9, 64\)"),
        ((LUMA, LUMA[:1], LUMA[:1]), LUMA, {}, "a clip is luma shaped"),
        (LUMA[:0], LUMA[:0], {}, "no frames"),
        (LUMA, [], {}, "no frames"),
        (LUMA[:, :8, :8], LUMA[:, :8, :8], {}, "8x8"),
        (LUMA, LUMA, {"features": "ciede"}, "ciede"),
        (LUMA, LUMA, {"features": "psrn"}, 'did you mean "psnr"'),
        (LUMA, LUMA, {"model": "nothing.json"}, "nothing.json"),
        (LUMA, LUMA, {"threads": -1}, "threads takes a number"),
    ],
)
def test_bad_input_is_refused_with_its_cause(reference, distorted, options, cause):
    with pytest.raises(vmaf.VmafError, match=cause):
        vmaf.score(reference, distorted, **APPROX | options)


@pytest.mark.parametrize(
    ("distorted", "options", "cause"),
    [
        (LUMA, {"modle": "x"}, "no option 'modle'"),
        (LUMA, {"align": True}, "needs every input to be a file"),
        (iter([None]), {}, "not None"),
        (iter([list(LUMA)]), {}, "tuple of planes, not list"),
    ],
)
def test_a_wrong_type_is_a_type_error(distorted, options, cause):
    with pytest.raises(TypeError, match=cause):
        vmaf.score(LUMA, distorted, **APPROX | options)


def test_arrays_are_let_go_after_success_and_failure():
    def failing():
        yield LUMA[0]
        raise KeyboardInterrupt

    reference = LUMA.copy()
    alive = weakref.ref(reference)
    vmaf.score(reference, LUMA, threads=2, **APPROX)
    with pytest.raises(KeyboardInterrupt):
        vmaf.score(reference, failing(), threads=2, **APPROX)
    del reference
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "options",
    [
        {"threads": 0},
        {"threads": 3, "subsample": 2},
        {"threads": 0, "features": "motion=motion_five_frame_window=true"},
        {"threads": 1, "features": "psnr", "no_prediction": True, "model": None},
    ],
)
def test_a_scorer_returns_every_frame_once_and_in_order(clips, options):
    with vmaf.Scorer(**APPROX | options) as scorer:
        pushed = [scorer.push(*pair) for pair in zip(*map(frames_of, clips), strict=True)]
        rows = [row for ready in [*pushed, scorer.flush(), scorer.flush()] for row in ready]
        result = scorer.result()
    assert result == vmaf.score(*clips, **APPROX | options)
    assert [row.index for row in rows] == result.frames.tolist()
    assert {name: [row[name] for row in rows] for name in rows[0].scores} == {
        name: values.tolist() for name, values in result.items()
    }
    assert any(pushed[:6])


def test_without_threads_a_scorer_is_one_frame_behind(clips):
    with vmaf.Scorer(threads=0, **APPROX) as scorer:
        ready = [scorer.push(*pair) for pair in zip(clips[0][0], clips[1][0], strict=True)]
    assert [[row.index for row in rows] for rows in ready[:3]] == [[], [0], [1]]


def test_a_scorer_outlives_a_bad_frame_but_not_its_end(clips, expected):
    with vmaf.Scorer(**APPROX) as scorer:
        for reference, distorted in zip(clips[0][0], clips[1][0], strict=True):
            with pytest.raises(vmaf.VmafError, match="distorted frame"):
                scorer.push(reference, distorted[1:])
            scorer.push(reference, distorted)
        assert scorer.result() == expected
        with pytest.raises(vmaf.VmafError, match="flushed"):
            scorer.push(reference, distorted)
    with pytest.raises(vmaf.VmafError, match="closed"):
        scorer.push(reference, distorted)


def test_a_scorer_outlives_a_size_that_is_refused(clips, expected):
    with vmaf.Scorer(**APPROX) as scorer:
        with pytest.raises(vmaf.VmafError, match="8x8"):
            scorer.push(LUMA[0, :8, :8], LUMA[0, :8, :8])
        scorer.push(clips[0][0][0], clips[1][0][0])
        assert scorer.result()["vmaf"][0] == expected["vmaf"][0]
