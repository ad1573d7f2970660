"""Latent semantic indexing: rows on the leading singular vectors."""

from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import svds

from plsi.runtime.memory import require_memory
from plsi.similarity.scorer import Floats


def project(weights: Any, k: int) -> Floats:
    """U S of a sparse array's truncated SVD: at most `k` columns, strongest first."""
    weights = weights.astype(np.float64)
    side = min(weights.shape)
    k = min(k, side)
    require_memory(64 * k * sum(weights.shape), f"an SVD with k={k}", "lower k")
    if not weights.count_nonzero():
        return np.zeros((weights.shape[0], k), np.float32)
    # Lanczos iteration only pays while few of the vectors are wanted.
    if 8 * k < side:
        left, values, _ = svds(weights, k, v0=np.random.default_rng(0).normal(size=side))
        vectors = (left * values)[:, np.argsort(-values)]
    elif side == weights.shape[0]:
        squares, left = eigh((weights @ weights.T).toarray(), subset_by_index=(side - k, side - 1))
        vectors = (left * np.sqrt(squares.clip(0)))[:, ::-1]
    else:
        _, right = eigh((weights.T @ weights).toarray(), subset_by_index=(side - k, side - 1))
        vectors = weights @ right[:, ::-1]
    # A row outside the subspace is left with rounding noise, whose cosines would look real.
    lost = (vectors**2).sum(axis=1) <= 1e-12 * weights.multiply(weights).sum(axis=1)
    vectors[lost | (weights.count_nonzero(axis=1) == 0)] = 0
    return vectors.astype(np.float32)
