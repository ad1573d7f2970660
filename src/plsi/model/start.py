"""Check the factors that a warm start is given."""

from typing import Any

import numpy as np

from plsi.errors import InputError
from plsi.model.backend import Factors, Floats
from plsi.model.fitted import Model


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


def as_factors(init: Any, shape: tuple[int, int], k: int, own_rows: slice, n_rows: int) -> Factors | None:
    """The start for `shape` counts, which are `own_rows` of `n_rows`. The rows given may be those or all."""
    if init is None:
        return None
    if isinstance(init, Model):
        init = init.p_z_given_row, init.p_col_given_z
    if not isinstance(init, tuple | list) or len(init) != 2:
        raise InputError("init must be a fitted model or a pair (p_z_given_row, p_col_given_z)")
    rows = init[0][own_rows] if np.shape(init[0])[:1] == (n_rows,) else init[0]
    return (
        _distributions("p_z_given_row", rows, (shape[0], k)),
        _distributions("p_col_given_z", init[1], (k, shape[1])),
    )
