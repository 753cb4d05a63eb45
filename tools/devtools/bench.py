"""Times whole runs of vmaf, alone or in turns with a libvmaf binary, and compares their scores."""

import argparse
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from devtools import bench_clips, bench_rows, cuda, meson, packages, prepare
from devtools.bench_rows import Row
from devtools.measure import Measurement, disagreement, in_turn, measure
from devtools.project import DevError, say

COLUMNS = ["ms/frame", "peak MB"]
PEER_COLUMNS = ["peer ms", "peer MB", "speed-up", "memory", "scores"]


def best_of(runs: Sequence[Measurement]) -> Measurement:
    """The least time with the most memory."""
    fastest = min(run.ms_per_frame for run in runs)
    return Measurement(fastest, max(run.peak_mb for run in runs), runs[0].scores)


def clips_of(row: Row, clips: Sequence[Path]) -> list[Path]:
    """The reference, and then each encode."""
    pair = [bench_clips.converted(clip, row.clips) for clip in clips]
    return pair + [bench_clips.converted(clips[1], variant) for variant in row.encodes]


def run_vmaf(row: Row, program: Path, is_peer: bool, clips: Sequence[Path]) -> Measurement:
    """We take a ladder in one run, and the peer in one for each encode."""
    ref, *encodes = clips_of(row, clips)
    command = [str(program), "-r", str(ref), f"--threads={row.threads}", *row.arguments.split()]
    if is_peer or not row.encodes:
        return in_turn([measure([*command, "-d", encode]) for encode in encodes])
    command += [f"--distorted={encode}" for encode in encodes]
    return measure(command, names=[encode.stem for encode in encodes])


def run_contexts(row: Row, program: Path, is_peer: bool) -> Measurement:
    """The same program on either library. The peer's is where its build or its install has it."""
    target = cuda.target(prepare.BUILD, "test/bench/context_bench")
    meson.compile_targets(prepare.BUILD, [target])
    command = [str(prepare.BUILD / target), str(row.contexts)]
    if is_peer:
        root = program.resolve().parents[1]
        libraries = [*root.glob("src/libvmaf.so.3"), *root.glob("lib*/**/libvmaf.so.3")]
        if not libraries:
            raise DevError(f"there is no libvmaf.so.3 in src/ or lib/ of {root}")
        command = ["env", f"LD_PRELOAD={libraries[0]}", *command]
    run = measure(command, log_flags=())
    return replace(run, ms_per_frame=run.ms_per_frame / row.contexts)


def time_row(
    row: Row, programs: Sequence[Path], clips: Sequence[Path], repeats: int
) -> list[Measurement]:
    """A result for each program. They take turns, so that a busy spell slows them alike."""
    rounds = [
        [
            run_contexts(row, program, i > 0)
            if row.contexts
            else run_vmaf(row, program, i > 0, clips)
            for i, program in enumerate(programs)
        ]
        for _ in range(repeats)
    ]
    return [best_of(runs) for runs in zip(*rounds, strict=True)]


def print_line(name: str, cells: Sequence[str]) -> None:
    width = max(len(row.name) for row in bench_rows.ROWS)
    print(f"| {name:{width}} |", *(f"{cell:>9} |" for cell in cells), flush=True)


def agreement(row: Row, ours: Measurement, peer: Measurement) -> tuple[str, str | None]:
    """The table's word for the scores, and how they disagree, if they do."""
    if fault := disagreement(ours.scores, peer.scores, row.tolerance):
        return "DIFFER", fault
    return "same" if ours.scores == peer.scores else f"<= {row.tolerance:g}", None


def report_row(
    row: Row, results: Sequence[Measurement], scalar_peer: Callable[[Row], Measurement]
) -> str | None:
    """Prints the row's line, and returns how the scores disagree, if they do. libvmaf's vector
    code sometimes departs from its scalar code, which then decides."""
    cells = [cell for run in results for cell in (f"{run.ms_per_frame:.2f}", f"{run.peak_mb:.1f}")]
    fault = None
    if len(results) == 2:
        ours, peer = results
        word, fault = agreement(row, ours, peer)
        if fault and not row.contexts:
            word, fault = agreement(row, ours, scalar_peer(row))
            word += " (C)"
        cells += [f"{peer.ms_per_frame / ours.ms_per_frame:.2f}x"]
        cells += [f"{ours.peak_mb / peer.peak_mb:.2f}x", word]
    print_line(row.name, cells)
    return fault


def run_table(rows: list[Row], programs: list[Path], clips: Sequence[Path], repeats: int) -> int:
    def scalar_peer(row: Row) -> Measurement:
        scalar = replace(row, arguments=f"{row.arguments} --cpumask 255")
        return run_vmaf(scalar, programs[1], True, clips)

    columns = COLUMNS + (PEER_COLUMNS if len(programs) == 2 else [])
    print_line("row", columns)
    print_line("---", ["---:"] * len(columns))
    results: dict[str, list[Measurement]] = {}
    faults = []
    for row in rows:
        try:
            results[row.name] = time_row(row, programs, clips, repeats)
            if fault := report_row(row, results[row.name], scalar_peer):
                faults.append(f"{row.name}: {fault}")
        except DevError as error:
            print_line(row.name, ["failed"] * len(columns))
            faults.append(f"{row.name}: {error}")
    for row in rows:
        if row.name in results and row.baseline in results:
            pairs = zip(("vmaf", "peer"), results[row.baseline], results[row.name], strict=False)
            gains = (f"{who} {a.ms_per_frame / b.ms_per_frame:.2f}x" for who, a, b in pairs)
            print(f"\n{row.name} against {row.baseline}: {', '.join(gains)}")
    for message in faults:
        say(message)
    return int(bool(faults))


def parse(arguments: list[str]) -> argparse.Namespace:
    names = " ".join(row.name for row in bench_rows.ROWS)
    parser = argparse.ArgumentParser(
        "tools/dev bench", description=__doc__, epilog=f"rows: {names}"
    )
    parser.add_argument("--peer", metavar="PATH", help="libvmaf's vmaf command")
    parser.add_argument("--clips", nargs=2, type=Path, metavar=("REF", "DIST"))
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="best of N (default 5)")
    parser.add_argument(
        "--rows",
        default=bench_rows.DEFAULT_PATTERN,
        metavar="REGEX",
        help="the rows to time (default %(default)s; . for all)",
    )
    options = parser.parse_args(arguments)
    if options.runs < 1:
        parser.error(f"--runs {options.runs}: must be at least 1")
    if options.peer is not None:
        options.peer = shutil.which(options.peer) or parser.error(
            f"--peer {options.peer}: not an executable file"
        )
    for clip in options.clips or []:
        if not clip.is_file():
            parser.error(f"--clips {clip}: not a regular file")
    return options


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    rows = bench_rows.select(options.rows)
    programs = [prepare.cli(packages.BENCH)]
    programs += [Path(options.peer).absolute()] if options.peer else []
    clips = options.clips or bench_clips.default_pair()
    # Converting first keeps its messages out of the table, and its disk writes out of the timings.
    for row in rows:
        clips_of(row, clips)
    print(f"{clips[0].name} and {clips[1].name}, whole process, best of {options.runs}\n")
    return run_table(rows, programs, clips, options.runs)
