"""Installs the committed source from a git clone and from a `meson dist` archive, deletes the
source, and scores a clip with vmaf_v0.6.1 through the command and through the library."""

import argparse
import shutil
from pathlib import Path

from devtools import models, packages, staging, synthetic
from devtools.project import CACHE, ROOT, DevError, cores, quietly, say
from devtools.tally import Tally

FOLDER = CACHE / "install-check"
MODEL = "vmaf_v0.6.1"
# The generated clip and the example's, as libvmaf 3.2 scores them.
CLIP_SCORE = f"{MODEL}: 85.287027\n"
EXAMPLE_SCORES = "vmaf 99.346798\npsnr_y 31.930412\n"


def install(checkout: Path, source: Path, compiler: str, flags: list[str]) -> staging.Installation:
    build, prefix = checkout / "build", FOLDER / f"prefix-{compiler}"
    say(f"building {source} with {compiler}")
    launcher = "ccache " if shutil.which("ccache") else ""
    setup = ["meson", "setup", str(build), str(source), f"--prefix={prefix}", *flags]
    quietly(setup, env={"CC": launcher + compiler})
    quietly(["ninja", "-C", build, f"-j{cores()}", "install"])
    return staging.Installation(prefix)


def fault_of(installation: staging.Installation) -> str | None:
    """Runs where no model file can be found."""
    env = {**installation.env, "VMAF_MODEL_PATH": "", "XDG_DATA_HOME": str(FOLDER)}
    ref, dist = synthetic.pair("cif", 352, 288, 7)
    printed = quietly([installation.vmaf, "-r", ref, "-d", dist, "--no_cuda"], FOLDER, env)
    if printed != CLIP_SCORE:
        return f"vmaf printed {printed!r}"
    example = installation.compile(ROOT / "doc/example.c", FOLDER / "example")
    printed = quietly([example, MODEL], FOLDER, env)
    return None if printed == EXAMPLE_SCORES else f"the example printed {printed!r}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev install-check", description=__doc__)
    parser.add_argument("-D", dest="meson", metavar="OPTION=VALUE", action="append", default=[])
    options = parser.parse_args(arguments)
    packages.ensure([*packages.BUILD, packages.program("git"), packages.program("clang")])
    model_dir = models.provide()
    if not model_dir:
        raise DevError(f"{MODEL} is needed; see `tools/dev models`")

    shutil.rmtree(FOLDER, ignore_errors=True)
    work = FOLDER / "work"
    shutil.copytree(model_dir, work / "models")
    flags = ["-Denable_tests=false", "-Dwerror=true", f"-Dmodel_dir={work / 'models'}"]
    flags += [f"-D{option}" for option in options.meson]

    clone = work / "clone"
    quietly(["git", "clone", ROOT, clone])
    installations = {"a git clone, with GCC": install(clone, clone, "gcc", flags)}
    quietly(["meson", "dist", "-C", clone / "build", "--no-tests", "--formats=gztar"])
    quietly(["tar", "-xf", next((clone / "build/meson-dist").glob("*.tar.gz"))], work)
    unpacked = next(work.glob("libvmaf-*"))
    installations["an archive's core/, with Clang"] = install(
        unpacked, unpacked / "core", "clang", flags
    )
    shutil.rmtree(work)

    tally = Tally()
    for name, installation in installations.items():
        tally.add(name, fault_of(installation))
    print(tally.report())
    return int(bool(tally.failed))
