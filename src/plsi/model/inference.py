"""What fixed classes say about counts: their likelihood, and the class mixtures of new rows."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr, allocate
from plsi.model.backend import Floats, Step
from plsi.model.chunks import Chunks
from plsi.model.layout import factor_of, factor_zeros, scale_of, stride_for
from plsi.runtime import kernels
from plsi.runtime.memory import padded

# A loose tolerance stops a row on its way, so with another step a saved model would give other mixtures.
_FOLDING = {"floor": -40.0, "momentum": 0.7, "push": 1.55}


def score(counts: Csr, p_z_given_row: Floats, p_col_given_z: Floats, n_threads: int) -> float:
    """The log-likelihood."""
    k, columns, total = len(p_col_given_z), factor_of(p_col_given_z.T), 0.0
    for lo, hi in counts.pieces():
        piece, rows = counts.rows(lo, hi), factor_of(p_z_given_row[lo:hi])
        found, chunks = np.empty(piece.nnz, np.float32), Chunks(piece, k, n_threads)
        for bounds, _ in chunks:
            kernels.em.predict(piece, k, rows, columns, scale_of(np.ones(k)), found, bounds, chunks.n_threads)
        total += log_likelihood(piece, found)
    return total


def log_likelihood(counts: Csr, p_col_given_row: NDArray[np.floating]) -> float:
    """The sum of N(d,w) log P(w|d), from P(w|d) at each non-zero, which is used up."""
    # One unforeseen token must not make perplexity infinite. All models of the counts share this floor.
    floor = min(1e-7, 0.01 / counts.n_columns)
    logs = np.log(np.maximum(p_col_given_row, floor, out=p_col_given_row), out=p_col_given_row)
    return float(np.multiply(logs, counts.data, out=logs).sum(dtype=np.float64))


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
        sums = np.empty((n_threads, k + 1))
        kernels.em.temper(
            factor, factor, k, old_beta, new_beta, np.ones(len(factor)), bounds, sums, n_threads
        )

    columns = factor_of(p_col_given_z.T)
    columns[~known] = 1
    temper(columns, 1.0, beta)
    rows = factor_zeros(len(totals), stride_for(k))
    rows += k**-beta
    scale, step = scale_of(np.ones(k)), Step(beta, **_FOLDING)
    chunks = Chunks(counts, padded(k), n_threads, repeats=min(max_iter, 50))
    for bounds, _ in chunks:
        kernels.em.fold_in(
            counts, k, columns, scale, totals, rows, step, max_iter, tol, bounds, chunks.n_threads
        )
    temper(rows, beta, 1.0)
    mixtures = np.ascontiguousarray(rows[:, :k])
    mixtures[totals == 0] = p_z
    return mixtures
