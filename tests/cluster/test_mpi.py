import os
import signal
import sys

import numpy as np
import pytest
from scipy import sparse

import plsi
from tests.cluster.test_checkpoints import EVERY_ITERATION, FIT, uninterrupted
from tests.model.planted import SHORT
from tests.model.reference import assert_same_bits
from tests.processes import PLSI, finish, output_of, run, start, wait_for

SCRIPT = """
import plsi, scipy.sparse
from mpi4py.MPI import COMM_WORLD as comm
lo, hi = {bounds}[comm.rank : comm.rank + 2]
X = scipy.sparse.load_npz("x.npz")[lo:hi]
options = dict(k=20, max_iter=6, tol=0, row_labels=range(lo, hi))
{change}
try:
    plsi.fit(X, comm=comm, **options).save(f"{{comm.rank}}.plsi")
except Exception as error:
    open(f"{{comm.rank}}.txt", "w").write(str(error))
"""


def run_script(mpirun, bounds, change=""):
    output_of(*mpirun(len(bounds) - 1), sys.executable, "-c", SCRIPT.format(bounds=bounds, change=change))


def assert_close(model, serial):
    assert model.beta == pytest.approx(serial.beta, abs=0.0011)
    for name in ("p_z_given_row", "p_col_given_z", "p_z", "p_row", "history"):
        np.testing.assert_allclose(getattr(model, name), getattr(serial, name), atol=2e-5, err_msg=name)


@pytest.mark.parametrize("bounds", [[0, 400], [0, 130, 400], [0, 0, 399, 400], [0, 250, 250, 400]])
@pytest.mark.parametrize("options", [{}, {"beta": 0.9, "accelerate": False, "prior": [[9] + [0] * 299]}])
def test_ranks_agree_with_the_serial_fit(counts, mpirun, bounds, options):
    run_script(mpirun, bounds, f"options.update({options})")
    for rank in range(len(bounds) - 1):
        model = plsi.load(f"{rank}.plsi")
        assert_close(model, plsi.fit(counts, 20, max_iter=6, tol=0, **options))
        assert model.row_labels == [str(row) for row in range(400)]


def test_ranks_agree_on_k(counts, mpirun):
    run_script(mpirun, [0, 130, 400], "options.update(k='auto')")
    assert plsi.load("1.plsi").k == 12


def test_ranks_agree_on_a_sample(counts, mpirun, monkeypatch):
    sizes = {"_SAMPLE_COST": 3000, "_POINTS": 200, "_POINTS_PER_CLASS": 1}
    run_script(mpirun, [0, 130, 400], f"import plsi.model.spectral as s; vars(s).update({sizes})")
    for name, size in sizes.items():
        monkeypatch.setattr(f"plsi.model.spectral.{name}", size)
    assert_close(plsi.load("1.plsi"), plsi.fit(counts, 20, max_iter=6, tol=0))


def test_ranks_found_the_same_new_classes(counts, mpirun):
    sparse.save_npz("x.npz", SHORT)
    run_script(mpirun, [0, 130, 400], "options.update(k=9, max_iter=1000, tol=1e-4)")
    np.testing.assert_allclose(plsi.load("1.plsi").p_col_given_z, plsi.fit(SHORT, 9).p_col_given_z, atol=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("if comm.rank == 1: X.data[0] = -1", "is negative"),
        ("if comm.rank == 2: X = X[:, 1:]", "differ in their number of columns"),
        ("options['k'] += comm.rank", "different parameters"),
        ("options['checkpoint'] = 'missing/c.plsi'", "cannot be written"),
        (
            "import resource as r; options.update(checkpoint='c.plsi', checkpoint_interval=0)\n"
            "r.setrlimit(r.RLIMIT_FSIZE, (50_000, 50_000))",
            "File too large",
        ),
    ],
)
def test_an_error_on_one_rank_reaches_all(counts, mpirun, tmp_path, change, message):
    run_script(mpirun, [0, 100, 200, 400], change)
    assert all(message in (tmp_path / f"{rank}.txt").read_text() for rank in range(3))


