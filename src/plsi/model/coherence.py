"""Coherence: how often the most probable columns of a class occur in the same rows."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.matrix.rows import Integers

TOP = 10


def top_columns(weights: NDArray[np.floating], n: int = TOP) -> Integers:
    """The `n` columns with the largest weights in each row of `weights`, in no order."""
    n = min(n, weights.shape[1])
    return np.argpartition(-weights, n - 1, axis=1)[:, :n]


def npmi(counts: sparse.csr_array, columns: Integers) -> NDArray[np.float64]:
    """For each row of `columns`, the mean over its pairs of log(P(a,b) / P(a) P(b)) / -log P(a,b).

    P is a share of the rows of `counts`.
    A pair scores -1 if it never meets, 0 by chance, and 1 if it never parts.
    """
    used, places = np.unique(columns, return_inverse=True)
    places = places.reshape(columns.shape)
    present = counts[:, used].astype(bool).astype(np.int32)
    together = present.T.tocsr() @ present
    together.sort_indices()
    first, second = (places[:, side] for side in np.triu_indices(columns.shape[1], 1))
    if not first.size:
        return np.zeros(len(columns))
    alone = together.diagonal() / counts.shape[0]
    joint = together[first.ravel(), second.ravel()].reshape(first.shape) / counts.shape[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(joint / (alone[first] * alone[second])) / -np.log(joint)
    return np.select([joint == 0, joint == 1], [-1, 1], scores).mean(axis=1)
