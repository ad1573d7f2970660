"""CSV and TSV files with a column of texts, as spreadsheets, pandas and scripts write them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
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


def _sample_rows(lines: list[str], separator: str) -> list[Row]:
    width = Counter(line.count(separator) + 1 for line in lines).most_common(1)[0][0]
    rows = (row for row in _rows(lines, 1, separator, width) if _filled(row[1]))
    # The last row may be cut short.
    return list(islice(rows, SAMPLE_ROWS + 1))[: -1 if len(lines) == _SAMPLE_LINES else None] or [(1, [""])]


def _regularity(rows: list[Row]) -> float:
    """The share of the rows that have the commonest number of cells, if that is more than one."""
    width, count = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0]
    return count / len(rows) if width > 1 else 0


def _is_header(cells: list[str], rows: list[list[str]]) -> bool:
    """Unless it is like the rows below it: a number above numbers, a label that recurs, or a sentence."""
    for at, cell in enumerate(cells):
        below = [row[at].strip() for row in rows if at < len(row) and row[at].strip()]
        if below and all(map(_NUMBER.fullmatch, below)):
            return not _NUMBER.fullmatch(cell)
    if any(
        at < len(row) and row[at] == cell for at, cell in enumerate(cells) for row in rows if row != cells
    ):
        return False
    # A survey's columns are named by its questions.
    return all(cell.endswith(("?", ":")) or not _is_sentence(cell) for cell in cells)


def _is_sentence(cell: str) -> bool:
    return n_words(cell) > _NAME_WORDS or cell.endswith((".", "!", "。"))


def _distinct(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or str(at)
        names[f"{name} ({at})" if name in names else name] = None
    return list(names)


def _find_header(samples: dict[str, list[Row]], wanted: str) -> tuple[str, int | None]:
    """The separator, and the header's index among the rows if it has the `wanted` name."""
    ranked = sorted(samples, key=lambda one: -_regularity(samples[one]))
    for separator in ranked:
        for at, (_, cells) in enumerate(samples[separator][:_TITLE_ROWS]):
            if (
                len(cells) > 1
                and named(cells, wanted)
                and all(_filled(row) == 1 for _, row in samples[separator][:at])
            ):
                return separator, at
    best, rows = ranked[0], samples[ranked[0]]
    # Commas that a space follows are the text's own.
    is_prose = best != "\t" and _filled(rows[0][1]) == 1 and _regularity(rows) < 0.9 * (1 - 1 / len(rows))
    return (_ONE_COLUMN if is_prose or _regularity(rows) < 0.5 else best), None


def layout_of(source: Source) -> Layout | None:
    """From the first lines of the file. An empty one has none."""
    lines = list(islice(raw_lines(source.path, source.encoding), _SAMPLE_LINES))
    if not "".join(lines).strip():
        return None
    hint = _HINT.fullmatch(lines[0].strip(" "))
    lines = ["", *lines[1:]] if hint else lines
    separators = [hint[1]] if hint and hint[1] in _SEPARATORS else _SEPARATORS
    samples = {one: _sample_rows(lines, one) for one in separators}
    wanted = source.field or "text"
    separator, at = _find_header(samples, wanted)
    rows = samples.get(separator) or _sample_rows(lines, separator)
    if at is None and named(rows[0][1], wanted) and len(rows[0][1]) == 1:
        separator, at, rows = _ONE_COLUMN, 0, _sample_rows(lines, _ONE_COLUMN)
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    if at is None:
        # A title fills one cell; so does the header that pandas gives a Series.
        at = next((at for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if _filled(cells) > 1), 0)
        if at and len(rows[at - 1][1]) == width and not rows[at - 1][1][0]:
            at -= 1
        has_header = _is_header(
            [cell.strip() for cell in rows[at][1]], [cells for _, cells in rows[at + 1 :]]
        )
    else:
        has_header = True
    header = rows[at][1] if has_header else None
    names = _distinct(header or [""] * width)
    data = [cells for _, cells in rows[at + has_header :]]
    sample = {name: [cells[at] for cells in data if at < len(cells)] for at, name in enumerate(names)}
    first_line = rows[at][0] + (1 + "".join(header).count("\n") if header else 0)
    return Layout(separator, names, header, first_line, sample)


def table_records(source: Source) -> Iterator[Record]:
    layout = layout_of(source)
    if layout is None:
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
        if (any(cells) or len(cells) == width == 1) and cells != layout.header
    )
    while block := list(islice(rows, _BLOCK_ROWS)):
        columns = dict(zip(layout.names, zip(*block, strict=True), strict=True))
        ids = [f"{name}:{row}" for row in range(done + 1, done + len(block) + 1)]
        yield from column_records(columns, field, ids)
        done += len(block)
