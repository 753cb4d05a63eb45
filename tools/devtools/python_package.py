"""Builds the Python package, and runs Python in an environment that has it and all its extras."""

import filecmp
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from devtools import cuda, environments, meson, packages, prepare
from devtools.project import ROOT, DevError, locked, replacing, say
from devtools.run import become
from devtools.tally import Tally

TARGET = "python-package"
TAG = "python-runtime"


def options() -> dict[str, str]:
    """Adds the package to a build. Its environment is made from the same interpreter."""
    return cuda.known({"python": os.path.realpath(sys.executable)})


def wheel_files(build: Path) -> dict[Path, Path]:
    """What a wheel would hold: each file's place in site-packages, and its source."""
    return {
        Path("vmaf", details["destination"].partition("}/")[2].rpartition("vmaf/")[2]): Path(source)
        for section in meson.introspect(build, "install_plan").values()
        for source, details in section.items()
        if details["tag"] == TAG
    }


def environment() -> Path:
    return environments.provide("python", "pytest and the package's extras")


def install(build: Path) -> Path:
    """Copies the built package into the environment, and returns the interpreter of that."""
    files = wheel_files(build)
    if not files:
        raise DevError(f"{build.name}/ has no Python package, since its source root is core/")
    python = environment()
    prefix = {"platbase": str(python.parents[1])}
    site = Path(sysconfig.get_path("platlib", "posix_prefix", prefix))
    with locked("python-package"):
        for path in site.glob("vmaf/**/*"):
            if path.is_file() and path.suffix != ".pyc" and path.relative_to(site) not in files:
                path.unlink()
        for place, source in files.items():
            if not ((site / place).exists() and filecmp.cmp(source, site / place)):
                with replacing(site / place) as partial:
                    shutil.copy2(source, partial)
    return python


def add_cases(report: Path, tally: Tally) -> None:
    for case in ElementTree.parse(report).iter("testcase"):
        name = f"{case.get('classname')}.{case.get('name')}"
        if case.find("failure") is not None or case.find("error") is not None:
            tally.failed.append(name)
        elif (skipped := case.find("skipped")) is not None:
            tally.skipped.append(f"{name}: {skipped.get('message')}")
        else:
            tally.passed += 1


def run_tests(build: Path, tally: Tally) -> None:
    try:
        environment()
    except DevError as error:
        say(str(error))
        tally.skipped.append("the Python package: pip could not install pytest and the extras")
        return
    report = build / "meson-logs/pytest.xml"
    report.unlink(missing_ok=True)
    command = [str(install(build)), "-m", "pytest", "--quiet", f"--junit-xml={report}"]
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, check=False)
    failures = len(tally.failed)
    if report.exists():
        add_cases(report, tally)
    if done.returncode and len(tally.failed) == failures:
        tally.failed.append(f"pytest: exit status {done.returncode}")


def main(arguments: list[str]) -> int:
    build = prepare.BUILD
    settings = {**cuda.options(build, only_with_gpu=True), **options()}
    prepare.configured(build, [*packages.BUILD, *packages.PYTHON], settings)
    meson.compile_targets(build, [TARGET])
    return become(install(build), arguments)
