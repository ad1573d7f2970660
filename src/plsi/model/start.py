"""What the user says about the start: `init` and `prior`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plsi.errors import InputError
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import Csr
from plsi.matrix.labelled import Labelled, positions
from plsi.model.backend import Factors, Floats
from plsi.model.fitted import Model
from plsi.model.inference import fold_in

_FOLDING_ITERATIONS = 15


@dataclass(frozen=True)
class Start:
    random: bool = False
    rows: Floats | None = None  # P(z|d) of this rank's rows
    columns: Floats | None = None  # P(w|z)
    prior: Csr | None = None

    @property
    def is_default(self) -> bool:
        return not self.random and self.columns is None

    def factors(self, counts: Csr, beta: float, n_threads: int) -> Factors:
        assert self.columns is not None
        if self.rows is not None:
            return self.rows, self.columns
        even = np.full(len(self.columns), 1 / len(self.columns), np.float32)
        return fold_in(counts, self.columns, even, beta, _FOLDING_ITERATIONS, 1e-4, n_threads), self.columns


def _distributions(name: str, factor: Any, shape: tuple[int, int]) -> Floats:
    try:
        values = np.asarray(factor, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"init: {name} is not a dense array of numbers") from error
    if values.shape != shape:
        raise InputError(f"init: {name} has shape {values.shape}, but these counts and this k need {shape}")
    totals = values.sum(axis=1, dtype=np.float64, keepdims=True)
    if values.size and not (values.min() >= 0 and np.isfinite(totals).all()):
        raise InputError(f"init: {name} holds a negative, NaN or infinite value")
    if np.allclose(totals, 1, rtol=0, atol=1e-6):
        return values
    return np.divide(values, totals, out=np.full(shape, 1 / shape[1], np.float32), where=totals > 0)


def _carried_over(model: Model, n_columns: int, labels: list[str] | None) -> Floats:
    """The model's classes over these columns, by label or else by position. New ones get no weight."""
    if labels and model.col_labels and labels != model.col_labels:
        found = positions(labels, model.col_labels)
        if found.max() < 0:
            raise InputError("init: the model has none of these column labels")
        return model.p_col_given_z[:, found] * (found >= 0)
    if model.shape[1] > n_columns:
        raise InputError(
            f"init: the model has {model.shape[1]:,} columns, and the counts only {n_columns:,}; "
            "label the columns of both"
        )
    missing = n_columns - model.shape[1]
    return np.pad(model.p_col_given_z, [(0, 0), (0, missing)]) if missing else model.p_col_given_z


def as_prior(prior: Any, n_columns: int) -> Csr | None:
    if prior is None:
        return None
    try:
        cells = as_csr(prior)
    except InputError as error:
        raise InputError(f"prior: {error}") from error
    if cells.n_columns != n_columns:
        raise InputError(f"prior: has {cells.n_columns:,} columns, but the counts have {n_columns:,}")
    return cells if cells.nnz else None


def as_start(
    init: Any,
    prior: Csr | None,
    given: Labelled,
    k: int,
    own_rows: slice,
    n_rows: int,
) -> Start:
    """The counts `given` are `own_rows` of `n_rows`. The rows of `init` may be those or all."""
    shape = given.counts.shape
    if prior and prior.shape[0] > k:
        raise InputError(f"prior: has {prior.shape[0]:,} rows, one for each class, but k is {k:,}")
    if init is None or (isinstance(init, str) and init == "random"):
        return Start(random=init is not None, prior=prior)
    if isinstance(init, Model):
        if init.k != k:
            raise InputError(f"init: the model has {init.k:,} classes, but k is {k:,}")
        known = init.row_labels
        same_labels = not (given.rows and known) or given.rows in (known, known[own_rows])
        same_rows = same_labels and init.shape[0] in (shape[0], n_rows)
        columns = _carried_over(init, shape[1], given.columns)
        init = init.p_z_given_row if same_rows and init.shape[1] == shape[1] else None, columns
    if not isinstance(init, tuple | list) or len(init) != 2:
        raise InputError("init must be 'random', a fitted model or a pair (p_z_given_row, p_col_given_z)")
    rows = init[0][own_rows] if np.shape(init[0])[:1] == (n_rows,) else init[0]
    if rows is not None:
        rows = _distributions("p_z_given_row", rows, (shape[0], k))
    return Start(False, rows, _distributions("p_col_given_z", init[1], (k, shape[1])), prior)
