"""Python's ranges, as the real Nsight Systems records them."""

import os
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from support import TIMEOUT

from devtools import meson, nsight
from devtools.prepare import BUILD

NSIGHT = nsight.find()
SCRIPT = """
import numpy, vmaf
luma = numpy.zeros((3, 48, 64), numpy.uint8)
vmaf.score(luma, luma, model="vmaf_approx", backend="cpu", threads=0)
"""
# Event type 59 is a pushed range, and 75 names a domain. A registered string has a textId.
RANGES = """
SELECT d.text, s.value, e.start, e.end FROM NVTX_EVENTS e
LEFT JOIN StringIds s ON s.id = e.textId
LEFT JOIN NVTX_EVENTS d ON d.eventType = 75 AND d.domainId = e.domainId
WHERE e.eventType = 59 ORDER BY e.start
"""


@pytest.fixture(scope="module")
def ranges(tmp_path_factory):
    if not NSIGHT:
        pytest.skip(nsight.ABSENT)
    folder = tmp_path_factory.mktemp("nsys")
    words = [NSIGHT.nsys, "profile", "--trace=nvtx", "--sample=none", "--cpuctxsw=none"]
    words += ["--export=sqlite", "-o", "trace", sys.executable, "-c", SCRIPT]
    env = {**os.environ, "TMPDIR": str(folder)}
    subprocess.run(words, cwd=folder, env=env, check=True, timeout=TIMEOUT)
    with closing(sqlite3.connect(Path(folder, "trace.sqlite"))) as trace:
        return trace.execute(RANGES).fetchall()


def test_pythons_stages_have_a_domain_of_their_own(ranges):
    stages = Counter(name for domain, name, _, end in ranges if domain == "vmaf-python" and end)
    assert stages == {"score": 1, "next frames": 4, "check frames": 3, "submit": 3, "collect": 1}


@pytest.mark.skipif(
    meson.current_options(BUILD).get("enable_nvtx") != "true", reason="the build has no NVTX"
)
def test_the_librarys_ranges_are_on_the_same_timeline(ranges):
    outer, inner = ([r[2:] for r in ranges if r[1] == name] for name in ("submit", "vif"))
    assert len(inner) == 3
    assert all(a < b < c < d for (a, d), (b, c) in zip(outer, inner, strict=True))
