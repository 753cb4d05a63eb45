"""The clang-tidy runs that cover a set of C and C++ files."""

import json
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from devtools import cuda, meson, python_package
from devtools.project import ROOT, Command, capture

FOLDER = ROOT / "build-lint"
SOURCES = {".c", ".cpp"}
HEADERS = {".h", ".hpp"}


@dataclass(frozen=True)
class Unit:
    """One source with one set of flags. A SIMD source has a unit for each instruction set."""

    source: Path
    flags: tuple[str, ...]


def compiler_flags(command: str) -> tuple[str, ...]:
    """A Meson compile command without its compiler, inputs and outputs."""
    words = shlex.split(command)
    first = next(index for index, word in enumerate(words) if word.startswith("-"))
    return tuple(words[first : words.index("-MD")])


def compiled_units() -> list[Unit]:
    """Configures a Clang build and generates its sources; nothing is compiled."""
    options = {**cuda.options(FOLDER), **python_package.options()}
    meson.configure(FOLDER, options, env={"CC": "clang", "CXX": "clang++"})
    meson.compile_targets(FOLDER, ["build.ninja"])
    headers = [
        str(Path(name).relative_to(FOLDER))
        for target in meson.introspect(FOLDER, "targets")
        for name in target["filename"]
        if name.endswith((".h", ".inc"))
    ]
    if headers:
        meson.compile_targets(FOLDER, headers)
    units: dict[tuple[Path, tuple[str, ...]], Unit] = {}
    for entry in json.loads((FOLDER / "compile_commands.json").read_text()):
        source = (FOLDER / entry["file"]).resolve()
        if source.suffix in SOURCES and FOLDER not in source.parents:
            flags = compiler_flags(entry["command"])
            machine = tuple(flag for flag in flags if flag.startswith("-m"))
            units.setdefault((source, machine), Unit(source, flags))
    return list(units.values())


def includes(unit: Unit) -> set[Path]:
    rule = capture(["clang", *unit.flags, "-MM", unit.source], cwd=FOLDER).stdout
    return {(FOLDER / word).resolve() for word in shlex.split(rule.replace("\\\n", " "))}


def select(units: list[Unit], files: list[Path]) -> list[Unit]:
    """The units of the sources among `files`, and one that includes each header."""
    chosen = [unit for unit in units if unit.source in files]
    others = [unit for unit in units if unit.source not in files]
    headers = {path for path in files if path.suffix in HEADERS}
    for unit in [*chosen, *others] if others else []:
        if not headers:
            break
        covered = headers & includes(unit)
        headers -= covered
        if covered and unit in others:
            chosen.append(unit)
    return chosen


def commands(units: list[Unit]) -> list[Command]:
    """Commands to run in FOLDER."""
    result: list[Command] = []
    analysed = set()
    for unit in units:
        # Path analysis takes most of the time, and finds the same in each instruction set.
        checks = ["--checks=-clang-analyzer-*"] if unit.source in analysed else []
        analysed.add(unit.source)
        result.append(["clang-tidy", "--quiet", *checks, unit.source, "--", *unit.flags])
    return result


def left_out(units: list[Unit], files: list[Path]) -> Counter[Path]:
    """How many sources in each folder have no unit, and so no flags to be parsed with."""
    compiled = {unit.source for unit in units}
    return Counter(path.parent for path in files if path.suffix in SOURCES and path not in compiled)
