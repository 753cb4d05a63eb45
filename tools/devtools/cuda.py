"""What this machine has of CUDA, and the Meson options that follow from it."""

import os
import re
import shutil
from pathlib import Path

from devtools import meson
from devtools.project import ROOT, capture

TOOLKIT_FOLDERS = ["/usr/local/cuda/bin", "/opt/cuda/bin"]  # where the build looks too
SIMULATED_ARCHITECTURE = "90"
OFF = {"enable_cuda": "false", "enable_nvtx": "false"}


def tool(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *TOOLKIT_FOLDERS]))


def why_absent() -> str | None:
    """Why nothing can be built with CUDA; None if it can."""
    if os.environ.get("VMAF_CUDA") == "0":
        return "VMAF_CUDA is 0"
    return None if tool("nvcc") else "nvcc was not found"


def gpu_architectures() -> list[str]:
    """For each kind of GPU here, the newest architecture that it runs and nvcc knows."""
    smi, nvcc = tool("nvidia-smi"), tool("nvcc")
    if not (smi and nvcc):
        return []
    listing = capture([smi, "--query-gpu=compute_cap", "--format=csv,noheader"]).stdout
    gpus = [int(text.replace(".", "")) for text in re.findall(r"(?m)^\d+\.\d$", listing)]
    codes = list(map(int, re.findall(r"sm_(\d+)\b", capture([nvcc, "--list-gpu-code"]).stdout)))
    best = {max((code for code in codes if code <= gpu), default=0) for gpu in gpus}
    return [str(code) for code in sorted(best - {0})]


def has_nvtx() -> bool:
    nvcc = tool("nvcc")
    return nvcc is not None and (Path(nvcc).resolve().parents[1] / "include/nvtx3").is_dir()


def known(wanted: dict[str, str]) -> dict[str, str]:
    declared = (ROOT / "meson_options.txt").read_text()
    return {name: value for name, value in wanted.items() if f"'{name}'" in declared}


def options(folder: Path, *, only_with_gpu: bool = False) -> dict[str, str]:
    """Turns CUDA on where it can be built. A folder that has it keeps its architectures."""
    if why_absent():
        return known(OFF)
    chosen = known({"enable_cuda": "true", "enable_nvtx": meson.spell(has_nvtx())})
    if meson.current_options(folder).get("enable_cuda") == "true":
        return chosen
    architectures = ",".join(gpu_architectures())
    if only_with_gpu and not architectures:
        return {}
    return {**chosen, "gpu_architectures": architectures or SIMULATED_ARCHITECTURE}


def target(folder: Path, name: str) -> str:
    """The Ninja target for a path under core/, whichever folder is the source root."""
    return name if meson.source_of(folder) == ROOT / "core" else f"core/{name}"
