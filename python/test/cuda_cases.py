"""What test_cuda.py runs in a process that has the simulator for its driver.

The host cannot touch the simulator's device memory, so a path that read it would crash.
"""

import ctypes
import functools
from types import SimpleNamespace

import numpy as np
import pytest
from support import frames_of, make_clips

import vmaf

OPTIONS = {"model": "vmaf_approx", "features": "psnr"}
NON_BLOCKING = 1


@functools.cache
def driver():
    return ctypes.CDLL("libcuda.so.1")


def call(name, *arguments):
    assert getattr(driver(), name)(*arguments) == 0, name


def made(name, *arguments):
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *arguments)
    return handle


def use_device(number):
    call("cuInit", 0)
    call("cuCtxPushCurrent_v2", made("cuDevicePrimaryCtxRetain", number))


def upload(array):
    """A NumPy view of a copy on the device, which can be sliced but never read."""
    array = np.ascontiguousarray(array)
    address = made("cuMemAlloc_v2", ctypes.c_size_t(array.nbytes))
    call(
        "cuMemcpyHtoD_v2",
        address,
        ctypes.c_void_p(array.ctypes.data),
        ctypes.c_size_t(array.nbytes),
    )
    call("cuStreamSynchronize", None)
    interface = array.__array_interface__ | {"data": (address.value, False)}
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def with_interface(view, stream=None):
    return SimpleNamespace(__cuda_array_interface__=view.__array_interface__ | {"stream": stream})


def with_dlpack(view, device=0):
    """NumPy makes the capsule, so its layout is not of our own making."""

    def export(stream):
        assert stream == 1
        return view.__dlpack__()

    return SimpleNamespace(__dlpack__=export, __dlpack_device__=lambda: (2, device))


def on_cpu(*clips, **options):
    return vmaf.score(*clips, backend="cpu", **OPTIONS, **options)


def both_protocols_score_as_the_cpu_does():
    use_device(0)
    clips = make_clips(frames=3)
    for wrap in (with_interface, with_dlpack):
        padded = ([upload(np.pad(plane, 1))[1:-1, 1:-1, 1:-1] for plane in clip] for clip in clips)
        result = vmaf.score(*(tuple(map(wrap, planes)) for planes in padded), **OPTIONS)
        assert (result, result.info["backend"]) == (on_cpu(*clips), "cuda")


def decoders_layouts_are_read():
    use_device(0)
    for depth, shift in {8: 0, 10: 6}.items():
        clips = make_clips(frames=2, depth=depth)
        packed = [(y << shift, np.stack(chroma, axis=-1) << shift) for y, *chroma in clips]
        device = [tuple(with_dlpack(upload(plane)) for plane in clip) for clip in packed]
        assert vmaf.score(*device, bitdepth=depth, **OPTIONS) == on_cpu(*clips, bitdepth=depth)


def a_ladder_mixes_host_and_device():
    use_device(0)
    reference, distorted = (clip[0] for clip in make_clips(frames=2))
    ladder = [distorted, with_dlpack(upload(reference))]
    results = vmaf.score(with_dlpack(upload(reference)), ladder, **OPTIONS)
    assert results == on_cpu(reference, [distorted, reference])


def a_frame_is_awaited_on_its_stream_and_then_free_for_any_other():
    use_device(0)
    producer, other = (made("cuStreamCreate", NON_BLOCKING) for _ in range(2))
    reference = make_clips(frames=4)[0][0]
    distorted = np.stack([np.full_like(luma, 50 + 20 * i) for i, luma in enumerate(reference)])
    buffer = upload(reference[0])
    address, size = ctypes.c_void_p(buffer.ctypes.data), ctypes.c_size_t(buffer.nbytes)
    with vmaf.Scorer(**OPTIONS) as scorer:
        for luma, flat in zip(reference, distorted, strict=True):
            call("cuMemsetD8Async", address, int(flat[0, 0]), size, producer)
            scorer.push(luma, with_interface(buffer, producer.value))
            call("cuMemsetD8Async", address, 0, size, other)
            call("cuStreamSynchronize", other)
        assert scorer.result() == on_cpu(reference, distorted)


def dlpack_chooses_the_gpu():
    use_device(1)
    clips = make_clips(frames=1)
    frames = [tuple(with_dlpack(upload(p), 1) for p in frames_of(clip)[0]) for clip in clips]
    assert vmaf.score(*frames, **OPTIONS) == on_cpu(*clips)
    with pytest.raises(vmaf.VmafError, match="on GPU 1, but GPU 0 is in use"):
        vmaf.score(*frames, device=0, **OPTIONS)


def what_cannot_be_scored_is_refused():
    use_device(0)
    host = make_clips(frames=1)[0][0][0]
    luma = upload(host)
    for frame, options, cause in [
        (with_dlpack(luma), {"backend": "cpu"}, 'backend="cpu"'),
        (with_dlpack(luma[:, ::2]), {}, "must be contiguous"),
        (with_interface(luma[::-1]), {}, "pitch"),
        (with_dlpack(upload(host / 1)), {}, "not float64"),
        ((with_dlpack(luma), host, host), {}, "all in host memory or all on a GPU"),
    ]:
        with pytest.raises(vmaf.VmafError, match=cause):
            vmaf.score(frame, frame, **OPTIONS, **options)


CASES = [
    both_protocols_score_as_the_cpu_does,
    decoders_layouts_are_read,
    a_ladder_mixes_host_and_device,
    a_frame_is_awaited_on_its_stream_and_then_free_for_any_other,
    dlpack_chooses_the_gpu,
    what_cannot_be_scored_is_refused,
]
