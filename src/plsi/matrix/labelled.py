"""Counts with their labels, as libraries hold them: data frames, gensim's corpora and dictionaries."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.lazy import is_instance
from plsi.matrix.checks import check_shape
from plsi.matrix.convert import as_array, as_csr
from plsi.matrix.csr import Csr
from plsi.matrix.entries import Entries, from_stream
from plsi.matrix.rows import offsets, row_of_entries

Labels = list[str] | None


class Labelled(NamedTuple):
    counts: Csr
    rows: Labels = None
    columns: Labels = None
    open_ended: bool = False  # the format does not say how many empty columns follow the last that it names
    origin: int | None = None  # the file's index for the first column, if its format leaves that open

    def counted_from(self, origin: int | None) -> "Labelled":
        """Like another file with that `origin`. One without an index 0 may only lack that column."""
        if (self.origin, origin) != (1, 0):
            return self
        indices = self.counts.indices + 1
        n_columns = max(self.counts.n_columns, int(indices.max(initial=0)) + 1)
        if self.columns and n_columns > len(self.columns):  # its labels show that it counts from 1
            return self
        return self._replace(counts=replace(self.counts, indices=indices, n_columns=n_columns), origin=0)

    def widened(self, n_columns: int) -> "Labelled":
        if not self.open_ended or n_columns <= self.counts.n_columns:
            return self
        return self._replace(counts=replace(self.counts, n_columns=n_columns))

    def over(self, columns: Labels, n_columns: int) -> Csr:
        """The counts in a model's columns: by label if both have labels, without those that it lacks."""
        counts = self.widened(n_columns).counts
        if columns and self.columns and columns != self.columns:
            places = positions(self.columns, columns)
            if places.max() < 0:
                raise InputError(f"none of the counts' columns ({self.columns[0]!r:.60}, ...) is the model's")
            places = places[counts.indices]
            known = places >= 0
            block = row_of_entries(counts)[known], places[known], counts.data[known]
            entries = Entries((counts.shape[0], n_columns), len(block[0]), lambda: iter([block]))
            return from_stream(entries, 0, counts.shape[0])
        if counts.n_columns != n_columns:
            raise InputError(f"the counts have {counts.n_columns:,} columns, but the model has {n_columns:,}")
        return counts


def positions(labels: list[str], among: list[str]) -> NDArray[np.int64]:
    """Where each of `labels` stands `among` the others, or -1."""
    places = {label: at for at, label in enumerate(among)}
    if len(places) < len(among):
        twice = next(label for at, label in enumerate(among) if places[label] != at)
        raise InputError(f"two columns are labelled {twice!r:.60}, so columns cannot be matched by label")
    return np.array([places.get(label, -1) for label in labels], np.int64)


def _in_order(labels: Any, axis: str) -> list[str]:
    """A mapping goes from positions to labels, as gensim's does, or back, as scikit-learn's."""
    if isinstance(labels, Mapping):
        backwards: dict[Any, Any] = {at: label for label, at in labels.items() if isinstance(at, Integral)}
        for by_position in dict(labels.items()), backwards:
            if by_position.keys() == set(range(len(labels))):
                return [str(by_position[at]) for at in range(len(labels))]
        raise InputError(
            f"the {axis} labels are a mapping, but not of the positions 0 to {len(labels) - 1:,}"
        )
    if isinstance(labels, str | set) or not isinstance(labels, Iterable):
        raise InputError(
            f"the {axis} labels must be a list in the {axis}s' order, not a {type(labels).__name__}"
        )
    return [str(label) for label in labels]


def as_labels(labels: Any, count: int, axis: str) -> Labels:
    texts = None if labels is None else _in_order(labels, axis)
    if texts is not None and len(texts) != count:
        raise InputError(f"there are {len(texts):,} {axis} labels for {count:,} {axis}s")
    return texts


