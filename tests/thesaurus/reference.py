"""Short, dense, float64 versions of the paper's formulas."""

import numpy as np
from scipy.special import rel_entr

MERGE = {
    "mean": lambda runs: np.mean(runs, axis=0),
    "geometric": lambda runs: np.prod(np.power(runs, 1 / len(runs)), axis=0),
    "max": lambda runs: np.max(runs, axis=0),
    "min": lambda runs: np.min(runs, axis=0),
}


def distributions(n_words, k, seed=0, spread=0.2, zeros=0.3):
    """Rows that sum to 1 in float32, around a few centres, with many exact zeros."""
    random = np.random.default_rng(seed)
    centres = random.gamma(spread, size=(n_words // 10 + 1, k)) + 1e-9
    p = centres[random.integers(len(centres), size=n_words)] * random.lognormal(size=(n_words, k))
    p[(random.random(p.shape) < zeros) & (p < p.max(axis=1, keepdims=True))] = 0
    return (p / p.sum(axis=1, keepdims=True)).astype(np.float32)


def cosines(vectors):
    vectors = np.asarray(vectors, float)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit = np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 1e-9)
    return unit @ unit.T


def kl(p, q):
    return rel_entr(p, q).sum(axis=-1)


def measure(name, rows, alpha=0.99):
    p, q = rows.astype(float)[:, None], rows.astype(float)[None]
    floored_p, floored_q = np.maximum(p, 1e-12), np.maximum(q, 1e-12)
    return {
        "kl": lambda: (kl(floored_p, floored_q) + kl(floored_q, floored_p)) / 2,
        "js": lambda: (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2,
        "skew": lambda: (kl(p, alpha * q + (1 - alpha) * p) + kl(q, alpha * p + (1 - alpha) * q)) / 2,
        "euclidean": lambda: np.linalg.norm(p - q, axis=-1),
        "l1": lambda: np.abs(p - q).sum(axis=-1),
        "dot": lambda: (p * q).sum(axis=-1),
        "cosine": lambda: cosines(rows),
    }[name]()


def similarities(name, runs, rates, merge="mean", alpha=0.99):
    values = [measure(name, run, alpha) for run in runs]
    if name not in ("dot", "cosine"):
        values = [np.exp(-rate * distances) for rate, distances in zip(rates, values, strict=True)]
    return MERGE[merge](values)


def top(matrix, rows, n, among):
    """Best first, ties by position, positive similarities only, padded with -1."""
    lists = [
        sorted((j for j in among if j != i and row[j] > 0), key=lambda j, row=row: (-row[j], j))[:n]
        for i, row in zip(rows, matrix, strict=True)
    ]
    return np.array([found + [-1] * (n - len(found)) for found in lists]).reshape(len(rows), n)
