"""A matrix as a stream of entries, of which a reader keeps the rows that it wants."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.checks import check_indices, check_values
from plsi.matrix.csr import MIN_COUNT, Csr

BLOCK = 1 << 20  # entries at a time
Block = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]  # rows, columns, values


class Entries(NamedTuple):
    shape: tuple[int, int]
    nnz: int  # at most
    blocks: Callable[[], Iterator[Block]]


def narrowed(indptr: NDArray[Any], indices: NDArray[Any], data: NDArray[Any], n_columns: int) -> Csr:
    with np.errstate(all="ignore"):
        data = np.ascontiguousarray(data[: indptr[-1]], np.float32)
    return Csr(
        np.ascontiguousarray(indptr, np.int64),
        np.ascontiguousarray(indices[: indptr[-1]], np.int32),
        data,
        n_columns,
    )


def from_entries(blocks: Iterable[Block], shape: tuple[int, int]) -> Csr:
    """Entries in any order, with places in range. Duplicates are summed in float64, and zeros dropped."""
    parts: tuple[list[NDArray[Any]], ...] = ([np.empty(0, np.int32)], [np.empty(0, np.int32)], [np.empty(0)])
    for block in blocks:
        for part, array in zip(parts, block, strict=True):
            part.append(array.astype(part[0].dtype))
    for part in parts:
        part[:] = [np.concatenate(part)]
    rows, columns, values = (part.pop() for part in parts)
    if (rows[1:] >= rows[:-1]).all():  # as most files are; this way needs no SciPy, which is slow to import
        indptr = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=np.int32))
        if (matrix := narrowed(indptr, columns, values, shape[1])).is_canonical():
            return matrix
        del matrix
    from scipy import sparse

    summed = sparse.coo_array((values, (rows, columns)), shape).tocsr()
    del rows, columns, values
    check_values(
        summed.data, lambda at: (np.searchsorted(summed.indptr, at, "right") - 1, summed.indices[at])
    )
    summed.data[summed.data < MIN_COUNT] = 0
    summed.eliminate_zeros()
    return narrowed(summed.indptr, summed.indices, summed.data, shape[1])


def from_stream(entries: Entries, lo: int, hi: int) -> Csr:
    """Rows `lo` to `hi` of unchecked entries."""
    (n_rows, n_columns), whole = entries.shape, (lo, hi) == (0, entries.shape[0])

    def checked(block: Block) -> Block:
        rows, columns, values = block
        if not rows.shape == columns.shape == values.shape:
            raise InputError("malformed sparse matrix: its indices and values differ in number")
        check_indices(rows, n_rows, "row")
        check_indices(columns, n_columns, "column")
        check_values(values, lambda at: (rows[at], columns[at]))
        own = slice(None) if whole else (lo <= rows) & (rows < hi)
        return rows[own] - lo, columns[own], values[own]

    return from_entries(map(checked, entries.blocks()), (hi - lo, n_columns))
