"""Draws the NVTX ranges in an SQLite export of Nsight Systems as an SVG timeline."""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from html import escape
from pathlib import Path
from typing import NamedTuple

WIDTH, LEFT, TOP, ROW, GAP = 1100, 170, 34, 26, 8
LETTER = 6.6  # the width of one, in pixels

# Event types: 59 is a pushed range, and 39 names a thread.
RANGES = """
SELECT t.text, e.domainId != 0, s.value, e.uint64Value, e.color, e.start / 1e6, e.end / 1e6
FROM NVTX_EVENTS e
JOIN StringIds s ON s.id = e.textId
JOIN NVTX_EVENTS t ON t.eventType = 39 AND t.globalTid = e.globalTid
WHERE e.eventType = 59 ORDER BY e.start
"""


class Range(NamedTuple):
    thread: str
    detail: bool
    name: str
    frame: int | None
    colour: int
    start: float  # milliseconds
    end: float


def box(shown: Range, x: float, y: int, width: float) -> Iterator[str]:
    size = f'width="{max(width - 1, 0.6):.1f}" height="{ROW}"'
    yield f'<rect x="{x:.1f}" y="{y}" {size} fill="#{shown.colour & 0xFFFFFF:06x}"/>'
    labels = [shown.name] if shown.frame is None else [f"{shown.name} {shown.frame}", shown.name]
    for label in [label for label in labels if len(label) * LETTER < width - 4][:1]:
        yield f'<text x="{x + 3:.1f}" y="{y + 17}">{escape(label)}</text>'


def draw(ranges: list[Range], start: float, end: float) -> Iterator[str]:
    visible = [r for r in ranges if r.end > start and r.start < end]
    rows = sorted({(r.thread, r.detail) for r in visible})
    height = TOP + len(rows) * (ROW + GAP)
    scale = (WIDTH - LEFT - GAP) / (end - start)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'font-family="sans-serif" font-size="12">'
    )
    yield f'<rect width="{WIDTH}" height="{height}" fill="white"/>'
    for tick in range(0, int(end - start), max(1, round((end - start) / 8))):
        x = LEFT + tick * scale
        yield f'<path d="M{x:.1f} 8V{height}" stroke="#ddd"/>'
        yield f'<text x="{x + 3:.1f}" y="20" fill="#555">{tick} ms</text>'
    for number, row in enumerate(rows):
        y = TOP + number * (ROW + GAP)
        yield f'<text x="6" y="{y + 17}">{escape(row[0])}{" (libvmaf)" if row[1] else ""}</text>'
        for r in visible:
            if (r.thread, r.detail) == row:
                left, right = max(r.start, start), min(r.end, end)
                yield from box(r, LEFT + (left - start) * scale, y, (right - left) * scale)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("first", type=int, help="the frame whose first range starts the picture")
    parser.add_argument("last", type=int, help="the frame whose last extractor ends it")
    options = parser.parse_args()
    with closing(sqlite3.connect(f"{options.export.resolve().as_uri()}?mode=ro", uri=True)) as db:
        ranges = [Range(*row) for row in db.execute(RANGES)]
    starts = [r.start for r in ranges if r.frame == options.first]
    ends = [r.end for r in ranges if r.frame == options.last and not r.detail]
    if not starts or not ends or options.first > options.last:
        parser.error(f"the trace has no frames from {options.first} to {options.last}")
    print(*draw(ranges, min(starts), max(ends)), sep="\n")


if __name__ == "__main__":
    main()
