"""Small tables as people save them: any separator, with or without a header, titles and empty rows."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import IO, NamedTuple

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import read_lines

SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_LINES = 40
_BLOCK_ROWS = 256  # more would keep the garbage collector busy
_EMPTY_ROW = re.compile(r'(?:\s|"")*|(?:[ ;,|]|"")*')
_FORMULA = re.compile(r"'*[=+\-@]")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*")

Lines = Iterable[tuple[int, str]]


class Column(NamedTuple):
    """A wanted column. Without a header, columns are taken in the order in which they are asked for."""

    name: str
    aliases: tuple[str, ...] = ()
    numeric: bool = False
    optional: bool = False


class _Layout(NamedTuple):
    path: StrPath
    separator: str
    positions: dict[str, int]
    header_line: int  # the rows begin after this line
    width: int


class Row(dict[str, str]):
    """The cells of one row by the names of their columns. They are text until asked for as numbers."""

    __slots__ = ("_layout", "line")
    _layout: _Layout
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._layout.path}, line {self.line:,}: {cause}")

    def number(self, name: str) -> float:
        """A finite number, with a decimal point or a decimal comma."""
        cell = self[name].replace("−", "-")
        if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
            raise self.error(f"the {name} must be a number, not {cell!r}")
        # Spreadsheets separate by semicolons just where the comma is the decimal mark.
        if "," in cell and self._layout.separator != ";" and _GROUPED.fullmatch(cell):
            raise self._ambiguous(name)
        return value

    def whole(self, name: str) -> int:
        """A whole number of 0 or more, with or without marks between thousands."""
        cell = self[name]
        if grouped := _GROUPED.fullmatch(cell):
            decimal_mark = "," if self._layout.separator == ";" else "."
            if grouped[1] == decimal_mark and not grouped[2]:
                raise self._ambiguous(name)
            value = float(cell.replace(grouped[1], ""))
        else:
            value = self.number(name)
        if not 0 <= value < 1e15 or value % 1:
            raise self.error(f"the {name} must be a whole number from 0 to 10^15, not {cell!r}")
        return int(value)

    def _ambiguous(self, name: str) -> InputError:
        return self.error(
            f"the {name} {self[name]!r} may have decimals or thousands; "
            "write it with a decimal point only, and whole numbers with no mark"
        )


def _unquoted(cell: str) -> str:
    quoted = cell[:1] == '"' and _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def _rows(path: StrPath, lines: Lines, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator in ("\t", " "):
        # A quote may be a word here, so it never runs on into the next cell.
        for number, line in lines:
            cells = list(map(str.strip, line.split("\t"))) if separator == "\t" else line.split()
            yield number, list(map(_unquoted, cells)) if '"' in line else cells
        return
    numbers: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
            yield numbers[0], [cell.strip() for cell in cells]
            numbers.clear()
    except csv.Error as error:
        raise InputError(f"{path}, line {numbers[0]:,}: a quoted cell is not closed ({error})") from error


def _split(line: str, separator: str) -> list[str]:
    """The cells of one line, on trial."""
    try:
        return next(_rows("", [(0, line)], separator), (0, []))[1]
    except InputError:
        return []


def _plain(name: str) -> str:
    return re.sub(r"[\s_#-]", "", name).casefold()


def _by_header(path: StrPath, sample: Lines, columns: Sequence[Column]) -> _Layout | None:
    required = [column.name for column in columns if not column.optional]
    previous = 0
    for number, line in sample:
        # A plain word straight after another line is an entry of a list, even if it is "word".
        if len(required) == 1 and number == previous + 1 > 1 and line.isalpha() and line.islower():
            break
        previous = number
        for separator in SEPARATORS if len(required) > 1 else SEPARATORS[:-1]:
            names = [_plain(cell) for cell in _split(line, separator)]
            positions: dict[str, int] = {}
            for column in columns:
                found = [name for name in map(_plain, (column.name, *column.aliases)) if name in names]
                if found and names.count(found[0]) > 1:
                    raise InputError(f"{path}, line {number:,}: two columns are named {column.name}")
                if found:
                    positions[column.name] = names.index(found[0])
            if all(name in positions for name in required):
                return _Layout(path, separator, positions, number, len(names))
        if len(required) == 1 and " " not in line.strip():
            break  # no title, but the first word of a list, which may well hold "word" further down
    return None


def _by_position(path: StrPath, sample: list[tuple[int, str]], columns: Sequence[Column]) -> _Layout:
    needed = sum(not column.optional for column in columns)

    def fits(line: str, separator: str) -> bool:
        return sum(map(bool, _split(line, separator))) >= max(needed, 2)

    fitting = {one: sum(fits(line, one) for _, line in sample) for one in SEPARATORS}
    candidates = SEPARATORS if needed > 1 else SEPARATORS[:-1]  # "New York" is one entry of a list
    separator = next((one for one in candidates if 2 * fitting[one] >= len(sample)), "\t")
    positions = {column.name: position for position, column in enumerate(columns)}
    rows = [(number, _split(line, separator)) for number, line in sample]
    # Comments may stand above the rows, and so may a title that fills one cell.
    header_line = 0
    while len(rows) > 1 and needed > 1 and (sum(map(bool, rows[0][1])) < 2 or rows[0][1][0][:2] == "# "):
        header_line = rows.pop(0)[0]
    number, cells = rows[0]
    # A header that lacks a name must not pass for one whose columns are in the usual order.
    named = [
        (at, positions[name])
        for at, cell in enumerate(cells)
        for name in positions
        if _plain(name) == _plain(cell)
    ]
    if len(named) > 1 and (len(cells) < needed or any(at != usual for at, usual in named)):
        raise InputError(
            f"{path}, line {number:,}: the header must name {', '.join(list(positions)[:needed])}"
        )
    numbers = [cell for column, cell in zip(columns, cells, strict=False) if column.numeric]
    if len(rows) > 1 and numbers and not any(re.search(r"^\W*\d|^$", cell) for cell in numbers):
        header_line = number  # a header in other words than ours
    elif separator == "," and columns[-1].numeric and "".join(cells[len(columns) :][:1]).isdecimal():
        raise InputError(f"{path}, line {number:,}: an extra column or a decimal comma? Add a header row")
    return _Layout(path, separator, positions, header_line, max(len(cells), len(columns)))


class Block:
    """Many rows, by column, for tables so long that a Row for each would be slow."""

    def __init__(self, layout: _Layout, columns: Sequence[Column], rows: list[tuple[int, list[str]]]) -> None:
        self._layout = layout
        self._lines, cells = zip(*rows, strict=True)
        found = dict(enumerate(zip_longest(*cells, fillvalue="")))
        self.columns: dict[str, Sequence[str]] = {}
        for name, *_ in columns:
            values = found.get(layout.positions.get(name, -1), [""] * len(rows))
            self.columns[name] = list(map(_unescaped, values)) if "'" in "".join(values) else values
        for index, row in enumerate(cells if len(found) > layout.width else ()):
            if any(row[layout.width :]):
                cause = f"{len(row)} cells in a table of {layout.width} columns; quote any separator"
                raise self.row(index).error(cause)
        required = [column.name for column in columns if not column.optional]
        for name in required:
            if "" in self.columns[name]:
                raise self.row(self.columns[name].index("")).error(
                    f"no {name}; a row needs {', '.join(required)}"
                )

    def __len__(self) -> int:
        return len(self._lines)

    def row(self, index: int) -> Row:
        row = Row({name: values[index] for name, values in self.columns.items()})
        row._layout, row.line = self._layout, self._lines[index]
        return row

    def wholes(self, name: str) -> list[int]:
        cells = self.columns[name]
        if all(map(str.isdecimal, cells)) and max(map(len, cells)) < 16:
            return list(map(int, cells))
        return [self.row(index).whole(name) for index in range(len(self))]


def read_in_blocks(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Iterator[Block]:
    lines = (
        entry
        for entry in read_lines(path, encoding)
        if entry[1][:1].isalnum() or not _EMPTY_ROW.fullmatch(entry[1])
    )
    sample = list(islice(lines, _SAMPLE_LINES))
    if not sample:
        raise InputError(f"{path}: the file is empty")
    layout = _by_header(path, sample, columns) or _by_position(path, sample, columns)
    body = chain((entry for entry in sample if entry[0] > layout.header_line), lines)
    header = next((_split(line, layout.separator) for at, line in sample if at == layout.header_line), None)
    # The header comes again in tables that `cat` has joined.
    rows = (row for row in _rows(path, body, layout.separator) if row[1] != header)
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield Block(layout, columns, block)


def read_table(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Iterator[Row]:
    """The rows that are not empty. Each has something in every column that is not optional."""
    for block in read_in_blocks(path, columns, encoding):
        yield from map(block.row, range(len(block)))


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def escaped_cell(cell: object) -> str:
    if not isinstance(cell, str):
        return str(cell)
    text = re.sub(r"[\t\n\r]", " ", cell)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write tab-separated rows. An apostrophe goes before text that a spreadsheet would run as a formula."""
    file.writelines("\t".join(map(escaped_cell, row)) + "\n" for row in chain([header], rows))
