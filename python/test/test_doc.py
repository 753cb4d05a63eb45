"""Runs every fenced example of doc/python.md, in order and in one folder."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import TIMEOUT, encode, needs_ffmpeg

from devtools.project import ROOT
from vmaf._cli import main
from vmaf._command import PROGRAM

BLOCKS = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", (ROOT / "doc/python.md").read_text())
QUANTISERS = {"a": (31, 14, 5), "b": (27, 12, 4)}


def run_line(words):
    if words[0] == "vmaf":
        subprocess.run([PROGRAM, *words[1:]], check=True, timeout=TIMEOUT)
    else:
        assert words[:3] == ["python", "-m", "vmaf"]
        assert main(words[3:]) == 0


@needs_ffmpeg
@pytest.mark.filterwarnings("ignore:.*differs from the official")
def test_the_examples_run(files, monkeypatch, capsys):
    # Only a build that has not embedded Netflix's model takes this one for it.
    shutil.copy(ROOT / "resource/vmaf_approx.json", "vmaf_v0.6.1.json")
    monkeypatch.setenv("VMAF_MODEL_PATH", str(Path.cwd()))
    for path in files:
        shutil.copy(path, path.name)
    for encoder, quantisers in QUANTISERS.items():
        for rung, quantiser in zip(("low", "mid", "high"), quantisers, strict=True):
            encode("ref.y4m", f"{encoder}_{rung}.mp4", "-q:v", str(quantiser))

    names = {"__name__": "__main__"}
    for language, text in BLOCKS:
        if language == "csv":
            Path("jobs.csv").write_text(text)
        elif language == "sh":
            for line in text.splitlines():
                run_line(shlex.split(line))
        else:
            exec(compile(text, "doc/python.md", "exec"), names)
    printed = capsys.readouterr().out
    assert "BD-rate by vmaf.mean" in printed and "2 scored, 0 kept, 0 failed" in printed
    assert printed.count("\nkept ") == 2 and "PLCC" in printed