def _from_sparse_columns(frame: Any) -> Any:
    """A cell that a sparse column does not store is 0, whether pandas shows it as 0 or as NaN."""
    from scipy import sparse

    rows, values = [], []
    for _, column in frame.items():
        fill = getattr(column.dtype, "fill_value", 1)
        if sys.modules["pandas"].isna(fill) or fill == 0:
            rows.append(column.array.sp_index.to_int_index().indices)
            values.append(column.array.sp_values)
        else:
            cells = column.to_numpy(na_value=np.nan) if column.hasnans else column.to_numpy()
            rows.append(np.flatnonzero(cells))
            values.append(cells[rows[-1]])
    data = as_array(np.concatenate(values)[None])[0]
    return sparse.csc_array((data, np.concatenate(rows), offsets(list(map(len, rows)))), frame.shape)


def _from_frame(frame: Any, n_threads: int) -> Labelled:
    """A first column of text labels the rows. Otherwise pandas' index does, unless it only numbers them."""
    if is_pandas := is_instance(frame, "pandas", "DataFrame"):
        is_numeric = [dtype.kind in "biuf" for dtype in frame.dtypes]
    else:
        is_numeric = [dtype.is_numeric() or dtype.to_python() is bool for dtype in frame.dtypes]
    cells = frame.iloc if is_pandas else frame
    rows = frame.index if is_pandas else None
    if is_numeric[:1] == [False] and len(frame) and isinstance(cells[0, 0], str):
        rows, frame = cells[:, 0], cells[:, 1:]
    names = frame.columns
    if is_pandas and any(hasattr(dtype, "fill_value") for dtype in frame.dtypes):
        values = _from_sparse_columns(frame)
    elif is_pandas and frame.isna().any(axis=None):
        values = frame.to_numpy(na_value=np.nan)
    else:
        values = frame.to_numpy()
    row_labels, col_labels = [
        None if one is None or list(one) == list(range(len(one))) else _in_order(one, "")
        for one in (rows, names)
    ]
    return Labelled(as_csr(values, n_threads), row_labels, col_labels)


def _from_pairs(documents: list[Any]) -> Labelled:
    try:
        pairs = np.array([pair for document in documents for pair in document], np.float64).reshape(-1, 2)
        rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
        if len(rows) != len(pairs) or not (np.abs(pairs[:, 0]) < 2**53).all() or (pairs[:, 0] % 1).any():
            raise ValueError("an id is no whole number, or a pair no pair")
    except (TypeError, ValueError) as error:
        raise InputError(f"the counts are not rows of (id, count) pairs: {error}") from error
    columns = pairs[:, 0].astype(np.int64)
    shape = len(documents), int(columns.max(initial=-1)) + 1
    check_shape(shape)
    entries = Entries(shape, len(rows), lambda: iter([(rows, columns, pairs[:, 1])]))
    return Labelled(from_stream(entries, 0, len(documents)), open_ended=True)


def _with_own_labels(X: Any, n_threads: int) -> Labelled:
    if isinstance(X, Labelled):
        return X
    if is_instance(X, "pandas", "DataFrame") or is_instance(X, "polars", "DataFrame"):
        return _from_frame(X, n_threads)
    if isinstance(X, Iterable) and not isinstance(X, str | bytes | Mapping) and not hasattr(X, "shape"):
        X = list(X)
        if all(isinstance(row, list | tuple) for row in X) and all(
            isinstance(row[0], list | tuple) for row in X if row
        ):
            return _from_pairs(X)
    return Labelled(as_csr(X, n_threads))


def as_labelled(X: Any, row_labels: Any = None, col_labels: Any = None, n_threads: int = 1) -> Labelled:
    """Labels that are given go before those of `X`."""
    found = _with_own_labels(X, n_threads)
    if col_labels is not None:
        columns = _in_order(col_labels, "column")
        found = found.widened(len(columns))
        found = found._replace(columns=as_labels(columns, found.counts.n_columns, "column"))
    return found._replace(rows=as_labels(row_labels, found.counts.shape[0], "row") or found.rows)
