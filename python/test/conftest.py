import os

import pytest
from support import make_clips, write_y4m

import vmaf  # before devtools, which would put the source folder ahead of the built package

# One thread each is quicker for such small problems, and the tests download nothing.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "VMAF_OFFLINE": "1"}
os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def clips():
    return make_clips()


@pytest.fixture(scope="session")
def files(tmp_path_factory, clips):
    folder = tmp_path_factory.mktemp("clips")
    return write_y4m(folder / "ref.y4m", clips[0]), write_y4m(folder / "dis.y4m", clips[1])


@pytest.fixture(scope="session")
def expected(files):
    """The default clips, scored from their files."""
    return vmaf.score(*files, model="vmaf_approx", backend="cpu")
