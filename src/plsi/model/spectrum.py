"""Choose k from the counts' singular values.

Perplexity falls with every class that is added, so it cannot choose. But k classes make k directions of the
degree-normalised counts that hold for held-out tokens too, and after them the strengths fall off a cliff.
Real text has no last class and no cliff. There the choice is the knee, past which classes differ little.
"""

import math

import numpy as np

from plsi.matrix.csr import Csr
from plsi.model import linear
from plsi.model.backend import Doubles, Floats
from plsi.model.seeds import Purpose, key
from plsi.model.spectral import Normalised, sample_of
from plsi.runtime.group import Group
from plsi.runtime.memory import require_memory

_DIMENSIONS = 160
_HELD_SHARE, _ITERATIONS = 0.15, 4
# A cliff drops to under this share, by this many standard errors, from at least this share of the leading
# strengths. Tuned on 5 to 100 planted classes, and on news, reviews and tweets, which must have none.
_DROP, _CERTAINTY, _HEIGHT = 0.3, 3.0, 0.12


def _orthonormal(vectors: Floats, n_threads: int) -> Floats:
    return np.ascontiguousarray(
        linear.inner_products(vectors, linear.whitener(vectors, n_threads), n_threads)
    )


def _strengths(kept: Csr, held: Csr, rng: np.random.Generator, n_threads: int) -> Doubles:
    """The singular values of `kept`, as `held` confirms them. Those of noise come out near 0."""
    matrix = Normalised(kept, n_threads)
    rows = matrix.random_rows(_DIMENSIONS, rng)
    for _ in range(_ITERATIONS):
        rows = _orthonormal(matrix.to_rows(matrix.to_columns(rows)), n_threads)
    basis = np.ascontiguousarray(rows.T)
    columns = matrix.to_columns(rows)
    seen, unseen = (
        linear.inner_products(
            basis, (linear.multiply(part, columns, n_threads) * matrix.row_scale).T, n_threads
        ).astype(np.float64)
        for part in (kept, held)
    )
    squares, directions = np.linalg.eigh(seen)
    held_squares = np.einsum("ij,ij->j", directions, np.einsum("ik,kj->ij", unseen, directions))
    confirmed = held_squares * (1 - _HELD_SHARE) / _HELD_SHARE
    values = confirmed / np.sqrt(np.maximum(squares, 1e-6))
    return values[::-1][: min(kept.shape)]


def _certainty_of_cliff(values: Doubles, k: int, noise: float) -> float:
    """In standard errors, or 0 if there is no cliff after the first `k` values."""
    width = 1 + k // 8
    before, after = values[k - width : k].mean(), values[k : k + width].mean()
    if before < _HEIGHT * values[1:6].mean() or values[k : 2 * k + 2].mean() > _DROP * before:
        return 0.0
    return float((before - after) / noise * np.sqrt(width / 2))


def _best_k(values: Doubles, held_tokens: float) -> int:
    if len(values) < 3:
        return len(values)
    scatter = float(np.median(np.abs(np.diff(values[len(values) // 2 :]))))
    noise = min(scatter, 1 / math.sqrt(held_tokens)) + 1e-6
    if values[1:6].max() < _CERTAINTY * noise:  # the first direction is only the columns' frequencies
        return 1
    cliffs = [_certainty_of_cliff(values, k, noise) for k in range(2, 1 + len(values) * 7 // 8)]
    if max(cliffs) > _CERTAINTY:
        return 2 + int(np.argmax(cliffs))
    falling = np.sort(values[1:])[::-1]
    return 2 + int(np.argmax(np.linspace(falling[0], falling[-1], len(falling)) - falling))


def choose_k(
    counts: Csr, seed: int, group: Group, first_row: int, n_threads: int
) -> tuple[int, list[tuple[int, float]]]:
    """k, and the curve behind it: each direction's number and strength."""
    sample, stream = sample_of(counts, _DIMENSIONS, seed, group, first_row), key(seed, Purpose.SPECTRUM)
    size = 4 * _DIMENSIONS * (4 * sample.shape[0] + sample.n_columns) + 24 * sample.nnz
    require_memory(size * group.on_this_node(), "choosing k", "give k, or drop rare columns")
    kept, held, tokens = sample.split(_HELD_SHARE, stream, 0, n_threads)
    values = _strengths(kept, held, np.random.default_rng(stream), n_threads)
    return group.collect((_best_k(values, 1 + _HELD_SHARE * tokens), list(enumerate(values.tolist(), 1))))[0]
