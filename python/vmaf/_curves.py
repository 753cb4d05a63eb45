"""Curves of quality against bitrate: the Bjøntegaard delta rate, and the convex hull."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from vmaf._errors import VmafError

Array = NDArray[np.float64]
# A bitrate, a quality, and then anything else, such as a label.
Point = TypeVar("Point", bound=Sequence[Any])


@dataclass(frozen=True)
class BdRate:
    """How much more bitrate the test needs than the anchor for the same quality."""

    percent: float  # negative when the test saves bits
    low: float  # the range of quality that both curves cover, over which that is the mean
    high: float
    overlap: float  # that range as a share of the range that either covers

    def __float__(self) -> float:
        return self.percent

    def __str__(self) -> str:
        return (
            f"{self.percent:+.2f}% bitrate at qualities from {self.low:.6g} to {self.high:.6g} "
            f"({self.overlap:.0%} overlap)"
        )


def coordinates(point: Sequence[Any], name: str, sign: int) -> tuple[float, float]:
    """The rate, and the quality turned so that more is better."""
    try:
        rate, quality = float(point[0]), float(point[1])
    except (TypeError, ValueError, IndexError):
        raise VmafError(f"{name}: {point!r} is not a pair of a bitrate and a quality") from None
    if not (0 < rate < math.inf and math.isfinite(quality)):
        raise VmafError(f"{name}: {point!r} needs a positive bitrate and a finite quality")
    return rate, sign * quality


def rising_curve(points: Iterable[Sequence[Any]], name: str, sign: int) -> tuple[Array, Array]:
    """Qualities, and the logarithms of their rates."""
    ordered = sorted({coordinates(point, name, sign) for point in points})
    if len(ordered) < 2:
        raise VmafError(f"{name} needs at least two different points, and has {len(ordered)}")
    for (rate, quality), (next_rate, next_quality) in pairwise(ordered):
        if next_rate == rate or next_quality <= quality:
            raise VmafError(
                f"{name} is not monotonic: bitrate {rate:.6g} gives {sign * quality:.6g}, and "
                f"{next_rate:.6g} gives {sign * next_quality:.6g}; drop a point, or take the "
                "convex hull"
            )
    rates, qualities = np.array(ordered).T
    return qualities, np.log(rates)


def pchip_slopes(x: Array, y: Array) -> Array:
    """The derivatives at the knots of the shape-preserving cubic through rising points."""
    h = np.diff(x)
    secants = np.diff(y) / h
    if len(h) == 1:
        return np.repeat(secants, 2)
    left, right = 2 * h[1:] + h[:-1], h[1:] + 2 * h[:-1]
    inner = (left + right) / (left / secants[:-1] + right / secants[1:])
    first, last = (
        max(0, ((2 * h[i] + h[j]) * secants[i] - h[i] * secants[j]) / (h[i] + h[j]))
        for i, j in ((0, 1), (-1, -2))
    )
    return np.array([first, *inner, last])


def pchip_mean(x: Array, y: Array, low: float, high: float) -> float:
    """The exact mean of that cubic from `low` to `high`."""
    h, rise, slopes = np.diff(x), np.diff(y), pchip_slopes(x, y)
    start, end = slopes[:-1] * h, slopes[1:] * h
    square, cube = 3 * rise - 2 * start - end, start + end - 2 * rise

    def area_up_to(limit: float) -> float:
        t = np.clip((limit - x[:-1]) / h, 0, 1)
        return float(np.sum(h * t * (y[:-1] + t * (start / 2 + t * (square / 3 + t * cube / 4)))))

    return (area_up_to(high) - area_up_to(low)) / (high - low)


def bd_rate(
    anchor: Iterable[Sequence[Any]], test: Iterable[Sequence[Any]], *, lower_is_better: bool = False
) -> BdRate:
    """The Bjøntegaard delta rate of `test` against `anchor`, with PCHIP interpolation.

    Each is two or more (bitrate, quality) points, in any order. Curves that share no range of
    quality, or whose quality does not improve with every step in bitrate, raise VmafError.
    """
    sign = -1 if lower_is_better else 1
    curves = rising_curve(anchor, "the anchor", sign), rising_curve(test, "the test", sign)
    starts, ends = ([float(x[i]) for x, _ in curves] for i in (0, -1))
    low, high = max(starts), min(ends)
    if low >= high:
        spans = [f"{sign * x[0]:.6g} to {sign * x[-1]:.6g}" for x, _ in curves]
        raise VmafError(
            f"the curves do not overlap: the anchor's quality runs from {spans[0]}, and the "
            f"test's from {spans[1]}"
        )
    anchor_mean, test_mean = (pchip_mean(x, y, low, high) for x, y in curves)
    return BdRate(
        percent=100 * math.expm1(test_mean - anchor_mean),
        low=min(sign * low, sign * high),
        high=max(sign * low, sign * high),
        overlap=(high - low) / (max(ends) - min(starts)),
    )


def convex_hull(points: Iterable[Point], *, lower_is_better: bool = False) -> list[Point]:
    """The rungs of a ladder that no other rung, or mix of two, beats; by rising bitrate.

    A point is (bitrate, quality, ...), and is returned as it came, so it can carry a label.
    """
    sign = -1 if lower_is_better else 1
    rungs = [(*coordinates(point, "the ladder", sign), point) for point in points]
    hull: list[tuple[float, float, Point]] = []
    for rate, quality, point in sorted(rungs, key=lambda rung: (rung[0], -rung[1])):
        if hull and quality <= hull[-1][1]:
            continue
        while len(hull) > 1:
            (rate0, quality0, _), (rate1, quality1, _) = hull[-2:]
            if (quality1 - quality0) * (rate - rate0) >= (quality - quality0) * (rate1 - rate0):
                break
            hull.pop()
        hull.append((rate, quality, point))
    return [point for _, _, point in hull]
