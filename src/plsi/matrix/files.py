"""Read counts, or a share of their rows, and their labels from files."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.storage import DAMAGE, Archive, is_archive
from plsi.io.tables import read_column
from plsi.matrix.checks import check_indices, check_shape
from plsi.matrix.convert import as_array, dense_entries
from plsi.matrix.csr import Csr, divide
from plsi.matrix.entries import Entries, from_stream
from plsi.matrix.market import market_entries
from plsi.matrix.npz import npz_entries
from plsi.matrix.packed import packed_header, packed_rows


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
        raise InputError(f"{path}: the file is truncated or damaged ({error})") from error


def _entries(path: StrPath) -> Entries:
    with open(path, "rb") as file:
        magic = file.read(2)
    if magic == b"\x93N":
        return dense_entries(as_array(np.load(path, mmap_mode="r")))
    entries = npz_entries(path) if magic == b"PK" else market_entries(path)
    check_shape(entries.shape)
    return entries


def size_of(path: StrPath) -> tuple[tuple[int, int], int, bool]:
    """The shape and the non-zeros, from the file's header, and whether it is packed."""
    with _naming(path):
        if is_archive(path):
            whole = packed_header(Archive(path, mmap=True))
            return whole.shape, whole.nnz, True
        return *_entries(path)[:2], False


def read_counts(path: StrPath, part: int = 0, parts: int = 1, *, mapped: bool = False) -> Csr:
    """One of `parts` runs of rows with about equal non-zeros. No others are kept.

    With `mapped`, they are kept in temporary files, not in memory.
    """
    with _naming(path):
        if is_archive(path):
            return packed_rows(Archive(path, mmap=True), part, parts)
        (n_rows, _), _, blocks = entries = _entries(path)
        lo, hi = 0, n_rows
        if parts > 1:
            sizes = np.zeros(n_rows + 1, np.int64)
            for rows, _, _ in blocks():
                check_indices(rows, n_rows, "row")
                np.add.at(sizes[1:], rows, 1)
            lo, hi = divide(sizes.cumsum(), parts)[part : part + 2].tolist()
        return from_stream(entries, lo, hi, mapped=mapped)


def read_labels(path: StrPath, count: int, axis: str, encoding: str | None = None) -> list[str]:
    """One label a line. Empty lines are passed over, unless they are needed to make up the `count`."""
    lines = read_column(path, encoding)
    labels = [line for line in lines if line]
    if count not in (len(labels), len(lines)):
        hint = f"; if {labels[0][:40]!r} is a heading, remove it" if 0 < len(labels) - count <= 3 else ""
        raise InputError(f"{path}: has {len(labels):,} labels, one a line, for {count:,} {axis}s{hint}")
    return labels if len(labels) == count else lines
