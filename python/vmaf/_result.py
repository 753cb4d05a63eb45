"""The scores of one clip."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vmaf import _native
from vmaf._errors import VmafError, optional
from vmaf._files import PathName, write_text
from vmaf._plots import label, saved, subplot
from vmaf._trace import Stage

Array = NDArray[np.float64]

FORMAT = 1  # of what `save` writes
LOG_FORMATS = ("xml", "json", "csv", "sub")  # enum VmafOutputFormat, from 1
PRECISIONS = {None: -1, "max": -2}
STATISTICS = ("mean", "harmonic_mean", "min", "max", "median", "p1", "p5", "stddev")
WRITING = Stage("write", "io")


def mean(values: Array) -> float:
    """Adds in order, as the library does, so that the two agree to the last bit."""
    return float(np.cumsum(values)[-1] / len(values))


def percentile(values: Array, percent: float) -> float:
    """NumPy's own rounds otherwise than the library, and gives NaN beside an infinity."""
    ordered, rank = np.sort(values), percent * (len(values) - 1) / 100
    below, fraction = float(ordered[int(rank)]), rank % 1
    if np.isnan(ordered[-1]):
        return np.nan
    if not fraction or np.isinf(below):
        return below
    return below + fraction * (float(ordered[int(rank) + 1]) - below)


def pool(values: Array, statistic: str) -> float:
    if statistic == "mean":
        return mean(values)
    if statistic == "harmonic_mean":
        return float(len(values) / np.cumsum(1 / (values + 1))[-1] - 1)
    if statistic == "stddev":
        return float(np.sqrt(mean((values - mean(values)) ** 2)))
    if statistic in ("min", "max"):
        return float(getattr(np, statistic)(values))
    if statistic == "median":
        return percentile(values, 50)
    if re.fullmatch(r"p(100|\d\d?(\.\d+)?)", statistic):
        return percentile(values, float(statistic[1:]))
    raise VmafError(f"there is no statistic {statistic!r}; use {', '.join(STATISTICS)} or any pN")


