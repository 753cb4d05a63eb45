"""What a worker does for a job, and how the parts of a long one are joined."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from vmaf._errors import VmafError
from vmaf._progress import Progress
from vmaf._result import Result
from vmaf._scoring import FileJob
from vmaf._trace import Stage
from vmaf.batch._job_list import Job

# With these, what is reported depends on the whole clip.
UNSPLIT_OPTIONS = ("align", "sample", "frames")
PLANNING = Stage("plan", "batch")
SCORING = Stage("task", "batch")
JOINING = Stage("join", "batch")


def file_job(job: Job, defaults: Mapping[str, Any]) -> FileJob:
    return FileJob(job.reference, [job.distorted], {**defaults, **job.options})


def score(job: Job, defaults: Mapping[str, Any]) -> Result:
    """Its warnings travel in the result."""
    with SCORING:
        return file_job(job, defaults).run(Progress(False), warn=False)[0]


def ranges(job: Job, split: int) -> list[slice]:
    """Parts of at least `split` frames; none if the job is to be run whole."""
    rereadable = all(Path(path).is_file() for path in (job.reference, job.distorted))
    if not split or not rereadable or any(job.options.get(name) for name in UNSPLIT_OPTIONS):
        return []
    if "heatmaps_path" in str(job.options):  # each part would empty the files of the others
        return []
    with PLANNING:
        length = file_job(job, {"threads": 0, "backend": "cpu"}).native.length()
        length = min(length, int(job.options.get("frame_cnt") or length))
        count = length // split
        # The values of frames do not give an aggregate, such as APSNR, to the last bit.
        if count < 2 or score(job, {"threads": 0, "frames": range(1)}).aggregates:
            return []
    # The length is an estimate, so the last part is open.
    starts = [length * i // count for i in range(count)]
    return [slice(*pair) for pair in pairwise([*starts, None])]


def start(job: Job, split: int, defaults: Mapping[str, Any]) -> Result | list[slice]:
    """The result of a short job, or the ranges of a long one."""
    return ranges(job, split) or score(job, defaults)


def joined_info(parts: Sequence[Result]) -> dict[str, Any]:
    """The last part has read the whole file, and so knows its bitrate."""
    infos = [part.info for part in parts]
    blocks = [info["worst_block"] for info in infos if info["worst_block"]]
    return {
        **infos[-1],
        "settings": {**infos[-1]["settings"], "frames": [0, None]},
        "frames": sum(info["frames"] for info in infos),
        "first_frame": infos[0]["first_frame"],
        "identical": all(info["identical"] for info in infos),
        "worst_block": max(blocks, key=lambda block: block["error"], default=None),
        "warnings": list(dict.fromkeys(line for info in infos for line in info["warnings"])),
    }


def join(parts: Sequence[Result]) -> Result:
    first, last = parts[0], parts[-1]
    if any(list(part) != list(first) for part in parts):
        raise VmafError("its parts have different columns; give every worker the same models")
    with JOINING:
        frames = np.concatenate([part.frames for part in parts])
        columns = {name: np.concatenate([part[name] for part in parts]) for name in first}
        return replace(last, _columns=columns, frames=frames, info=joined_info(parts))
