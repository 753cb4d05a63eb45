"""Scoring whole clips."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, overload

from vmaf import _native
from vmaf._errors import VmafError
from vmaf._files import PathName
from vmaf._frames import Clip, Frame, frames_of, is_ladder, is_path
from vmaf._options import Options, check_keywords, command_line
from vmaf._progress import Progress
from vmaf._reading import RAW_KEYWORDS, FrameReader
from vmaf._result import Result, from_native
from vmaf._scorer import COLLECTING, Ladder, Notices
from vmaf._trace import Stage
from vmaf._waiting import in_background

if TYPE_CHECKING:
    from typing_extensions import Unpack

NOT_INFO = ("metrics", "aggregates", "log", "gates", "passed")  # of a summary's result
SCORING = Stage("score", "scores")
PRODUCING = Stage("next frames", "frames")
END = object()


class FileJob:
    """The command's job."""

    def __init__(
        self, reference: PathName, distorted: Sequence[PathName], options: Mapping[str, Any]
    ) -> None:
        check_keywords(options, files=True)
        self.notices = Notices()
        self.native = _native.Job(command_line(reference, distorted, options), self.notices.lines)

    def run(self, progress: Progress, *, warn: bool = True) -> list[Result]:
        def tick() -> None:
            if warn and self.notices.lines:
                progress.erase()
                self.notices.raise_new(stacklevel=5)
            progress.update(*self.native.progress())

        text, all_scores = in_background(self.native.run, self.native.stop, tick)
        with COLLECTING:
            summary = json.loads(text)
            shared = {key: summary[key] for key in ("reference", "settings")}
            entries = [
                {key: value for key, value in entry.items() if key not in NOT_INFO}
                for entry in summary["results"]
            ]
            pairs = zip(all_scores, entries, strict=True)
            return [from_native(scores, shared | entry) for scores, entry in pairs]


def submit_all(ladder: Ladder, clips: Sequence[Any], progress: Progress) -> list[list[str]]:
    """Feeds the reference and its encodes in lockstep. Returns each encode's own warnings."""
    sources, lengths, lasting = zip(*map(frames_of, clips), strict=True)
    total = min(lengths[0], max(lengths[1:])) or lengths[0]
    running: dict[int, Iterator[Any]] = dict(enumerate(sources[1:]))
    notes: list[list[str]] = [[] for _ in running]
    done = 0
    while running:
        progress.update(done, total)
        with PRODUCING:
            reference = next(sources[0], END)
            frames = {i: next(source, END) for i, source in running.items()}
        if any(frame is None for frame in frames.values()):
            raise TypeError("a frame is an array or a tuple of planes, not None")
        for i, frame in frames.items():
            if reference is END or frame is END:
                del running[i]
            if done and (reference is END) != (frame is END):
                ended = "the reference" if reference is END else f"distorted clip {i}"
                notes[i].append(f"the lengths differ: {ended} ends after {done} frames")
        if running:
            distorted = [frames[i] if i in running else None for i in range(len(notes))]
            ladder.submit(reference, distorted, lasting)
            ladder.notices.raise_new(stacklevel=4)
        done += 1
    return notes


def score_frames(clips: list[Any], options: dict[str, Any], progress: Progress) -> list[Result]:
    with ExitStack() as stack:
        if any(map(is_path, clips)):
            raw = {name: options.pop(name, None) for name in RAW_KEYWORDS}
            raw["bitdepth"] = options.get("bitdepth") if any(raw.values()) else None
            for i in [i for i, clip in enumerate(clips) if is_path(clip)]:
                clips[i] = stack.enter_context(FrameReader(clips[i], raw))
                if options.get("bitdepth") not in (None, clips[i].bitdepth):
                    raise VmafError(f"bitdepth differs from the file's {clips[i].bitdepth} bits")
                options["bitdepth"] = clips[i].bitdepth
        ladder = stack.enter_context(closing(Ladder(len(clips) - 1, options)))
        notes = submit_all(ladder, clips, progress)
        ladder.session.flush()
        results = [ladder.result(i, own) for i, own in enumerate(notes)]
    progress.erase()
    ladder.notices.lines += [line for own in notes for line in own]
    ladder.notices.raise_new(stacklevel=3)
    return results


@overload
def score(  # type: ignore[overload-overlap]
    reference: Clip,
    distorted: PathName | Frame | Iterator[Frame],
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Result: ...
@overload
def score(
    reference: Clip,
    distorted: Sequence[PathName] | Sequence[Iterator[Frame]],
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Result]: ...
@overload
def score(
    reference: Clip,
    distorted: Clip | Sequence[Clip],
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Any: ...
def score(
    reference: Any, distorted: Any, *, progress: bool | None = None, **options: Any
) -> Result | list[Result]:
    """Scores a clip against its reference; a list of clips gives a list of results.

    A clip is a path, luma shaped (frames, height, width), a tuple of such Y, Cb and Cr arrays, or
    a list or iterator of frames. The options are the command's flags: see `vmaf.Options`.
    """
    several = is_ladder(distorted)
    clips = [reference, *(distorted if several else [distorted])]
    options = {name: value for name, value in options.items() if value is not None}
    with SCORING, Progress(progress) as bar:
        if all(map(is_path, clips)):
            results = FileJob(reference, clips[1:], options).run(bar)
        else:
            results = score_frames(clips, options, bar)
    return results if several else results[0]
