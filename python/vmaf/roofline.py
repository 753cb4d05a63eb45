"""An instruction roofline for each kernel in an Nsight Compute report.

An operation is one lane of one instruction, of any type, so that integer work counts. The compute
roof is the rate at which the kernel's own mix of instructions would fill its busiest pipe. The
memory roof is its intensity times the peak DRAM bandwidth.
"""

import argparse
import importlib
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from vmaf._cli import exit_status

CAPTURE = "ncu --section-folder resource --section VmafRoofline -o REPORT vmaf --backend cuda ..."
LANES = 32

DURATION = "gpu__time_duration.sum"  # nanoseconds
INSTRUCTIONS = "smsp__inst_executed.sum"  # for each warp
BANDWIDTH = "dram__bytes.sum.per_second"
PEAK_PER_CYCLE = "dram__bytes.sum.peak_sustained"
DRAM_CLOCK = "dram__cycles_elapsed.avg.per_second"
INTEGER = "smsp__sass_thread_inst_executed_op_integer_pred_on.sum"
PIPES = {
    pipe: f"sm__{counter}.avg.pct_of_peak_sustained_elapsed"
    for pipe, counter in {
        "issue": "inst_executed",
        "alu": "pipe_alu_cycles_active",
        "fma": "pipe_fma_cycles_active",
        "fmaheavy": "pipe_fmaheavy_cycles_active",
        "fp64": "pipe_fp64_cycles_active",
        "xu": "inst_executed_pipe_xu",
        "lsu": "inst_executed_pipe_lsu",
    }.items()
}
# Older chips have no fmaheavy pipe, and `ncu --set full` does not collect the others.
OPTIONAL = {INTEGER, PIPES["fmaheavy"], PIPES["xu"], PIPES["lsu"]}
METRICS = (DURATION, INSTRUCTIONS, BANDWIDTH, PEAK_PER_CYCLE, DRAM_CLOCK, INTEGER, *PIPES.values())

Launch = Mapping[str, float]


class RooflineError(Exception):
    """A problem that the user can mend."""


@dataclass(frozen=True)
class Kernel:
    """The sum of a kernel's launches. Rates are for a second."""

    name: str
    launches: int
    seconds: float
    operations: float
    integer_operations: float | None
    bandwidth: float
    peak_bandwidth: float
    pipe: str  # the busiest
    pipe_load: float  # 0 to 1

    @property
    def rate(self) -> float:
        return self.operations / self.seconds

    @property
    def peak_rate(self) -> float:
        return self.rate / self.pipe_load

    @property
    def intensity(self) -> float:
        """Operations for each byte of DRAM traffic."""
        return self.rate / self.bandwidth if self.bandwidth else math.inf

    @property
    def bound(self) -> str:
        """Which roof is the lower at this intensity."""
        return "memory" if self.intensity * self.peak_bandwidth < self.peak_rate else "compute"


def summarise(name: str, launches: Sequence[Launch]) -> Kernel:
    """Adds up counts, and averages rates over time."""
    present = {metric for metric in METRICS if all(metric in launch for launch in launches)}
    if missing := [metric for metric in METRICS if metric not in present | OPTIONAL]:
        raise RooflineError(f"{name} lacks {', '.join(missing)}; capture it with: {CAPTURE}")

    def total(*factors: str) -> float:
        return sum(math.prod(launch[metric] for metric in factors) for launch in launches)

    duration = total(DURATION)
    busy = {pipe: total(DURATION, metric) for pipe, metric in PIPES.items() if metric in present}
    pipe = max(busy, key=busy.__getitem__)
    if not busy[pipe] or not total(PEAK_PER_CYCLE, DRAM_CLOCK):
        raise RooflineError(f"the counters of {name} are zero; capture it with: {CAPTURE}")
    return Kernel(
        name=name,
        launches=len(launches),
        seconds=duration / 1e9,
        operations=LANES * total(INSTRUCTIONS),
        integer_operations=total(INTEGER) if INTEGER in present else None,
        bandwidth=total(DURATION, BANDWIDTH) / duration,
        peak_bandwidth=total(DURATION, PEAK_PER_CYCLE, DRAM_CLOCK) / duration,
        pipe=pipe,
        pipe_load=busy[pipe] / duration / 100,
    )


