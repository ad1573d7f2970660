"""Read the labels of rows or of columns from a file."""

from plsi.errors import InputError
from plsi.io.cells import split
from plsi.io.files import StrPath
from plsi.io.tables import tidy_cell
from plsi.io.text import format_suffix, read_lines


def _by_id(rows: list[list[str]]) -> list[str] | None:
    """From (id, label, ...) in any order, under a line of heading or not, as gensim saves a dictionary."""
    for body in rows, rows[1:]:
        if body and all(len(cells) > 1 and cells[0].isdecimal() and len(cells[0]) < 19 for cells in body):
            labels = {int(cells[0]): cells[1] for cells in body}
            first = min(labels)
            if first <= 1 and len(labels) == len(body) == max(labels) + 1 - first:
                return [labels[at] for at in sorted(labels)]
    return None


def _lines(path: StrPath, column: int | None, encoding: str | None) -> list[str]:
    """Labels go by position, so no line is taken for a title. Only a table's have quotes and separators."""
    suffix = format_suffix(path)
    separator = "," if suffix == ".csv" else "\t"
    lines = [line for _, line in read_lines(path, encoding)]
    written = split((line + "\n" for line in lines), separator, quoted=suffix == ".csv")
    rows = [[tidy_cell(cell, separator) for cell in cells] or [""] for cells in written]
    table = [(number, cells) for number, cells in enumerate(rows, 1) if any(cells)]
    wide = [number for number, cells in table if any(cells[1:])]
    by_id = _by_id([cells for _, cells in table])
    if by_id and column in (None, 2):
        return by_id
    if column is None or not wide:
        if suffix not in (".csv", ".tsv"):
            return [" ".join(line.split()) for line in lines]
        if not wide:
            return [cells[0] for cells in rows]
        raise InputError(
            f"{path}, line {wide[0]:,}: has several cells; say which is the label (--label-column)"
        )
    for number, cells in table:
        if len(cells) < column:
            raise InputError(f"{path}, line {number:,}: has no column {column}")
    return [cells[column - 1] for _, cells in table]


def read_labels(
    path: StrPath,
    count: int,
    axis: str,
    encoding: str | None = None,
    column: int | None = None,
    *,
    or_more: bool = False,
) -> list[str]:
    """One label a line, or in that `column` of a table. Empty lines count only to make up the `count`."""
    lines = _lines(path, column, encoding)
    labels = [line for line in lines if line]
    if count not in (len(labels), len(lines)) and not (or_more and len(labels) > count):
        hint = f"; if {labels[0][:40]!r} is a heading, remove it" if 0 < len(labels) - count <= 3 else ""
        raise InputError(f"{path}: has {len(labels):,} labels, one a line, for {count:,} {axis}s{hint}")
    return lines if len(lines) == count else labels
