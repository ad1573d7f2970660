"""Serve fits of one peer: `python peers.py PEER COUNTS K THREADS`, then an iteration count per line.

It runs in a process of its own, and may in another environment, since the peers pin old libraries.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse

Fit = Callable[[int], object]


def enstop(module: str, X: Any, k: int) -> Fit:
    np.float = float  # noqa: NPY001  (enstop predates its removal)
    plsa_fit = import_module(f"enstop.{module}").plsa_fit
    weights = () if module == "block_parallel_plsa" else (np.ones(X.shape[0], np.float32),)
    return lambda n: plsa_fit(X, k, *weights, n_iter=n, n_iter_per_test=1000, tolerance=0)


def nmf(X: Any, k: int) -> Fit:
    from sklearn.decomposition import NMF

    return lambda n: NMF(k, init="random", solver="mu", beta_loss="kullback-leibler", tol=0, max_iter=n).fit(
        X
    )


def bigartm(X: Any, k: int, threads: int) -> Fit:
    import artm

    words = {column: f"w{column}" for column in range(X.shape[1])}
    batches = artm.BatchVectorizer(
        data_format="bow_n_wd",
        n_wd=sparse.csr_matrix(X).T,
        vocabulary=words,
        batch_size=X.shape[0] // threads + 1,
    )
    model = artm.ARTM(
        num_topics=k, num_processors=threads, num_document_passes=1, dictionary=batches.dictionary
    )
    return lambda n: model.fit_offline(batches, num_collection_passes=n)


PEERS: dict[str, Callable[[Any, int, int], Fit]] = {
    "enstop block-parallel": lambda X, k, _: enstop("block_parallel_plsa", X, k),
    "enstop plain": lambda X, k, _: enstop("plsa", X, k),
    "enstop streamed": lambda X, k, _: enstop("streamed_plsa", X, k),
    "BigARTM": bigartm,
    "scikit-learn NMF": lambda X, k, _: nmf(X, k),
}

if __name__ == "__main__":
    peer, path, k, threads = sys.argv[1:]
    fit = PEERS[peer](sparse.csr_matrix(sparse.load_npz(path), dtype=np.float32), int(k), int(threads))
    for line in sys.stdin:
        fit(int(line))
        print("done", flush=True)
