"""The time of an iteration, beside what the machine's arithmetic and memory allow.

python -m benchmarks fit_limits [MATRIX...]
"""

import sys
import time
import warnings

import numpy as np

import plsi
from benchmarks.common.tables import print_table
from benchmarks.fit.matrices import matrix
from plsi.model.layout import stride_for
from plsi.runtime import kernels

K = 200


def least_seconds(work, rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def iteration_seconds(X, k: int, *, accelerate: bool = False, **options) -> float:
    """The difference between two numbers of iterations, which leaves out the start."""
    extra = max(6, min(20, int(3e7 / X.nnz)))
    options |= {"accelerate": accelerate, "tol": 0, "init": None if accelerate else "random"}
    with warnings.catch_warnings(action="ignore"):
        short, long = (
            least_seconds(lambda n=n: plsi.fit(X, k, 0.86, max_iter=n, **options), 2) for n in (1, 1 + extra)
        )
    return (long - short) / extra


def iterations(name: str) -> list[str]:
    X, fastest = matrix(name), kernels.variant
    textbook, default = iteration_seconds(X, K), iteration_seconds(X, K, accelerate=True)
    alone = iteration_seconds(X, K, accelerate=True, n_threads=1)
    kernels.use("avx2" if "avx2" in kernels.available() else fastest)
    avx2 = iteration_seconds(X, K, accelerate=True)
    kernels.use(fastest)
    # Each of the two passes takes a dot product and adds a multiple for each non-zero, and reads its partner.
    flops, read = 8 * K * X.nnz, 2 * 4 * stride_for(K, rounded=True) * X.nnz
    milliseconds = [f"{1e3 * seconds:.1f}" for seconds in (textbook, default, alone, avx2)]
    return [name, *milliseconds, f"{flops / default / 1e9:.0f}", f"{read / default / 1e9:.0f}"]


def machine() -> None:
    square = np.ones((2000, 2000), np.float32)
    other = square.copy()
    print(f"a dense product: {2 * 2000**3 / least_seconds(lambda: square @ other, 5) / 1e9:.0f} GFLOP/s")
    for megabytes in 12, 1000:
        array = np.ones((megabytes * 250, 1000), np.float32)
        seconds = least_seconds(lambda array=array: array @ array[0].copy(), 5 + 3000 // megabytes)
        print(f"reading {megabytes} MB in order: {megabytes / 1e3 / seconds:.0f} GB/s")


if __name__ == "__main__":
    header = ["matrix", "textbook (ms)", "default (ms)", "one thread (ms)", "AVX2 (ms)", "GFLOP/s", "GB/s"]
    print_table(header, [iterations(name) for name in sys.argv[1:] or ["triples", "docterm", "tall"]])
    machine()  # This comes last, because the idle threads of BLAS would spin against a fit's.
