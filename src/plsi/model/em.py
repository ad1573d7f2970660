"""The steps of tempered EM, on any back end. Ranks divide the rows, and each holds all the columns."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Blocks
from plsi.matrix.csr import Csr
from plsi.matrix.rows import row_of_entries
from plsi.model import linear
from plsi.model.backend import FLOOR, Backend, Doubles, Factors, Floats, Part, Side, Step
from plsi.model.inference import log_likelihood
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

_DOUBT = 0.25  # the weight that a row's first class leaves to all the others


class Calibration(NamedTuple):
    perplexity: float
    # Of the log-likelihood in bits a token, by an exponent on both factors. Too sharp a model slopes down.
    slope: float
    curvature: float


class Em:
    """P(w|z) is held as P(z|w) weight[w] / p_z[z]. With weight = P(w), p_z is P(z).

    Only a start that the user assigns has other weights, until its columns are first updated.
    Values that are returned cover all ranks' rows.
    """

    def __init__(
        self, k: int, backend: Backend, group: Group, first_row: int, n_threads: int, prior: Csr | None = None
    ) -> None:
        """`prior` has pseudo-counts, as (classes, columns)."""
        self.k, self._group, self._first_row, self._prior = k, group, first_row, prior
        self._n_threads = n_threads
        self._rows, self._columns = backend(k), backend(k)
        self.beta, self._accelerate, self.rounded = 1.0, False, False
        self._p_z = self._other_p_z = np.ones(k)
        # What to add to the objective, over beta, for each of the factors that a side holds.
        self._row_shifts, self._column_shifts = np.zeros(3), np.zeros(2)

    def use(self, counts: Csr) -> None:
        """Train on `counts` from now on. The factors stay."""
        self._rows.use(counts, 0)
        self._columns.use(counts, 1)
        totals = self._columns.totals
        self._group.add(totals)
        self._tokens = float(totals.sum())
        if self._prior:
            np.add.at(totals, self._prior.indices, self._prior.data)
        self._total = float(totals.sum())  # with the pseudo-counts
        self._entropy = math.log(self._total) - self._mean_log(totals)

    def hold(self, *, accelerate: bool, rounded: bool) -> None:
        self._rows.hold(3 if accelerate else 2, moving=accelerate, rounded=rounded)
        self._columns.hold(2, moving=accelerate, rounded=rounded)
        self._accelerate, self.rounded = accelerate, rounded

    def _blocks(self, side: Side) -> Iterator[slice]:
        step = max(16, side.block_size // self.k)
        return (slice(at, at + step) for at in range(0, len(side.totals), step))

    def _mean_log(self, weights: Doubles) -> float:
        totals = self._columns.totals
        logs = np.log(weights, out=np.zeros(len(totals)), where=totals > 0)
        return float(np.multiply(logs, totals, out=logs).sum()) / self._total

    def _shift(self, mass: float, due: float) -> float:
        """Rounded distributions do not quite sum to 1, which must not pass for a gain or a loss."""
        return math.log(due / mass) if self.rounded else 0.0

    def _shares(self, class_totals: Doubles) -> tuple[Doubles, float]:
        totals = self._group.collect(class_totals)[0]  # each rank's sums round differently
        return np.maximum(totals / totals.sum(), 2.0**FLOOR), self._shift(totals.sum(), self._total)

    def _retemper(self, old_beta: float, beta: float) -> None:
        mass = self._group.total(self._rows.temper(old_beta, beta).sum())
        self._row_shifts[0] = self._shift(mass, self._tokens)
        self._p_z, self._column_shifts[0] = self._shares(self._columns.temper(old_beta, beta))
        self.beta = beta

    def randomise(self, seed: int, beta: float) -> None:
        self._rows.randomise(key(seed, Purpose.ROWS), self._first_row)
        self._columns.randomise(key(seed, Purpose.COLUMNS), 0)
        self._retemper(1.0, beta)

    def classify(self, classes: NDArray[np.int64], seed: int, beta: float) -> None:
        """Start from one class for each row. The columns follow, by one update from random weights."""
        sizes = np.bincount(classes, minlength=self.k) + 0.0
        self._group.add(sizes)
        # The doubt is shared out by the classes' sizes, or it would swamp a small class.
        doubt = _DOUBT * (sizes + 1) / (sizes + 1).sum()
        self._rows.classify(classes, doubt.astype(np.float32))
        self._columns.randomise(key(seed, Purpose.COLUMNS), 0)
        self._retemper(1.0, beta)
        self.propose_columns(Step(beta))
        self.accept_columns()

    def assign(self, factors: Factors, beta: float) -> None:
        """The caller can let go of `factors` before it calls `hold`."""
        rows, columns = factors
        self._rows.hold(1)
        self._columns.hold(1)
        self.rounded = False
        weights = np.maximum(columns.sum(axis=0, dtype=np.float64), 1e-30)
        for block in self._blocks(self._rows):
            self._rows.write("current", block, np.maximum(rows[block], 2.0**FLOOR))
        for block in self._blocks(self._columns):
            p_z_given_col = (columns[:, block] / weights[block]).T
            self._columns.write("current", block, np.maximum(p_z_given_col, 2.0**FLOOR))
        self._retemper(1.0, beta)
        self._p_z = np.ones(self.k)
        self._column_shifts[0] = self._mean_log(weights) + self._entropy

    def found(self, classes: list[int], founders: NDArray[np.int64]) -> None:
        """Start each of these classes again from one column. The next E step moves its rows elsewhere."""
        for block in self._blocks(self._columns):
            values = self._columns.read("current", block)
            values[:, classes] = 2.0**FLOOR
            for z, column in zip(classes, founders - block.start, strict=True):
                if 0 <= column < len(values):
                    values[column, z] = 1
            self._columns.write("current", block, values)
        self.temper(self.beta)

    def temper(self, beta: float, exponent: float = 1.0) -> None:
        """Change beta. The factors stay, or are raised to an `exponent` that sharpens or flattens them."""
        self._retemper(self.beta / exponent, beta)

    def propose_rows(self, step: Step) -> float:
        """Returns the tempered objective of the current factors."""
        totals, objective = self._rows.propose(self._columns, self._p_z**-step.beta, step, scoring=True)
        mass, objective = map(sum, zip(*self._group.collect((totals.sum(), objective)), strict=True))
        self._row_shifts[1] = self._shift(mass, self._tokens)
        shift = float(self._row_shifts[0] + self._column_shifts[0])
        return (objective + self._log_prior()) / self._total + step.beta * (shift - self._entropy)

    def _log_prior(self) -> float:
        """The pseudo-counts' part of the objective: that of rows which are certain of their class."""
        if not self._prior:
            return 0.0
        classes, columns = row_of_entries(self._prior), self._prior.indices
        tempered = self._columns.read("current", columns)[np.arange(len(columns)), classes]
        return float((self._prior.data * np.log(tempered * self._p_z[classes] ** -self.beta)).sum())

    def propose_columns(self, step: Step) -> None:
        scale, expected = self._p_z**-step.beta, None
        if self._group.size > 1 or self._prior:
            expected = self._columns.expect(self._rows, scale)
            self._group.add(expected)
            if prior := self._prior:
                shares = prior.data / self._columns.totals[prior.indices]
                expected[prior.indices, row_of_entries(prior)] += shares
        totals, _ = self._columns.propose(self._rows, scale, step, expected=expected)
        self._other_p_z, self._column_shifts[1] = self._shares(totals)

    def accept_rows(self, by: int = 1) -> None:
        self._rows.turn(by)
        self._row_shifts = np.roll(self._row_shifts, -by)

    def accept_columns(self) -> None:
        self._columns.turn(1)
        self._p_z, self._other_p_z = self._other_p_z, self._p_z
        self._column_shifts = self._column_shifts[::-1]

    def advance(self, step: Step) -> float:
        """A whole iteration. Returns the objective before it."""
        objective = self.propose_rows(step)
        self.accept_rows()
        self.propose_columns(step)
        self.accept_columns()
        return objective

    def retreat(self) -> None:
        """Undo the last `accept_rows` and `accept_columns`. Only when accelerating."""
        self.accept_rows(-1)
        self.accept_columns()

    def trivial_objective(self) -> float:
        """The best objective that identical classes reach."""
        return (1 - self.beta) * math.log(self.k) * (self._tokens / self._total) - self.beta * self._entropy

    def calibration(self, held: Csr) -> Calibration:
        """Of held-out tokens."""
        lifts = self._rows.log_lifts(held, self._columns, self._p_z, self.beta)
        p_column = (self._columns.totals[held.indices] / self._total).astype(np.float32)
        seen = held.data * (p_column > 0) * np.repeat(self._rows.totals > 0, np.diff(held.indptr))
        p_col_given_row = np.multiply(p_column, np.exp2(lifts[:, 0]), out=p_column)
        derivatives = np.einsum("p,pi->i", seen, lifts[:, 1:], dtype=np.float64)
        sizes = held.data.sum(dtype=np.float64), seen.sum(dtype=np.float64)
        sums = np.array([log_likelihood(held, p_col_given_row), *derivatives, *sizes])
        self._group.add(sums)
        likelihood, slope, curvature, n_held, n_seen = sums.tolist()
        return Calibration(math.exp(-likelihood / n_held), slope / (n_seen or 1), curvature / (n_seen or 1))

    def _saved(self) -> Iterator[tuple[str, Side, Part]]:
        yield "rows", self._rows, "current"
        yield "proposed_rows", self._rows, "proposed"
        yield "columns", self._columns, "current"
        if self._accelerate:
            yield "row_velocity", self._rows, "velocity"
            yield "column_velocity", self._columns, "velocity"

    def state(self) -> tuple[dict[str, Blocks], dict[str, Any]]:
        """The arrays that an identical continuation needs: those by row, and the rest."""
        by_row: dict[str, Blocks] = {}
        rest: dict[str, Any] = {"prior": self._p_z, "shift": np.r_[self._column_shifts[0], self._row_shifts]}
        for name, side, part in self._saved():
            blocks = map(partial(side.read, part), self._blocks(side))
            array = Blocks((len(side.totals), self.k), np.dtype(np.float32), blocks)
            (by_row if side is self._rows else rest)[name] = array
        return by_row, rest

    def restore(self, arrays: dict[str, NDArray[Any]], beta: float) -> None:
        self.beta, self._p_z = beta, np.array(arrays["prior"], np.float64).reshape(self.k)
        self._column_shifts[0], self._row_shifts[:] = arrays["shift"][0], np.r_[arrays["shift"], 0, 0, 0][1:4]
        for name, side, part in self._saved():
            for block in self._blocks(side):
                side.write(part, block, arrays[name][block, : self.k])

    def classes(self) -> Floats:
        """P(w|z), as (k, columns)."""
        p_z_given_col, class_totals = self._columns.distributions(self.beta)
        p_z, _ = self._shares(class_totals)
        return linear.transposed(p_z_given_col, self._columns.totals / self._total, 1 / p_z, self._n_threads)

    def finish(self) -> tuple[Factors, Doubles, Doubles]:
        """Give up the working memory. Returns the factors, the totals of this rank's rows, and P(z)."""
        self._rows.hold(1, rounded=self.rounded)
        self._columns.hold(1, rounded=self.rounded)
        p_col_given_z = self.classes()
        self._columns.hold(0)
        p_z_given_row, class_totals = self._rows.distributions(self.beta)
        self._rows.hold(0)
        self._group.add(class_totals)
        return (p_z_given_row, p_col_given_z), self._rows.totals, class_totals / class_totals.sum()
