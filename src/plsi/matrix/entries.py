"""A matrix as a stream of entries, of which a reader keeps the rows that it wants."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi import _sparse
from plsi.errors import InputError
from plsi.matrix.checks import check_indices, check_values
from plsi.matrix.csr import MAX_COUNT, MIN_COUNT, Csr, allocate_entries
from plsi.runtime.memory import require_memory

BLOCK = 1 << 20  # entries at a time
READING_BYTES = 20  # per entry, at the peak of reading a stream into memory
Block = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]  # rows, columns, values


class Entries(NamedTuple):
    shape: tuple[int, int]
    nnz: int  # at most
    blocks: Callable[[], Iterator[Block]]
    labels: tuple[list[str] | None, list[str] | None] = None, None  # of the rows and of the columns
    open_ended: bool = False  # empty columns may follow
    origin: int | None = None  # the file's index for the first column, if its format leaves that open

    def transposed(self) -> "Entries":
        def blocks() -> Iterator[Block]:
            return ((columns, rows, values) for rows, columns, values in self.blocks())

        return Entries(self.shape[::-1], self.nnz, blocks, self.labels[::-1])


def tidied(matrix: Csr) -> Csr:
    """Sort each row, sum duplicates in float64 and drop zeros: in place, a piece at a time."""
    if matrix.is_canonical():
        return matrix
    from scipy import sparse

    indptr = np.zeros_like(matrix.indptr)
    for lo, hi in matrix.pieces(BLOCK):
        rows = matrix.rows(lo, hi)
        piece = sparse.csr_array((rows.data.astype(np.float64), rows.indices.copy(), rows.indptr), rows.shape)
        piece.sum_duplicates()
        if piece.data.max(initial=0) > MAX_COUNT:
            raise InputError(f"duplicate entries add up to more than the limit of {MAX_COUNT:g}")
        piece.data[piece.data < MIN_COUNT] = 0
        piece.eliminate_zeros()
        indptr[lo : hi + 1] = piece.indptr + indptr[lo]
        span = slice(indptr[lo], indptr[hi])
        matrix.indices[span], matrix.data[span] = piece.indices, piece.data
    return replace(
        matrix, indptr=indptr, indices=matrix.indices[: indptr[-1]], data=matrix.data[: indptr[-1]]
    )


def from_stream(entries: Entries, lo: int, hi: int, *, mapped: bool = False) -> Csr:
    """Rows `lo` to `hi` of unchecked entries in any order. If `mapped`, they are read twice, not held."""
    (n_rows, n_columns), whole = entries.shape, (lo, hi) == (0, entries.shape[0])

    def checked(block: Block) -> Block:
        rows, columns, values = block
        if not rows.shape == columns.shape == values.shape:
            raise InputError("malformed sparse matrix: its indices and values differ in number")
        check_indices(rows, n_rows, "row")
        check_indices(columns, n_columns, "column")
        check_values(values, lambda at: (rows[at], columns[at]))
        own = slice(None) if whole else (lo <= rows) & (rows < hi)
        return rows[own].astype(np.int32) - lo, columns[own].astype(np.int32), values[own].astype(np.float32)

    if whole and not mapped:
        require_memory(
            READING_BYTES * entries.nnz, f"reading {entries.nnz:,} entries", "pack them first (plsi pack)"
        )
    indptr, held = np.zeros(hi - lo + 1, np.int64), []
    for block in map(checked, entries.blocks()):
        np.add.at(indptr[1:], block[0], 1)
        held += [] if mapped else [block]
    cursor = np.cumsum(indptr, out=indptr).copy()
    indices, data = allocate_entries(indptr[-1], mapped)
    for block in map(checked, entries.blocks()) if mapped else held:
        _sparse.place(*block, cursor, indptr[1:], indices, data)
    held.clear()
    return tidied(Csr(indptr, indices, data, n_columns, mapped))
