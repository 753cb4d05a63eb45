"""Checks and times the CUDA backend on this machine's GPU, and prints one table."""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from devtools import cuda, gpu_checks, gpu_kit, gpu_rows, meson, models, prepare, sim
from devtools.gpu_checks import Rig, UnavailableError
from devtools.project import ROOT, DevError, cores, say
from devtools.tally import totals

FOLDER = ROOT / "build-gpu"
PROGRAMS = ["test/checker/checker", "test/bench/gpu_bench"]
SECONDS = 570  # for the build and all checks on a GPU
SHOWN_LINES = 12  # of a failure; the log has the rest

Check = tuple[str, Callable[[Rig], str]]


@dataclass(frozen=True)
class Result:
    verdict: str
    name: str
    detail: str


def build_for_gpu() -> dict[str, str]:
    """Installs and downloads nothing. Returns the variables that its programs need."""
    architectures = cuda.gpu_architectures()
    if not architectures:
        raise DevError("nvidia-smi shows no GPU that nvcc knows; --sim runs on the simulator")
    options = {"enable_cuda": "true", "gpu_architectures": ",".join(architectures)}
    meson.configure(FOLDER, options, env=gpu_kit.build_environment())
    if not twins(FOLDER):
        raise DevError(f"cmocka was not found: delete {FOLDER.name}/, and see --prepare in --help")
    targets = [cuda.target(FOLDER, name) for name in PROGRAMS]
    meson.compile_targets(FOLDER, [prepare.CLI_TARGET, *targets])
    folders = [gpu_kit.shared() / "models", *models.search_path()]
    return {"VMAF_MODEL_PATH": ":".join(map(str, folders))}


def twins(folder: Path) -> list[str]:
    """The build gives each twin a test of its kernels."""
    names = (test["name"] for test in meson.introspect(folder, "tests"))
    return [match[1] for name in names if (match := re.fullmatch(r"kernels_(\w+)_cuda", name))]


def speed_check(row: gpu_rows.Speed) -> Check:
    name = f"speed: {row.work.name}, {row.size[1]}p, {row.depth}-bit, {row.memory}"
    return name, partial(gpu_checks.speed, row=row)


def stages(names: Sequence[str], simulated: bool) -> list[list[Check]]:
    """The checks of a stage run side by side. Those that may take longest come last."""
    every = gpu_rows.of_features("every twin", *names)
    exact: list[Check] = [
        *((f"kernels: {name}", partial(gpu_checks.kernels, twin=name)) for name in names),
        *(
            (f"parity: {work.name}", partial(gpu_checks.parity, work=work))
            for work in [every, *gpu_rows.PARITY]
        ),
        *(
            (
                f"parity: {row.work.name}, {row.depth}-bit, {row.memory}",
                partial(gpu_checks.arrival_parity, row=row),
            )
            for row in [gpu_rows.Speed(every, depth=10, frames=20), *gpu_rows.ARRIVALS]
        ),
        ("conformance", gpu_checks.conformance),
    ]
    alone = [gpu_rows.Speed(gpu_rows.of_features(name, name)) for name in names]
    timed = [speed_check(row) for row in gpu_rows.SPEEDS + alone]
    sanitized: list[Check] = [
        (
            f"compute-sanitizer: {tool}, {work.name}, {depth}-bit",
            partial(gpu_checks.sanitizer, tool=tool, work=work, depth=depth),
        )
        for tool in ("memcheck", "racecheck")
        for work, depth in ((every, 8), (every, 10), (gpu_rows.OPTIONS, 8))
    ]
    profiled: Check = ("Nsight Compute: VMAF", partial(gpu_checks.profile, work=gpu_rows.VMAF))
    return [exact, *([timed] if simulated else ([row] for row in timed)), [profiled], sanitized]


def attempt(rig: Rig, check: Check) -> Result:
    name, function = check
    try:
        return Result("ok", name, function(rig))
    except UnavailableError as reason:
        return Result("SKIP", name, str(reason))
    except DevError as error:
        cause, *output = str(error).splitlines()
        say("\n  ".join([f"{name}: {cause}", *output[-SHOWN_LINES:]]))
        return Result("FAIL", name, cause)


def table(results: list[Result]) -> str:
    width = max(len(result.name) for result in results)
    lines = [f"{row.verdict:4}  {row.name:{width}}  {row.detail}" for row in results]
    verdicts = [row.verdict for row in results]
    return "\n".join([*lines, totals(*map(verdicts.count, ("ok", "FAIL", "SKIP")))])


def check_all(simulated: bool, output: Path | None) -> int:
    if reason := cuda.why_absent():
        raise DevError(f"gpu-check needs the CUDA toolkit, but {reason}")
    started = time.monotonic()
    folder = prepare.BUILD if simulated else FOLDER
    env = sim.environment(PROGRAMS) if simulated else build_for_gpu()
    output = (output or folder / "gpu-check").resolve()
    output.mkdir(parents=True, exist_ok=True)
    for name in ("log.txt", "kernels.ncu-rep"):
        (output / name).unlink(missing_ok=True)
    checker, bench = (folder / cuda.target(folder, name) for name in PROGRAMS)
    deadline = (time.monotonic() if simulated else started) + SECONDS
    rig = Rig(folder / prepare.CLI_TARGET, checker, bench, env, simulated, output, deadline)

    say(f"checking on {'the simulator' if simulated else 'GPU 0'}; the log is {output}/log.txt")
    with ThreadPoolExecutor(min(cores(), 8)) as pool:
        results = [
            result
            for stage in stages(twins(folder), simulated)
            for result in pool.map(partial(attempt, rig), stage)
        ]
    (output / "table.txt").write_text(f"{table(results)}\n")
    print(table(results))
    return int(any(result.verdict == "FAIL" for result in results))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tools/dev gpu-check", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--prepare", action="store_true", help=gpu_kit.__doc__)
    mode.add_argument("--sim", action="store_true", help="on the simulator, small and untimed")
    parser.add_argument("--output", type=Path, help="a folder for the table, log and profile")
    options = parser.parse_args(arguments)
    if options.prepare:
        size = gpu_kit.prepare()
        say(f"take {gpu_kit.FOLDER.relative_to(ROOT)}/ along: {size / 1e6:.1f} MB")
        return 0
    return check_all(options.sim, options.output)
