"""Each node's best few others, as two (nodes, k) arrays padded with position -1 and score 0."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.windows import offsets
from plsi.matrix.csr import MIN_COUNT, Csr
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros

Floats = NDArray[np.float32]
_BLOCK_ROWS, _BLOCK_SIZE = 256, 1 << 23
_SHORT_LIST = 8  # a longer heap is slow unless most entries are ruled out first


class Lists(NamedTuple):
    ids: NDArray[np.int32]
    scores: Floats

    @classmethod
    def empty(cls, n_rows: int, k: int) -> "Lists":
        return cls(np.full((n_rows, k), -1, np.int32), np.zeros((n_rows, k), np.float32))

    @classmethod
    def of(cls, matrix: Csr, k: int) -> "Lists":
        """The `k` largest entries of each row, best first."""
        rows = row_of_entries(matrix)
        order = np.lexsort((matrix.indices, -matrix.data, rows))
        rank = np.arange(matrix.nnz) - matrix.indptr[rows]
        lists, top = cls.empty(matrix.shape[0], k), rank < k
        lists.ids[rows[top], rank[top]] = matrix.indices[order[top]]
        lists.scores[rows[top], rank[top]] = matrix.data[order[top]]
        return lists

    @classmethod
    def largest(cls, rows: Floats, k: int, n_threads: int) -> "Lists":
        """The `k` largest positive entries of each row, best first. Ties go to the earlier word."""
        lists = cls.empty(len(rows), k)
        if k:
            kernels.neighbours.select(rows, *lists, n_threads)
        return lists

    def fill(self, rows: slice, block: Floats, n_threads: int) -> None:
        """Take the largest entries of one of the `blocks`, which is used up."""
        k = self.ids.shape[1]
        if k > _SHORT_LIST:
            kernels.association.shortlist(block, k, n_threads)
        self.ids[rows], self.scores[rows] = self.largest(block, k, n_threads)

    def matrix(self) -> Csr:
        """The positive entries. Columns stay in the lists' order; transposing sorts them."""
        positive = self.scores >= MIN_COUNT
        return Csr(offsets(positive.sum(1)), self.ids[positive], self.scores[positive], len(self.ids))


def row_of_entries(matrix: Csr) -> NDArray[np.int64]:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def only(matrix: Csr, kept: NDArray[np.bool_]) -> Csr:
    """`matrix` with just the entries that are `kept`."""
    at = np.flatnonzero(kept)
    return Csr(np.searchsorted(at, matrix.indptr), matrix.indices[at], matrix.data[at], matrix.n_columns)


def block_width(n_nodes: int) -> int:
    return n_nodes + -n_nodes % kernels.association.TILE


def blocks(n_nodes: int) -> Iterator[tuple[slice, Floats]]:
    """Cover a nodes x nodes matrix with runs of rows, which share one buffer: the whole is never held."""
    width = block_width(n_nodes)
    buffer = aligned_zeros(min(n_nodes, _BLOCK_ROWS, max(16, _BLOCK_SIZE // width)), width)
    for first in range(0, n_nodes, len(buffer)):
        block = buffer[: n_nodes - first]
        yield slice(first, first + len(block)), block
