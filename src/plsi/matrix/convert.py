"""Check any array of counts and bring it into the kernels' form. The caller's arrays are only read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.csr import MAX_COUNT, MAX_SIDE, MIN_COUNT, Csr
from plsi.runtime.memory import require_memory


def as_array(X: Any) -> Any:
    """`X` as a two-dimensional matrix of real numbers, sparse or dense, without a copy where possible."""
    if isinstance(X, Csr):
        return X
    if not hasattr(X, "tocsr"):
        try:
            X = np.asarray(X)
            X = X.astype(np.float64) if X.dtype == object else X
        except (TypeError, ValueError) as error:
            raise InputError(f"the counts are not a matrix of numbers: {error}") from error
    if X.dtype.kind not in "biuf":
        raise InputError(f"the counts must be real numbers, not of type {X.dtype}")
    if len(X.shape) != 2:
        raise InputError(f"the counts must be a matrix of two dimensions, not of shape {X.shape}")
    if max(X.shape) > MAX_SIDE:
        raise InputError(f"the counts have shape {X.shape}; the limit is {MAX_SIDE:,} rows or columns")
    return X


def check_offsets(indptr: NDArray[Any], n_items: int, indices: NDArray[Any], data: NDArray[Any]) -> None:
    if indptr.dtype.kind not in "iu" or indices.dtype.kind not in "iu":
        raise InputError("malformed sparse matrix: indptr and indices must be integers")
    if indptr.shape != (n_items + 1,) or indptr[0] != 0 or (indptr[1:] < indptr[:-1]).any():
        raise InputError(f"malformed sparse matrix: indptr must be {n_items + 1} offsets that rise from 0")
    if indices.ndim != 1 or indices.shape != data.shape[:1] or indptr[-1] > len(indices):
        raise InputError(
            f"malformed sparse matrix: indptr ends at {indptr[-1]}, with {indices.size} indices and {data.size} values"
        )


def _check_indices(indices: NDArray[Any], size: int, axis: str) -> None:
    for index in (indices.min(), indices.max()) if indices.size else ():
        if not 0 <= index < size:
            raise InputError(f"malformed sparse matrix: {axis} index {index} is outside 0 to {size - 1}")


def _check_values(entries: Any) -> None:
    values = entries.data
    if values.size and not (values.min() >= 0 and values.max() <= MAX_COUNT):
        at = np.argmin((values >= 0) & (values <= MAX_COUNT))
        value, entries = values[at], entries.tocoo()
        cause = (
            "NaN" if np.isnan(value)
            else "infinite" if np.isinf(value)
            else f"negative ({value:g})" if value < 0
            else f"{value:g}, above the limit of {MAX_COUNT:g}"
        )  # fmt: skip
        raise InputError(f"the count at row {entries.row[at]}, column {entries.col[at]} (from 0) is {cause}")


def _narrowed(X: Any, n_columns: int) -> Csr:
    end = X.indptr[-1]
    with np.errstate(all="ignore"):
        data = np.ascontiguousarray(X.data[:end], np.float32)
    indptr, indices = (
        np.ascontiguousarray(X.indptr, np.int64),
        np.ascontiguousarray(X.indices[:end], np.int32),
    )
    return Csr(indptr, indices, data, n_columns)


def _tidied(X: Any) -> Csr:
    """The general way: name a bad value, sum duplicates in float64, sort, and drop zeros."""
    from scipy import sparse

    if isinstance(X, np.ndarray):
        X = sparse.coo_array(
            X.astype(np.float32) if X.dtype == np.float16 else X.astype(X.dtype.newbyteorder("="), copy=False)
        )
    if X.format == "csr":
        X = sparse.csr_array((X.data.astype(np.float64), X.indices.copy(), X.indptr.copy()), X.shape)
    else:
        X = X.tocoo()
        X = sparse.coo_array((X.data.astype(np.float64, copy=False), (X.row, X.col)), X.shape)
    _check_values(X)
    X = X.tocsr()
    X.sum_duplicates()
    _check_values(X)
    X.data[X.data < MIN_COUNT] = 0
    X.eliminate_zeros()
    return _narrowed(X, X.shape[1])


def as_csr(X: Any, n_threads: int = 1) -> Csr:
    X = as_array(X)
    if isinstance(X, Csr):
        return X
    require_memory(24 * max(X.shape), f"a matrix of shape {X.shape}", "drop its empty rows and columns")
    layout = getattr(X, "format", "dense")
    if layout in ("csr", "csc"):
        major, minor = X.shape if layout == "csr" else X.shape[::-1]
        check_offsets(X.indptr, major, X.indices, X.data)
        _check_indices(X.indices[: X.indptr[-1]], minor, "column" if layout == "csr" else "row")
        matrix = _narrowed(X, minor)
        if matrix.is_canonical():
            return matrix if layout == "csr" else matrix.transposed(n_threads)
        del matrix
    elif layout == "bsr":
        check_offsets(X.indptr, X.shape[0] // X.blocksize[0], X.indices, X.data)
    elif layout == "coo":
        _check_indices(X.row, X.shape[0], "row")
        _check_indices(X.col, X.shape[1], "column")
    return _tidied(X)


def as_labels(labels: Sequence[Any] | None, count: int, axis: str) -> list[str] | None:
    if labels is None:
        return None
    if isinstance(labels, str | dict | set):
        raise InputError(
            f"the {axis} labels must be a list in the order of the {axis}s, not a {type(labels).__name__}"
        )
    texts = [str(label) for label in labels]
    if len(texts) != count:
        raise InputError(f"there are {len(texts):,} {axis} labels for {count:,} {axis}s")
    return texts
