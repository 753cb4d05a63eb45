"""Runs clang-format, clang-tidy, ruff and mypy."""

import argparse
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from devtools import environments, packages, tidy
from devtools.project import ROOT, Command, DevError, capture, cores, quietly

C_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}
CLANG_CHATTER = re.compile(r"^\d+ warnings?( and \d+ errors?)? generated\.\n", re.MULTILINE)


def project_files() -> list[Path]:
    """The files that Git tracks or would add."""
    names = quietly(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    paths = {ROOT / name for name in names.split("\0")}
    return sorted(path for path in paths if path.is_file() and not path.is_symlink())


def choose(files: list[Path], wanted: list[Path]) -> list[Path]:
    """The files that are among `wanted` or in a folder among them."""
    chosen = set()
    for path in wanted:
        inside = {file for file in files if file.is_relative_to(path.resolve())}
        if not inside:
            raise DevError(f"{path}: not a file or folder of the project")
        chosen |= inside
    return sorted(chosen)


def is_python(path: Path) -> bool:
    if path.suffix:
        return path.suffix in (".py", ".pyi")
    with path.open("rb") as file:
        return re.match(rb"#!.*python", file.readline()) is not None


def is_test(path: Path) -> bool:
    return "test" in path.relative_to(ROOT).parts


def python_tool(name: str) -> Command:
    """The command for a pinned tool, which is installed on first use."""
    return [environments.provide("lint", "ruff and mypy"), "-m", name]


def findings(command: Command, cwd: Path = ROOT) -> str:
    """What a tool objects to; empty when it is content."""
    done = capture(command, cwd)
    if not done.returncode:
        return ""
    return CLANG_CHATTER.sub("", done.stdout) or f"exit status {done.returncode}\n"


def clang_format(files: list[Path]) -> str:
    return findings(["clang-format", "--dry-run", "--Werror", *files])


def clang_tidy(files: list[Path]) -> str:
    units = tidy.select(tidy.compiled_units(), files)
    for folder, count in tidy.left_out(units, files).items():
        print(
            f"SKIP clang-tidy: {count} sources in {folder.relative_to(ROOT)}/ are not in the build"
        )
    with ThreadPoolExecutor(cores()) as pool:
        reports = pool.map(partial(findings, cwd=tidy.FOLDER), tidy.commands(units))
        return "".join(dict.fromkeys(reports))


def ruff_check(files: list[Path]) -> str:
    return findings([*python_tool("ruff"), "check", *files])


def ruff_format(files: list[Path]) -> str:
    return findings([*python_tool("ruff"), "format", "--diff", *files])


def mypy(files: list[Path]) -> str:
    return findings([*python_tool("mypy"), *files])


# name: (which files it reads, the check)
LINTERS: dict[str, tuple[Callable[[Path], bool], Callable[[list[Path]], str]]] = {
    "clang-format": (lambda path: path.suffix in C_SUFFIXES, clang_format),
    "clang-tidy": (lambda path: path.suffix in tidy.SOURCES | tidy.HEADERS, clang_tidy),
    "ruff check": (is_python, ruff_check),
    "ruff format": (is_python, ruff_format),
    "mypy": (lambda path: is_python(path) and not is_test(path), mypy),
}


def reformat(files: list[Path]) -> None:
    if c_files := [path for path in files if path.suffix in C_SUFFIXES]:
        quietly(["clang-format", "-i", *c_files])
    if python_files := list(filter(is_python, files)):
        quietly([*python_tool("ruff"), "format", *python_files])


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev lint", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--format", action="store_true", help="first reformat the files in place")
    options = parser.parse_args(arguments)
    packages.ensure(packages.LINT)
    files = choose(project_files(), options.files or [ROOT])
    if options.format:
        reformat(files)
    failed = False
    for name, (reads, check) in LINTERS.items():
        if chosen := list(filter(reads, files)):
            try:
                report = check(chosen)
            except DevError as error:
                report = f"{error}\n"
            failed |= bool(report)
            print(
                f"{report}{name}: {'FAILED' if report else 'ok'}, {len(chosen)} files", flush=True
            )
    return int(failed)
