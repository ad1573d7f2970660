"""Stream the entries of SciPy's .npz files."""

import os
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.matrix.checks import check_offsets
from plsi.matrix.entries import BLOCK, Block, Entries


def _header(member: IO[bytes], kinds: str, ndim: int = 1) -> tuple[int, np.dtype[Any]]:
    read_header = npy.read_array_header_1_0 if npy.read_magic(member) == (1, 0) else npy.read_array_header_2_0
    shape, fortran, dtype = read_header(member)
    if len(shape) != ndim or shape[:-1] not in [(), (2,)] or dtype.kind not in kinds or fortran:
        raise InputError(f"malformed sparse matrix: {member.name} holds {dtype} of shape {shape}")
    return shape[-1], dtype


def _pieces(
    path: StrPath, name: str, kinds: str, size: int, row: int | None = None
) -> Iterator[NDArray[Any]]:
    """Of a vector, or of one `row` of two."""
    with zipfile.ZipFile(path) as archive, archive.open(f"{name}.npy") as member:
        length, dtype = _header(member, kinds, 1 if row is None else 2)
        member.seek((row or 0) * length * dtype.itemsize, os.SEEK_CUR)
        for start in range(0, size, BLOCK):
            count = min(BLOCK, size - start)
            yield np.frombuffer(member.read(count * dtype.itemsize), dtype, count)


def npz_entries(path: StrPath) -> Entries:
    with np.load(path) as saved:
        if not {"format", "shape", "data"} <= set(saved):
            raise InputError("not a sparse matrix as scipy.sparse.save_npz writes it")
        layout, (n_rows, n_columns) = saved["format"].astype(str).item(), map(int, saved["shape"])
        if layout not in ("csr", "csc", "coo"):
            raise InputError(f"the matrix is in {layout} format; save its .tocsr()")
        with saved.zip.open("data.npy") as member:
            nnz, _ = _header(member, "biuf")
        stacked = "coords" in saved
        if layout != "coo":
            indptr = saved["indptr"]
            check_offsets(indptr, n_rows if layout == "csr" else n_columns, nnz)
            indptr, nnz = indptr.astype(np.int64), int(indptr[-1])

    def majors() -> Iterator[NDArray[Any]]:
        for start in range(0, nnz, BLOCK):
            stop = min(nnz, start + BLOCK)
            lo, hi = np.searchsorted(indptr, [start, stop - 1], "right")
            yield np.repeat(np.arange(lo - 1, hi), np.diff(indptr[lo - 1 : hi + 1].clip(start, stop)))

    def blocks() -> Iterator[Block]:
        if layout == "coo" and stacked:
            places = [_pieces(path, "coords", "iu", nnz, axis) for axis in (0, 1)]
        elif layout == "coo":
            places = [_pieces(path, name, "iu", nnz) for name in ("row", "col")]
        else:
            places = [majors(), _pieces(path, "indices", "iu", nnz)][:: 1 if layout == "csr" else -1]
        return zip(places[0], places[1], _pieces(path, "data", "biuf", nnz), strict=True)

    return Entries((n_rows, n_columns), nnz, blocks)
