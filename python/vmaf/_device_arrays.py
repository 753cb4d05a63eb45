"""Arrays in CUDA memory, as DLPack or the CUDA array interface describes them."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vmaf._errors import VmafError

DLPACK_CUDA_DEVICES = (2, 13)  # kDLCUDA and kDLCUDAManaged
DLPACK_KINDS = {0: "i", 1: "u", 2: "f"}
LEGACY_STREAM = 1  # in both protocols, and as a CUstream


class DLTensor(ctypes.Structure):
    """The first member of the DLManagedTensor that a capsule named "dltensor" points to."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),  # in samples; NULL when contiguous
        ("byte_offset", ctypes.c_uint64),
    )


capsule_tensor = ctypes.PYFUNCTYPE(ctypes.POINTER(DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass(frozen=True)
class DeviceArray:
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    dtype: np.dtype[Any]
    stream: int  # on which the samples are ready
    device: int | None  # the CUDA array interface does not say
    owner: object  # keeps the memory

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator["DeviceArray"]:
        for i in range(len(self)):
            address = self.address + i * self.strides[0]
            yield replace(self, address=address, shape=self.shape[1:], strides=self.strides[1:])


def contiguous(shape: Sequence[int], size: int) -> tuple[int, ...]:
    return tuple(size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def from_dlpack(array: Any, device: int) -> DeviceArray:
    # The capsule is never renamed, so its own destructor gives the memory back.
    capsule = array.__dlpack__(stream=LEGACY_STREAM)
    tensor = capsule_tensor(capsule, b"dltensor").contents
    if tensor.code not in DLPACK_KINDS or tensor.lanes != 1 or tensor.bits % 8:
        raise VmafError(f"samples must be uint8 or uint16, not of DLPack's type {tensor.code}")
    size, shape = tensor.bits // 8, tuple(tensor.shape[: tensor.ndim])
    strides = [size * step for step in tensor.strides[: tensor.ndim]] if tensor.strides else []
    return DeviceArray(
        tensor.data + tensor.byte_offset,
        shape,
        tuple(strides) or contiguous(shape, size),
        np.dtype(f"{DLPACK_KINDS[tensor.code]}{size}"),
        LEGACY_STREAM,
        device,
        capsule,
    )


def from_interface(array: Any, interface: dict[str, Any]) -> DeviceArray:
    if interface.get("mask") is not None:
        raise VmafError("a masked CUDA array cannot be scored")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    strides = tuple(interface.get("strides") or contiguous(shape, dtype.itemsize))
    stream = interface.get("stream") or LEGACY_STREAM
    return DeviceArray(interface["data"][0], shape, strides, dtype, stream, None, array)


def on_device(array: Any) -> DeviceArray | None:
    """None unless the array is in CUDA memory."""
    if hasattr(array, "__dlpack_device__"):
        kind, device = array.__dlpack_device__()
        if kind in DLPACK_CUDA_DEVICES:
            return from_dlpack(array, int(device))
    interface = getattr(array, "__cuda_array_interface__", None)
    return from_interface(array, interface) if interface else None
