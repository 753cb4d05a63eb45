"""Finds Netflix's trained models, or downloads them, and prints the folder that holds them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from devtools.project import SHARED, DevError, say
from vmaf.models import Model, download, manifest, search_path, user_folder

__all__ = ["main", "manifest", "provide", "search_path"]


def present(folder: Path) -> list[Model]:
    return [model for model in manifest() if model.find(folder)]


def provide(known: Sequence[Path] = ()) -> Path | None:
    """The folder with the most models, after any download. `known` are further places to look."""
    if (SHARED / "models").is_dir():
        return SHARED / "models"
    folders, wanted = [*search_path(), *known], manifest()
    if all(present(folder) != wanted for folder in folders):
        download(wanted, user_folder(), say)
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
