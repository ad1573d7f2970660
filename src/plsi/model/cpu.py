"""The back end on the CPU kernels. Across MPI ranks, rows are divided and every rank holds all columns."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model.backend import FLOOR, Factors, Floats, Step
from plsi.model.chunks import Chunks, Segments
from plsi.model.inference import log_likelihood
from plsi.model.seeds import Purpose, key
from plsi.runtime import kernels
from plsi.runtime.group import Group
from plsi.runtime.memory import aligned_zeros, padded

_BLOCK = 1 << 16  # values transposed at a time: they stay in cache


def memory_needed(shape: tuple[int, int], k: int, accelerate: bool) -> int:
    """Bytes for the factors and their working copies."""
    rows, columns = shape
    vectors = 4 * rows + 3 * columns if accelerate else 2 * (rows + columns)
    return 4 * padded(k) * vectors + 64 * (rows + columns)


class _Side:
    """Rows or columns. `ring` holds the current factor, the proposed one and perhaps the previous one."""

    def __init__(self, k: int) -> None:
        self.k, self.width = k, padded(k)
        self.ring: list[Floats] = []
        self.velocity: Floats | None = None

    @property
    def current(self) -> Floats:
        return self.ring[0]

    def use(self, matrix: Csr, depth: int, accelerate: bool, n_threads: int) -> None:
        shape = matrix.shape[0], self.width
        self.ring = self.ring[:depth] + [aligned_zeros(*shape) for _ in range(depth - len(self.ring))]
        if not accelerate or self.velocity is None:
            self.velocity = aligned_zeros(*shape) if accelerate else None
        self.matrix, self.totals = matrix, matrix.row_totals(n_threads)
        self.segments = Segments(matrix, self.width, n_threads)
        self.chunks = Chunks(matrix, self.width, n_threads, long_from=self.segments.long_from)
        self.sums = np.zeros((self.chunks.count, self.width + 1))

    def turn(self, by: int) -> None:
        self.ring = self.ring[by:] + self.ring[:by]

    def sweep(
        self,
        other: "_Side",
        scale: Floats,
        step: Step | None,
        *,
        scoring: bool = False,
        expected: bool = False,
    ) -> tuple[NDArray[np.float64], float]:
        """Propose new factors. Returns their class totals and, if `scoring`, the current factors' objective.

        Without a `step` the proposal is left as expected counts, for a later call with `expected`.
        """
        arrays = self.matrix, self.current, other.current, scale, self.totals, self.ring[1]
        segments, objectives = self.segments, np.zeros(len(self.totals))
        for bounds in () if expected else segments:
            kernels.em.sweep_long(*arrays, scoring, segments.table, bounds, objectives, segments.n_threads)
        long_from = 0 if expected else segments.long_from
        for bounds, part in self.chunks:
            kernels.em.sweep(
                *arrays,
                self.velocity,
                step,
                scoring,
                long_from,
                bounds,
                self.sums[part],
                self.chunks.n_threads,
            )
        sums = self.sums.sum(axis=0)
        return sums[: self.k], float(sums[-1] + objectives.sum())

    def randomise(self, stream: int, first: int) -> None:
        for bounds, _ in self.chunks:
            kernels.em.randomise(self.current, stream, first, bounds, self.chunks.n_threads)

    def temper(self, old_beta: float, beta: float) -> NDArray[np.float64]:
        """Returns the class totals."""
        for bounds, part in self.chunks:
            kernels.em.temper(
                self.current, self.k, old_beta, beta, self.totals, bounds, self.sums[part],
                self.chunks.n_threads,
            )  # fmt: skip
        return self.sums[:, : self.k].sum(axis=0)


class CpuBackend:
    """P(w|z) is held as P(z|w) weight[w] / prior[z]: with weight = P(w), prior is P(z).

    Only a start that the user assigns has other weights, until its columns are first updated.
    """

    def __init__(self, k: int, n_threads: int, group: Group, first_row: int) -> None:
        self._k, self._n_threads, self._group, self._first_row = k, n_threads, group, first_row
        self._rows = _Side(k)
        self._columns = _Side(k)
        self._beta = 1.0
        self._prior = self._other_prior = np.ones(k)
        self._shift = self._other_shift = 0.0

    def use(self, counts: Csr, *, accelerate: bool) -> None:
        vars(self._columns).pop("matrix", None)  # two transposes need not be held at once
        self._rows.use(counts, 3 if accelerate else 2, accelerate, self._n_threads)
        self._columns.use(counts.transposed(self._n_threads), 2, accelerate, self._n_threads)
        self._group.add(self._columns.totals)
        self._total = float(self._columns.totals.sum())
        self._p_column = self._columns.totals / self._total
        self._entropy = -self._mean_log(self._p_column)

    def _mean_log(self, weights: NDArray[np.float64]) -> float:
        seen = self._p_column > 0
        return float((self._p_column[seen] * np.log(weights[seen])).sum())

    def _as_prior(self, class_totals: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.maximum(class_totals / class_totals.sum(), 2.0**FLOOR)

    def _scale(self, beta: float) -> Floats:
        scale = aligned_zeros(padded(self._k))
        scale[: self._k] = self._prior**-beta
        return scale

    def _retemper(self, old_beta: float, beta: float) -> None:
        self._rows.temper(old_beta, beta)
        self._prior = self._as_prior(self._columns.temper(old_beta, beta))
        if self._group.size > 1:  # the ranks cut the columns differently, so their sums round differently
            self._prior = self._group.collect(self._prior)[0]
        self._beta, self._shift = beta, 0.0

    def randomise(self, seed: int, beta: float) -> None:
        self._rows.randomise(key(seed, Purpose.ROWS), self._first_row)
        self._columns.randomise(key(seed, Purpose.COLUMNS), 0)
        self._retemper(1.0, beta)

    def assign(self, factors: Factors, beta: float) -> None:
        rows, columns = factors
        weights = np.maximum(columns.sum(axis=0, dtype=np.float64), 1e-30)
        np.maximum(rows, 2.0**FLOOR, out=self._rows.current[:, : self._k])
        block = self._columns.current[:, : self._k]
        np.divide(columns.T, weights[:, None], out=block, casting="same_kind")
        np.maximum(block, 2.0**FLOOR, out=block)
        self._retemper(1.0, beta)
        self._prior, self._shift = np.ones(self._k), self._mean_log(weights) + self._entropy

    def temper(self, beta: float) -> None:
        self._retemper(self._beta, beta)

    def propose_rows(self, step: Step) -> float:
        _, objective = self._rows.sweep(self._columns, self._scale(step.beta), step, scoring=True)
        return self._group.total(objective) / self._total + step.beta * (self._shift - self._entropy)

    def propose_columns(self, step: Step) -> None:
        columns, scale = self._columns, self._scale(step.beta)
        if self._group.size > 1:
            columns.sweep(self._rows, scale, None)
            self._group.add(columns.ring[1])
        totals, _ = columns.sweep(self._rows, scale, step, expected=self._group.size > 1)
        self._other_prior = self._as_prior(self._group.collect(totals)[0])
        self._other_shift = 0.0

    def accept_rows(self) -> None:
        self._rows.turn(1)

    def accept_columns(self) -> None:
        self._columns.turn(1)
        self._prior, self._other_prior = self._other_prior, self._prior
        self._shift, self._other_shift = self._other_shift, self._shift

    def retreat(self) -> None:
        self._rows.turn(-1)
        self.accept_columns()

    def trivial_objective(self) -> float:
        return (1 - self._beta) * math.log(self._k) - self._beta * self._entropy

    def perplexity(self, counts: Csr) -> float:
        factors = self._rows.current, self._columns.current
        total = log_likelihood(
            counts, *factors, self._scale(1.0), self._p_column, self._beta, self._n_threads
        )
        tokens = float(counts.row_totals(self._n_threads).sum())
        return math.exp(-self._group.total(total) / self._group.total(tokens))

    def state(self) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
        by_row = {"rows": self._rows.current, "proposed_rows": self._rows.ring[1]}
        rest: dict[str, NDArray[Any]] = {"columns": self._columns.current}
        if self._rows.velocity is not None and self._columns.velocity is not None:
            by_row["row_velocity"], rest["column_velocity"] = self._rows.velocity, self._columns.velocity
        return by_row, {**rest, "prior": self._prior, "shift": np.array([self._shift])}

    def restore(self, arrays: dict[str, NDArray[Any]], beta: float) -> None:
        self._beta, self._prior, self._shift = beta, np.empty(self._k), float(arrays["shift"][0])
        for part in self.state():
            for name, array in part.items():
                array[...] = arrays[name].reshape(array.shape)

    def finish(self) -> tuple[Floats, Floats, NDArray[np.float64]]:
        for side in (self._rows, self._columns):
            side.ring, side.velocity = side.ring[:1], None
        k, columns = self._k, self._columns.current
        self._retemper(self._beta, 1.0)
        p_col_given_z = np.empty((k, len(columns)), np.float32)
        weight, inverse = self._p_column.astype(np.float32), self._scale(1.0)[:k]
        step = max(1, _BLOCK // k)
        for at in range(0, len(columns), step):
            part = slice(at, at + step)
            p_col_given_z[:, part] = (columns[part, :k] * inverse * weight[part, None]).T
        return np.ascontiguousarray(self._rows.current[:, :k]), p_col_given_z, self._rows.totals
