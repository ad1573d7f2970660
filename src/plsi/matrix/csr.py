"""The sparse matrix that the kernels take, in memory or mapped from disk."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plsi import _sparse

MAX_SIDE = 2**31 - 1
# Inside this range no ratio of counts and probabilities overflows float32.
MIN_COUNT, MAX_COUNT = 1e-30, 1e30
_PIECE = 1 << 23  # non-zeros per kernel call: Ctrl-C is answered between calls


def divide(cost: NDArray[np.int64], parts: int) -> NDArray[np.int64]:
    """Bounds of `parts` runs of items, possibly empty, of about equal cost. `cost` is cumulative."""
    bounds = np.searchsorted(cost, np.ceil(np.linspace(cost[0], cost[-1], parts + 1)).astype(np.int64))
    bounds[-1] = len(cost) - 1
    return bounds.astype(np.int64)


def allocate(size: int, dtype: DTypeLike, mapped: bool) -> NDArray[Any]:
    """An uninitialised array, in a temporary file if `mapped`."""
    if not (mapped and size):
        return np.empty(size, dtype)
    with tempfile.TemporaryFile(prefix="plsi-") as file:
        if hasattr(os, "posix_fallocate"):  # a full disk is an error now, not a bus error later
            try:
                os.posix_fallocate(file.fileno(), 0, size * np.dtype(dtype).itemsize)
            except OSError as error:
                raise OSError(error.errno, error.strerror, f"{tempfile.gettempdir()} (TMPDIR)") from error
        return np.memmap(file, dtype, "w+", shape=size)


def allocate_entries(nnz: int, mapped: bool) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Room for the indices and the data of a `Csr`."""
    return allocate(nnz, np.int32, mapped), allocate(nnz, np.float32, mapped)


@dataclass(frozen=True)
class Csr:
    """Rows with rising columns. Offsets are 64-bit, so only the sides are limited, not the non-zeros."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    data: NDArray[np.float32]
    n_columns: int
    mapped: bool = False  # then whatever is derived from the non-zeros goes to temporary files too

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.n_columns

    @property
    def nnz(self) -> int:
        return len(self.data)

    def pieces(self, size: int = _PIECE) -> Iterator[tuple[int, int]]:
        return pairwise(divide(self.indptr, 1 + self.nnz // size).tolist())

    def rows(self, lo: int, hi: int) -> "Csr":
        span = slice(self.indptr[lo], self.indptr[hi])
        indptr = self.indptr[lo : hi + 1] - span.start
        return Csr(indptr, self.indices[span], self.data[span], self.n_columns, self.mapped)

    def is_canonical(self) -> bool:
        """Whether the entries are in order and in range. The offsets must be sound already."""
        return all(
            _sparse.is_canonical(self, self.n_columns, MIN_COUNT, MAX_COUNT, *piece)
            for piece in self.pieces()
        )

    def row_totals(self, n_threads: int) -> NDArray[np.float64]:
        totals = np.empty(self.shape[0])
        for lo, hi in self.pieces():
            _sparse.sum_rows(self, totals, lo, hi, n_threads)
        return totals

    def transposed(self, n_threads: int) -> "Csr":
        indptr = np.zeros(self.n_columns + 1, np.int64)
        for piece in self.pieces():
            _sparse.count_columns(self, indptr[1:], *piece)
        np.cumsum(indptr, out=indptr)
        indices, data = allocate_entries(self.nnz, self.mapped)
        shares, cursor = divide(indptr, n_threads), indptr.copy()
        for piece in self.pieces():
            _sparse.scatter(self, shares, cursor, indices, data, *piece)
        return Csr(indptr, indices, data, self.shape[0], self.mapped)

    def split(self, share: float, key: int, first_row: int, n_threads: int) -> tuple["Csr", "Csr", float]:
        """The tokens kept, the `share` of them held out, and how many there are in all."""
        kept, indptr = allocate(self.nnz, np.float32, self.mapped), np.zeros_like(self.indptr)
        tokens = sum(
            _sparse.thin(self, key, first_row, share, kept, indptr[1:], lo, hi, n_threads)
            for lo, hi in self.pieces()
        )
        np.cumsum(indptr, out=indptr)
        indices, data = allocate_entries(indptr[-1], self.mapped)
        for lo, hi in self.pieces():
            _sparse.subtract(self, kept, indptr[lo], indices, data, lo, hi)
        return (
            Csr(self.indptr, self.indices, kept, self.n_columns, self.mapped),
            Csr(indptr, indices, data, self.n_columns, self.mapped),
            tokens,
        )

    def folds(self, n: int, n_threads: int) -> Iterator[tuple["Csr", "Csr"]]:
        """The tokens dealt at random into `n` parts: for each, all the others and itself. Zeros stay in."""
        left = self
        for fold in range(n):
            later = left.split(1 / (n - fold), fold, 0, n_threads)[0]
            data = left.data - later.data
            yield replace(self, data=np.maximum(self.data - data, 0)), replace(self, data=data)
            left = later

    def fingerprint(self, first_row: int) -> int:
        """A hash that adds up, modulo 2^64, over any division of the rows."""
        return sum(_sparse.fingerprint(self, first_row, *piece) for piece in self.pieces()) % 2**64
