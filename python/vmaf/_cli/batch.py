import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from vmaf import _native, batch
from vmaf._cli import say
from vmaf._errors import VmafError, printable
from vmaf._options import SWITCHES, from_text
from vmaf.batch._job_list import KEYWORDS, column_name
from vmaf.batch._runner import SPLIT
from vmaf.batch._store import TABLE


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("jobs", type=Path, metavar="JOBS.csv", help="with the columns reference and distorted")
    add("--out", type=Path, required=True, metavar="DIR", help=f"for the results and {TABLE}")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster")
    where.add_argument("--processes", type=int, metavar="N", help="default: one for each core")
    add(
        "--split",
        type=int,
        default=SPLIT,
        metavar="N",
        help="cut long clips into ranges of at least N frames (default: %(default)s); 0 cuts none",
    )
    add("--encoding", default="utf-8-sig", help="of the list (default: UTF-8)")
    add("-q", "--quiet", action="store_true", help="print only failures and warnings")

    group = parser.add_argument_group("options of `vmaf`, for the jobs that do not set them")
    for flag, value, summary in _native.flags():
        if (name := column_name(flag)) in KEYWORDS:
            how: dict[str, Any] = (
                {"action": "append_const", "const": "yes"}
                if name in SWITCHES
                else {"action": "append", "metavar": value}
            )
            group.add_argument(f"--{flag}", dest=name, help=summary.replace("%", "%%"), **how)


def run(arguments: argparse.Namespace) -> int:
    def show(outcome: batch.Outcome) -> None:
        label = outcome.job.label
        for line in outcome.warnings if outcome.status == "scored" else ():
            say(f"warning: {label}: {line}")
        if outcome.error:
            say(f"error: {label}: {outcome.error}")
        elif outcome.status == "scored" and not arguments.quiet:
            means = [(k, v) for k, v in outcome.figures.items() if k.endswith(".mean")][:1]
            print(printable(label + "".join(f": {k} {v:.6f}" for k, v in means)), flush=True)

    table = arguments.out / TABLE
    if table.exists() and table.samefile(arguments.jobs):
        raise VmafError(f"{table} would replace the list of jobs; choose another --out")
    cells = [(name, text) for name in KEYWORDS for text in getattr(arguments, name, None) or []]
    outcomes = batch.run(
        batch.read_jobs(arguments.jobs, arguments.encoding),
        arguments.out,
        scheduler=arguments.scheduler,
        processes=arguments.processes,
        split=arguments.split,
        progress=False if arguments.quiet else None,
        on_outcome=show,
        **from_text(cells, Path.cwd()),
    )
    counts = Counter(outcome.status for outcome in outcomes)
    if not arguments.quiet:
        totals = f"{counts['scored']} scored, {counts['kept']} kept, {counts['failed']} failed"
        print(printable(f"{totals}; see {table}"))
    return int(counts["failed"] > 0)
