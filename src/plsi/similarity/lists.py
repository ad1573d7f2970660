"""Each word's best few others. All ranking within rows is done here, and ties go to the earlier entry."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import MIN_COUNT, Csr
from plsi.matrix.rows import offsets, ranges
from plsi.runtime import kernels

Floats = NDArray[np.float32]


class Lists(NamedTuple):
    """Two (rows, n) arrays, best first. Scores are positive; a short list is padded with -1 and 0."""

    ids: NDArray[np.int32]
    scores: Floats

    @classmethod
    def empty(cls, n_rows: int, n: int) -> "Lists":
        return cls(np.full((n_rows, n), -1, np.int32), np.zeros((n_rows, n), np.float32))

    @classmethod
    def largest(cls, rows: Floats, n: int, n_threads: int = 1) -> "Lists":
        """The columns of the `n` largest entries of each dense row."""
        lists = cls.empty(len(rows), n)
        if n:
            kernels.neighbours.select(rows, *lists, n_threads)
        return lists

    @classmethod
    def of_runs(cls, indptr: NDArray[np.int64], values: NDArray[Any], n: int, n_threads: int = 1) -> "Lists":
        """The places, within each run values[indptr[i]:indptr[i + 1]], of its `n` largest."""
        lists = cls.empty(len(indptr) - 1, n)
        if n and len(values):
            kernels.neighbours.select_entries(
                indptr, values.astype(np.float32, copy=False), *lists, n_threads
            )
        return lists

    @classmethod
    def of(cls, matrix: Csr, n: int, n_threads: int = 1) -> "Lists":
        """The columns of the `n` largest entries of each sparse row."""
        ids, scores = cls.of_runs(matrix.indptr, matrix.data, n, n_threads)
        listed = ids >= 0
        ids[listed] = matrix.indices[(matrix.indptr[:-1, None] + ids)[listed]]
        return cls(ids, scores)

    def cut(self, n: int) -> "Lists":
        """At the width `n`, padded if that is wider."""
        lists = Lists.empty(len(self.ids), n)
        for new, old in zip(lists, self, strict=True):
            new[:, : old.shape[1]] = old[:, :n]
        return lists

    def matrix(self) -> Csr:
        """Square, with the columns in the lists' order; transposing sorts them."""
        positive = self.scores >= MIN_COUNT
        return Csr(offsets(positive.sum(1)), self.ids[positive], self.scores[positive], len(self.ids))

    def named(self, words: list[str]) -> list[list[tuple[str, float]]]:
        rows = zip(self.ids.tolist(), self.scores.tolist(), strict=True)
        return [[(words[i], score) for i, score in zip(*row, strict=True) if i >= 0] for row in rows]


def among_largest(indptr: NDArray[np.int64], values: Floats, n: int, n_threads: int = 1) -> NDArray[np.bool_]:
    """Which values are positive and among the `n` largest of their run."""
    sizes = np.diff(indptr)
    long = np.flatnonzero(sizes > n)
    entries = ranges(indptr[long], sizes[long])
    places = Lists.of_runs(offsets(sizes[long]), values[entries], n, n_threads).ids
    kept = values > 0
    kept[entries] = False
    kept[(indptr[long, None] + places)[places >= 0]] = True
    return kept
