"""Installs Nsight Compute's package, which also holds nsys, and prints the path of that."""

import argparse
import shutil
from dataclasses import dataclass
from pathlib import Path

from devtools.project import CACHE, DevError, locked, quietly, say

PREFIX = CACHE / "nsight"
PACKAGE = "nsight-compute=2026.1"
ABSENT = "Nsight Compute is not installed; see `tools/dev nsight`"


@dataclass(frozen=True)
class Nsight:
    folder: Path

    @property
    def ncu(self) -> Path:
        return self.folder / "ncu"

    @property
    def nsys(self) -> Path:
        return self.folder / "host/target-linux-x64/nsys"

    @property
    def python(self) -> Path:
        """Holds ncu_report."""
        return self.folder / "extras/python"

    @property
    def samples(self) -> Path:
        return self.folder / "extras/samples"


def find() -> Nsight | None:
    """The checkout's own copy, or else the one that `ncu` on the PATH belongs to."""
    for ncu in filter(None, (str(PREFIX / "bin/ncu"), shutil.which("ncu"))):
        found = Nsight(Path(ncu).resolve().parent)
        if found.nsys.exists() and found.samples.exists():
            return found
    return None


def install() -> None:
    if not (PREFIX / "bin/ncu").exists():
        if not shutil.which("micromamba"):
            raise DevError(f"micromamba is needed, to install {PACKAGE} from conda-forge")
        say(f"installing {PACKAGE} in {PREFIX}")
        quietly(["micromamba", "create", "-y", "-p", PREFIX, "-c", "conda-forge", PACKAGE])


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="tools/dev nsight", description=__doc__).parse_args(arguments)
    with locked("nsight"):
        install()
    if not (found := find()):
        raise DevError(f"{PREFIX} has no nsys or no sample reports")
    print(found.nsys)
    return 0