@dataclass(frozen=True, eq=False, repr=False)
class Result(Mapping[str, Array]):
    """Maps the name of each model and feature, as logs have it, to its value for each frame."""

    _columns: Mapping[str, Array]
    frames: NDArray[np.int64]  # their numbers
    width: int
    height: int
    models: Sequence[str]  # the names of their columns
    aggregates: Mapping[str, float] = field(default_factory=dict)  # such as APSNR
    info: Mapping[str, Any] = field(default_factory=dict)  # as in a summary, without `metrics`

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise KeyError(f"there is no {name!r} among {', '.join(self)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __eq__(self, other: object) -> bool:
        """Whether the same frames have the same scores, to the last bit."""
        return (
            isinstance(other, Result)
            and (set(self), self.aggregates) == (set(other), other.aggregates)
            and np.array_equal(self.frames, other.frames)
            and all(np.array_equal(self[name], other[name], equal_nan=True) for name in self)
        )

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        means = "".join(f", {name} {self.pool(name):.6f}" for name in self._headline())
        return f"<vmaf.Result: {len(self.frames)} frames of {self.width}x{self.height}{means}>"

    def _headline(self) -> Sequence[str]:
        return self.models or list(self)[:1]

    def pool(self, name: str | None = None, statistic: str = "mean") -> float:
        """One number for a column, by default the first model's.

        `statistic` is mean, harmonic_mean, min, max, median, stddev, or a percentile such as p5.
        """
        return pool(self[name or "".join(self._headline()[:1])], statistic)

    @property
    def pooled(self) -> dict[str, dict[str, float]]:
        """The statistics of a summary, for every column."""
        return {name: {s: pool(values, s) for s in STATISTICS} for name, values in self.items()}

    def to_dataframe(self) -> Any:
        """A pandas DataFrame, indexed by frame."""
        pandas = optional("pandas", "pandas")
        return pandas.DataFrame(dict(self), index=pandas.Index(self.frames, name="frame"))

    def plot(self, *names: str, path: PathName | None = None, axes: Any = None) -> Any:
        """Draws columns over time, by default the models'. Returns the Matplotlib axes."""
        axes = axes or subplot(path)
        names = names or tuple(self._headline())
        marker = "o" if len(self.frames) == 1 else None
        lines = [axes.plot(self.frames, self[name], marker=marker)[0] for name in names]
        axes.legend(lines, [label(f"{name}, mean {self.pool(name):.2f}") for name in names])
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.set(xlabel="frame", ylabel="score")
        return saved(axes, path)

    def write(
        self,
        path: PathName,
        format: Literal["xml", "json", "csv", "sub"] | None = None,
        precision: int | Literal["max"] | None = None,
    ) -> None:
        """Writes the command's log. Without `format`, the extension decides, or else it is XML."""
        if format not in (None, *LOG_FORMATS):
            raise VmafError(f"the log formats are {', '.join(LOG_FORMATS)}, not {format!r}")
        kind = format or Path(path).suffix[1:].lower()
        with WRITING:
            _native.write_log(
                os.fsencode(path),
                1 + (LOG_FORMATS.index(kind) if kind in LOG_FORMATS else 0),
                precision if isinstance(precision, int) else PRECISIONS[precision],
                (self.width, self.height),
                self.frames.astype(np.uintc).tobytes(),
                [(os.fsencode(name), values.tobytes()) for name, values in self.items()],
                list(self.aggregates.items()),
            )

    def save(self, path: PathName) -> None:
        """Stores all of the result, for `Result.load`. The file is replaced whole or not at all."""
        with WRITING:
            columns = {name: json_numbers(values) for name, values in self.items()}
            aggregates = json_numbers(np.array(list(self.aggregates.values())))
            record = {"format": FORMAT, "info": self.info, "models": self.models}
            record |= {"width": self.width, "height": self.height}
            record |= {"aggregates": dict(zip(self.aggregates, aggregates, strict=True))}
            record |= {"frames": self.frames.tolist(), "columns": columns}
            write_text(path, json.dumps(record, allow_nan=False) + "\n")

    @classmethod
    def load(cls, path: PathName) -> "Result":
        """Reads what `save` or a batch stored."""
        try:
            record = json.loads(Path(path).read_bytes())
            if record["format"] != FORMAT:
                raise NewerFormatError(
                    f"{path} has format {record['format']}, and this version reads format {FORMAT}"
                )
            frames = np.array(record["frames"], np.int64)
            columns = {
                name: np.array(values, np.float64).reshape(len(frames))
                for name, values in record["columns"].items()
            }
            aggregates = {name: float(value) for name, value in record["aggregates"].items()}
            size = record["width"], record["height"]
            return cls(columns, frames, *size, record["models"], aggregates, record["info"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise VmafError(f"{path} is not a stored result: {error!r}") from None


class NewerFormatError(VmafError):
    """A stored result that is not damaged, and so must not be replaced."""


def json_numbers(values: Array) -> list[float | str]:
    """JSON has no infinity or NaN, so those become text."""
    finite = np.isfinite(values)
    return [float(v) if ok else str(v) for v, ok in zip(values, finite, strict=True)]


def from_native(scores: "_native.Scores", info: Mapping[str, Any]) -> Result:
    (width, height), models, columns, aggregates = scores
    indices = [np.frombuffer(numbers, np.uintc) for _, numbers, _ in columns]
    frames = np.unique(np.concatenate([np.empty(0, np.int64), *indices]))
    table = {name: np.full(len(frames), np.nan) for name, _, _ in columns}
    for (name, _, values), numbers in zip(columns, indices, strict=True):
        table[name][np.searchsorted(frames, numbers)] = np.frombuffer(values)
    predicted = [name for name in models if name in table]
    return Result(table, frames, width, height, predicted, dict(aggregates), info)
