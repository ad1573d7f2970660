"""Read counts, or a share of their rows, from a file in any format."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

import numpy as np

from plsi.errors import InputError
from plsi.io.cells import WORKBOOKS
from plsi.io.files import StrPath
from plsi.io.layout import Wanted
from plsi.io.reader import Table, TableOptions
from plsi.io.storage import DAMAGE, Archive, is_archive
from plsi.io.text import format_suffix, read_lines
from plsi.matrix.checks import check_indices, check_shape
from plsi.matrix.convert import as_array, dense_entries
from plsi.matrix.csr import Csr, divide
from plsi.matrix.entries import Entries, from_stream
from plsi.matrix.labelled import Labelled
from plsi.matrix.market import is_market, market_entries
from plsi.matrix.npz import npz_entries
from plsi.matrix.packed import packed_header, packed_rows
from plsi.matrix.pairs import is_pairs, pair_entries
from plsi.matrix.table import table_entries

FORMATS = ".npz, .npy, Matrix Market, UCI, LDA-C, SVMlight, a table, or a packed matrix"
_FIRST_LINES = 20


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    if stat.S_ISFIFO(os.stat(path).st_mode):
        raise InputError(f"{path}: is a pipe, but counts are read more than once; name a file")
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error
    except (*DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # a seek out of the file
            raise
        raise InputError(f"{path}: the file is truncated or damaged ({error!s:.200})") from error


def _text_entries(path: StrPath, encoding: str | None) -> Entries:
    first_lines = list(islice((line for _, line in read_lines(path, encoding) if line.strip()), _FIRST_LINES))
    if is_market(first_lines):
        return market_entries(path)
    if is_pairs(path, first_lines):
        return pair_entries(path)
    table = Table(path, TableOptions(encoding, header_rows=0), Wanted())
    if table.width == 1:
        raise InputError(f"{path}: not a matrix of counts; expected {FORMATS}")
    return table_entries(table)


def _entries(path: StrPath, encoding: str | None = None) -> Entries:
    with open(path, "rb") as file:
        magic = file.read(2)
    if magic == b"\x93N":
        return dense_entries(as_array(np.load(path, mmap_mode="r")))
    if format_suffix(path) in WORKBOOKS:
        return table_entries(Table(path, TableOptions(header_rows=0), Wanted()))
    entries = npz_entries(path) if magic == b"PK" else _text_entries(path, encoding)
    check_shape(entries.shape)
    return entries


class Size(NamedTuple):
    shape: tuple[int, int]
    nnz: int
    is_packed: bool
    origin: int | None = None  # as for Labelled


def size_of(path: StrPath, encoding: str | None = None) -> Size:
    """From the file's header, if it has one."""
    with _naming(path):
        if is_archive(path):
            whole = packed_header(Archive(path, mmap=True))
            return Size(whole.shape, whole.nnz, True)
        entries = _entries(path, encoding)
        return Size(*entries[:2], False, entries.origin)


def read_labelled(
    path: StrPath,
    part: int = 0,
    parts: int = 1,
    *,
    mapped: bool = False,
    transpose: bool = False,
    encoding: str | None = None,
) -> Labelled:
    """One of `parts` runs of rows with about equal non-zeros. No others are kept.

    With `mapped`, they are kept in temporary files, not in memory.
    """
    with _naming(path):
        if is_archive(path):
            if not transpose:
                return Labelled(packed_rows(Archive(path, mmap=True), part, parts))
            whole = packed_rows(Archive(path, mmap=True)).transposed(1)
            return Labelled(whole.rows(*divide(whole.indptr, parts)[part : part + 2].tolist()))
        entries = _entries(path, encoding)
        entries = entries.transposed() if transpose else entries
        lo, hi = 0, entries.shape[0]
        if parts > 1:
            sizes = np.zeros(hi + 1, np.int64)
            for rows, _, _ in entries.blocks():
                check_indices(rows, hi, "row")
                np.add.at(sizes[1:], rows, 1)
            lo, hi = divide(sizes.cumsum(), parts)[part : part + 2].tolist()
        row_labels, col_labels = entries.labels
        counts = from_stream(entries, lo, hi, mapped=mapped)
        row_labels = row_labels and row_labels[lo:hi]
        return Labelled(counts, row_labels, col_labels, entries.open_ended, entries.origin)


def read_counts(path: StrPath, part: int = 0, parts: int = 1) -> Csr:
    return read_labelled(path, part, parts).counts