def require(module: str, remedy: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise RooflineError(f"{error}; {remedy}") from error


def read_launches(path: Path) -> Iterator[tuple[str, Launch]]:
    """Each launch's kernel, and those of METRICS that have a value."""
    ncu_report = require(
        "ncu_report", "pip install ncu-report, or put Nsight Compute's extras/python on PYTHONPATH"
    )
    path.open("rb").close()  # for the system's own account of a file that cannot be read
    try:
        report = ncu_report.load_report(str(path))
    except (OSError, RuntimeError) as error:
        raise RooflineError(f"{path} is not an Nsight Compute report: {error}") from error
    for actions in report:
        for action in actions:
            found = {name: action.metric_by_name(name) for name in METRICS}
            values = {name: m.as_double() for name, m in found.items() if m is not None}
            yield action.name(), {name: v for name, v in values.items() if math.isfinite(v)}


def load(path: Path) -> list[Kernel]:
    """The report's kernels, the one that takes longest first."""
    launches: dict[str, list[Launch]] = {}
    for name, launch in read_launches(path):
        launches.setdefault(name, []).append(launch)
    if not launches:
        raise RooflineError(f"{path} holds no kernel; capture one with: {CAPTURE}")
    kernels = [summarise(name, group) for name, group in launches.items()]
    return sorted(kernels, key=lambda kernel: -kernel.seconds)


def cells(kernel: Kernel) -> dict[str, str]:
    integer = kernel.integer_operations
    return {
        "kernel": kernel.name,
        "launches": str(kernel.launches),
        "total us": f"{kernel.seconds * 1e6:.1f}",
        "op/byte": f"{kernel.intensity:.2f}",
        "integer": "-" if integer is None else f"{integer / kernel.operations:.0%}",
        "Gop/s": f"{kernel.rate / 1e9:.0f}",
        "peak Gop/s": f"{kernel.peak_rate / 1e9:.0f}",
        "pipe": kernel.pipe,
        "GB/s": f"{kernel.bandwidth / 1e9:.1f}",
        "peak GB/s": f"{kernel.peak_bandwidth / 1e9:.1f}",
        "bound": kernel.bound,
    }


def table(kernels: Sequence[Kernel]) -> str:
    rows = [list(cells(kernels[0])), *(list(cells(kernel).values()) for kernel in kernels)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows
    )


def plot(kernels: Sequence[Kernel], path: Path) -> None:
    """Draws each kernel as a point under its own roof. One with no DRAM traffic is at the right."""
    figure = require("matplotlib.figure", "pip install matplotlib").Figure(figsize=(9, 5.5))
    axes = figure.subplots()
    ridges = [kernel.peak_rate / kernel.peak_bandwidth for kernel in kernels]
    spread = ridges + [kernel.intensity for kernel in kernels if kernel.bandwidth]
    left, right = min(spread) / 4, max(spread) * 4
    for kernel, ridge in zip(kernels, ridges, strict=True):
        roof = [left * kernel.peak_bandwidth / 1e9] + 2 * [kernel.peak_rate / 1e9]
        (line,) = axes.loglog([left, ridge, right], roof, linewidth=1)
        label = f"{kernel.name} ({kernel.bound})".replace("$", r"\$")
        point = min(kernel.intensity, right), kernel.rate / 1e9
        axes.plot(*point, "o", color=line.get_color(), label=label)
    axes.set(xlabel="operations per DRAM byte", ylabel="Gop/s", title="Instruction roofline")
    axes.grid(which="both", alpha=0.2)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    try:
        figure.savefig(path, dpi=120, bbox_inches="tight")
    except ValueError as error:
        raise RooflineError(f"{path}: {error}") from error


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m vmaf.roofline", description=__doc__)
    parser.add_argument("report", metavar="REPORT.ncu-rep", type=Path, help=f"from: {CAPTURE}")
    parser.add_argument("--plot", metavar="FILE.png", type=Path, help="also draw the roofline")
    options = parser.parse_args(arguments)
    try:
        kernels = load(options.report)
        print(table(kernels), flush=True)
        if options.plot:
            plot(kernels, options.plot)
    except BrokenPipeError:
        raise
    except (RooflineError, OSError) as error:
        print(f"roofline: error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(exit_status(main))
