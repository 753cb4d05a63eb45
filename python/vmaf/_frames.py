"""From users' arrays to the frames that the native code takes.

A tuple always holds planes, and a list always holds frames or clips.
"""

import operator
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vmaf._device_arrays import DeviceArray, on_device
from vmaf._errors import VmafError
from vmaf._files import PathName


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


class SupportsCudaInterface(Protocol):
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...


Array = NDArray[Any] | SupportsDLPack | SupportsCudaInterface
Frame = Array | tuple[Array, ...]
Clip = PathName | Frame | Iterable[Frame]
Plane = NDArray[Any] | DeviceArray

ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__dlpack__", "__cuda_array_interface__")
PIXEL_FORMATS = {"420": 1, "422": 2, "444": 3, "400": 4}  # enum VmafPixelFormat
PLANAR, NV12, P010 = 0, 2, 3  # enum VmafCudaLayout


class Format(NamedTuple):
    chroma: str
    depth: int
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height} {':'.join(self.chroma)} at {self.depth} bits"


@dataclass(frozen=True)
class Picture:
    """A frame whose planes are known to fit together."""

    format: Format
    planes: tuple[Plane, ...]

    def native(self) -> tuple[Any, ...]:
        luma = self.planes[0]
        if not isinstance(luma, DeviceArray):
            return self.planes
        layout = PLANAR if len(self.planes) != 2 else NV12 if self.format.depth == 8 else P010
        planes = [(p.address, p.strides[0]) for p in self.planes if isinstance(p, DeviceArray)]
        return (layout, luma.stream, *planes, *[(0, 0)] * (3 - len(planes)))


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_array(value: object) -> bool:
    return isinstance(value, DeviceArray) or any(hasattr(value, name) for name in ARRAY_PROTOCOLS)


def as_array(value: Any) -> Plane:
    if isinstance(value, np.ndarray | DeviceArray):
        return value
    if not is_array(value):
        raise TypeError(f"a frame is an array or a tuple of planes, not {type(value).__name__}")
    if (array := on_device(value)) is not None:
        return array
    return np.from_dlpack(value) if hasattr(value, "__dlpack__") else np.asarray(value)


def planes_of(value: Any) -> tuple[Plane, ...]:
    planes = value if isinstance(value, tuple) else (value,)
    if not 1 <= len(planes) <= 3:
        raise VmafError(f"a tuple holds up to 3 planes, not {len(planes)}; frames go in a list")
    return tuple(map(as_array, planes))


def is_ladder(distorted: object) -> bool:
    """Whether it holds several clips, rather than the frames or planes of one."""
    if not isinstance(distorted, list | tuple) or not distorted:
        return False
    first = distorted[0]
    if isinstance(distorted, tuple):
        return is_path(first)
    return not is_array(first[0] if isinstance(first, tuple) and first else first) or (
        planes_of(first)[0].ndim > 2
    )


def frames_of(clip: Any) -> tuple[Iterator[Any], int, bool]:
    """The frames, their number or 0, and whether they stay unchanged until the clip is scored."""
    if not (isinstance(clip, tuple) or is_array(clip)):
        return iter(clip), operator.length_hint(clip), isinstance(clip, list)
    planes = planes_of(clip)
    shapes = [plane.shape for plane in planes]
    if len(shapes[0]) == 2:
        return iter([planes]), 1, True
    if len(shapes[0]) != 3 or shapes[0][2] <= 4 or len({shape[:1] for shape in shapes}) > 1:
        raise VmafError(
            "a clip is luma shaped (frames, height, width), or a tuple of such Y, Cb and Cr "
            f"planes, not {', '.join(map(str, shapes))}; convert RGB to YCbCr first"
        )
    return zip(*planes, strict=True), len(planes[0]), True


def depth_of(planes: tuple[Plane, ...], bitdepth: int | None) -> int:
    kinds = {str(plane.dtype) for plane in planes}
    dtype = planes[0].dtype
    if len(kinds) > 1 or dtype.str[1:] not in ("u1", "u2", "i2"):
        raise VmafError(f"samples must be all uint8 or all uint16, not {' and '.join(kinds)}")
    if dtype.itemsize == 1:
        if bitdepth not in (None, 8):
            raise VmafError(f"uint8 cannot hold samples of bitdepth={bitdepth}")
        return 8
    if bitdepth is None or not 8 < bitdepth <= 16:
        raise VmafError(f"{dtype} samples need a bitdepth from 9 to 16, such as bitdepth=10")
    return bitdepth


def chroma_of(planes: tuple[Plane, ...]) -> str:
    luma, *chroma = shapes = [plane.shape for plane in planes]
    if len(chroma) == 1 and chroma[0][2:] == (2,):
        chroma = [chroma[0][:2]] * 2
    if len(luma) == 2 and not chroma:
        return "400"
    if len(luma) == len(chroma) == len(chroma[0]) == 2 and chroma[0] == chroma[1]:
        (height, width), (rows, columns) = luma, chroma[0]
        if (rows, columns) == luma:
            return "444"
        if abs(2 * columns - width) <= 1 and (rows == height or abs(2 * rows - height) <= 1):
            return "422" if rows == height else "420"
    raise VmafError(
        "a frame is luma shaped (height, width), or a tuple of Y, Cb and Cr planes in 4:2:0, 4:2:2 "
        f"or 4:4:4, not {', '.join(map(str, shapes))}; convert RGB to YCbCr first"
    )


def with_plain_rows(plane: NDArray[Any]) -> NDArray[Any]:
    """The plane itself if the library can read it, as it can a crop; otherwise a copy."""
    pitch, step = plane.strides
    plain = step == plane.itemsize and pitch >= plane.shape[1] * step
    if plain and plane.flags.aligned and plane.dtype.isnative:
        return plane
    return np.array(plane, plane.dtype.newbyteorder("="), order="C")


def check_device_planes(planes: list[DeviceArray]) -> None:
    for plane in planes:
        size = plane.dtype.itemsize
        if plane.strides[1:] != (2 * size, size)[3 - plane.ndim :] or not plane.dtype.isnative:
            raise VmafError(f"rows of a CUDA array must be contiguous: strides {plane.strides}")
    if len({(plane.stream, plane.device) for plane in planes}) > 1:
        raise VmafError("the planes of a frame must be on one GPU and one stream")


def picture_of(frame: Any, bitdepth: int | None) -> Picture:
    planes = planes_of(frame)
    chroma, depth = chroma_of(planes), depth_of(planes, bitdepth)
    picture_format = Format(chroma, depth, planes[0].shape[1], planes[0].shape[0])
    host = [plane for plane in planes if isinstance(plane, np.ndarray)]
    if not host:
        check_device_planes([plane for plane in planes if isinstance(plane, DeviceArray)])
        return Picture(picture_format, planes)
    if len(host) < len(planes):
        raise VmafError("the planes of a frame must be all in host memory or all on a GPU")
    if len(host) == 2:
        host = [host[0], host[1][..., 0], host[1][..., 1]]
        if depth > 8:  # P010 keeps its samples in the high bits
            host = [plane.astype(np.uint16) >> (16 - depth) for plane in host]
    return Picture(picture_format, tuple(map(with_plain_rows, host)))
