"""Netflix's trained models: which there are, where they are, and downloading them.

This needs neither NumPy nor the native code, since the project's build uses it too.
"""

import hashlib
import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from vmaf._errors import VmafError
from vmaf._files import replacing

__all__ = ["Model", "download", "manifest", "offline", "search_path", "user_folder"]

MANIFEST = Path(__file__).with_name("models.txt")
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
    """The official models."""
    models = []
    for number, line in enumerate(MANIFEST.read_text(encoding="utf-8-sig").splitlines(), 1):
        if fields := line.partition("#")[0].split():
            if len(fields) != 3:
                raise VmafError(f"{MANIFEST.resolve()}:{number}: expected NAME PATH SHA256")
            models.append(Model(*fields))
    return models


def user_folder() -> Path:
    """Where downloads go."""
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "vmaf/model").absolute()


def search_path() -> list[Path]:
    """Where the library looks at run time, in its order."""
    listed = filter(None, os.environ.get("VMAF_MODEL_PATH", "").split(":"))
    return [*(Path(name).absolute() for name in listed), user_folder(), *SYSTEM_FOLDERS]


def offline() -> bool:
    """Whether VMAF_OFFLINE forbids downloads."""
    return os.environ.get("VMAF_OFFLINE", "") not in ("", "0")


def download(models: Iterable[Model], folder: Path, say: Callable[[str], None]) -> list[Model]:
    """Stores those of the models that `folder` lacks, and returns those that it still lacks.

    It gives up at once when the server is unreachable or the disk fails. `say` is told why.
    """
    wanted = [model for model in models if not model.find(folder)]
    if not wanted or offline():
        return wanted
    base = (os.environ.get("VMAF_MODEL_URL") or REPOSITORY_URL).rstrip("/")
    say(f"downloading {len(wanted)} models from {base} to {folder}")
    for model in wanted:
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
            break
    return [model for model in wanted if not model.find(folder)]
