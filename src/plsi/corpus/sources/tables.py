"""CSV and TSV files with a column of texts, as spreadsheets, pandas and scripts write them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from plsi.corpus.sources.columns import SAMPLE_ROWS, n_words, named, text_column
from plsi.corpus.sources.records import Record, column_records
from plsi.corpus.sources.source import Source
from plsi.errors import InputError
from plsi.io.text import MAX_LINE, raw_lines

_ONE_COLUMN = "\x1f"  # a separator that no text has
_SEPARATORS = ("\t", ",", ";", "|")
_SAMPLE_LINES = 2000
_TITLE_ROWS = 10  # the header is among so many rows
_BLOCK_ROWS = 256  # more would keep the garbage collector busy
_HINT = re.compile(r'"?sep=(.)"?')
_REMARK = re.compile(r'"?sep=|# |```|$')
_FENCE = ["```"]
_SHORT_ROWS = 0.25  # with more rows of one cell, the separator is none
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")  # or a date
_NAME_WORDS = 3

Row = tuple[int, list[str]]  # with the number of its first line


class Layout(NamedTuple):
    separator: str
    names: list[str]  # "1", "2" and so on if there is no header
    header: list[str] | None  # as it is written
    first_line: int  # of the data
    sample: dict[str, list[str]]


def _read(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_LINE)
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def _one_row(ahead: deque[str], rest: Iterator[str], separator: str, width: int) -> tuple[list[str], int]:
    """The cells of the next row, and how many lines it takes.

    It is read with quotes if that makes sense of it. Many scripts write a text's own quotes bare.
    """
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while (line := ahead.popleft() if ahead else next(rest, None)) is not None:
            taken.append(line)
            yield line + "\n"

    def is_a_row(line: str) -> bool:
        return separator == "\t" and line.count("\t") + 1 == width and not line.startswith("\t")

    with suppress(csv.Error):
        cells = next(_read(lines(), separator))
        if len(taken) == 1 or not all(map(is_a_row, taken)):
            return cells, len(taken)
    ahead.extendleft(reversed(taken[1:]))
    return taken[0].split(separator), 1


def _rows(lines: Iterable[str], number: int, separator: str, width: int) -> Iterator[Row]:
    rest = iter(lines)
    while ahead := deque(islice(rest, _BLOCK_ROWS)):
        with suppress(csv.Error):
            if len(rows := list(_read(ahead, separator))) == len(ahead):  # each is one line
                yield from enumerate(rows, number)
                number += len(rows)
                continue
        while ahead:
            cells, n_lines = _one_row(ahead, rest, separator, width)
            yield number, cells
            number += n_lines


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _commonest(numbers: Iterable[int]) -> int:
    return Counter(numbers).most_common(1)[0][0]


def _sample_rows(lines: list[str], separator: str) -> list[Row]:
    width = _commonest(line.count(separator) + 1 for line in lines if line)
    rows = (row for row in _rows(lines, 1, separator, width) if _filled(row[1]) and row[1] != _FENCE)
    return list(islice(rows, SAMPLE_ROWS)) or [(1, [""])]


def _first_of_table(rows: list[Row]) -> int:
    """Titles and notes above a table have one cell, or fewer than it has columns."""
    width = _commonest(len(cells) for _, cells in reversed(rows))
    for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        is_note = len(cells) < width and (cells[0].endswith(":") or not all(map(_is_name, cells)))
        is_of_series = len(cells) == width == 2 and not cells[0]  # pandas leaves its index unnamed
        if is_of_series or (_filled(cells) > 1 and not is_note):
            return at
    return 0


def _regularity(rows: list[Row], lines: list[str], separator: str) -> float:
    """The share of the rows that have as many cells as the first; 0 if the separator is the texts' own."""
    start = _first_of_table(rows)
    widths = [len(cells) for _, cells in rows[start:]]
    share = widths.count(widths[0]) / len(widths)
    first = lines[rows[start][0] - 1]
    is_spaced = separator != "\t" and first.count(separator) == first.count(f"{separator} ")
    if widths.count(1) > _SHORT_ROWS * len(widths) or widths[0] == 1 or (is_spaced and (start or share < 1)):
        return 0
    return share


def _named_header(rows: list[Row], wanted: str) -> int | None:
    """The index of the row that names the `wanted` column, if only titles stand above it."""
    for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        above = (_filled(title) for _, title in rows[:at])
        if len(cells) > 1 and named(cells, wanted) and all(filled < _filled(cells) for filled in above):
            return at
    return None


