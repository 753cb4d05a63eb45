"""Counts individual test cases, from Meson's log and from unittest."""

import re
import unittest
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

TAP_CASE = re.compile(r"(?P<not>not )?ok\b[ \d]*(- )?(?P<name>.*?)(#\s*(?i:skip)\S*(?P<why>.*))?")
TAP_SKIP_ALL = re.compile(r"^1\.\.0\s*#\s*(?i:skip)\S*(.*)", re.MULTILINE)


def totals(passed: int, failed: int, skipped: int) -> str:
    return f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else "")


@dataclass
class Tally:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add(self, name: str, fault: str | None) -> None:
        """Adds a case that has just been checked, and shows it."""
        print(f"{'FAIL' if fault else 'ok  '} {name}", flush=True)
        if fault:
            self.failed.append(f"{name}: {fault}")
        else:
            self.passed += 1

    def add_tap(self, program: str, output: str) -> None:
        remark = ""
        for line in output.splitlines():
            case = TAP_CASE.fullmatch(line)
            if not case:
                remark = line[1:].strip() if line.startswith("#") else ""
                continue
            name, why = case["name"].strip(), case["why"]
            if why is not None:
                # cmocka writes the case's name where the reason belongs, so a case that it skips
                # gives the reason in a comment just before.
                parts = (program, name, why.strip(), "" if name else remark)
                self.skipped.append(": ".join(filter(None, parts)))
            elif case["not"]:
                self.failed.append(f"{program}: {name}")
            else:
                self.passed += 1
            remark = ""

    def add_meson(self, record: Mapping[str, Any]) -> None:
        """Adds a line of testlog.json. A program that crashes, hangs or runs no case fails."""
        program, result, output = record["name"], record["result"], record.get("stdout") or ""
        cases, failures = self.total(), len(self.failed)
        self.add_tap(program, output)
        if result == "SKIP" and (reason := TAP_SKIP_ALL.search(output)):
            self.skipped.append(f"{program}: {reason[1].strip()}")
        elif result not in ("OK", "SKIP") and len(self.failed) == failures:
            self.failed.append(f"{program}: {result}, exit status {record['returncode']}")
        elif self.total() == cases:
            self.failed.append(f"{program}: reported no case")

    def add_unittest(self, result: unittest.TestResult) -> None:
        failed = [test.id() for test, _ in result.failures + result.errors]
        self.failed += failed
        self.skipped += [f"{test.id()}: {reason}" for test, reason in result.skipped]
        self.passed += max(0, result.testsRun - len(failed) - len(result.skipped))

    def total(self) -> int:
        return self.passed + len(self.failed) + len(self.skipped)

    def report(self) -> str:
        summary = totals(self.passed, len(self.failed), len(self.skipped))
        lines = [f"SKIP {case}" for case in self.skipped] + [f"FAIL {case}" for case in self.failed]
        return "\n".join([*lines, summary])
