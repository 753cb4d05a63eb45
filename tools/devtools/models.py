"""Finds Netflix's trained models, or downloads them, and prints the folder that holds them."""

import argparse
import hashlib
import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.project import ROOT, SHARED, DevError, replacing, say

MANIFEST = ROOT / "resource/models.txt"
REPOSITORY_URL = "https://raw.githubusercontent.com/Netflix/vmaf/v3.2.0"
SYSTEM_FOLDERS = [
    Path(prefix, "share", name)
    for prefix in ("/usr/local", "/usr")
    for name in ("model", "vmaf/model")
]
TIMEOUT_SECONDS = 5
MAX_BYTES = 16 << 20  # the largest model has under 1 MB


@dataclass(frozen=True)
class Model:
    name: str
    path: str  # within Netflix's repository
    sha256: str

    def file(self, folder: Path) -> Path:
        return folder / self.path.removeprefix("model/")

    def find(self, folder: Path) -> Path | None:
        """Its file, in its subfolder or directly in `folder`, as the library accepts both."""
        places = (self.file(folder), folder / Path(self.path).name)
        return next((path for path in places if os.access(path, os.R_OK)), None)

    def is_intact(self, folder: Path) -> bool:
        path = self.find(folder)
        return path is not None and self.matches(path.read_bytes())

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256.lower()


def manifest() -> list[Model]:
    models = []
    for number, line in enumerate(MANIFEST.read_text(encoding="utf-8-sig").splitlines(), 1):
        if fields := line.partition("#")[0].split():
            if len(fields) != 3:
                raise DevError(f"{MANIFEST}:{number}: expected NAME PATH SHA256")
            models.append(Model(*fields))
    return models


def present(folder: Path) -> list[Model]:
    return [model for model in manifest() if model.find(folder)]


def user_folder() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "vmaf/model").absolute()


def search_path() -> list[Path]:
    """Where the library looks at run time, in its order."""
    listed = filter(None, os.environ.get("VMAF_MODEL_PATH", "").split(":"))
    return [*(Path(name).absolute() for name in listed), user_folder(), *SYSTEM_FOLDERS]


def download(models: list[Model], folder: Path) -> None:
    """Stores what it can. It gives up at once when the server is unreachable or the disk fails."""
    base = (os.environ.get("VMAF_MODEL_URL") or REPOSITORY_URL).rstrip("/")
    say(f"downloading {len(models)} models from {base} to {folder}")
    for model in models:
        try:
            with urllib.request.urlopen(f"{base}/{model.path}", timeout=TIMEOUT_SECONDS) as reply:
                content = reply.read(MAX_BYTES)
            if model.matches(content):
                with replacing(model.file(folder)) as partial:
                    partial.write_bytes(content)
            else:
                say(f"{model.path}: the download has the wrong SHA-256, and was discarded")
        except urllib.error.HTTPError as error:
            error.close()
            say(f"{model.path}: {error}")
        except (OSError, ValueError, http.client.HTTPException) as error:
            say(f"{model.path}: {error}; carrying on without it (VMAF_OFFLINE=1 skips this step)")
            return


def provide(known: Sequence[Path] = ()) -> Path | None:
    """The folder with the most models, after any download. `known` are further places to look."""
    if (SHARED / "models").is_dir():
        return SHARED / "models"
    folders, wanted = [*search_path(), *known], manifest()
    offline = os.environ.get("VMAF_OFFLINE", "") not in ("", "0")
    if not offline and all(present(folder) != wanted for folder in folders):
        stored = present(user_folder())
        download([model for model in wanted if model not in stored], user_folder())
    best = max(folders, key=lambda folder: len(present(folder)))
    return best if present(best) else None


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="tools/dev models", description=__doc__).parse_args(arguments)
    folder = provide()
    if not folder:
        raise DevError(f"no models: copy Netflix/vmaf's model/ folder (v3.2.0) to {user_folder()}")
    faulty = [model for model in manifest() if not model.is_intact(folder)]
    for model in faulty:
        path = model.find(folder)
        say(f"{path} is not the official file" if path else f"{model.file(folder)} is missing")
    print(folder)
    return int(bool(faulty))
