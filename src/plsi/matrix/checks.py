"""Name what is wrong with a matrix, before SciPy or a kernel can crash on it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.csr import MAX_COUNT, MAX_SIDE
from plsi.runtime.memory import require_memory


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or min(shape) < 0:
        raise InputError(f"the counts must be a matrix of two dimensions, not of shape {shape}")
    if max(shape) > MAX_SIDE:
        raise InputError(f"the counts have shape {shape}; the limit is {MAX_SIDE:,} rows or columns")
    require_memory(64 * sum(shape), f"a matrix of shape {shape}", "drop its empty rows and columns")


def check_offsets(indptr: NDArray[Any], n_items: int, n_entries: int) -> None:
    if (
        indptr.dtype.kind not in "iu"
        or indptr.shape != (n_items + 1,)
        or not (indptr[0] == 0 and indptr[-1] <= n_entries and (indptr[1:] >= indptr[:-1]).all())
    ):
        raise InputError(
            f"malformed sparse matrix: indptr must be {n_items + 1} integers that rise from 0 to {n_entries}"
        )


def check_indices(indices: NDArray[Any], size: int, axis: str) -> None:
    if indices.dtype.kind not in "iu":
        raise InputError(f"malformed sparse matrix: the {axis} indices are {indices.dtype}, not integers")
    for index in (indices.min(), indices.max()) if indices.size else ():
        if not 0 <= index < size:
            raise InputError(f"malformed sparse matrix: {axis} index {index} is outside 0 to {size - 1}")


def check_values(values: NDArray[Any], place_of: Callable[[int], tuple[Any, Any]]) -> None:
    if not values.size or (values.min() >= 0 and float(values.max()) <= MAX_COUNT):
        return
    at = int(np.argmin((values >= 0) & (values.astype(np.float64) <= MAX_COUNT)))
    value, (row, column) = float(values[at]), place_of(at)
    cause = (
        "NaN" if np.isnan(value)
        else "infinite" if np.isinf(value)
        else f"negative ({value:g})" if value < 0
        else f"{value:g}, above the limit of {MAX_COUNT:g}"
    )  # fmt: skip
    raise InputError(f"the count at row {row}, column {column} (from 0) is {cause}")
