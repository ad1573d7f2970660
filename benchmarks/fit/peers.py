"""Serve one peer's fit to `fit_peers`, from a process of its own, since the peers pin old libraries.

The arguments are PEER COUNTS K THREADS. Each line of input is a number of further iterations. The answer is
their seconds, and the factors in factors.npz.
"""

import sys
import time
from importlib import import_module

import numpy as np
from scipy import sparse


class Enstop:
    def __init__(self, X, k: int, _threads: int) -> None:
        np.float = float  # noqa: NPY001  (enstop predates its removal)
        self._fit = import_module("enstop.block_parallel_plsa").plsa_fit
        self._X, self._k, self._factors = X, k, "random"
        self._fit(X[:64], k, n_iter=1)  # This compiles it.

    def iterate(self, n: int) -> None:
        options = {"n_iter": n, "n_iter_per_test": 1000, "tolerance": 0, "random_state": 0}
        self._factors = self._fit(self._X, self._k, init=self._factors, **options)

    def factors(self):
        return self._factors


class Nmf:
    """Non-negative factorisation under the Kullback-Leibler loss is PLSI, up to scale."""

    def __init__(self, X, k: int, _threads: int) -> None:
        self._fit = import_module("sklearn.decomposition").non_negative_factorization
        self._X, self._k, self._W, self._H = X, k, None, None

    def iterate(self, n: int) -> None:
        options = {"solver": "mu", "beta_loss": "kullback-leibler", "tol": 0, "random_state": 0}
        init = "random" if self._W is None else "custom"
        self._W, self._H, _ = self._fit(self._X, self._W, self._H, self._k, init=init, max_iter=n, **options)

    def factors(self):
        return self._W * self._H.sum(axis=1), self._H


class BigArtm:
    def __init__(self, X, k: int, threads: int) -> None:
        artm = import_module("artm")
        self._shape, words = X.shape, {column: f"w{column}" for column in range(X.shape[1])}
        self._batches = artm.BatchVectorizer(
            data_format="bow_n_wd", n_wd=X.T, vocabulary=words, batch_size=X.shape[0] // threads + 1
        )
        self._model = artm.ARTM(
            num_topics=k,
            num_processors=threads,
            num_document_passes=1,
            cache_theta=True,
            reuse_theta=True,
            dictionary=self._batches.dictionary,
        )

    def iterate(self, n: int) -> None:
        self._model.fit_offline(self._batches, num_collection_passes=n)

    def factors(self):
        theta, phi = self._model.get_theta(), self._model.get_phi()
        phi.index = [int((token[-1] if isinstance(token, tuple) else token)[1:]) for token in phi.index]
        rows = theta.T.reindex(range(self._shape[0]), fill_value=0)
        return rows.to_numpy(), phi.reindex(range(self._shape[1]), fill_value=0).to_numpy().T


PEERS = {"enstop": Enstop, "BigARTM": BigArtm, "scikit-learn NMF": Nmf}


def serve(name: str, path: str, k: str, threads: str) -> None:
    peer = PEERS[name](sparse.csr_matrix(sparse.load_npz(path), dtype=np.float32), int(k), int(threads))
    for line in sys.stdin:
        began = time.perf_counter()
        peer.iterate(int(line))
        seconds = time.perf_counter() - began
        np.savez("factors.npz", *peer.factors())
        print("seconds", seconds, flush=True)
