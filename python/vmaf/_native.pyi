"""The C extension, whose source is in python/native/.

`words` is a command line without the program's name. `warnings` is appended to, from any thread.
"""

from typing import Any, TypeAlias, final

# The width and height; the models' names; each column's name, frames (C unsigned ints) and values
# (C doubles); and the aggregates.
Scores: TypeAlias = tuple[
    tuple[int, int], list[str], list[tuple[str, bytes, bytes]], list[tuple[str, float]]
]
# Arrays with contiguous rows; or on a GPU, a layout, a stream, and three of (address, pitch).
Frame: TypeAlias = tuple[Any, ...]

__version__: str

def default_threads() -> int: ...
def has_cuda() -> bool: ...
def flags() -> list[tuple[str, str | None, str]]:
    """The name of each, the name of its value, and its help."""

def models() -> list[tuple[str, str, bool, bool]]:
    """The name and help of each, and whether it is embedded, and available."""

def options(extractor: str, /) -> list[tuple[str, str | None, str | None]]:
    """The name of each, its short form, and its default."""

def write_log(
    path: bytes,
    format: int,
    precision: int,
    size: tuple[int, int],
    frames: bytes,
    columns: list[tuple[bytes, bytes]],
    aggregates: list[tuple[str, float]],
    /,
) -> None: ...

@final
class Job:
    def __new__(cls, words: tuple[bytes, ...], warnings: list[str], /) -> Job: ...
    def length(self) -> int:
        """Opens the job only to estimate its number of frames; 0 if it cannot."""

    def run(self) -> tuple[str, list[Scores]]:
        """The summary as JSON, and each encode's scores."""

    def progress(self) -> tuple[int, int]: ...
    def stop(self) -> None: ...

@final
class Reader:
    """Reads the reference of its command line."""

    def __new__(cls, words: tuple[bytes, ...], warnings: list[str], /) -> Reader: ...
    def open(self) -> tuple[int, tuple[int, int], tuple[int, int], int]:
        """The depth, the shapes of luma and chroma, and an estimate of the length."""

    def read(self, planes: Frame, /) -> bool: ...
    def stop(self) -> None:
        """Makes a read of a stalled pipe fail, from any thread."""

    def close(self) -> None: ...

@final
class Session:
    """Has an encode for each distorted input of its command line, and opens no file."""

    def __new__(cls, words: tuple[bytes, ...], warnings: list[str], /) -> Session: ...
    def prepare(self, pixel_format: int, depth: int, width: int, height: int, /) -> int:
        """Returns how many frames behind the input a row can be read without a stall."""

    def submit(self, frames: list[tuple[Frame | None, bool]], index: int, /) -> None:
        """The reference and each encode, with whether it may be used in place."""

    def flush(self) -> None: ...
    def row(self, index: int, /) -> list[tuple[str, float]]: ...
    def scores(self, encode: int, /) -> Scores: ...
    def backend(self) -> str: ...
    def close(self) -> None: ...
