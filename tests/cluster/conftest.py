import importlib.util
import shutil

import pytest
from scipy import sparse

from tests.model.reference import topical


@pytest.fixture
def counts(tmp_path, monkeypatch):
    """x.npz in the working folder."""
    monkeypatch.chdir(tmp_path)
    X = topical(400, 300, k=12)
    sparse.save_npz("x.npz", X)
    return X


@pytest.fixture
def mpirun(need, monkeypatch):
    """mpirun(3) is the start of a command line for three ranks."""
    program = need(importlib.util.find_spec("mpi4py") and shutil.which("mpirun"), "mpi4py and mpirun")
    for name in (
        "OMPI_ALLOW_RUN_AS_ROOT",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
        "OMPI_MCA_rmaps_base_oversubscribe",
        "OMPI_MCA_mpi_yield_when_idle",
    ):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
    return lambda ranks: [program, "-n", ranks]
