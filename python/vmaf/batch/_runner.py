"""Hands a batch's tasks to workers, and stores what comes back."""

from __future__ import annotations

import os
import queue
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vmaf import _native
from vmaf._errors import VmafError, optional
from vmaf._files import PathName
from vmaf._options import Options, anchored, model_arguments
from vmaf._progress import Progress
from vmaf._result import Result
from vmaf.batch import _tasks
from vmaf.batch._job_list import KEYWORDS, Job
from vmaf.batch._processes import Processes
from vmaf.batch._store import Outcome, Store

if TYPE_CHECKING:
    from typing_extensions import Unpack

SPLIT = 3000
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any]  # takes a function and its arguments, and returns a future
    job_threads: int = 0  # for a job that is run whole
    part_threads: int = 0


@contextmanager
def local_workers(processes: int | None, n_jobs: int) -> Iterator[Workers]:
    cores = _native.default_threads() or 1
    count = processes or cores
    shares = (cores // min(count, n_jobs), cores // count)
    with closing(Processes(count)) as pool:
        yield Workers(pool.submit, *(share if share > 1 else 0 for share in shares))


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    """A task takes one of a worker's threads, and starts none."""
    distributed = optional("distributed", "dask")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VmafError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        yield Workers(partial(client.submit, pure=False))


class Attempt:
    """The tasks of one job. Each future is put in `finished`, with the attempt, when it ends."""

    def __init__(self, job: Job, workers: Workers, finished: queue.SimpleQueue[Any]) -> None:
        self.job, self.workers, self.finished = job, workers, finished
        self.futures: list[Any] = []  # one for the whole job, or one for each part
        self.replies: dict[Any, Any] = {}

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.futures.append(self.workers.submit(function, self.job, *arguments))
        self.futures[-1].add_done_callback(lambda future: self.finished.put((self, future)))

    def begin(self, split: int) -> None:
        self._submit(_tasks.start, split, {"threads": self.workers.job_threads})

    def abandon(self) -> None:
        for future in self.futures:
            if not future.done():
                future.cancel()
        self.futures, self.replies = [], {}

    def advance(self, future: Any) -> Result | None:
        """Takes a task's reply. Returns the job's result once it is whole."""
        try:
            reply = future.result()
        except VmafError as error:
            if len(self.futures) == 1 or error.errno is None:
                raise
            # The range may lie past the end of the clip. A whole run settles that.
            self.abandon()
            self._submit(_tasks.score, {"threads": self.workers.job_threads})
            return None
        if isinstance(reply, list):
            self.abandon()
            for frames in reply:
                self._submit(_tasks.score, {"threads": self.workers.part_threads, "frames": frames})
            return None
        self.replies[future] = reply
        if len(self.replies) < len(self.futures):
            return None
        parts = [self.replies[future] for future in self.futures]
        return _tasks.join(parts) if len(parts) > 1 else parts[0]


def results(
    jobs: list[Job], workers: Workers, split: int, tick: Callable[[float], None]
) -> Iterator[tuple[Job, Result | Exception]]:
    """Yields each job as it ends. `tick` is told how many jobs' worth of parts are in hand."""
    finished: queue.SimpleQueue[tuple[Attempt, Any]] = queue.SimpleQueue()
    attempts = [Attempt(job, workers, finished) for job in jobs]
    for attempt in attempts:
        attempt.begin(split)
    shares: dict[Attempt, float] = {}
    left = len(attempts)
    while left:
        tick(sum(shares.values()))
        reply: Result | Exception | None
        try:
            attempt, future = finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            continue
        if not any(future is own for own in attempt.futures):
            continue
        try:
            reply = attempt.advance(future)
        except Exception as error:  # whatever it is, it is this job's alone
            reply = error
        if reply is None:
            shares[attempt] = len(attempt.replies) / len(attempt.futures)
        else:
            attempt.abandon()
            shares.pop(attempt, None)
            left -= 1
            yield attempt.job, reply


def settled(job: Job, defaults: Mapping[str, Any]) -> Job:
    """With the batch's options, and with paths that mean the same to every worker."""
    options = {k: v for k, v in {**defaults, **job.options}.items() if v is not None}
    if unknown := options.keys() - KEYWORDS:
        raise TypeError(f"a batch has no option {min(unknown)!r}; see vmaf.Options")
    if "model" in options:
        options["model"] = [anchored(m, Path.cwd()) for m in model_arguments(options["model"])]
    paths = (
        os.fspath(path) and str(Path(path).absolute()) for path in (job.reference, job.distorted)
    )
    return replace(job, reference=next(paths), distorted=next(paths), options=options)


def distinct(jobs: Iterable[Job]) -> list[Job]:
    """A job that is listed twice is run once. One that takes another's name fails."""
    by_file: dict[str, Job] = {}
    listed = []
    for job in jobs:
        first = by_file.setdefault(job.file_name.casefold(), job)
        if first is job:
            listed.append(job)
        elif first != job:
            listed.append(replace(job, fault=job.fault or f'an earlier job is named "{job.label}"'))
    return listed


def run(
    jobs: Iterable[Job],
    out: PathName,
    *,
    scheduler: str | None = None,
    processes: int | None = None,
    split: int = SPLIT,
    progress: bool | None = None,
    on_outcome: Callable[[Outcome], None] | None = None,
    **options: Unpack[Options],
) -> list[Outcome]:
    """Scores the jobs that the folder `out` has no current result for. A failure is an outcome.

    The work goes to the Dask `scheduler` at that address, or else to local `processes`, by default
    one for each core. A long clip is cut into ranges of at least `split` frames; 0 cuts none.
    `options` apply to the jobs that do not set them. `on_outcome` is called as each job ends.
    """
    if split < 0 or (processes is not None and (processes < 1 or scheduler)):
        raise VmafError("split cannot be negative; processes must be positive, with no scheduler")
    listed = distinct(settled(job, options) for job in jobs)
    store, bar = Store(Path(out)), Progress(progress, "jobs")
    outcomes: dict[int, Outcome] = {}  # by the id of the job

    def end(outcome: Outcome) -> None:
        outcomes[id(outcome.job)] = outcome
        if on_outcome:
            bar.erase()
            on_outcome(outcome)

    # Until every stored result has been seen, a new table would lack rows that the old one has.
    for outcome in filter(None, map(store.find, listed)):
        end(outcome)
    try:
        if todo := [job for job in listed if id(job) not in outcomes]:
            pool = dask_workers(scheduler) if scheduler else local_workers(processes, len(todo))
            with pool as workers:
                for job, reply in results(
                    todo, workers, split, lambda part: bar.update(len(outcomes) + part, len(listed))
                ):
                    end(store.add(job, reply))
    finally:
        bar.erase()
        ended = [outcomes[id(job)] for job in listed if id(job) in outcomes]
        store.write_table(ended)
    return ended
