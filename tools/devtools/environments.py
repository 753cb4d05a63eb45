"""The virtual environments in .cache/."""

import sys
from pathlib import Path

from devtools.project import CACHE, ROOT, locked, quietly, say


def provide(name: str, contents: str) -> Path:
    """The interpreter of the environment for NAME-requirements.txt, which is made on first use."""
    folder = CACHE / f"{name}-venv"
    requirements = Path(__file__).with_name(f"{name}-requirements.txt")
    python, stamp = folder / "bin/python", folder / requirements.name
    wanted = f"{folder}\n{sys.version}\n{requirements.read_text()}"
    with locked(folder.name):
        if not (python.exists() and stamp.exists() and stamp.read_text() == wanted):
            say(f"installing {contents} in {folder.relative_to(ROOT)}/")
            quietly([sys.executable, "-m", "venv", "--clear", folder])
            # Most modules are never imported, and compiling them all takes longer than the tests.
            quietly([python, "-m", "pip", "install", "--no-compile", "--requirement", requirements])
            stamp.write_text(wanted)
    return python
