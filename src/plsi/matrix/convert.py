"""Check any array of counts and bring it into the kernels' form. The caller's arrays are only read."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.checks import check_indices, check_offsets, check_shape, check_values
from plsi.matrix.csr import Csr
from plsi.matrix.entries import BLOCK, Block, Entries, from_stream, tidied


def as_array(X: Any) -> Any:
    """`X` as a two-dimensional matrix of real numbers, sparse or dense, without a copy where possible."""
    if isinstance(X, np.ma.MaskedArray) and X.mask.any():
        raise InputError("the counts are a masked array; if what it hides counts as 0, give its .filled(0)")
    if not hasattr(X, "tocsr"):
        try:
            X = np.asarray(X)
            X = X.astype(np.float64) if X.dtype == object else X
        except (TypeError, ValueError) as error:
            raise InputError(f"the counts are not a matrix of numbers: {error}") from error
    if X.dtype.kind not in "biuf":
        raise InputError(f"the counts must be real numbers, not of type {X.dtype}")
    check_shape(X.shape)
    return X


def dense_entries(array: NDArray[Any]) -> Entries:
    step = 1 + BLOCK // max(1, array.shape[1])

    def blocks() -> Iterator[Block]:
        for start in range(0, len(array), step):
            block = array[start : start + step]
            rows, columns = np.nonzero(block)
            yield start + rows, columns, block[rows, columns]

    return Entries((array.shape[0], array.shape[1]), int(np.count_nonzero(array)), blocks)


def _from_compressed(X: Any, n_threads: int) -> Csr:
    """CSR or CSC. Arrays that are in order, and of the kernels' types, are used as they are."""
    by_rows, end = X.format == "csr", X.indptr[-1]
    indices, values = X.indices[:end], X.data[:end]
    with np.errstate(all="ignore"):
        narrow = np.ascontiguousarray(indices, np.int32), np.ascontiguousarray(values, np.float32)
    matrix = Csr(np.ascontiguousarray(X.indptr, np.int64), *narrow, X.shape[1 if by_rows else 0])
    if not matrix.is_canonical():

        def place_of(at: int) -> tuple[Any, Any]:
            major = np.searchsorted(X.indptr, at, "right") - 1
            return (major, indices[at]) if by_rows else (indices[at], major)

        check_values(values, place_of)
        own: list[Any] = [
            one.copy() if np.may_share_memory(one, given) else one
            for one, given in zip(narrow, (indices, values), strict=True)
        ]
        matrix = tidied(Csr(matrix.indptr, own[0], own[1], matrix.n_columns))
    return matrix if by_rows else matrix.transposed(n_threads)


def as_csr(X: Any, n_threads: int = 1) -> Csr:
    if isinstance(X, Csr):
        return X
    X = as_array(X)
    if isinstance(X, np.ndarray):
        return from_stream(dense_entries(X), 0, len(X))
    if X.format in ("csr", "csc", "bsr"):
        major, minor = X.shape[::-1] if X.format == "csc" else X.shape
        if X.indices.ndim != 1 or len(X.indices) != len(X.data):
            raise InputError("malformed sparse matrix: its indices and values differ in number")
        check_offsets(X.indptr, major // getattr(X, "blocksize", (1,))[0], len(X.data))
        check_indices(X.indices[: X.indptr[-1]], minor, "row" if X.format == "csc" else "column")
        if X.format != "bsr":
            return _from_compressed(X, n_threads)
    coo = X.tocoo(copy=False)

    def blocks() -> Iterator[Block]:
        for start in range(0, max(len(coo.row), len(coo.col), len(coo.data)), BLOCK):
            yield (
                coo.row[start : start + BLOCK],
                coo.col[start : start + BLOCK],
                coo.data[start : start + BLOCK],
            )

    return from_stream(Entries(X.shape, len(coo.data), blocks), 0, X.shape[0])