def _is_name(cell: str) -> bool:
    """A survey's columns are named by its questions."""
    return cell.endswith(("?", ":")) or not (n_words(cell) > _NAME_WORDS or cell.endswith((".", "!", "。")))


def _is_header(cells: list[str], below: list[Row]) -> bool:
    """Unless it is like the rows below it: a number above numbers, a label that recurs, or a sentence."""
    rows = [row for _, row in below if row != cells]
    columns = [[row[at].strip() for row in rows if at < len(row)] for at in range(len(cells))]
    pairs = [(cell.strip(), list(filter(None, column))) for cell, column in zip(cells, columns, strict=True)]
    for cell, column in pairs:
        if column and all(map(_NUMBER.fullmatch, column)):
            return not _NUMBER.fullmatch(cell) and (bool(cell) or all(map(_is_name, cells)))
    return all(_is_name(cell) and cell not in column for cell, column in pairs)


def _distinct(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or str(at)
        names[f"{name} ({at})" if name in names else name] = None
    return list(names)


def _find_table(lines: list[str], separators: Iterable[str], wanted: str) -> tuple[str, list[Row], bool]:
    """The separator, the rows from the first of the table, and whether that is a header."""
    samples = {separator: _sample_rows(lines, separator) for separator in separators}
    regularity = {separator: _regularity(rows, lines, separator) for separator, rows in samples.items()}
    ranked = sorted(samples, key=regularity.__getitem__, reverse=True)
    for separator in ranked:
        if (at := _named_header(samples[separator], wanted)) is not None:
            return separator, samples[separator][at:], True
    separator, rows = _ONE_COLUMN, _sample_rows(lines, _ONE_COLUMN)
    if named(rows[0][1], wanted):
        return separator, rows, True
    if regularity[ranked[0]]:
        separator, rows = ranked[0], samples[ranked[0]]
        rows = rows[_first_of_table(rows) :]
        # A row that groups the columns has gaps, above the one that names them all.
        if len(rows) > 2 and "" in rows[0][1][1:] and all(cell and _is_name(cell) for cell in rows[1][1]):
            rows = rows[_is_header(rows[1][1], rows[2:]) :]
    return separator, rows, _is_header(rows[0][1], rows[1:])


def layout_of(source: Source) -> Layout | None:
    """From the first lines of the file. An empty one has none."""
    lines = list(islice(raw_lines(source.path, source.encoding), _SAMPLE_LINES))
    hint = _HINT.fullmatch(lines[0].strip(" ")) if lines else None
    n_remarks = sum(1 for _ in takewhile(_REMARK.match, lines))
    lines[:n_remarks] = [""] * n_remarks
    if not "".join(lines).strip():
        return None
    separators = [hint[1]] if hint and hint[1] in _SEPARATORS else _SEPARATORS
    separator, rows, has_header = _find_table(lines, separators, source.field or "text")
    number, first = rows[0]
    names = _distinct(first if has_header else [""] * len(first))
    data = [cells for _, cells in rows[has_header:]]
    sample = {name: [cells[at] for cells in data if at < len(cells)] for at, name in enumerate(names)}
    if not has_header:
        return Layout(separator, names, None, number, sample)
    return Layout(separator, names, first, number + 1 + "".join(first).count("\n"), sample)


def table_records(source: Source) -> Iterator[Record]:
    layout = layout_of(source)
    if layout is None or not any(layout.sample.values()):
        return
    field = text_column(layout.sample, source.field, source.name, "column")
    lines = islice(raw_lines(source.path, source.encoding), layout.first_line - 1, None)
    width, name, done = len(layout.names), source.short_name, 0

    def fitted(number: int, cells: list[str]) -> list[str]:
        if _filled(cells[width:]):
            raise InputError(
                f"{source.name}, line {number:,}: {len(cells)} cells in a table of {width} columns; "
                "put quotes around a text that holds the separator, and double the quotes in it"
            )
        return cells[:width] + [""] * (width - len(cells))

    # An empty row is none, but "" in a table of one column is an empty text. `cat` repeats the header.
    rows = (
        cells if len(cells) == width else fitted(number, cells)
        for number, cells in _rows(lines, layout.first_line, layout.separator, width)
        if (any(cells) or len(cells) == width == 1) and cells != layout.header and cells != _FENCE
    )
    while block := list(islice(rows, _BLOCK_ROWS)):
        columns = dict(zip(layout.names, zip(*block, strict=True), strict=True))
        ids = [f"{name}:{row}" for row in range(done + 1, done + len(block) + 1)]
        yield from column_records(columns, field, ids)
        done += len(block)
