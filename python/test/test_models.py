"""`python -m vmaf models`. The tests of tools/dev cover the download's faults."""

import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from vmaf import _native, models
from vmaf._cli import main


@pytest.fixture
def repository(monkeypatch):
    """Serves a made-up model under an official name, to a library that seems to lack it."""
    Path("served/model").mkdir(parents=True)
    Path("served/model/one.json").write_text("{}")
    Path("models.txt").write_text(f"one model/one.json {hashlib.sha256(b'{}').hexdigest()}\n")
    stored = Path("data/vmaf/model/one.json").absolute()
    monkeypatch.setattr(models, "MANIFEST", Path("models.txt"))
    monkeypatch.setattr(_native, "models", lambda: [("one", "A model", False, stored.exists())])
    handler = functools.partial(SimpleHTTPRequestHandler, directory=Path("served").absolute())
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("VMAF_MODEL_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_DATA_HOME", str(stored.parents[2]))
        monkeypatch.setenv("no_proxy", "*")
        yield stored
        server.shutdown()


def test_every_official_model_is_listed(capsys):
    assert main(["models"]) == 0
    lines = capsys.readouterr().out.splitlines()
    names = [model.name for model in models.manifest()]
    assert [line.split()[0] for line in lines] == [*names, "vmaf_approx"]
    assert "built in" in lines[-1]


def test_a_missing_model_is_downloaded_when_asked_and_allowed(repository, monkeypatch, capsys):
    assert (main(["models"]), capsys.readouterr().out) == (0, "one  missing    A model\n")
    assert main(["models", "--download"]) == main(["models", "--download", "two"]) == 1
    assert "VMAF_OFFLINE forbids downloading one" in capsys.readouterr().err
    monkeypatch.delenv("VMAF_OFFLINE")
    assert main(["models", "--download"]) == 0
    assert (repository.read_text(), capsys.readouterr().out) == ("{}", "one  installed  A model\n")
