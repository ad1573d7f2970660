"""One side's counts on the GPU, cut into segments that each keep a warp busy for about as long."""

import numpy as np

from plsi.matrix.csr import Csr
from plsi.model.cuda.device import SEGMENT, cupy
from plsi.model.cuda.kernels import Array, Kernels


def _offsets(sizes: Array) -> Array:
    return cupy.concatenate([cupy.zeros(1, np.int64), cupy.cumsum(sizes)])


def _owners(offsets: Array) -> Array:
    """For each place up to the last of `offsets`, the number of the range that has it."""
    places = cupy.arange(int(offsets[-1]))
    return cupy.searchsorted(offsets[1:], places, side="right").astype(np.int32)


def _transposed(indptr: Array, indices: Array, data: Array, n_columns: int) -> tuple[Array, Array, Array]:
    order = cupy.argsort(indices)  # The sort is stable, so each column's rows stay in order.
    starts = cupy.searchsorted(indices[order], cupy.arange(n_columns + 1, dtype=np.int32))
    return starts, _owners(indptr)[order], data[order]


class Segments:
    """The rows (axis 0) or the columns of the counts, as the kernel `expect` takes them.

    Each segment writes one slot. An item that is one segment has the slot of its own number. The segments of
    long_items[i] have the slots from firsts[i] to firsts[i + 1], which lie behind those of the items.
    """

    def __init__(self, counts: Csr, axis: int, kernels: Kernels) -> None:
        indptr, indices, data = map(cupy.asarray, (counts.indptr, counts.indices, counts.data))
        if axis:
            indptr, indices, data = _transposed(indptr, indices, data, counts.n_columns)
        self.totals = cupy.empty(counts.shape[axis])
        kernels.run("normalise", indptr, data, self.totals, items=len(self.totals))
        self.indices, self.shares = indices, data
        self._cut(indptr, counts.shape[1 - axis])

    def _cut(self, indptr: Array, n_partners: int) -> None:
        sizes = indptr[1:] - indptr[:-1]
        # One warp walks a segment, and another adds up an item's segments. The root keeps both jobs short.
        lengths = cupy.maximum(SEGMENT, cupy.sqrt(sizes).astype(np.int64))
        pieces = cupy.maximum(1, (sizes + lengths - 1) // lengths)
        self.long_items = cupy.flatnonzero(pieces > 1)
        self.firsts = len(sizes) + _offsets(pieces[self.long_items])
        self.n_slots = int(self.firsts[-1])

        offsets = _offsets(pieces)
        item = _owners(offsets)
        start = indptr[item] + (cupy.arange(len(item)) - offsets[item]) * lengths[item]
        length = cupy.minimum(lengths[item], indptr[item + 1] - start)
        is_long = pieces[item] > 1
        slot = cupy.where(is_long, len(sizes) + cupy.cumsum(is_long) - 1, item)

        # Long items advance together through the other side's factor, so that the cache serves most of it.
        # Short items follow by falling length, so that the warps of a block end together.
        turn = n_partners + SEGMENT - length
        turn[is_long] = self.indices[(start + length // 2)[is_long]]
        self.table = cupy.stack([start, length, item, slot], axis=1)[cupy.argsort(turn)]
