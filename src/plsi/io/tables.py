"""Tables of words and numbers, whose columns are asked for by name: reading them, and writing them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, zip_longest
from typing import IO, NamedTuple

from plsi.errors import InputError
from plsi.io.cells import BLOCK_ROWS, Line
from plsi.io.files import StrPath
from plsi.io.layout import REMARK, Wanted, n_filled
from plsi.io.reader import Table, TableOptions
from plsi.io.text import composed

_NO_ROW = re.compile(rf'(?:\s|"")*+|(?:[ ;,|]|"")*+|{REMARK.pattern}')
_FORMULA = re.compile(r"'*(?:[=+\-@]|# )")  # or what would be read back as a remark
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_NUMBER = re.compile(r"[+-]?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*")


class Column(NamedTuple):
    """A wanted column. Without a header, columns are taken in the order in which they are asked for."""

    name: str
    aliases: tuple[str, ...] = ()
    numeric: bool = False
    optional: bool = False


class Row(dict[str, str]):
    """The cells of one row by the names of their columns. They are text until asked for as numbers."""

    __slots__ = ("_table", "line")
    _table: Table
    line: int

    @property
    def n_columns(self) -> int:
        """Of the table, wanted or not."""
        return self._table.width

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._table.name}, line {self.line:,}: {cause}")

    def number(self, name: str) -> float:
        """A finite number, with a decimal point or a decimal comma."""
        cell = self[name].replace("−", "-").replace("．", ".")
        if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
            raise self.error(f"the {name} must be a number, not {cell!r:.60}")
        # Spreadsheets separate by semicolons just where the comma is the decimal mark.
        if "," in cell and self._table.separator != ";" and _GROUPED.fullmatch(cell):
            raise self._ambiguous(name)
        return value

    def whole(self, name: str) -> int:
        """A whole number of 0 or more, with or without marks between thousands."""
        cell = self[name]
        if grouped := _GROUPED.fullmatch(cell):
            decimal_mark = "," if self._table.separator == ";" else "."
            if grouped[1] == decimal_mark and not grouped[2]:
                raise self._ambiguous(name)
            value = float(cell.replace(grouped[1], ""))
        else:
            value = self.number(name)
        if not 0 <= value < 1e15 or value % 1:
            raise self.error(f"the {name} must be a whole number from 0 to 10^15, not {cell!r:.60}")
        return int(value)

    def _ambiguous(self, name: str) -> InputError:
        return self.error(
            f"the {name} {self[name]!r:.60} may have decimals or thousands; "
            "write it with a decimal point only, and whole numbers with no mark"
        )


def tidy_cell(cell: str, separator: str) -> str:
    """The text that a cell stands for, with plain blanks in it and none around it."""
    cell = " ".join(composed(cell).split()).strip(" \u200b")
    if separator in "\t " and (quoted := _QUOTED.fullmatch(cell)):
        cell = quoted[1].replace('""', '"').strip()
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def plain_name(name: str) -> str:
    """Two names of a column are the same if this is."""
    return re.sub(r'[\s_#"\u200b-]', "", composed(name)).casefold()


def named_positions(cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    """Where a header has each of the columns that it names."""
    names = list(map(plain_name, cells))
    positions = {}
    for column in columns:
        if found := [name for name in map(plain_name, (column.name, *column.aliases)) if name in names]:
            positions[column.name] = names.index(found[0])
    return positions


def _by_name(table: Table, header: list[str], columns: Sequence[Column]) -> dict[str, int]:
    place = f"{table.name}, line {table.first_line:,}"
    positions = named_positions(header, columns)
    names = list(map(plain_name, header))
    for name, at in positions.items():
        if names.count(names[at]) > 1:
            raise InputError(f"{place}: two columns are named {name}")
    # Numbers under a name that we do not know may be a column that is missing.
    rows = [cells for cells in table.sample if len(cells) >= table.width]
    for missing in (column.name for column in columns if column.numeric and column.name not in positions):
        for at, name in enumerate(names):
            is_unused = name and at not in positions.values() and not name.endswith("id")
            if is_unused and rows and all(_NUMBER.fullmatch(row[at].strip()) for row in rows):
                cause = f"if the column {header[at]!r:.60} is the {missing}, name it {missing}"
                raise InputError(f"{place}: {cause}; if not, remove it")
    return positions


def _by_position(table: Table, cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    positions = {column.name: at for at, column in enumerate(columns)}
    place = f"{table.name}, line {table.first_line:,}"
    required = [column.name for column in columns if not column.optional]
    wanted = ", ".join(required)
    # A header that lacks a name must not pass for one whose columns are in the usual order.
    named = named_positions(cells, [Column(name) for name in positions])
    if len(named) > 1 and (len(cells) < len(required) or not named.items() <= positions.items()):
        raise InputError(f"{place}: the header must name {wanted}")
    extra = "".join(cells[len(columns) :][:1]).strip()
    if table.separator == "," and len(columns) > 2 and extra.isdecimal():
        raise InputError(f"{place}: an extra column or a decimal comma? Add a header row")
    if table.separator != "\t" and len(columns) < 3 and extra and not _NUMBER.fullmatch(extra):
        raise InputError(
            f"{place}: has {len(cells)} cells; give each row only its {wanted}, "
            f"or add a header row that names {wanted}"
        )
    return positions


class Block:
    """Many rows, by column, for tables so long that a Row for each would be slow."""

    def __init__(
        self,
        table: Table,
        columns: Sequence[Column],
        positions: dict[str, int],
        rows: list[Line],
        tidy: Callable[[str], str],
    ) -> None:
        self._table = table
        self._lines, cells = zip(*rows, strict=True)
        width = max(table.width, max(positions.values()) + 1)
        found = dict(enumerate(islice(zip_longest(*cells, fillvalue=""), width + 1)))
        self.columns: dict[str, Sequence[str]] = {}
        for name, *_ in columns:
            values = found.get(positions.get(name, -1), [""] * len(rows))
            text = "".join(values)
            is_plain = text.isprintable() and not any(mark in text for mark in " '\"")
            self.columns[name] = values if is_plain and composed(text) == text else list(map(tidy, values))
        for number, row in rows if len(found) > width else ():
            if n_filled(row[width:]):
                raise table.too_wide(number, row)
        required = [column.name for column in columns if not column.optional]
        for name in required:
            if "" in self.columns[name]:
                row_without = self.row(self.columns[name].index(""))
                raise row_without.error(f"no {name}; a row needs {', '.join(required)}")

    def __len__(self) -> int:
        return len(self._lines)

    def row(self, index: int) -> Row:
        row = Row({name: values[index] for name, values in self.columns.items()})
        row._table, row.line = self._table, self._lines[index]
        return row

    def wholes(self, name: str) -> list[int]:
        cells = self.columns[name]
        if all(cells) and "".join(cells).isdecimal() and max(map(len, cells)) < 16:
            return list(map(int, cells))
        return [self.row(index).whole(name) for index in range(len(self))]


def _is_header(cells: list[str], columns: Sequence[Column]) -> bool:
    found = named_positions(cells, columns)
    return all(column.optional or column.name in found for column in columns)


def open_table(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Table:
    is_header, least = partial(_is_header, columns=columns), sum(not column.optional for column in columns)
    return Table(path, TableOptions(encoding), Wanted(is_header, least))


def read_in_blocks(table: Table, columns: Sequence[Column]) -> Iterator[Block]:
    rows = (
        (number, cells)
        for number, cells in table.rows()
        if cells
        and cells != table.header  # It comes again in tables that `cat` has joined.
        and (cells[0].isalpha() or not _NO_ROW.fullmatch(table.separator.join(cells)))
    )
    block = list(islice(rows, BLOCK_ROWS))
    if table.header and _is_header(table.header, columns):
        positions = _by_name(table, table.header, columns)
    elif block:
        positions = _by_position(table, table.header or block[0][1], columns)
    else:
        raise InputError(f"{table.name}: the file is empty")
    tidy = cache(lambda cell: tidy_cell(cell, table.separator))
    while block:
        yield Block(table, columns, positions, block, tidy)
        block = list(islice(rows, BLOCK_ROWS))


def read_rows(table: Table, columns: Sequence[Column]) -> Iterator[Row]:
    for block in read_in_blocks(table, columns):
        yield from map(block.row, range(len(block)))


def read_table(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Iterator[Row]:
    """The rows that are not empty. Each has something in every column that is not optional."""
    return read_rows(open_table(path, columns, encoding), columns)


def escaped_cell(cell: object) -> str:
    """For a tab-separated table. A number with a sign is no formula, and may be a key."""
    if not isinstance(cell, str) or cell.isalnum() or re.fullmatch(r"-\d+(\.\d+)?", cell):
        return str(cell)
    text = re.sub(r"[\t\n\r]", " ", cell)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write tab-separated rows. An apostrophe goes before text that a spreadsheet would run as a formula."""
    file.writelines("\t".join(map(escaped_cell, row)) + "\n" for row in chain([header], rows))