@pytest.mark.parametrize("source", ["x.npz", "x.plsi"])
def test_the_command(counts, mpirun, cli, source):
    cli("pack", "x.npz", "-o", "x.plsi")
    out = output_of(*mpirun(3), *PLSI, "fit", source, *"-k 20 --max-iter 6 --tol 0 -o m.plsi --mpi".split())
    assert out.count("\n") == 1
    assert_close(plsi.load("m.plsi"), plsi.fit(counts, 20, max_iter=6, tol=0))


def test_the_command_reports_a_mistake_once(counts, mpirun):
    result = run(*mpirun(2), *PLSI, *"fit x.npz -k 2 -o missing/m.plsi --mpi".split())
    assert (result.returncode, result.stderr.count("missing/m.plsi: cannot be written")) == (1, 1)
    assert "Traceback" not in result.stderr


def stop_ranks(mpirun, ranks, number):
    import psutil

    process = start(*mpirun(ranks), *FIT, "--mpi", *EVERY_ITERATION)
    for _ in range(5):
        wait_for(process, "wrote the checkpoint")
    workers = [
        one for one in psutil.Process(process.pid).children(recursive=True) if "--mpi" in one.cmdline()
    ]
    workers[-1].send_signal(number)
    return finish(process).returncode


def test_stopped_and_killed_ranks_resume_to_the_same_bits(counts, mpirun, tmp_path):
    assert stop_ranks(mpirun, 2, signal.SIGTERM) == 75
    assert stop_ranks(mpirun, 2, signal.SIGKILL) not in (0, 75)
    assert "resuming" in run(*mpirun(2), *FIT, "--mpi").stderr
    resumed = plsi.load("m.plsi")
    (tmp_path / "c.plsi").unlink()
    output_of(*mpirun(2), *FIT, "--mpi")
    assert_same_bits(resumed, plsi.load("m.plsi"))


def test_resuming_on_another_number_of_ranks(counts, mpirun):
    assert stop_ranks(mpirun, 3, signal.SIGUSR1) == 75
    assert stop_ranks(mpirun, 2, signal.SIGUSR1) == 75
    assert "resuming" in run(*FIT).stderr
    assert plsi.load("m.plsi").history[-1] == pytest.approx(uninterrupted(counts).history[-1], abs=5e-3)


def test_a_signal_to_a_rank_that_only_waits_for_the_output(counts, mpirun, tmp_path):
    import psutil

    os.mkfifo("pipe")  # rank 0 cannot finish writing before the test reads
    process = start(*mpirun(2), *PLSI, *"fit x.npz -k 3 -o pipe --mpi --checkpoint c --log".split())
    wait_for(process, "write: started")
    ranks = psutil.Process(process.pid).children(recursive=True)
    waiting = next(one for one in ranks if "1" in map(one.environ().get, ["PMIX_RANK", "PMI_RANK"]))
    waiting.send_signal(signal.SIGUSR1)
    (tmp_path / "m.plsi").write_bytes((tmp_path / "pipe").read_bytes())
    assert finish(process).returncode in (0, 75)
    assert plsi.load("m.plsi").k == 3


def test_dealing_more_than_32_bits_count(mpirun):
    code = """
import numpy as np
from plsi.runtime.group import group_of, world
group = group_of(world())
large = np.zeros(0 if group.rank else 2**31 + 8, np.uint8)
large[-1:] = 7
share = group.deal([{"X": large}] * 2)["X"]
assert (len(share), share[-1]) == (2**31 + 8, 7)
"""
    output_of(*mpirun(2), sys.executable, "-c", code)


def test_no_mpi_library_is_one_line(counts, mpirun):
    result = run(*PLSI, *"fit x.npz -k 3 -o m --mpi".split(), env={"MPI4PY_LIBMPI": "./missing.so"})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no MPI library" in result.stderr
