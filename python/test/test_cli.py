"""What the package's `python -m` commands share."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import TIMEOUT

# Stands in for Nsight Compute's reader: one launch, in which every metric is 1.
NCU_REPORT = """
from types import SimpleNamespace as Object
def load_report(path):
    return [[Object(name=lambda: "k", metric_by_name=lambda _: Object(as_double=lambda: 1.0))]]
"""

pytestmark = pytest.mark.parametrize("unbuffered", ["", "1"])


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        yield pipe


def run(words, unbuffered, stdout, stderr=subprocess.PIPE):
    """Returns the exit code and the lines of standard error."""
    done = subprocess.run(
        [sys.executable, "-m", *words.split()],
        stdout=stdout,
        stderr=stderr,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        text=True,
        timeout=TIMEOUT,
        check=False,
    )
    # A build that lacks models says so whether or not anything reads the list.
    lines = (done.stderr or "").splitlines()
    return done.returncode, [line for line in lines if "--download" not in line]


@pytest.mark.parametrize(
    "words",
    [
        "vmaf models",
        "vmaf compare a.json a.json",
        "vmaf batch jobs.csv --out out --model vmaf_approx --backend cpu",
        "vmaf batch --help",
        "vmaf.bench ref.y4m ref.y4m --threads 0 --runs 1",
        "vmaf.roofline a.json",
        "vmaf.approx.check ref.y4m ref.y4m",
        "vmaf.approx.fit --help",
    ],
)
def test_a_closed_pipe_ends_the_command_silently(files, closed_pipe, words, unbuffered):
    results = [
        {"distorted": "d", "bitrate_kbps": rate, "metrics": {"vmaf": {"mean": rate}}}
        for rate in (60, 70, 80, 90)
    ]
    Path("a.json").write_text(json.dumps({"format": 1, "reference": "r", "results": results}))
    Path("jobs.csv").write_text("reference,distorted\n{},{}\n".format(*files))
    Path("ref.y4m").symlink_to(files[0])
    Path("ncu_report.py").write_text(NCU_REPORT)
    status, lines = run(words, unbuffered, closed_pipe)
    assert [line for line in lines if "stand-in" not in line] == []
    if "--help" not in words:  # some versions of argparse ignore a failed write
        assert status == 128 + signal.SIGPIPE


def test_a_full_disk_is_one_error(unbuffered):
    with Path("/dev/full").open("wb") as full:
        status, lines = run("vmaf models", unbuffered, full)
    assert (status, lines) == (1, ["error: [Errno 28] No space left on device"])


def test_an_error_that_nothing_reads_keeps_its_exit_code(closed_pipe, unbuffered):
    assert run("vmaf compare none.json none.json", unbuffered, closed_pipe, closed_pipe)[0] == 1


def test_the_benchmark_names_a_missing_clip(unbuffered):
    status, (line,) = run("vmaf.bench none.y4m none.y4m", unbuffered, subprocess.DEVNULL)
    assert status == 1 and line.startswith("error: ") and "none.y4m" in line
