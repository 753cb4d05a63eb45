"""Reads a list of jobs, as a program writes it or a spreadsheet saves it."""

import csv
import hashlib
import io
import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from vmaf._errors import VmafError, VmafWarning, printable
from vmaf._files import PathName
from vmaf._options import Options, from_text

DELIMITERS = ",;\t|"
SYNONYMS = {"ref": "reference", "dis": "distorted", "dist": "distorted", "feature": "features"}
SYNONYMS |= {"models": "model"}
OWN_COLUMNS = ("reference", "distorted", "name")
# A batch stores its own files, so a job takes no option that writes one.
KEYWORDS = Options.__annotations__.keys() - {"summary", "report"}
SPEED_OPTIONS = ("threads", "cpumask", "backend", "device")  # these change no score
NAME_BYTES = 160  # leaves room for a digest and for a temporary file's additions

Row = tuple[int, list[str]]  # the line's number, and its cells


@dataclass(frozen=True)
class Job:
    """A pair of files, and keywords of `vmaf.score` for them."""

    reference: PathName
    distorted: PathName
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""  # the distorted file's, unless given
    fault: str = ""  # why its row cannot be run

    @property
    def label(self) -> str:
        return self.name or Path(self.distorted).stem

    @property
    def scoring_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name not in SPEED_OPTIONS}

    @cached_property
    def file_name(self) -> str:
        """Of its stored result. It does not depend on the other jobs, so a list can be edited."""
        plain = re.sub(r"^[.-]|[^\w.-]", "_", self.label).encode()[:NAME_BYTES]
        stem = plain.decode(errors="ignore")
        if self.name and stem == self.name:
            return f"{stem}.json"
        paths = [os.fspath(self.reference), os.fspath(self.distorted)]
        identity = json.dumps(
            self.name or [paths, self.scoring_options], sort_keys=True, default=str
        )
        digest = hashlib.sha256(identity.encode())
        return f"{stem}-{digest.hexdigest()[:8]}.json"


def column_name(cell: str) -> str:
    name = re.sub(r"[\s_-]+", "_", cell.casefold()).strip("_")
    return SYNONYMS.get(name, name)


def rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if any(stripped := [cell.strip() for cell in cells]):
            yield reader.line_num, stripped


def table(text: str) -> tuple[list[str], list[Row]]:
    """The header is the first row that names both files, whichever delimiter makes it so."""
    for delimiter in DELIMITERS:
        remaining = rows(text, delimiter)
        for _, cells in remaining:
            header = list(map(column_name, cells))
            if {"reference", "distorted"} <= set(header):
                return header, [row for row in remaining if [*map(column_name, row[1])] != header]
    raise VmafError('there is no header row with the columns "reference" and "distorted"')


def check_header(header: list[str], path: Path) -> None:
    known = {*OWN_COLUMNS, *KEYWORDS}
    for name in known - {"model", "features"}:
        if header.count(name) > 1:
            raise VmafError(f'there are two columns "{name}"')
    if ignored := [name for name in header if name and name not in known]:
        message = f"{path}: these columns are not options, and are ignored: {', '.join(ignored)}"
        warnings.warn(printable(message), VmafWarning, stacklevel=3)


def job_of(header: list[str], row: Row, folder: Path) -> Job:
    """A faulty row becomes a job that fails, so that it stops no other."""
    number, cells = row
    filled = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell]
    own = dict(filled)
    reference, distorted = (
        str(folder / own[name]) if name in own else "" for name in OWN_COLUMNS[:2]
    )
    try:
        if any(cells[len(header) :]):
            raise VmafError("it has more cells than the header; quote a cell that has a delimiter")
        if any("\n" in cell for name, cell in filled if name in OWN_COLUMNS[:2]):
            raise VmafError("a file's name runs over several lines; is a quote left open?")
        if not (reference and distorted):
            raise VmafError(f"it has no {'distorted' if reference else 'reference'} file")
        options = from_text([cell for cell in filled if cell[0] in KEYWORDS], folder)
    except VmafError as error:
        return Job(reference, distorted, name=f"line {number}", fault=str(error))
    return Job(reference, distorted, options, own.get("name", ""))


def read_jobs(path: PathName, encoding: str = "utf-8-sig") -> list[Job]:
    """The jobs of a CSV file. Its relative paths start from its own folder."""
    path = Path(path)
    try:
        header, body = table(path.read_text(encoding))
        check_header(header, path)
    except UnicodeError:
        raise VmafError(
            f"{path} is not {encoding.removesuffix('-sig')} text; save it as CSV UTF-8, or name "
            "its encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from None
    except (VmafError, LookupError, csv.Error) as error:
        raise VmafError(f"{path}: {error}") from None
    if not body:
        raise VmafError(f"{path}: there are no jobs below the header")
    return [job_of(header, row, path.absolute().parent) for row in body]
