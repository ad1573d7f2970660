"""The back end on the CPU kernels."""

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model.backend import Doubles, Floats, Part, Step
from plsi.model.chunks import Chunks, Segments
from plsi.model.layout import factor_zeros, scale_of, stride_for
from plsi.model.ring import Ring
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros, padded


class Side(Ring):
    block_size = 1 << 16  # That many stay in the cache.

    def __init__(self, k: int, n_threads: int) -> None:
        super().__init__()
        self._k, self._n_threads = k, n_threads

    def use(self, counts: Csr, axis: int) -> None:
        self._matrix = counts  # frees the last transpose before the next is made
        self._matrix = matrix = counts.transposed(self._n_threads) if axis else counts
        self.totals = matrix.row_totals(self._n_threads)
        self._segments = segments = Segments(matrix, padded(self._k), self._n_threads)
        self._chunks = Chunks(matrix, padded(self._k), self._n_threads, long_from=segments.long_from)
        self._slots = np.searchsorted(segments.items, self._chunks.bounds)
        self._sums = np.zeros((self._chunks.count, self._k + 1))
        self._long = aligned_zeros(len(segments.items), padded(self._k) + 16)

    def hold(self, depth: int, *, moving: bool = False, rounded: bool = False) -> None:
        stride = stride_for(self._k, rounded)
        self._keep(depth, moving, lambda factor: self._in_stride(factor, stride))

    def _in_stride(self, factor: Floats | None, stride: int) -> Floats:
        if factor is not None and factor.shape[1] == stride:
            return factor
        fresh = factor_zeros(len(self.totals), stride)
        if factor is not None:
            kernels.em.convert(factor, fresh, self._k)
        return fresh

    def read(self, part: Part, items: slice | NDArray[np.int32]) -> Floats:
        stored = self._part(part)[items]
        values = np.empty((len(stored), self._k), np.float32)
        kernels.em.convert(stored, values, self._k)
        return values

    def write(self, part: Part, items: slice, values: Floats) -> None:
        stored = self._part(part)[items]
        values = np.ascontiguousarray(values, np.float32).reshape(len(stored), self._k)
        kernels.em.convert(values, stored, self._k)

    def randomise(self, key: int, first: int) -> None:
        for bounds, _ in self._chunks:
            kernels.em.randomise(self._ring[0], self._k, key, first, bounds, self._chunks.n_threads)

    def classify(self, classes: NDArray[np.int64], doubt: Floats) -> None:
        for bounds, _ in self._chunks:
            kernels.em.classify(self._ring[0], self._k, classes, doubt, bounds, self._chunks.n_threads)

    def temper(self, old_beta: float, beta: float) -> Doubles:
        return self._temper(self._ring[0], old_beta, beta)

    def distributions(self, beta: float) -> tuple[Floats, Doubles]:
        values = np.empty((len(self.totals), self._k), np.float32)
        return values, self._temper(values, beta, 1.0)

    def _temper(self, target: Floats, old_beta: float, beta: float) -> Doubles:
        for bounds, part in self._chunks:
            work = bounds, self._sums[part], self._chunks.n_threads
            kernels.em.temper(self._ring[0], target, self._k, old_beta, beta, self.totals, *work)
        return self._sums[:, :-1].sum(axis=0)

    def expect(self, other: "Side", scale: Doubles) -> Floats:
        expected = np.zeros((len(self.totals), self._k), np.float32)
        self._sweep(other, scale, None, False, None, expected)
        return expected

    def propose(
        self,
        other: "Side",
        scale: Doubles,
        step: Step,
        *,
        scoring: bool = False,
        expected: Floats | None = None,
    ) -> tuple[Doubles, float]:
        return self._sweep(other, scale, step, scoring, expected, self._ring[1])

    def _sweep(
        self,
        other: "Side",
        scale: Doubles,
        step: Step | None,
        scoring: bool,
        expected: Floats | None,
        out: Floats,
    ) -> tuple[Doubles, float]:
        given = self._matrix, self._k, self._ring[0], other._ring[0], scale_of(scale), self.totals, scoring
        segments, objectives = self._segments, np.zeros(len(self._long))
        if expected is None:
            expected, long_from, slots = self._long, segments.long_from, self._slots
            for bounds in segments:
                kernels.em.sweep_long(
                    *given, expected, segments.table, bounds, objectives, segments.n_threads
                )
        else:
            long_from, slots = 0, self._chunks.bounds
        for bounds, part in self._chunks:
            work = bounds, self._sums[part], self._chunks.n_threads
            kernels.em.sweep(*given, expected, long_from, slots[part], out, self._velocity, step, *work)
        sums = self._sums.sum(axis=0)
        return sums[:-1], float(sums[-1] + objectives.sum())

    def log_lifts(self, counts: Csr, other: "Side", p_z: Doubles, beta: float) -> Floats:
        found = np.empty((counts.nnz, 3), np.float32)
        given = counts, self._k, self._ring[0], other._ring[0], scale_of(p_z), scale_of(np.log2(p_z)), beta
        chunks = Chunks(counts, padded(self._k), self._n_threads, repeats=8)
        for bounds, _ in chunks:
            kernels.em.calibrate(*given, found, bounds, chunks.n_threads)
        return found
