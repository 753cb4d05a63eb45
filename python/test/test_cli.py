"""What the subcommands of `python -m vmaf` share."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import TIMEOUT


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "words",
    [
        "models",
        "compare a.json a.json",
        "batch jobs.csv --out out --model vmaf_approx --backend cpu",
        "batch --help",
    ],
)
def test_a_closed_pipe_ends_the_command_silently(files, words, unbuffered):
    results = [
        {"distorted": "d", "bitrate_kbps": rate, "metrics": {"vmaf": {"mean": rate}}}
        for rate in (60, 70, 80, 90)
    ]
    Path("a.json").write_text(json.dumps({"format": 1, "reference": "r", "results": results}))
    Path("jobs.csv").write_text("reference,distorted\n{},{}\n".format(*files))
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(
            [sys.executable, "-m", "vmaf", *words.split()],
            stdout=pipe,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            timeout=TIMEOUT,
            check=False,
        )
    # A build that lacks models says so whether or not anything reads the list.
    assert [line for line in done.stderr.splitlines() if b"--download" not in line] == []
    if "--help" not in words:  # some versions of argparse ignore a failed write
        assert done.returncode == 128 + signal.SIGPIPE
