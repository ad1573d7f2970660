"""The protocol of model/backend.py on the GPU. Only class totals and scales cross to it in an iteration."""

import math

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.matrix.rows import row_of_entries
from plsi.model.backend import FLOOR, Doubles, Floats, Part, Step
from plsi.model.cuda.counts import Segments
from plsi.model.cuda.device import cupy
from plsi.model.cuda.kernels import SPARE, WARP, Array, Kernels
from plsi.model.ring import Ring

_NULL = np.intp(0)


class Side(Ring):
    block_size = 1 << 20  # Each transfer waits for the GPU, so there should be few.

    def __init__(self, k: int, n_threads: int) -> None:
        super().__init__()
        self._k = k
        self._kernels = Kernels(k, rounded=False)

    def use(self, counts: Csr, axis: int) -> None:
        self._counts = Segments(counts, axis, self._kernels)
        self.totals = self._counts.totals.get()

    def hold(self, depth: int, *, moving: bool = False, rounded: bool = False) -> None:
        old, self._kernels = self._kernels, Kernels(self._k, rounded)
        self._scale = cupy.zeros(self._kernels.width, np.float32)[: self._k]
        self._keep(depth, moving, lambda factor: self._converted(factor, old))

    def _converted(self, factor: Array | None, old: Kernels) -> Array:
        if factor is not None and old.rounded == self._kernels.rounded:
            return factor
        fresh = self._kernels.zeros(len(self.totals))
        if factor is not None:
            self._kernels.encode(old.decode(factor), fresh)
        return fresh

    def read(self, part: Part, items: slice | NDArray[np.int32]) -> Floats:
        return self._kernels.decode(self._part(part)[items]).get()

    def write(self, part: Part, items: slice, values: Floats) -> None:
        factor = self._part(part)[items]
        values = np.ascontiguousarray(values, np.float32).reshape(len(factor), self._k)
        self._kernels.encode(cupy.asarray(values), factor)

    def randomise(self, key: int, first: int) -> None:
        self._kernels.run("randomise", self._ring[0], np.uint64(key), np.int64(first), items=len(self.totals))

    def classify(self, classes: NDArray[np.int64], doubt: Floats) -> None:
        values = cupy.tile(cupy.asarray(doubt), (len(classes), 1))
        values[cupy.arange(len(classes)), cupy.asarray(classes)] = 1
        self._kernels.encode(values, self._ring[0])

    def temper(self, old_beta: float, beta: float) -> Doubles:
        return self._temper(self._kernels, self._ring[0], old_beta, beta)

    def distributions(self, beta: float) -> tuple[Floats, Doubles]:
        exact = Kernels(self._k, rounded=False)
        factor = exact.zeros(len(self.totals))
        exact.encode(self._kernels.decode(self._ring[0]), factor)
        class_totals = self._temper(exact, factor, beta, 1.0)
        return exact.decode(factor).get(), class_totals

    def _temper(self, kernels: Kernels, factor: Array, old_beta: float, beta: float) -> Doubles:
        given = factor, np.float32(old_beta), np.float32(beta), cupy.asarray(self.totals)
        return kernels.run_summing("temper", *given, items=len(factor))[:-1]

    def _expected(self, other: "Side", scale: Doubles) -> Array:
        """The E step. The first rows are the items'."""
        counts, kernels = self._counts, self._kernels
        self._scale.set(scale.astype(np.float32))
        expected = cupy.empty((counts.n_slots, kernels.stride + SPARE), np.float32)
        matrix = counts.table, counts.indices, counts.shares
        factors = self._ring[0], other._ring[0], self._scale
        kernels.run("expect", *matrix, *factors, expected, items=len(counts.table))
        pieces = len(counts.long_items) * (kernels.stride // WARP + 1)
        kernels.run("collect", counts.long_items, counts.firsts, expected, items=pieces)
        return expected

    def expect(self, other: "Side", scale: Doubles) -> Floats:
        expected = self._expected(other, scale)[: len(self.totals), : self._k]
        # The totals may have been raised, by other ranks' counts and by pseudo-counts.
        expected *= cupy.nan_to_num(self._counts.totals / cupy.asarray(self.totals))[:, None]
        return expected.get()

    def propose(
        self,
        other: "Side",
        scale: Doubles,
        step: Step,
        *,
        scoring: bool = False,
        expected: Floats | None = None,
    ) -> tuple[Doubles, float]:
        if expected is None:
            found, totals = self._expected(other, scale), self._counts.totals
        else:
            found = cupy.zeros((len(expected), self._kernels.stride + SPARE), np.float32)
            found[:, : self._k] = cupy.asarray(expected)
            totals = cupy.asarray(self.totals)
        factors = self._ring[0], _NULL if self._velocity is None else self._velocity, self._ring[1]
        given = found, *factors, *map(np.float32, step), totals
        sums = self._kernels.run_summing("maximise", *given, items=len(totals))
        return sums[:-1], float(sums[-1]) * math.log(2)

    def log_lifts(self, counts: Csr, other: "Side", p_z: Doubles, beta: float) -> Floats:
        found = np.empty((counts.nnz, 3), np.float32)
        prior, rows, step = cupy.asarray(p_z), row_of_entries(counts), self.block_size // self._k
        for at in range(0, counts.nnz, step):
            x = self._log_ratios(rows[at : at + step], prior, beta)
            y = other._log_ratios(counts.indices[at : at + step], prior, beta)
            lifts = _cumulants(x + y, prior) - _cumulants(x, prior) - _cumulants(y, prior)
            found[at : at + step] = lifts.get()
        return found

    def _log_ratios(self, items: NDArray[np.integer], prior: Array, beta: float) -> Array:
        """log2(P(z|item) / P(z))"""
        logs = cupy.log2(self._kernels.decode(self._ring[0][items])) / beta
        return cupy.maximum(logs, FLOOR) - cupy.log2(prior)


def _cumulants(x: Array, prior: Array) -> Array:
    """log2(sum_z P(z) 2^(g x)) and its two derivatives by g, at g = 1."""
    weights = prior * cupy.exp2(x)
    total = weights.sum(axis=1)
    mean = (weights * x).sum(axis=1) / total
    variance = (weights * x * x).sum(axis=1) / total - mean**2
    return cupy.stack([cupy.log2(total), mean, math.log(2) * variance], axis=1)
