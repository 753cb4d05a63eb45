"""Runs a command on the CUDA simulator. `vmaf` on its PATH is the CUDA build."""

import os
import shutil
import sys
from collections.abc import Sequence

from devtools import cuda, meson, packages, prepare
from devtools.project import DevError
from devtools.run import become


def environment(core_targets: Sequence[str] = ()) -> dict[str, str]:
    """Builds the simulator, vmaf and those targets. Returns the variables that select them."""
    if reason := cuda.why_absent():
        raise DevError(f"the simulator needs the CUDA toolkit, but {reason}")
    build = prepare.BUILD
    prepare.configured(build, packages.TEST, {"enable_tests": "true", **cuda.options(build)})
    targets = [cuda.target(build, name) for name in ("test/cuda_sim/libcuda.so.1", *core_targets)]
    meson.compile_targets(build, [prepare.CLI_TARGET, *targets])
    first = {"PATH": prepare.CLI_TARGET, "LD_LIBRARY_PATH": targets[0]}
    return {
        name: os.pathsep.join(filter(None, [str((build / file).parent), os.environ.get(name)]))
        for name, file in first.items()
    }


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        usage = f"usage: tools/dev sim COMMAND [ARGUMENTS]\n\n{__doc__}"
        print(usage, file=sys.stdout if arguments else sys.stderr)
        return 0 if arguments else 2
    os.environ.update(environment())
    program = shutil.which(arguments[0])
    if not program:
        raise DevError(f"{arguments[0]}: no such command")
    return become(program, arguments[1:])
