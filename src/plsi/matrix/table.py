"""Read counts from a table as a spreadsheet saves it, with its labels."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.reader import Table
from plsi.io.tables import tidy_cell
from plsi.matrix.entries import Block, Entries

# What a header calls a column of row labels, which may then be numbers.
_LABELS = re.compile(
    r"|unnamed: 0|(doc(ument)?|row|text|file|sample)?[ _.]?(id|name|label|no|index)?|year", re.IGNORECASE
)
_ID = re.compile(r"|unnamed: 0|(doc(ument)?|row|text|file|sample)?[ _.]?id|doc|index", re.IGNORECASE)
_COUNT = re.compile(r"n|counts?|freq(uency)?|value|weight", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|all", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[.,]*+\d[\d.,]*+([eE][-+]?\d+)?|", cell))


def _numbers(cells: list[str], separator: str, place: str) -> NDArray[np.float64]:
    """An empty cell is 0. Spreadsheets separate by semicolons just where the comma is the decimal mark."""
    if separator == ";":
        if ambiguous := next(filter(_THOUSANDS.fullmatch, cells), None):
            raise InputError(f"{place}: {ambiguous!r} may have decimals or thousands; write it with no point")
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        return np.array([cell or "0" for cell in cells], np.float64)
    except ValueError as error:
        raise InputError(
            f"{place}: a count is not a plain number: {str(error).partition(': ')[2]:.60}"
        ) from None


def _are_labels(cells: list[str], name: str | None) -> bool:
    """Of the first column. "year" may head a word's counts too, but those do not run in order."""
    if not all(map(_is_number, cells)):
        return True
    if name is None:
        return False
    if _ID.fullmatch(name):
        return True
    if not (_LABELS.fullmatch(name) and len(cells) > 2 and all(map(str.isdecimal, cells))):
        return False
    steps = np.diff(np.array(cells, np.float64))
    return bool((steps > 0).all() or (steps < 0).all())


def table_entries(table: Table) -> Entries:
    """The table is opened with no header, since a count under a name shows one better than any sample."""
    path, separator = table.name, table.separator
    tidy = lru_cache(1 << 12)(lambda cell: tidy_cell(cell, separator))
    rows = ((number, list(map(tidy, cells))) for number, cells in table.rows() if any(map(tidy, cells)))
    sample = list(islice(rows, 40))
    if not sample:
        raise InputError(f"{path}: the table is empty")
    first = sample[0][1]
    has_header = not all(map(_is_number, first[1:])) or bool(
        _LABELS.fullmatch(first[0]) and _names_follow(sample)
    )
    header = sample.pop(0)[1] if has_header else None
    width = max([len(first), *(len(cells) for _, cells in sample)])
    if header and len(header) == width - 1:  # R leaves the corner out
        header = ["", *header]
    if header and width == 3 and _COUNT.fullmatch(header[2]):
        raise InputError(f"{path}: lists one count a line; make it a row for each row, or Matrix Market")
    while header and not header[-1] and not any(any(cells[len(header) - 1 :]) for _, cells in sample):
        header, width = header[:-1], width - 1  # a separator at the end of each line
    labelled = _are_labels([cells[0] for _, cells in sample], header[0] if header else None)

    labels: list[str] = []
    found: list[Block] = []
    sums, sums_itself = np.zeros(width - labelled), bool(header and _TOTAL.fullmatch(header[-1]))
    for number, cells in chain(sample, rows):
        place = f"{path}, line {number:,}"
        if len(cells) < width or any(cells[width:]):
            raise InputError(f"{place}: has {len(cells):,} cells in a table of {width:,} columns")
        values = _numbers(cells[labelled:width], separator, place)
        if labelled and labels and _TOTAL.fullmatch(cells[0]) and np.allclose(values, sums):
            raise InputError(f"{place}: is the sum of the rows above it; remove it")
        sums += values
        sums_itself = sums_itself and bool(np.isclose(values[-1], values[:-1].sum()))
        columns = np.flatnonzero(values)
        found.append(
            (np.full(len(columns), len(labels), np.int32), columns.astype(np.int32), values[columns])
        )
        labels.append(cells[0])

    if not found:
        raise InputError(f"{path}: not a matrix of counts: read as a table, it has a header and no rows")
    if sums_itself:
        raise InputError(f"{path}: the last column is the sum of the others; remove it")

    def blocks() -> Iterator[Block]:
        for at in range(0, len(found), 1000):
            in_rows, in_columns, counts = map(np.concatenate, zip(*found[at : at + 1000], strict=True))
            yield in_rows, in_columns, counts

    shape, nnz = (len(labels), width - labelled), sum(len(block[0]) for block in found)
    return Entries(shape, nnz, blocks, (labels if labelled else None, header and header[labelled:]))


def _names_follow(sample: list[tuple[int, list[str]]]) -> bool:
    """Whether a first line of numbers heads the columns: its corner is a word, or the only empty cell."""
    under = [cells for _, cells in sample[1:]]
    return bool(sample[0][1][0]) or all(map(all, under)) or not all(_is_number(cells[0]) for cells in under)
