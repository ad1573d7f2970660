"""Sum what a counter finds into a sparse matrix. A counter names each context by a key, an integer."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus.stream import _stream
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

T = TypeVar("T")


class Seen(NamedTuple):
    """Headwords, each in one context."""

    keys: Integers  # times the number of headwords, a key must fit 63 bits
    headwords: NDArray[Any]
    positions: Integers  # in the stream; -1 for a row of a table
    counts: Integers | None = None  # if not all 1

    def cells(self, n_headwords: int) -> Integers:
        return self.keys * n_headwords + self.headwords


class Cells(NamedTuple):
    keys: Integers  # of the rows, rising
    matrix: Any  # contexts x headwords


def _summed(seen: Seen, n_headwords: int) -> tuple[Integers, Integers]:
    cells = seen.cells(n_headwords)
    if seen.counts is not None:
        cells, which = np.unique(cells, return_inverse=True)
        return cells, np.bincount(which, seen.counts, len(cells)).astype(np.int64)
    cells.sort()
    counts = _stream.run_lengths(cells)
    return cells[: len(counts)], counts


def count_cells(
    counter: Callable[[T], Seen], parts: Iterable[T], n_headwords: int, n_threads: int = 1
) -> Cells:
    """Memory follows the distinct cells, and the result does not depend on the division into `parts`."""
    piles = [(np.empty(0, np.int64), np.empty(0, np.int64))]
    for pile in in_parallel(lambda part: _summed(counter(part), n_headwords), parts, n_threads):
        # Piles of like size are merged, so that each cell is moved a few times only.
        while piles and len(piles[-1][0]) <= 2 * len(pile[0]):
            pile = _merged(piles.pop(), pile)
        piles.append(pile)
    cells, counts = piles.pop()
    while piles:
        cells, counts = _merged(piles.pop(), (cells, counts))
    indices, keys, indptr = _stream.split_cells(cells, n_headwords)
    index_type = np.int32 if len(cells) < 2**31 else np.int64
    arrays = counts, indices.astype(index_type, copy=False), indptr.astype(index_type)
    return Cells(keys, sparse.csr_array(arrays, (len(keys), n_headwords)))


def _merged(one: tuple[Integers, Integers], other: tuple[Integers, Integers]) -> tuple[Integers, Integers]:
    return _stream.merge_counts(*one, *other) if len(one[0]) else other
