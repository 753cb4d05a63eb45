"""The set-up that commands share: packages, then models, then a configured build folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from devtools import cuda, meson, models, packages
from devtools.project import ROOT

BUILD = ROOT / "build"
CLI_TARGET = "tools/vmaf"


def configured(folder: Path, needs: Sequence[packages.Need], options: Mapping[str, str]) -> None:
    packages.ensure(needs)
    if not meson.source_of(folder):  # once, since a machine that cannot install them stays so
        packages.offer(packages.FEATURES)
    embedded = meson.current_options(folder).get("model_dir")
    model_dir = models.provide([ROOT / embedded] if embedded else [])
    found = [model.name for model in models.manifest() if model_dir and model.is_intact(model_dir)]
    found += [need.name for need in packages.OPTIONAL if need.present()]
    meson.configure(folder, {"model_dir": str(model_dir or ""), **options}, found)


def cli(needs: Sequence[packages.Need]) -> Path:
    """Builds the vmaf command and nothing else, and returns its path."""
    configured(BUILD, needs, cuda.options(BUILD, only_with_gpu=True))
    meson.compile_targets(BUILD, [CLI_TARGET])
    return BUILD / CLI_TARGET
