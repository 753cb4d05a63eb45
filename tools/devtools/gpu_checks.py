"""The checks of gpu-check. Each returns what it found, or raises."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools import cuda, gpu_kit, synthetic
from devtools.gpu_rows import HD, SMALL, Speed, Work
from devtools.project import Command, DevError, capture

ON_CPU, ON_GPU = "--no_cuda", "--backend=cuda"


class UnavailableError(Exception):
    """The machine lacks what the check needs."""


@dataclass(frozen=True)
class Rig:
    vmaf: Path
    checker: Path
    bench: Path
    env: Mapping[str, str]
    simulated: bool
    output: Path  # for the log and the profile
    deadline: float  # of time.monotonic()

    def run(self, command: Command, unsupported: str = "") -> str:
        """The program's output, which is also logged. If it matches `unsupported`, a skip."""
        try:
            done = capture(command, env=self.env, timeout=max(0, self.deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            raise DevError("time ran out") from None
        with (self.output / "log.txt").open("a") as log:
            log.write(f"$ {' '.join(map(str, command))}\n{done.stdout}\n")
        if unsupported and (refusal := re.search(unsupported, done.stdout)):
            raise UnavailableError(f"the tool cannot use this GPU: {refusal[0]}")
        if done.returncode:
            raise DevError(f"exit status {done.returncode}\n{done.stdout}")
        return done.stdout

    def arguments(self, work: Work) -> Sequence[str]:
        listing = capture([self.vmaf, "--list-models"], env=self.env).stdout
        for model in work.models:
            if not re.search(rf"(?m)^{re.escape(model)} +(built in|installed)", listing):
                raise UnavailableError(f"{model} is not installed")
        return work.arguments

    def bench_command(self, speed: Speed) -> Command:
        (width, height), frames = (SMALL, 2) if self.simulated else (speed.size, speed.frames)
        flags = f"--width={width} --height={height} --depth={speed.depth} --frames={frames}"
        return [self.bench, *flags.split(), f"--memory={speed.memory}", *self.arguments(speed.work)]

    def gpu_tool(self, name: str) -> str:
        if self.simulated:
            raise UnavailableError("it needs a real GPU")
        if path := cuda.tool(name):
            return path
        raise UnavailableError(f"{name} was not found")


def require_gpu(output: str, on_cpu: str = "") -> None:
    """An extractor that fell back to the CPU would pass every comparison."""
    passes = re.search(r"(?m)^backend: .*\bcpu \(.*?\): (.*)", output)
    if passes and passes[1] != on_cpu:
        raise DevError(f"a twin was not used; on the CPU: {passes[1]}")


def kernels(rig: Rig, twin: str) -> str:
    output = rig.run([rig.checker, "--isa=cuda", f"--thin={64 if rig.simulated else 1}", twin])
    # The checker skips a GPU that it cannot open, and that is a failure here.
    runs = re.search(r"(?m)^ok .* (\d+ runs)$", output)
    if not runs:
        raise DevError(f"no kernel ran\n{output}")
    return runs[1]


def same_scores(rig: Rig, command: Command, gpu_flags: Sequence[str], on_cpu: str = "") -> str:
    with tempfile.TemporaryDirectory() as folder:
        cpu_log, gpu_log = Path(folder, "cpu.csv"), Path(folder, "gpu.csv")
        rig.run([*command, ON_CPU, "--output", cpu_log])
        output = rig.run([*command, *gpu_flags, "--output", gpu_log])
        want, got = (
            [line.split(",") for line in log.read_text().splitlines()] for log in (cpu_log, gpu_log)
        )
    if got != want:
        faults = [
            f"frame {wanted[0]}: {name} is {a}, not {b}"
            for row, wanted in zip(got[1:], want[1:], strict=False)
            for name, a, b in zip(want[0], row, wanted, strict=False)
            if a != b
        ]
        raise DevError("\n".join(faults or ["the logs have different rows or columns"]))
    require_gpu(output, on_cpu)
    count = sum(bool(score) for row in want[1:] for score in row[1:])
    return f"{count} scores"


def parity(rig: Rig, work: Work) -> str:
    name, size, frames = ("gpu_small", SMALL, 2) if rig.simulated else ("gpu_hd", HD, 12)
    ref, dist = synthetic.pair(name, *size, frames)
    flags = ["--precision=max", *rig.arguments(work), *([] if work.models else ["-n"])]
    return same_scores(rig, [rig.vmaf, "-r", ref, "-d", dist, *flags], [ON_GPU])


def arrival_parity(rig: Rig, row: Speed) -> str:
    return same_scores(rig, rig.bench_command(row), [], row.work.on_cpu)


def conformance(rig: Rig) -> str:
    shared = gpu_kit.shared()
    listing = shared / "conformance/cases.jsonl"
    if not listing.exists():
        raise UnavailableError("there is no ../shared")
    cases = [json.loads(line) for line in listing.read_text().splitlines()]
    has_ffmpeg = shutil.which("ffmpeg") is not None

    def can_run(clip: str, filtered: bool) -> bool:
        plain = clip.endswith(".y4m") and not filtered
        return (shared / "clips" / clip).exists() and (plain or has_ffmpeg)

    names = [case["name"] for case in cases if can_run(case["ref"], bool(case.get("filter")))]
    chosen = names[:1] if rig.simulated else names
    only = "|".join(f"^{re.escape(name)}$" for name in chosen)
    output = rig.run(
        [sys.executable, shared / "bin/conform", rig.vmaf, "--only", only, "--", ON_GPU]
    )
    absent = len(cases) - len(names)
    return f"{output.split()[0]} of {len(cases)} cases" + (
        f"; {absent} lack FFmpeg or their clips" if absent else ""
    )


def speed(rig: Rig, row: Speed) -> str:
    output = rig.run(rig.bench_command(row))
    require_gpu(output)
    fps = float(re.findall(r"(?m)^fps: (.*)", output)[0])
    target = f"; H100 target {row.target}" if row.target else ""
    if rig.simulated:
        return f"runs, untimed{target}"
    found = f"{fps:.0f} fps{target}"
    if row.target and fps < row.target and re.search(r"cuda \(.*\bH[12]00\b", output):
        raise DevError(found)
    return found


def sanitizer(rig: Rig, tool: str, work: Work, depth: int) -> str:
    command = [rig.gpu_tool("compute-sanitizer"), "--tool", tool, "--error-exitcode", "1"]
    row = Speed(work, SMALL, depth, "decoder", frames=3)
    rig.run([*command, *rig.bench_command(row)], "Device not supported")
    return "clean"


def profile(rig: Rig, work: Work) -> str:
    report = rig.output / "kernels.ncu-rep"
    command = [rig.gpu_tool("ncu"), "--set", "full", "--clock-control", "none", "-f", "-o"]
    refusals = "ERR_NVGPUCTRPERM|Failed to initialize the profiler"
    rig.run([*command, report, *rig.bench_command(Speed(work, frames=2))], refusals)
    if not report.exists():
        raise DevError("ncu wrote no report")
    return str(report)
