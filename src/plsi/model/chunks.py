"""Cut a pass over a matrix into chunks for the threads, and into kernel calls short enough for Ctrl-C."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr, divide

_ITEM_COST = 10  # an item's M step costs about as much as this many non-zeros
_CHUNK_WORK = 400_000  # non-zeros times classes
_MAX_CHUNKS = 2048
_CALL_WORK = 1e9  # per thread: a few tenths of a second at most


class Chunks:
    """The cuts depend on the matrix alone, so sums over chunks do not depend on the thread count."""

    def __init__(self, matrix: Csr, width: int, n_threads: int, repeats: int = 1) -> None:
        cost = matrix.indptr + _ITEM_COST * np.arange(len(matrix.indptr))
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
