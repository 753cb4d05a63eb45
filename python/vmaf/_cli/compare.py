import argparse
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vmaf._cli import say
from vmaf._curves import BdRate, bd_rate, convex_hull
from vmaf._errors import VmafError, printable
from vmaf._plots import label, saved, subplot

SUMMARY_FORMAT = 1
LOW_OVERLAP = 0.5
LOWER_IS_BETTER = ("cambi", "speed_", "mse_", "worst_block")

Point = tuple[float, float, str]  # a bitrate, a quality and a file


def column_of(metric: str, names: Collection[str]) -> str:
    """CAMBI's column is named after its options, and under VMAF v1 those differ for each rung."""
    spelt_out = [name for name in names if metric == "cambi" and name.startswith("cambi_")]
    return spelt_out[0] if len(spelt_out) == 1 and metric not in names else metric


def model_of(entry: dict[str, Any]) -> str:
    """The first model, with the options that do not merely describe the encode."""
    model = entry["models"][0]
    options = sorted(model.get("options", {}).items())
    words = [f"{key}={value}" for key, value in options if not key.startswith("cambi.enc_")]
    return ":".join([model.get("version") or model.get("path"), *words])


@dataclass(frozen=True)
class Summary:
    """What `vmaf --summary` wrote."""

    path: Path
    reference: str
    results: list[dict[str, Any]]
    settings: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Summary":
        try:
            record = json.loads(path.read_bytes())
            if record["format"] != SUMMARY_FORMAT:
                raise VmafError(f"{path} has format {record['format']}, not {SUMMARY_FORMAT}")
            results = [{**entry, "metrics": dict(entry["metrics"])} for entry in record["results"]]
            if record.get("partial") or not results:
                raise VmafError(f"{path} is the summary of an unfinished run")
            return cls(path, record["reference"], results, dict(record.get("settings", {})))
        except (ValueError, KeyError, TypeError):
            raise VmafError(f"{path} is not a file that `vmaf --summary` wrote") from None

    def points(self, metric: str, statistic: str) -> list[Point]:
        points = []
        for entry in self.results:
            where = f"{self.path}: {entry.get('distorted')}"
            if not entry.get("bitrate_kbps"):
                raise VmafError(
                    f"{where} has no bitrate, which takes a compressed file with a frame rate"
                )
            pooled = entry["metrics"].get(column_of(metric, entry["metrics"]))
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
    models = {model_of(entry) for entry in entries if entry.get("models")}
    if len(models) > 1:
        found.append(f"the encodes were scored with different models: {', '.join(sorted(models))}")
    for name in sorted(anchor.settings.keys() & test.settings.keys() - {"strict"}):
        ours, theirs = anchor.settings[name], test.settings[name]
        # A run that scaled nothing names no scaler.
        if ours != theirs and (name != "scaler" or (ours and theirs)):
            found.append(f"the runs differ in {name}: {ours} and {theirs}")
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
