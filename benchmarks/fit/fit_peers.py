"""`plsi.fit` beside other implementations of PLSI: an iteration, and the time to the best perplexity.

python -m benchmarks fit_peers PEERS_PYTHON MATRIX [SECONDS [PEER...]]

PEERS_PYTHON is an interpreter that has the peers, and MATRIX is triples, docterm or tall, in PLSI_DATA. Each
peer iterates until its held-out perplexity rises or its SECONDS (default 60) are spent, and is credited with
its best. So the peers are told when to stop, and plsi is not.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

import plsi
from benchmarks.common.tables import print_table
from benchmarks.fit import peers
from benchmarks.fit.fit_limits import iteration_seconds, least_seconds
from benchmarks.fit.matrices import matrix
from plsi.errors import PlsiWarning
from plsi.runtime.threads import resolve_threads

K, STRIDE = 200, 4  # A peer's perplexity is taken after every STRIDE iterations.
SINGLES = 4  # It begins with this many calls of one iteration, of which the first two may still compile.
THREADS = str(resolve_threads())


class Best(NamedTuple):
    perplexity: float
    iterations: int
    iteration_seconds: float
    is_final: bool  # Whether more iterations were seen to be worse.


def distributions(weights):
    return (weights / weights.sum(axis=1, keepdims=True).clip(1e-30)).astype(np.float32)


def best_of(python: str, name: str, kept, perplexity_of, budget: float) -> Best:
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "kept.npz"), kept, compressed=False)
        command = [
            python,
            "-c",
            "import sys, peers; peers.serve(*sys.argv[1:])",
            name,
            "kept.npz",
            str(K),
            THREADS,
        ]
        env = os.environ | {"PYTHONPATH": str(Path(peers.__file__).parent), "NUMBA_NUM_THREADS": THREADS}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=folder, env=env, **pipes) as process:

            def iterate(n: int) -> float:
                print(n, file=process.stdin, flush=True)
                return next(float(line.split()[1]) for line in process.stdout if line.startswith("seconds"))

            # The difference between two lengths leaves out what a call spends on setting up.
            one, times, scores = min(iterate(1) for _ in range(SINGLES)), [], []
            while sum(times) < budget and (len(scores) < 2 or scores[-1] < scores[-2]):
                times.append(iterate(STRIDE))
                with np.load(Path(folder, "factors.npz")) as factors:
                    scores.append(perplexity_of(*map(distributions, factors.values())))
    at = int(np.argmin(scores))
    each = (min(times) - one) / (STRIDE - 1)
    return Best(scores[at], SINGLES + STRIDE * (at + 1), each, at < len(scores) - 1)


def main(python: str, name: str, budget: str = "60", *names: str) -> None:
    kept, held = plsi.split(matrix(name))
    model = plsi.fit(kept, K)

    def perplexity_of(rows, classes) -> float:
        return replace(model, p_z_given_row=rows, p_col_given_z=classes).perplexity(held)

    seconds = least_seconds(lambda: plsi.fit(kept, K), 2)
    rows = [
        [
            "plsi",
            f"{1e3 * iteration_seconds(kept, K):.1f}",
            f"{model.perplexity(held):.0f}",
            "",
            f"{seconds:.2f}",
        ]
    ]
    for peer in names or peers.PEERS:
        best = best_of(python, peer, kept, perplexity_of, float(budget))
        perplexity = f"{best.perplexity:.0f}" + ("" if best.is_final else ", still falling")
        seconds = best.iterations * best.iteration_seconds
        rows.append(
            [peer, f"{1e3 * best.iteration_seconds:,.0f}", perplexity, best.iterations, f"{seconds:.1f}"]
        )
    print_table(["fit", "ms a textbook iteration", "best perplexity", "iterations", "seconds"], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", PlsiWarning)
    main(*sys.argv[1:])
