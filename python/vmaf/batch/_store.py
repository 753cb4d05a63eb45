"""A batch's folder: a stored result for each finished job, and a table of all."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from vmaf import _native
from vmaf._errors import VmafError
from vmaf._files import write_text
from vmaf._options import command_line
from vmaf._result import NewerFormatError, Result
from vmaf.batch._job_list import Job

TABLE = "summary.csv"
TABLE_STATISTICS = ("mean", "harmonic_mean", "p5", "min")


@dataclass(frozen=True)
class Outcome:
    """What became of a job. A "kept" one had been scored by an earlier run."""

    job: Job
    status: Literal["scored", "kept", "failed"]
    path: Path | None = None  # for `vmaf.Result.load`
    error: str = ""
    warnings: Sequence[str] = ()
    figures: Mapping[str, float | None] = field(default_factory=dict)  # its row of the table


def failure(job: Job, error: Exception) -> Outcome:
    cause = str(error) if isinstance(error, VmafError | OSError) else repr(error)
    return Outcome(job, "failed", error=cause)


def stamp_of(job: Job) -> dict[str, Any]:
    """What a result was made from. Files that this machine cannot see are left out."""
    options = job.scoring_options
    words = list(map(os.fsdecode, command_line(job.reference, [job.distorted], options)))
    items = [item for model in options.get("model") or [] for item in model.split(":")]
    paths = [job.reference, job.distorted, *(i[5:] for i in items if i.startswith("path="))]
    found = {os.fspath(path): Path(path).stat() for path in paths if os.access(path, os.F_OK)}
    return {"arguments": words, "files": {p: [s.st_size, s.st_mtime_ns] for p, s in found.items()}}


def is_current(result: Result, job: Job, stamp: Mapping[str, Any]) -> bool:
    """A file that has since been removed, say to an archive, does not outdate its result."""
    stored = result.info.get("job", {})
    stood_in = "vmaf_approx" in result.models and not job.options.get("model")
    if stood_in and any(name == "vmaf_v0.6.1" and found for name, _, _, found in _native.models()):
        return False
    return stored.get("arguments") == stamp["arguments"] and all(
        stored["files"].get(path, now) == now for path, now in stamp["files"].items()
    )


def figures_of(result: Result) -> dict[str, float | None]:
    figures = {"frames": len(result.frames), "bitrate_kbps": result.info.get("bitrate_kbps")}
    figures |= {f"{m}.{s}": result.pool(m, s) for m in result.models for s in TABLE_STATISTICS}
    return figures | {f"{name}.mean": result.pool(name) for name in result} | {**result.aggregates}


def as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise VmafError(f"cannot write to {folder}")
        self.folder = folder
        self._stamps: dict[str, dict[str, Any]] = {}  # taken before a job is run

    def _outcome(self, job: Job, status: Literal["scored", "kept"], result: Result) -> Outcome:
        path, warnings = self.folder / job.file_name, result.info["warnings"]
        return Outcome(job, status, path, warnings=warnings, figures=figures_of(result))

    def _load(self, job: Job) -> Result | None:
        try:
            return Result.load(self.folder / job.file_name)
        except NewerFormatError:
            raise
        except (FileNotFoundError, VmafError):
            return None

    def find(self, job: Job) -> Outcome | None:
        """None if the job has to be run."""
        if job.fault:
            return Outcome(job, "failed", error=job.fault)
        try:
            stamp = self._stamps[job.file_name] = stamp_of(job)
            result = self._load(job)
        except (VmafError, OSError, ValueError) as error:
            return failure(job, error)
        if result is None or not is_current(result, job, stamp):
            return None
        return self._outcome(job, "kept", result)

    def add(self, job: Job, reply: Result | Exception) -> Outcome:
        """Stores the result of a job that `find` did not have."""
        if isinstance(reply, Exception):
            return failure(job, reply)
        stamped = replace(reply, info={**reply.info, "job": self._stamps[job.file_name]})
        stamped.save(self.folder / job.file_name)
        return self._outcome(job, "scored", reply)

    def write_table(self, outcomes: Iterable[Outcome]) -> None:
        rows = [
            {
                "name": outcome.job.label,
                "status": "failed" if outcome.status == "failed" else "ok",
                "reference": os.fspath(outcome.job.reference),
                "distorted": os.fspath(outcome.job.distorted),
                "result": outcome.path and outcome.path.name,
                "message": outcome.error or "; ".join(outcome.warnings),
                **outcome.figures,
            }
            for outcome in outcomes
        ]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        text = io.StringIO()
        lines: list[Sequence[object]] = [
            columns,
            *([row.get(column) for column in columns] for row in rows),
        ]
        csv.writer(text).writerows(map(as_text, line) for line in lines)
        write_text(self.folder / TABLE, text.getvalue())
