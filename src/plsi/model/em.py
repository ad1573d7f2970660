"""The steps of tempered EM, on any back end. Ranks divide the rows, and each holds all the columns."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model.backend import FLOOR, Backend, Doubles, Factors, Floats, Side, Step
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

_BLOCK = 1 << 16  # values transposed at a time: they stay in cache


def _turn(side: Side, by: int) -> None:
    side.ring = side.ring[by:] + side.ring[:by]


class Em:
    """P(w|z) is held as P(z|w) weight[w] / p_z[z]. With weight = P(w), p_z is P(z).

    Only a start that the user assigns has other weights, until its columns are first updated.
    Values that are returned cover all ranks' rows.
    """

    def __init__(self, k: int, backend: Backend, group: Group, first_row: int, n_threads: int) -> None:
        self._k, self._group, self._first_row, self._n_threads = k, group, first_row, n_threads
        self._rows, self._columns = backend(k), backend(k)
        self._beta = 1.0
        self._p_z = self._other_p_z = np.ones(k)
        self._shift = self._other_shift = 0.0

    def use(self, counts: Csr, *, accelerate: bool) -> None:
        """Train on `counts` from now on. `randomise`, `assign`, `temper` or `restore` follows."""
        self._rows.use(counts, 0, 3 if accelerate else 2, accelerate)
        self._columns.use(counts, 1, 2, accelerate)
        self._group.add(self._columns.totals)
        self._total = float(self._columns.totals.sum())
        self._p_column = self._columns.totals / self._total
        self._entropy = -self._mean_log(self._p_column)

    def _mean_log(self, weights: Doubles) -> float:
        seen = self._p_column > 0
        return float((self._p_column[seen] * np.log(weights[seen])).sum())

    def _shares(self, class_totals: Doubles) -> Doubles:
        totals = self._group.collect(class_totals)[0]  # each rank's sums round differently
        return np.maximum(totals / totals.sum(), 2.0**FLOOR)

    def _retemper(self, old_beta: float, beta: float) -> None:
        self._rows.temper(old_beta, beta)
        self._p_z = self._shares(self._columns.temper(old_beta, beta))
        self._beta, self._shift = beta, 0.0

    def randomise(self, seed: int, beta: float) -> None:
        self._rows.randomise(key(seed, Purpose.ROWS), self._first_row)
        self._columns.randomise(key(seed, Purpose.COLUMNS), 0)
        self._retemper(1.0, beta)

    def assign(self, factors: Factors, beta: float) -> None:
        rows, columns = factors
        weights = np.maximum(columns.sum(axis=0, dtype=np.float64), 1e-30)
        np.maximum(rows, 2.0**FLOOR, out=self._rows.ring[0][:, : self._k])
        block = self._columns.ring[0][:, : self._k]
        np.divide(columns.T, weights[:, None], out=block, casting="same_kind")
        np.maximum(block, 2.0**FLOOR, out=block)
        self._retemper(1.0, beta)
        self._p_z, self._shift = np.ones(self._k), self._mean_log(weights) + self._entropy

    def temper(self, beta: float) -> None:
        """Keep the factors, and change beta."""
        self._retemper(self._beta, beta)

    def propose_rows(self, step: Step) -> float:
        """Returns the tempered objective of the current factors."""
        _, objective = self._rows.propose(self._columns, self._p_z**-step.beta, step, scoring=True)
        return self._group.total(objective) / self._total + step.beta * (self._shift - self._entropy)

    def propose_columns(self, step: Step) -> None:
        columns, scale, shared = self._columns, self._p_z**-step.beta, self._group.size > 1
        if shared:
            columns.expect(self._rows, scale)
            self._group.add(columns.ring[1])
        totals, _ = columns.propose(self._rows, scale, step, expected=shared)
        self._other_p_z, self._other_shift = self._shares(totals), 0.0

    def accept_rows(self) -> None:
        _turn(self._rows, 1)

    def accept_columns(self) -> None:
        _turn(self._columns, 1)
        self._p_z, self._other_p_z = self._other_p_z, self._p_z
        self._shift, self._other_shift = self._other_shift, self._shift

    def retreat(self) -> None:
        """Undo the last `accept_rows` and `accept_columns`. Only when accelerating."""
        _turn(self._rows, -1)
        self.accept_columns()

    def trivial_objective(self) -> float:
        """The best objective that identical classes reach."""
        return (1 - self._beta) * math.log(self._k) - self._beta * self._entropy

    def perplexity(self, counts: Csr) -> float:
        total = self._rows.log_likelihood(counts, self._columns, 1 / self._p_z, self._p_column, self._beta)
        tokens = float(counts.row_totals(self._n_threads).sum())
        return math.exp(-self._group.total(total) / self._group.total(tokens))

    def state(self) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
        """The arrays that an identical continuation needs: those by row, and the rest."""
        by_row = {"rows": self._rows.ring[0], "proposed_rows": self._rows.ring[1]}
        rest: dict[str, NDArray[Any]] = {"columns": self._columns.ring[0]}
        if self._rows.velocity is not None and self._columns.velocity is not None:
            by_row["row_velocity"], rest["column_velocity"] = self._rows.velocity, self._columns.velocity
        return by_row, {**rest, "prior": self._p_z, "shift": np.array([self._shift])}

    def restore(self, arrays: dict[str, NDArray[Any]], beta: float) -> None:
        self._beta, self._p_z, self._shift = beta, np.empty(self._k), float(arrays["shift"][0])
        for part in self.state():
            for name, array in part.items():
                array[...] = arrays[name].reshape(array.shape)

    def finish(self) -> tuple[Floats, Floats, Doubles]:
        """Give up the working memory for P(z|d), P(w|z) and the row totals."""
        for side in (self._rows, self._columns):
            side.ring, side.velocity = side.ring[:1], None
        k, columns = self._k, self._columns.ring[0]
        self._retemper(self._beta, 1.0)
        p_col_given_z = np.empty((k, len(columns)), np.float32)
        weight, inverse = self._p_column.astype(np.float32), (1 / self._p_z).astype(np.float32)
        step = max(1, _BLOCK // k)
        for at in range(0, len(columns), step):
            part = slice(at, at + step)
            p_col_given_z[:, part] = (columns[part, :k] * inverse * weight[part, None]).T
        return np.ascontiguousarray(self._rows.ring[0][:, :k]), p_col_given_z, self._rows.totals
