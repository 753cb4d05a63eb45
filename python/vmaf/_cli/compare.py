import argparse
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vmaf._cli import say
from vmaf._curves import BdRate, bd_rate, convex_hull
from vmaf._errors import VmafError, printable
from vmaf._plots import label, saved, subplot

SUMMARY_FORMAT = 1
LOW_OVERLAP = 0.5
LOWER_IS_BETTER = ("cambi", "speed_", "mse_")

Point = tuple[float, float, str]  # a bitrate, a quality and a file


@dataclass(frozen=True)
class Summary:
    """What `vmaf --summary` wrote."""

    path: Path
    reference: str
    results: list[dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "Summary":
        try:
            record = json.loads(path.read_bytes())
            if record["format"] != SUMMARY_FORMAT:
                raise VmafError(f"{path} has format {record['format']}, not {SUMMARY_FORMAT}")
            results = [{**entry, "metrics": dict(entry["metrics"])} for entry in record["results"]]
            if record.get("partial") or not results:
                raise VmafError(f"{path} is the summary of an unfinished run")
            return cls(path, record["reference"], results)
        except (ValueError, KeyError, TypeError):
            raise VmafError(f"{path} is not a file that `vmaf --summary` wrote") from None

    def points(self, metric: str, statistic: str) -> list[Point]:
        points = []
        for entry in self.results:
            where = f"{self.path}: {entry.get('distorted')}"
            if not entry.get("bitrate_kbps"):
                raise VmafError(f"{where} has no bitrate; score the encode, not a decoded copy")
            pooled = entry["metrics"].get(metric)
            if not isinstance(pooled, dict):
                raise VmafError(f"{where} has no {metric}, only {', '.join(entry['metrics'])}")
            if statistic not in pooled:
                raise VmafError(f"{where} has no {statistic}, only {', '.join(pooled)}")
            points.append((entry["bitrate_kbps"], pooled[statistic], entry.get("distorted", "")))
        return points


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("anchor", type=Path, help="the --summary of one encoder's ladder")
    add("test", type=Path, help="that of the encoder to be judged")
    add("--metric", help="a name in the summaries (default: vmaf)")
    add("--statistic", default="mean", help="such as harmonic_mean or p5 (default: mean)")
    add("--hull", action="store_true", help="use only each ladder's convex hull")
    add("--plot", type=Path, metavar="FILE", help="draw both curves, as PNG, SVG or PDF")
    add("--json", action="store_true", help="print the figures as JSON")


def doubts(anchor: Summary, test: Summary, result: BdRate) -> list[str]:
    found = []
    if Path(anchor.reference).name != Path(test.reference).name:
        found.append(f"the references differ: {anchor.reference} and {test.reference}")
    entries = anchor.results + test.results
    if len({entry.get("frames") for entry in entries}) > 1:
        found.append("the encodes do not all have the same number of frames")
    models = {m.get("version") or m.get("path") for e in entries for m in e.get("models", [])[:1]}
    if len(models) > 1:
        found.append(f"the encodes were scored with different models: {', '.join(sorted(models))}")
    for entry in entries:
        found += [f"{entry.get('distorted')}: {line}" for line in entry.get("warnings", [])]
    if result.overlap < LOW_OVERLAP:
        found.append(f"the curves share only {result.overlap:.0%} of their range of quality")
    return found


def plot(
    path: Path, ladders: list[tuple[Path, list[Point], list[Point]]], result: BdRate, quality: str
) -> None:
    """Each ladder is a summary's path, all its points, and those that were used."""
    axes = subplot(path)
    lines = []
    for _, points, used in ladders:
        rates, qualities, _names = zip(*sorted(used), strict=True)
        lines += axes.plot(rates, qualities, "o-")
        for rate, value, _name in set(points) - set(used):
            axes.plot(rate, value, "o", markerfacecolor="none", color=lines[-1].get_color())
    band = axes.axhspan(result.low, result.high, color="grey", alpha=0.12, linewidth=0)
    names = [label(str(summary)) for summary, _, _ in ladders]
    axes.legend([*lines, band], [f"anchor: {names[0]}", f"test: {names[1]}", "range compared"])
    axes.set(xscale="log", xlabel="bitrate (kbit/s)", ylabel=label(quality))
    axes.set_title(f"BD-rate {result.percent:+.2f}%")
    axes.xaxis.get_major_locator().set_params(subs=(1, 2, 5))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    try:
        saved(axes, path)
    except ValueError as error:
        raise VmafError(f"{path}: {error}") from None


def run(arguments: argparse.Namespace) -> int:
    anchor, test = Summary.read(arguments.anchor), Summary.read(arguments.test)
    names = anchor.results[0]["metrics"]
    stood_in = "vmaf" not in names and "vmaf_approx" in names
    metric = arguments.metric or ("vmaf_approx" if stood_in else "vmaf")
    lower = metric.startswith(LOWER_IS_BETTER)
    ladders = []
    for summary in (anchor, test):
        points = summary.points(metric, arguments.statistic)
        used = convex_hull(points, lower_is_better=lower) if arguments.hull else points
        ladders.append((summary.path, points, used))
    result = bd_rate(ladders[0][2], ladders[1][2], lower_is_better=lower)

    for line in doubts(anchor, test, result):
        say(f"warning: {line}")
    quality = f"{metric}.{arguments.statistic}"
    if arguments.json:
        curves = {"anchor": sorted(ladders[0][2]), "test": sorted(ladders[1][2])}
        print(json.dumps({"format": 1, "quality": quality, **asdict(result), **curves}))
    else:
        print(printable(f"BD-rate by {quality}: {result}"))
    if arguments.plot:
        plot(arguments.plot, ladders, result, quality)
    return 0
