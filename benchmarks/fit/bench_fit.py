"""The speed of `plsi.fit`, beside its peers. `python -m benchmarks fit_report` turns the JSON into tables.

The time of an iteration is the difference between two iteration counts, so nobody is charged for set-up.
"""

import os
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

import plsi
from benchmarks.fit import peers
from benchmarks.fit.matrices import matrix, path_of
from plsi.runtime import kernels
from plsi.runtime.threads import resolve_threads

REAL = ["triples", "docterm"]
THREADS = resolve_threads()


@pytest.fixture(autouse=True)
def _needs_data():
    if not all(path_of(name).exists() for name in REAL):
        pytest.skip("set PLSI_DATA to a folder with triples.npz and docterm.npz")


def time_fit(benchmark, name, k, beta, rounds, **options):
    X = matrix(name)
    benchmark.extra_info.update(nnz=X.nnz, shape=X.shape)
    return benchmark.pedantic(lambda: plsi.fit(X, k, beta, init="random", **options), rounds=rounds)


def time_iterations(benchmark, name, k, long, **options):
    n = {"triples": 101, "docterm": 31, "zipf": 9}[name] if long else 1
    benchmark.extra_info["iterations"] = n
    time_fit(
        benchmark,
        name,
        k,
        0.86,
        2 if k > 200 else 3,
        **{"accelerate": False, "tol": 0, "max_iter": n, **options},
    )


@pytest.fixture(scope="module", params=[(name, peer) for name in REAL for peer in peers.PEERS], ids="-".join)
def peer(request, tmp_path_factory):
    name, peer = request.param
    command = [
        os.environ.get("PLSI_PEERS_PYTHON", sys.executable),
        peers.__file__,
        peer,
        path_of(name).resolve(),
    ]
    threads = dict.fromkeys(["NUMBA_NUM_THREADS", "OMP_NUM_THREADS"], str(THREADS))
    with subprocess.Popen(
        [*command, "200", str(THREADS)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=tmp_path_factory.mktemp("peer"),
        env={**os.environ, **threads},
    ) as process:

        def fit(n):
            print(n, file=process.stdin, flush=True)
            assert "done\n" in process.stdout, f"{peer} failed"

        fit(1)  # compiles
        yield name, peer, fit


@pytest.mark.parametrize("long", [False, True])
def test_peer(benchmark, peer, long):
    name, who, fit = peer
    n = {"triples": 7, "docterm": 3}[name] if long else 1
    benchmark.extra_info.update(name=name, peer=who, iterations=n)
    benchmark.pedantic(fit, (n,), rounds=2)


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize("k", [16, 50, 100, 200, 1000])
@pytest.mark.parametrize("name", [*REAL, "zipf"])
def test_iteration(benchmark, name, k, long):
    time_iterations(benchmark, name, k, long)


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize("name", [*REAL, "zipf"])
def test_one_thread(benchmark, name, long):
    time_iterations(benchmark, name, 200, long, n_threads=1)


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize("variant", kernels.available()[1:])
def test_variant(benchmark, request, variant, long):
    request.addfinalizer(lambda before=kernels.variant: kernels.use(before))
    kernels.use(variant)
    time_iterations(benchmark, "docterm", 200, long)


@pytest.mark.parametrize("beta", [0.86, 1.0])
@pytest.mark.parametrize("name", REAL)
def test_to_the_textbook_objective(benchmark, name, beta):
    """Times the accelerated call that reaches what `test_textbook` does."""
    history = plsi.fit(matrix(name), 200, beta, init="random").history
    reached = np.flatnonzero(history >= textbook(name, beta)[-1])
    benchmark.extra_info.update(iterations=int(reached[0]) + 1, history=history.tolist())
    time_fit(benchmark, name, 200, beta, 3, tol=0, max_iter=reached[0] + 1)


@cache
def textbook(name, beta):
    return plsi.fit(matrix(name), 200, beta, init="random", accelerate=False, tol=0, max_iter=200).history


@pytest.mark.parametrize("beta", [0.86, 1.0])
@pytest.mark.parametrize("name", REAL)
def test_textbook(benchmark, name, beta):
    model = time_fit(benchmark, name, 200, beta, 2, accelerate=False, tol=0, max_iter=200)
    benchmark.extra_info["history"] = model.history.tolist()


def test_arithmetic_limit(benchmark):
    a = np.ones((3000, 3000), np.float32)
    benchmark.extra_info["flops"] = 2 * 3000**3
    benchmark.pedantic(np.matmul, (a, a.copy()), rounds=5)


@pytest.mark.parametrize("megabytes", [12, 1000])
def test_bandwidth_limit(benchmark, megabytes):
    a = np.ones((megabytes * 250, 1000), np.float32)
    benchmark.pedantic(np.dot, (a, a[0].copy()), rounds=10 + 3000 // megabytes)
