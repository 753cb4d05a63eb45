"""Runs the library under ThreadSanitizer: on the CPU and, in a CUDA build, on the simulator."""

import argparse

from devtools import cuda, meson, packages, prepare
from devtools.project import ROOT, capture
from devtools.tally import Tally

RUNTIME = packages.Need(
    "ThreadSanitizer", "gcc libclang-rt-dev", lambda: packages.compiler_links("-fsanitize=thread")
)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="tools/dev tsan", description=__doc__).parse_args(arguments)
    build = prepare.BUILD
    options = {"enable_tests": "true", **cuda.options(build)}
    prepare.configured(build, [*packages.TEST, RUNTIME], options)
    targets = [cuda.target(build, "test/threads/test_threads_tsan")]
    env = {"TSAN_OPTIONS": "halt_on_error=1"}
    if options["enable_cuda"] == "true":
        targets.append(cuda.target(build, "test/cuda_sim/libcuda.so.1"))
        env |= dict.fromkeys(("VMAF_CUDA_SIM", "LD_LIBRARY_PATH"), str((build / targets[1]).parent))
    meson.compile_targets(build, targets)

    done = capture([ROOT / "core/test/support/run_cmocka.sh", build / targets[0]], env=env)
    print(done.stdout, end="")
    tally = Tally()
    result = "FAIL" if done.returncode else "OK"
    tally.add_meson(
        {"name": "tsan", "result": result, "stdout": done.stdout, "returncode": done.returncode}
    )
    print(tally.report())
    return int(bool(tally.failed))
