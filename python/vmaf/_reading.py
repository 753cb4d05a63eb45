"""The frames of a file, as arrays."""

import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from vmaf import _native
from vmaf._files import PathName
from vmaf._options import command_line
from vmaf._scorer import Notices
from vmaf._waiting import in_background

RAW_KEYWORDS = ("width", "height", "pixel_format")
T = TypeVar("T")
Planes = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


class FrameReader(Iterator[Planes]):
    """Yields tuples of new Y, Cb and Cr arrays, and closes its file after the last."""

    def __init__(self, path: PathName, options: Mapping[str, Any]) -> None:
        self._notices = Notices()
        self._lock = threading.Lock()
        self._can_stall = not Path(path).is_file()
        self._reader = _native.Reader(command_line(path, [path], options), self._notices.lines)
        self.bitdepth, self._luma, self._chroma, self._left = self._call(self._reader.open)

    def _call(self, method: Callable[..., T], *arguments: object) -> T:
        def work() -> T:
            with self._lock:
                return method(*arguments)

        return in_background(work, self._reader.stop) if self._can_stall else work()

    def __length_hint__(self) -> int:
        return max(0, self._left)

    def __next__(self) -> Planes:
        dtype = np.uint8 if self.bitdepth == 8 else np.uint16
        y, cb, cr = (np.empty(shape, dtype) for shape in (self._luma, self._chroma, self._chroma))
        found = self._call(self._reader.read, (y, cb, cr))
        self._notices.raise_new(stacklevel=2)
        if not found:
            self.close()
            raise StopIteration
        self._left -= 1
        return y, cb, cr

    def close(self) -> None:
        self._reader.stop()
        self._call(self._reader.close)

    def __enter__(self) -> "FrameReader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_frames(
    path: PathName,
    *,
    width: int | None = None,
    height: int | None = None,
    pixel_format: str | int | None = None,
    bitdepth: int | None = None,
    no_film_grain: bool = False,
) -> FrameReader:
    """An iterator over the frames of any file that the command reads, with samples as stored.

    Its `bitdepth` is theirs. The size, format and depth given here describe a raw file.
    """
    raw = {"width": width, "height": height, "pixel_format": pixel_format, "bitdepth": bitdepth}
    return FrameReader(path, {**raw, "no_film_grain": no_film_grain})
