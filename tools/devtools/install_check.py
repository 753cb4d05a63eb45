"""Installs the committed source from a git clone and from a `meson dist` archive, deletes the
source, and scores a clip with vmaf_v0.6.1 through the command and through the library. Also builds
the example with the archive as a subproject."""

import argparse
import shutil
from pathlib import Path

from devtools import models, packages, staging, synthetic
from devtools.project import CACHE, ROOT, DevError, cores, quietly, say
from devtools.tally import Tally

FOLDER = CACHE / "install-check"
MODEL = "vmaf_v0.6.1"
NO_MODEL_FILES = {"VMAF_MODEL_PATH": "", "XDG_DATA_HOME": str(FOLDER)}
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
    ref, dist = synthetic.pair("cif", 352, 288, 7)
    printed = quietly(
        [installation.vmaf, "-r", ref, "-d", dist, "--no_cuda"], FOLDER, NO_MODEL_FILES
    )
    if printed != CLIP_SCORE:
        return f"vmaf printed {printed!r}"
    example = installation.compile(ROOT / "doc/example.c", FOLDER / "example")
    return fault_of_example(example, installation.env)


def fault_of_example(example: Path, env: dict[str, str]) -> str | None:
    printed = quietly([example, MODEL], FOLDER, env | NO_MODEL_FILES)
    return None if printed == EXAMPLE_SCORES else f"the example printed {printed!r}"


def fault_as_subproject(source: Path, options: list[str]) -> str | None:
    say(f"building {source} as a subproject")
    options = [*options, "enable_tools=false", "enable_asm=false"]
    build = staging.configure_as_subproject(source, source.with_name("parent"), options)
    quietly(["ninja", "-C", build, f"-j{cores()}", "example"])
    return fault_of_example(build / "example", {})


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
    settings = ["enable_tests=false", "werror=true", f"model_dir={work / 'models'}"]
    flags = [f"-D{option}" for option in settings + options.meson]

    clone = work / "clone"
    quietly(["git", "clone", ROOT, clone])
    installations = {"a git clone, with GCC": install(clone, clone, "gcc", flags)}
    quietly(["meson", "dist", "-C", clone / "build", "--no-tests", "--formats=gztar"])
    quietly(["tar", "-xf", next((clone / "build/meson-dist").glob("*.tar.gz"))], work)
    unpacked = next(work.glob("libvmaf-*"))
    installations["an archive's core/, with Clang"] = install(
        unpacked, unpacked / "core", "clang", flags
    )
    tally = Tally()
    tally.add("a subproject, with only the C kernels", fault_as_subproject(unpacked, settings))
    shutil.rmtree(work)
    for name, installation in installations.items():
        tally.add(name, fault_of(installation))
    print(tally.report())
    return int(bool(tally.failed))
