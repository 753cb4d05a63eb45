"""Runs libFuzzer, with ASan and UBSan, on the parsers: all targets at the same time."""

import argparse
import re
from concurrent.futures import ThreadPoolExecutor

from devtools import meson, packages, testing
from devtools.project import CACHE, ROOT, capture
from devtools.tally import Tally

FOLDER = ROOT / "build-fuzz"
FUZZER = "core/test/fuzz/fuzzer"
SEEDS = ROOT / "core/test/fuzz/corpus"
OPTIONS = {
    **testing.SANITIZE_OPTIONS,
    "c_args": f"{testing.SANITIZE_FLAGS} -fsanitize=fuzzer-no-link",
    "enable_asm": "false",
    "built_in_models": "false",
    "dav1d": "disabled",
    "libav": "disabled",
}
LIBFUZZER = packages.Need(
    "libFuzzer",
    "clang libclang-rt-dev",
    lambda: packages.succeeds(
        "sh", "-c", 'test -e "$(clang -print-file-name=libclang_rt.fuzzer-"$(uname -m)".a)"'
    ),
)


def fuzz(target: str, seconds: int) -> tuple[str, str | None]:
    """Returns a line of figures, and the finding if there is one."""
    corpus = CACHE / "fuzz" / target
    corpus.mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", "-timeout=60", "-max_len=4096", "-print_final_stats=1"]
    flags += [f"-artifact_prefix={corpus}-"]
    env = {"VMAF_FUZZ_TARGET": target, "VMAF_MODEL_PATH": "", "XDG_DATA_HOME": str(corpus)}
    done = capture([FOLDER / FUZZER, *flags, corpus, SEEDS / target], env=env)
    runs = re.findall(r"number_of_executed_units: (\d+)", done.stdout) or ["no"]
    edges = re.findall(r"cov: (\d+)", done.stdout) or ["no"]
    finding = re.sub(r"(?m)^#\d+\t.*\n", "", done.stdout) if done.returncode else None
    return f"{target}: {runs[-1]} runs, {edges[-1]} edges", finding


def main(arguments: list[str]) -> int:
    known = sorted(folder.name for folder in SEEDS.iterdir())
    parser = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="default: %(default)s")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(known))
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - set(known):
        parser.error(f"there is no target {unknown.pop()}")
    targets = options.targets or known

    packages.ensure([*packages.TEST, LIBFUZZER])
    meson.configure(FOLDER, OPTIONS, env={"CC": "clang"})
    meson.compile_targets(FOLDER, [FUZZER])
    tally = Tally()
    with ThreadPoolExecutor(len(targets)) as pool:
        for result in pool.map(lambda target: fuzz(target, options.seconds), targets):
            tally.add(*result)
    print(tally.report())
    return int(bool(tally.failed))
