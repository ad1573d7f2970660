"""Cut a pass over a matrix into chunks for the threads, and into kernel calls short enough for Ctrl-C."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr, divide
from plsi.matrix.rows import offsets, ranges

ITEM_COST = 10  # an item's M step costs about as much as this many non-zeros
_CHUNK_WORK = 400_000  # non-zeros times classes
_MAX_CHUNKS = 2048
_MAX_SEGMENTS = 1024  # per item, roughly: they are summed in float32
_ITEMS_TOGETHER = 2048
_CALL_WORK = 1e9  # per thread: a few tenths of a second at most


class Chunks:
    """The cuts depend on the matrix alone, so sums over chunks do not depend on the thread count."""

    def __init__(
        self, matrix: Csr, width: int, n_threads: int, repeats: int = 1, long_from: float = math.inf
    ) -> None:
        cost = np.zeros_like(matrix.indptr)  # in place: at a small k this is as large as a factor
        sizes = np.subtract(matrix.indptr[1:], matrix.indptr[:-1], out=cost[1:])
        sizes[sizes >= long_from] = 0
        sizes += ITEM_COST
        np.cumsum(cost, out=cost)
        work = int(cost[-1]) * max(width, 64) * repeats
        self.count = max(min(1 + work // _CHUNK_WORK, _MAX_CHUNKS), int(8 * work / _CALL_WORK))
        self.bounds = divide(cost, self.count)
        self.n_threads = min(n_threads, self.count)
        self._per_call = int(self.n_threads * _CALL_WORK * self.count / (work + 1)) + 1

    def __iter__(self) -> Iterator[tuple[NDArray[np.int64], slice]]:
        """For each call, the bounds of its chunks and which chunks they are."""
        for start in range(0, self.count, self._per_call):
            stop = start + self._per_call
            yield self.bounds[start : stop + 1], slice(start, stop)


class Segments:
    """The non-zeros of long items, cut up and put in the order of the other side.

    A long item reads much of the other side's factor. Advancing many such items together reads it from
    memory once instead of once each. The cuts depend on each item alone, and only the order on the threads.
    """

    def __init__(self, matrix: Csr, width: int, n_threads: int) -> None:
        shortest = 64 * max(1, 128 // width)
        self.long_from = 4 * shortest
        sizes = np.diff(matrix.indptr)
        self.items = items = np.flatnonzero(sizes >= self.long_from)
        lengths = np.maximum(shortest, 64 * (sizes[items] // (64 * _MAX_SEGMENTS)))
        counts = -(-sizes[items] // lengths)
        firsts = offsets(counts)

        work = int(sizes[items].sum()) * max(width, 64)
        self.n_threads = min(n_threads, 1 + work // _CHUNK_WORK)
        rounds = max(len(items) / _ITEMS_TOGETHER, work / _CALL_WORK) / self.n_threads
        self._bounds = firsts[divide(firsts, self.n_threads * math.ceil(rounds))]

        item, length = np.repeat(items, counts), np.repeat(lengths, counts)
        start = matrix.indptr[item] + ranges(np.zeros_like(counts), counts) * length
        end = np.minimum(start + length, matrix.indptr[item + 1])
        chunk = np.repeat(np.arange(len(self._bounds) - 1), np.diff(self._bounds))
        order = np.argsort((chunk << 32) + matrix.indices[(start + end) // 2])
        number = np.repeat(np.arange(len(items)), counts)
        self.table = np.stack([item, start, end, number], axis=1)[order]

    def __iter__(self) -> Iterator[NDArray[np.int64]]:
        """For each call, the bounds in `table` of one chunk per thread."""
        for start in range(0, len(self._bounds) - 1, self.n_threads):
            yield self._bounds[start : start + self.n_threads + 1]
