"""Counts drawn from known classes, and how many of them a fit finds."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment


def blocks(sizes, seed, words=50, tokens=50):
    """Each class has so many rows, and Zipf's law over words of its own."""
    zipf = 1 / np.arange(1, words + 1)
    classes = np.kron(np.eye(len(sizes)), zipf / zipf.sum())
    rows = np.repeat(classes, sizes, axis=0)
    return sparse.csr_array(np.random.default_rng(seed).multinomial(tokens, rows)), classes


def overlapping(shares, seed, mixing=0.0, n_rows=2000, words=1000, tokens=100):
    """Rows are pure, or mixed by Dirichlet(mixing x shares)."""
    rng, shares = np.random.default_rng(seed), np.divide(shares, np.sum(shares))
    classes = rng.dirichlet(np.full(words, 0.05), len(shares))
    mixtures = rng.dirichlet(mixing * shares, n_rows) if mixing else rng.multinomial(1, shares, n_rows)
    return sparse.csr_array(rng.multinomial(tokens, mixtures @ classes * (1 - 1e-12))), classes


def share_found(classes, p_col_given_z):
    """Of the classes that are within total variation 0.3 of their match."""
    distances = np.array([np.abs(p_col_given_z - one).sum(axis=1) / 2 for one in classes])
    return float((distances[linear_sum_assignment(distances)] < 0.3).sum() / len(classes))


FOUR, SIX = [80, 10, 5, 5], [50, 25, 12, 6, 4, 3]
SHAPES = {
    "20 equal blocks": partial(blocks, [50] * 20),
    "blocks of 800, 100, 50, 50 rows": partial(blocks, [800, 100, 50, 50]),
    "blocks of 500, 250, 120, 60, 40, 30": partial(blocks, [500, 250, 120, 60, 40, 30]),
    "blocks of 1,960, 20, 20": partial(blocks, [1960, 20, 20]),
    "pure rows, 80, 10, 5, 5%": partial(overlapping, FOUR),
    "mixed rows, 80, 10, 5, 5%": partial(overlapping, FOUR, mixing=0.5),
    "mixed rows, 50, 25, 12, 6, 4, 3%": partial(overlapping, SIX, mixing=0.5),
    "the same, much mixed": partial(overlapping, SIX, mixing=3),
    "the same, pure rows of 8 tokens": partial(overlapping, SIX, n_rows=10_000, tokens=8),
    "mixed rows, 30 classes of share 1 / rank": partial(overlapping, 1 / np.arange(1, 31), mixing=0.5),
}
SHORT, _ = overlapping(SIX, 0, n_rows=400, words=300, tokens=12)  # at k = 9, tempering copies its first class
