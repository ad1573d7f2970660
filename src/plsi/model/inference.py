"""What fixed classes say about counts: their likelihood, and the class mixtures of new rows."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr, allocate
from plsi.model.backend import MOMENTUM, PUSH, Floats, Step
from plsi.model.chunks import Chunks
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros, padded


def widened(factor: NDArray[np.floating]) -> Floats:
    """A copy in the kernels' layout."""
    wide = aligned_zeros(*factor.shape[:-1], padded(factor.shape[-1]))
    wide[..., : factor.shape[-1]] = factor
    return wide


def log_likelihood(
    counts: Csr,
    rows: Floats,
    columns: Floats,
    scale: Floats,
    weights: NDArray[np.float64],
    beta: float,
    n_threads: int,
) -> float:
    """The sum of N(d,w) log P(w|d), where P(w|d) = weights[w] sum_z scale (rows columns)^(1 / beta)."""
    # One unforeseen token must not make perplexity infinite. All models of the counts share this floor.
    floor = min(1e-7, 0.01 / counts.n_columns)
    chunks = Chunks(counts, rows.shape[1], n_threads, repeats=2)
    sums = np.zeros(chunks.count)
    for bounds, part in chunks:
        kernels.em.log_likelihood(
            counts, rows, columns, scale, weights, 1 / beta, floor, bounds, sums[part], chunks.n_threads
        )
    return float(sums.sum())


def fold_in(
    counts: Csr, p_col_given_z: Floats, p_z: Floats, beta: float, max_iter: int, tol: float, n_threads: int
) -> Floats:
    """P(z|d) for new rows: the maximum of each row's own tempered objective, which is concave."""
    k = len(p_z)
    known = p_col_given_z.max(axis=0) > 0
    if not known.all():
        data = allocate(counts.nnz, np.float32, counts.mapped)
        for lo, hi in counts.pieces():
            span = slice(counts.indptr[lo], counts.indptr[hi])
            data[span] = counts.data[span] * known[counts.indices[span]]
        counts = replace(counts, data=data)
    totals = counts.row_totals(n_threads)

    def temper(factor: Floats, old_beta: float, new_beta: float) -> None:
        bounds = np.linspace(0, len(factor), n_threads + 1).astype(np.int64)
        sums = np.empty((n_threads, factor.shape[1] + 1))
        kernels.em.temper(factor, k, old_beta, new_beta, np.ones(len(factor)), bounds, sums, n_threads)

    columns = widened(p_col_given_z.T)
    columns[~known] = 1
    temper(columns, 1.0, beta)
    rows = aligned_zeros(len(totals), padded(k))
    rows += k**-beta
    scale, step = widened(np.ones(k)), Step(beta, -40.0, MOMENTUM, PUSH)
    chunks = Chunks(counts, padded(k), n_threads, repeats=min(max_iter, 50))
    for bounds, _ in chunks:
        kernels.em.fold_in(
            counts, columns, scale, totals, rows, step, max_iter, tol, bounds, chunks.n_threads
        )
    temper(rows, beta, 1.0)
    mixtures = np.ascontiguousarray(rows[:, :k])
    mixtures[totals == 0] = p_z
    return mixtures
