"""The back end on the CPU kernels."""

import numpy as np

from plsi.matrix.csr import Csr
from plsi.model.backend import Doubles, Floats, Step
from plsi.model.chunks import Chunks, Segments
from plsi.model.inference import log_likelihood, widened
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros, padded


class Side:
    def __init__(self, k: int, n_threads: int) -> None:
        self._k, self._width, self._n_threads = k, padded(k), n_threads
        self.ring: list[Floats] = []
        self.velocity: Floats | None = None

    def use(self, counts: Csr, axis: int, depth: int, accelerate: bool) -> None:
        self._matrix = counts  # frees the last transpose before the next is made
        matrix = counts.transposed(self._n_threads) if axis else counts
        shape = matrix.shape[0], self._width
        self.ring = self.ring[:depth] + [aligned_zeros(*shape) for _ in range(depth - len(self.ring))]
        if not accelerate or self.velocity is None:
            self.velocity = aligned_zeros(*shape) if accelerate else None
        self._matrix, self.totals = matrix, matrix.row_totals(self._n_threads)
        self._segments = Segments(matrix, self._width, self._n_threads)
        self._chunks = Chunks(matrix, self._width, self._n_threads, long_from=self._segments.long_from)
        self._sums = np.zeros((self._chunks.count, self._width + 1))

    def randomise(self, key: int, first: int) -> None:
        for bounds, _ in self._chunks:
            kernels.em.randomise(self.ring[0], key, first, bounds, self._chunks.n_threads)

    def temper(self, old_beta: float, beta: float) -> Doubles:
        for bounds, part in self._chunks:
            work = bounds, self._sums[part], self._chunks.n_threads
            kernels.em.temper(self.ring[0], self._k, old_beta, beta, self.totals, *work)
        return self._sums[:, : self._k].sum(axis=0)

    def expect(self, other: "Side", scale: Doubles) -> None:
        self.propose(other, scale, None)

    def propose(
        self,
        other: "Side",
        scale: Doubles,
        step: Step | None,
        *,
        scoring: bool = False,
        expected: bool = False,
    ) -> tuple[Doubles, float]:
        arrays = self._matrix, self.ring[0], other.ring[0], widened(scale), self.totals, self.ring[1]
        segments, objectives = self._segments, np.zeros(len(self.totals))
        for bounds in () if expected else segments:
            kernels.em.sweep_long(*arrays, scoring, segments.table, bounds, objectives, segments.n_threads)
        long_from = 0 if expected else segments.long_from
        for bounds, part in self._chunks:
            work = bounds, self._sums[part], self._chunks.n_threads
            kernels.em.sweep(*arrays, self.velocity, step, scoring, long_from, *work)
        sums = self._sums.sum(axis=0)
        return sums[: self._k], float(sums[-1] + objectives.sum())

    def log_likelihood(
        self, counts: Csr, other: "Side", scale: Doubles, weights: Doubles, beta: float
    ) -> float:
        factors = self.ring[0], other.ring[0]
        return log_likelihood(counts, *factors, widened(scale), weights, beta, self._n_threads)
