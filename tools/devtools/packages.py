"""The tools and libraries that each job needs, and their installation on Debian."""

import argparse
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from devtools import browser
from devtools.project import DevError, capture, locked, quietly, say


@dataclass(frozen=True)
class Need:
    name: str
    packages: str  # Debian's, separated by spaces
    present: Callable[[], bool]


def succeeds(*command: str) -> bool:
    return shutil.which(command[0]) is not None and capture(command).returncode == 0


def program(name: str, packages: str = "") -> Need:
    return Need(name, packages or name, lambda: shutil.which(name) is not None)


def library(name: str, packages: str) -> Need:
    return Need(name, packages, lambda: succeeds("pkg-config", "--exists", name))


def compiler_links(*flags: str, compiler: str = "") -> bool:
    """Whether that compiler, or the one Meson would choose, turns a small source into a program."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <stdio.h>\nint main(void) { return 0; }\n")
        command = (compiler or os.environ.get("CC", "")).split() or ["cc"]
        return succeeds(*command, *flags, str(source), "-o", str(source.with_suffix("")))


BUILD = [
    Need("a C compiler", "gcc libc6-dev", compiler_links),
    program("meson"),
    program("ninja", "ninja-build"),
    program("pkg-config"),
    library("jansson", "libjansson-dev"),
]
CMOCKA = library("cmocka", "libcmocka-dev")
CXX = Need(  # for the CUDA simulator
    "a C++ compiler",
    "g++",
    lambda: "CXX" in os.environ or any(map(shutil.which, ("c++", "g++", "clang++"))),
)
FEATURES = [  # the decoders, and the pictures of the HTML report
    library("dav1d", "libdav1d-dev"),
    library("libavformat", "libavformat-dev"),
    library("libavcodec", "libavcodec-dev"),
    library("libswscale", "libswscale-dev"),
    library("libjpeg", "libjpeg-dev"),
]
# Meson builds more when it finds these, so a build folder is configured again when one arrives.
OPTIONAL = [*FEATURES, CMOCKA, CXX]
TEST = [*BUILD, CMOCKA, CXX]
SANITIZE = [
    *TEST,
    Need(
        "the sanitizer runtimes",
        "gcc libclang-rt-dev",
        lambda: compiler_links("-fsanitize=address,undefined"),
    ),
]
PYTHON = [
    Need(
        "Python's venv", "python3-venv", lambda: succeeds(sys.executable, "-c", "import ensurepip")
    ),
    Need("Python's headers", "python3-dev", Path(sysconfig.get_path("include"), "Python.h").exists),
]
LINT = [
    *TEST,
    *FEATURES,
    program("git"),
    program("clang"),
    program("clang-format"),
    program("clang-tidy"),
    *PYTHON,
]
FFMPEG = [program("ffmpeg")]
BROWSER = [Need("Chromium", "chromium", lambda: browser.program() is not None)]
GNU_TIME = Need("GNU time", "time", lambda: succeeds("time", "--format=%M", "true"))
BENCH = [*BUILD, GNU_TIME]
ARM = [
    *BUILD,
    program("qemu-aarch64", "qemu-user"),
    Need(
        "an AArch64 compiler with Jansson and cmocka",
        "gcc-aarch64-linux-gnu libc6-dev-arm64-cross libjansson-dev:arm64 libcmocka-dev:arm64",
        lambda: compiler_links("-ljansson", "-lcmocka", compiler="aarch64-linux-gnu-gcc"),
    ),
]
GROUPS = {
    "build": [*BUILD, *FEATURES],
    "test": [*TEST, *FEATURES, *FFMPEG],
    "lint": LINT,
    "bench": [*BENCH, *FEATURES],
    "ffmpeg": FFMPEG,
    "arm": ARM,
    "browser": BROWSER,
}


def missing(needs: Iterable[Need]) -> list[Need]:
    return [need for need in dict.fromkeys(needs) if not need.present()]


def debian_packages(needs: Iterable[Need]) -> list[str]:
    return [package for need in needs for package in need.packages.split()]


def foreign_architectures(packages: Iterable[str]) -> list[str]:
    """Those named as in libjansson-dev:arm64, which dpkg must be told of."""
    return sorted({package.partition(":")[2] for package in packages} - {""})


def apt_get() -> list[str] | None:
    """The command that runs apt-get as root, if this machine has one."""
    if not shutil.which("apt-get"):
        return None
    command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-y"]
    command += ["-o", "DPkg::Lock::Timeout=120"]
    if os.geteuid() == 0:
        return command
    if not shutil.which("sudo"):
        return None
    return ["sudo", *([] if sys.stderr.isatty() else ["--non-interactive"]), *command]


def install(packages: list[str]) -> None:
    apt = apt_get()
    if not apt:
        return
    say(f"installing {' '.join(packages)}")
    for architecture in foreign_architectures(packages):
        capture([*apt[: apt.index("apt-get")], "dpkg", "--add-architecture", architecture])
    # One unreachable source fails the update, yet the others may have all that is needed.
    capture([*apt, "update"])
    try:
        quietly([*apt, "install", "--no-install-recommends", "--no-remove", *packages])
    except DevError as error:
        say(str(error))


def try_to_install(needs: Iterable[Need]) -> list[Need]:
    """Installs what is missing, and returns what still is."""
    absent = missing(needs)
    if absent:
        with locked("packages"):
            if absent := missing(absent):
                install(debian_packages(absent))
    return missing(absent)


def offer(needs: Iterable[Need]) -> None:
    """Installs what a build can do without, or says that it will have to."""
    if absent := try_to_install(needs):
        say(f"building without {' '.join(debian_packages(absent))}")


def ensure(needs: Iterable[Need]) -> None:
    """Installs what is missing, or fails with the list of it."""
    if absent := try_to_install(needs):
        foreign = foreign_architectures(debian_packages(absent))
        first = "".join(f"  dpkg --add-architecture {name} && apt-get update\n" for name in foreign)
        raise DevError(
            f"missing: {', '.join(need.name for need in absent)}. On Debian or Ubuntu, as root:\n"
            f"{first}  apt-get install {' '.join(debian_packages(absent))}"
        )


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev install", description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS)
    ensure(need for group in parser.parse_args(arguments).groups for need in GROUPS[group])
    return 0
