"""Counts on disk in the kernels' own form, so that they are mapped and never loaded."""

import os
import tempfile
from collections.abc import Iterable
from typing import Any

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath, is_stream
from plsi.io.storage import Archive, check_savable, write_archive
from plsi.matrix.checks import check_offsets
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import MAX_SIDE, Csr, divide


def pack(blocks: Iterable[Any], path: StrPath, *, force: bool = False) -> tuple[tuple[int, int], int]:
    """Write matrices, each one the next rows, as one packed matrix. Returns its shape and non-zeros.

    Only one is in memory at a time.
    """
    check_savable(path, force)
    offsets, widths = [np.zeros(1, np.int64)], set()
    folder = None if is_stream(path) else os.path.dirname(os.path.realpath(path))
    with tempfile.TemporaryFile(dir=folder) as indices, tempfile.TemporaryFile(dir=folder) as data:
        for block in map(as_csr, blocks):
            widths.add(block.n_columns)
            if len(widths) > 1:
                raise InputError(f"the blocks of rows differ in their number of columns: {sorted(widths)}")
            offsets.append(block.indptr[1:] + indices.tell() // 4)
            indices.write(block.indices.data)
            data.write(block.data.data)
        if not indices.tell():
            raise InputError("the counts are empty or all zero: there is nothing to pack")
        indices.flush()
        data.flush()
        members = {
            "indptr": np.concatenate(offsets),
            "indices": np.memmap(indices, np.int32, "r"),
            "data": np.memmap(data, np.float32, "r"),
        }
        write_archive(path, "matrix", {"columns": (width := widths.pop())}, members, force=force)
        return (sum(map(len, offsets)) - 1, width), data.tell() // 4


def packed_header(archive: Archive) -> Csr:
    """The whole matrix with only its offsets checked: good for its size, not for a kernel."""
    if archive.kind != "matrix":
        raise InputError(f"{archive.path}: holds a {archive.kind}, not a matrix of counts")
    with archive.reading():
        indptr, indices, data = (
            archive.array("indptr", verify=True),
            archive.array("indices"),
            archive.array("data"),
        )
        whole = Csr(indptr, indices, data, int(archive.meta["columns"]), mapped=True)
        if (indptr.dtype, indices.dtype, data.dtype) != (np.int64, np.int32, np.float32):
            raise ValueError("wrong types of array")
        if not (
            min(whole.shape) > 0
            and max(whole.shape) <= MAX_SIDE
            and indices.shape == data.shape == (indptr[-1],)
        ):
            raise ValueError("wrong sizes")
        try:
            check_offsets(indptr, whole.shape[0], whole.nnz)
        except InputError as error:
            raise archive.damaged(error) from None
    return whole


def packed_rows(archive: Archive, part: int = 0, parts: int = 1) -> Csr:
    """One of `parts` runs of rows with about equal non-zeros. No others are read."""
    whole = packed_header(archive)
    lo, hi = divide(whole.indptr, parts)[part : part + 2].tolist()
    rows = whole.rows(lo, hi)
    with archive.reading():
        for name in ("indices", "data") if parts == 1 else ():
            archive.array(name, verify=True)
        if not rows.is_canonical():
            raise ValueError("entries out of order or out of range")
    return rows
