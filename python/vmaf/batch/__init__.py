"""Scores a catalogue on local processes or a Dask cluster, and resumes where it stopped."""

from vmaf.batch._job_list import Job, read_jobs
from vmaf.batch._runner import run
from vmaf.batch._store import Outcome

__all__ = ["Job", "Outcome", "read_jobs", "run"]
