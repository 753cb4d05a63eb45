from contextlib import closing

import numpy as np
import pytest
from cuda_cases import CASES, with_interface
from support import TIMEOUT

import vmaf
from devtools.prepare import BUILD
from vmaf.batch._processes import Processes

SIMULATOR = BUILD / "core/test/cuda_sim"


@pytest.fixture(scope="module")
def simulated():
    with closing(Processes(1)) as process:
        yield process


@pytest.mark.skipif(
    not (vmaf.has_cuda() and (SIMULATOR / "libcuda.so.1").exists()),
    reason="the build has no CUDA simulator",
)
@pytest.mark.parametrize("case", CASES)
def test_on_the_simulator(simulated, case, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(SIMULATOR))
    monkeypatch.setenv("VMAF_SIM_DEVICES", "2")
    simulated.submit(case).result(TIMEOUT)


def test_cuda_arrays_never_fall_back_to_the_cpu():
    frame = with_interface(np.zeros((48, 64), np.uint8))
    with pytest.raises(vmaf.VmafError, match="the CUDA backend cannot be used"):
        vmaf.score(frame, frame, model="vmaf_approx", device=99)
