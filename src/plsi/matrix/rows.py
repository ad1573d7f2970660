"""Arithmetic on rows of any length that are laid end to end, as in a `Csr`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.matrix.csr import Csr

Integers = NDArray[np.int64]


def offsets(sizes: ArrayLike) -> Integers:
    """Where runs of these sizes start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def row_of_entries(matrix: Csr) -> Integers:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def ranges(starts: NDArray[Any], sizes: NDArray[Any]) -> Integers:
    """range(start, start + size) for each of them, end to end."""
    bounds = offsets(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def take_rows(matrix: Csr, rows: NDArray[Any]) -> Csr:
    sizes = matrix.indptr[rows + 1] - matrix.indptr[rows]
    entries = ranges(matrix.indptr[rows], sizes)
    return Csr(offsets(sizes), matrix.indices[entries], matrix.data[entries], matrix.n_columns)


def stacked(parts: list[Csr]) -> Csr:
    sizes = np.concatenate([np.diff(part.indptr) for part in parts])
    indices = np.concatenate([part.indices for part in parts])
    return Csr(offsets(sizes), indices, np.concatenate([part.data for part in parts]), parts[0].n_columns)


def only(matrix: Csr, kept: NDArray[np.bool_]) -> Csr:
    """`matrix` with just the entries that are `kept`."""
    at = np.flatnonzero(kept)
    return Csr(np.searchsorted(at, matrix.indptr), matrix.indices[at], matrix.data[at], matrix.n_columns)


def level(sizes: NDArray[Any], budget: int) -> int:
    """The greatest length to which rows of these sizes can be cut to leave at most `budget` entries."""
    ordered = np.sort(sizes)
    longer = np.arange(len(ordered), 0, -1)
    return int(((budget - offsets(ordered)[:-1]) // longer).max(initial=0).clip(max=ordered.max(initial=0)))


def largest(weights: NDArray[Any], n: int) -> Integers:
    """The positions of the `n` largest positive weights, largest first. Ties go by position."""
    n = min(n, len(weights))
    found = np.flatnonzero((weights >= np.partition(weights, -n)[-n]) & (weights > 0))
    return found[np.argsort(-weights[found], kind="stable")[:n]]


def commonest(counts: NDArray[Any], names: Sequence[str], n: int | None = None) -> Integers:
    """The positions of the `n` largest positive counts. Ties go by name, not by the order of reading."""
    least = np.partition(counts, -n)[-n] if n and n < len(counts) else 0
    by_name = np.array(
        sorted(np.flatnonzero((counts >= least) & (counts > 0)).tolist(), key=names.__getitem__), np.int64
    )
    return by_name[np.argsort(-counts[by_name], kind="stable")][:n]


def winners(groups: NDArray[Any], choices: NDArray[Any], votes: NDArray[Any], n_groups: int) -> Integers:
    """The choice with most votes in each group, the highest on a tie; -1 for a group that has none."""
    width = int(choices.max(initial=0)) + 1
    pairs, which = np.unique(groups.astype(np.int64) * width + choices, return_inverse=True)
    rising = pairs[np.argsort(np.bincount(which, votes), kind="stable")]
    won = np.full(n_groups, -1)
    won[rising // width] = rising % width  # the last one assigned stays
    return won


def column_totals(matrix: Csr, size: int = 1 << 20) -> NDArray[np.float64]:
    totals = np.zeros(matrix.n_columns)
    for at in range(0, matrix.nnz, size):  # bincount copies what it is given
        totals += np.bincount(matrix.indices[at : at + size], matrix.data[at : at + size], matrix.n_columns)
    return totals
