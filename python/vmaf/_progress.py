"""A progress bar on standard error."""

import sys
import time
from datetime import timedelta

DELAY_SECONDS = 1.0  # work that ends sooner shows nothing
REDRAW_SECONDS = 0.1
BAR_WIDTH = 24


def is_watched() -> bool:
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


class Progress:
    """With `show` left as None, it appears on a terminal or in a notebook once work proves long."""

    def __init__(self, show: bool | None, unit: str = "frames") -> None:
        self._on = is_watched() if show is None else show
        self._unit = unit
        self._start = time.monotonic()
        self._due = self._start + (DELAY_SECONDS if show is None else 0)
        self._width = 0

    def update(self, done: float, total: int) -> None:
        """`total` is an estimate, or 0."""
        if not self._on or (now := time.monotonic()) < self._due:
            return
        self._due = now + REDRAW_SECONDS
        rate = done / max(now - self._start, 1e-6)
        line = f"{int(done)} {self._unit}, {rate:.1f}/s"
        if total and total >= done:
            bar = "#" * int(BAR_WIDTH * done / total)
            line = f"[{bar:.<{BAR_WIDTH}}] {int(done)}/{total} {self._unit}, {rate:.1f}/s"
            line += f", {timedelta(seconds=round((total - done) / rate))} left" if done else ""
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def erase(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.erase()
