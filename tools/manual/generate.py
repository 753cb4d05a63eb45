"""Fills the template of the man page or of a shell's completion from `vmaf --help`.

usage: generate.py KIND TEMPLATE OUTPUT VERSION COMMAND...
"""

from __future__ import annotations

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROW = re.compile(r"  (?:-(\w), | {4})--([\w-]+)(?: (\S+))?(?: +(.*))?")
HEADING = re.compile(r"(\S.*):")
# The words that a flag takes, where its help does not end in a list such as ": a, b or c".
CHOICES = {
    "aom_ctc": [f"v{number}.0" for number in range(1, 8)],
    "backend": ["auto", "cpu", "cuda"],
    "nflx_ctc": ["v1.0"],
    "precision": ["max"],
}
# How values are completed, by their name in the help. Each template defines these sources.
SOURCES = {"FILE": "files", "DIR": "folders", "MODEL": "models", "FEATURE": "features"}


@dataclass
class Flag:
    section: str
    letter: str
    name: str
    value: str
    lines: list[str]

    @property
    def spellings(self) -> list[str]:
        return [f"-{self.letter}"] * bool(self.letter) + [f"--{self.name}"]

    @property
    def summary(self) -> str:
        return self.lines[0]

    @property
    def choices(self) -> list[str]:
        text = " ".join(self.lines).replace(" (default)", "")
        listed = re.search(r"(?:^|: )((?:\w+, )*\w+ or \w+)$", text)
        return CHOICES.get(self.name, re.split(", | or ", listed[1]) if listed else [])


def parse(text: str) -> list[Flag]:
    flags: list[Flag] = []
    section = ""
    for line in text.splitlines():
        if row := ROW.fullmatch(line.rstrip()):
            letter, name, value, summary = row.groups("")
            flags.append(Flag(section, letter, name, value, [summary] * bool(summary)))
        elif heading := HEADING.fullmatch(line):
            section = heading[1]
        elif flags and line.startswith(" " * 8):
            flags[-1].lines.append(line.strip())
    return flags


def roff(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def man(flags: list[Flag]) -> list[str]:
    lines, section = [], ""
    for flag in flags:
        if flag.section != section:
            section = flag.section
            lines.append(f".SS {roff(section)}")
        names = ", ".join(rf"\fB{roff(spelling)}\fR" for spelling in flag.spellings)
        value = rf" \fI{roff(flag.value)}\fR" if flag.value else ""
        lines += [".TP", names + value, "\n.br\n".join(map(roff, flag.lines))]
    return lines


def bash(flags: list[Flag]) -> list[str]:
    def case(pattern: str, source: str, words: list[str]) -> str:
        action = f"source={source}" if source else f"words='{' '.join(words)}'"
        return f"    {pattern}) {action} ;;"

    lines = [
        case(" | ".join(flag.spellings), SOURCES.get(flag.value, ""), flag.choices)
        for flag in flags
        if flag.value
    ]
    return [*lines, case("*", "", [f"--{flag.name}" for flag in flags])]


def zsh(flags: list[Flag]) -> list[str]:
    def escape(text: str) -> str:
        return re.sub(r"([][:\\])", r"\\\1", text).replace("'", r"'\''")

    lines = []
    for flag in flags:
        action = f"({' '.join(flag.choices)})" if flag.choices else " "
        if flag.value in SOURCES:
            action = f"_vmaf_{SOURCES[flag.value]}"
        value = f":{escape(flag.value)}:{action}" if flag.value else ""
        for spelling in flag.spellings:
            joint = "" if not flag.value else "=" if spelling.startswith("--") else "+"
            lines.append(f"    '*{spelling}{joint}[{escape(flag.summary)}]{value}'")
    return lines


def fish(flags: list[Flag]) -> list[str]:
    lines = []
    for flag in flags:
        line = f"complete -c vmaf -l {flag.name}" + (f" -s {flag.letter}" if flag.letter else "")
        if flag.value == "FILE":
            line += " -r -F"
        elif flag.value in SOURCES:
            line += f" -x -a '(__vmaf_{SOURCES[flag.value]})'"
        elif flag.value:
            line += f" -x -a '{' '.join(flag.choices)}'"
        summary = re.sub(r"(['\\])", r"\\\1", flag.summary)
        lines.append(f"{line} -d '{summary}'")
    return lines


def main(kind: str, template: str, output: str, version: str, *command: str) -> None:
    flags = parse(subprocess.check_output([*command, "--help"], encoding="utf-8"))
    if not flags:
        sys.exit("vmaf --help lists no flag")
    lines = {"man": man, "bash": bash, "zsh": zsh, "fish": fish}[kind](flags)
    text = Path(template).read_text("utf-8").replace("@VERSION@", version)
    Path(output).write_text(text.replace("@FLAGS@", "\n".join(lines)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
