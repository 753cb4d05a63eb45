"""Scoring frames as they come."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vmaf import _native
from vmaf._device_arrays import DeviceArray
from vmaf._errors import VmafError, VmafWarning, printable
from vmaf._frames import PIXEL_FORMATS, Format, Frame, Picture, picture_of
from vmaf._options import FrameOptions, check_keywords, command_line
from vmaf._result import Result, from_native
from vmaf._trace import Stage

if TYPE_CHECKING:
    from typing_extensions import Unpack

CONVERTING = Stage("check frames", "frames")
SUBMITTING = Stage("submit", "frames")
COLLECTING = Stage("collect", "scores")


class Notices:
    """Takes the native code's warnings from any thread, and raises each once in the caller's."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.raised: list[str] = []

    def raise_new(self, stacklevel: int) -> None:
        while self.lines:
            if (line := self.lines.pop(0)) not in self.raised:
                self.raised.append(line)
                warnings.warn(printable(line), VmafWarning, stacklevel=stacklevel + 1)


class Ladder:
    """Any number of encodes, scored in lockstep against one reference."""

    def __init__(self, count: int, options: Mapping[str, Any]) -> None:
        check_keywords(options, files=False)
        self.options = dict(options)
        self.bitdepth = self.options.pop("bitdepth", None)
        self.notices = Notices()
        self.counts = [0] * count  # frames submitted
        self.format: Format | None = None
        self.lag = 0  # how far behind the input a frame's scores can be read without a stall
        self.session = self._open()

    def _open(self) -> _native.Session:
        words = command_line("frames", ["frames"] * len(self.counts), self.options)
        return _native.Session(words, self.notices.lines)

    def _check_devices(self, pictures: Sequence[Picture]) -> None:
        """The first frames choose the GPU."""
        for luma in (picture.planes[0] for picture in pictures):
            if not isinstance(luma, DeviceArray):
                continue
            backend, device = self.options.get("backend"), self.options.get("device")
            if backend == "cpu":
                raise VmafError('CUDA arrays cannot be scored with backend="cpu"')
            if device is None:
                device = 0 if self.format else luma.device or 0
            if luma.device not in (None, device):
                raise VmafError(f"a frame is on GPU {luma.device}, but GPU {device} is in use")
            if not self.format and (backend, self.options.get("device")) != ("cuda", device):
                self.options |= {"backend": "cuda", "device": device}
                self.session.close()
                self.session = self._open()

    def _picture(self, frame: Any, role: str, first: Format | None) -> Picture:
        try:
            picture = picture_of(frame, self.bitdepth)
            if first and picture.format != first:
                raise VmafError(f"it is {picture.format}, but the reference is {first}")
        except VmafError as error:
            raise VmafError(f"{role} frame {max(self.counts)}: {error}") from None
        return picture

    def submit(self, reference: Any, distorted: Sequence[Any], lasting: Sequence[bool]) -> None:
        """None stands for an encode that has ended. Frames that are not `lasting` are copied."""
        with CONVERTING:
            first = self._picture(reference, "reference", self.format)
            rest = [
                None if frame is None else self._picture(frame, "distorted", first.format)
                for frame in distorted
            ]
            self._check_devices([first, *filter(None, rest)])
        with SUBMITTING:
            if not self.format:
                numbers = first.format[1:]
                self.lag = self.session.prepare(PIXEL_FORMATS[first.format.chroma], *numbers)
                self.format = first.format
            frames = [picture.native() if picture else None for picture in (first, *rest)]
            self.session.submit(list(zip(frames, lasting, strict=True)), max(self.counts))
        self.counts = [count + bool(p) for count, p in zip(self.counts, rest, strict=True)]

    def close(self) -> None:
        self.session.close()

    def result(self, encode: int, own_warnings: Sequence[str] = ()) -> Result:
        with COLLECTING:
            scores = self.session.scores(encode)
            step = int(self.options.get("subsample") or 1)
            info = {"frames": len(range(0, self.counts[encode], step))}
            notes = [*dict.fromkeys([*self.notices.raised, *self.notices.lines]), *own_warnings]
            return from_native(
                scores, info | {"backend": self.session.backend(), "warnings": notes}
            )


@dataclass(frozen=True)
class FrameScores:
    index: int
    scores: dict[str, float]

    def __getitem__(self, name: str) -> float:
        return self.scores[name]


class Scorer:
    """Takes pairs of frames one by one, and returns their scores a few frames later.

    It takes the keywords of `vmaf.score` that apply to arrays. Calls from several threads take
    turns. Use it in a `with` block, or call `close`, to stop its threads.
    """

    def __init__(self, **options: Unpack[FrameOptions]) -> None:
        self._ladder = Ladder(1, options)
        self._step = options.get("subsample") or 1
        self._next = 0  # the first frame whose scores have not been returned
        self._lock = threading.Lock()
        self._ladder.notices.raise_new(stacklevel=2)

    def _take(self, end: int) -> list[FrameScores]:
        self._ladder.notices.raise_new(stacklevel=3)
        indices = range(self._next, end, self._step)
        with COLLECTING:
            ready = [FrameScores(i, dict(self._ladder.session.row(i))) for i in indices]
        self._next += self._step * len(indices)
        return ready

    def push(self, reference: Frame, distorted: Frame) -> list[FrameScores]:
        """Adds a pair, whose memory may be reused at once. Returns the scores that became ready."""
        if distorted is None:
            raise TypeError("a frame is an array or a tuple of planes, not None")
        with self._lock:
            self._ladder.submit(reference, [distorted], [False, False])
            return self._take(self._ladder.counts[0] - self._ladder.lag)

    def flush(self) -> list[FrameScores]:
        """Ends the clip, and returns the scores that `push` has not."""
        with self._lock:
            self._ladder.session.flush()
            return self._take(self._ladder.counts[0])

    def result(self) -> Result:
        """Ends the clip, and returns all its scores."""
        with self._lock:
            self._ladder.session.flush()
            self._ladder.notices.raise_new(stacklevel=2)
            return self._ladder.result(0)

    def close(self) -> None:
        with self._lock:
            self._ladder.close()

    def __enter__(self) -> Scorer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
