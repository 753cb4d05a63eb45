"""Fails, in TAP, if ptxas reports a register spill or a stack frame for any kernel.

Usage: check_spills.py ARCHITECTURES REPORT...
"""

import re
import sys
from pathlib import Path

ENTRY = re.compile(r"Compiling entry function '(\w+)' for 'sm_(\d+)'")
PROPERTIES = re.compile(
    r"Function properties for (\S+)\s+"
    r"(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes"
)


def faults(report, architectures):
    entries, functions = ENTRY.findall(report), PROPERTIES.findall(report)
    for missing in sorted(architectures - {architecture for _, architecture in entries}):
        yield f"no kernel was compiled for sm_{missing}"
    if len(functions) < len(entries):
        yield "the report is not understood"
    for name, stack, stores, loads in functions:
        if int(stack) or int(stores) or int(loads):
            yield f"{name} has a stack frame of {stack} bytes and spills {stores}"


def main(architectures, *paths):
    print(f"1..{len(paths)}")
    failed = False
    for number, path in enumerate(map(Path, paths), 1):
        found = list(faults(path.read_text(), set(architectures.split(","))))
        print("not ok" if found else "ok", number, "-", path.name.split(".")[0], "spills nothing")
        print(*(f"# {fault}\n" for fault in found), sep="", end="")
        failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
