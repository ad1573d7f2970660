"""Small tables as people save them: any separator, with or without a header, titles and empty rows."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice, repeat, tee, zip_longest
from operator import add
from typing import IO, NamedTuple

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import MAX_LINE, format_suffix, read_line_blocks

SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_LINES = 40
_BLOCK_ROWS = 256  # more would keep the garbage collector busy
_BLANK = re.compile(r'(?:\s|"")*+|(?:[ ;,|]|"")*+')
# A comment, a spreadsheet's hint at the separator, a code fence, or the rule under a header.
_REMARK = re.compile(r'"?# .*|sep=.|```\w*|[ |:+]*+(?:---|===)[-=|:+\s]*')
_NO_VALUE = re.compile(
    r"|\W*\d.*|.*\s\d[\d.,]*|#.*|[-?]+|nan?|n/a|none|null|-?inf.*", re.IGNORECASE | re.DOTALL
)
_FORMULA = re.compile(r"'*(?:[=+\-@]|# |```)")  # or what would be read back as a remark
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_NUMBER = re.compile(r"[+-]?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*")

Sample = list[tuple[int, str]]  # the first lines that are not blank, with their numbers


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
    width: int  # no row has more cells
    n_columns: int  # that the header or the first row has


class Row(dict[str, str]):
    """The cells of one row by the names of their columns. They are text until asked for as numbers."""

    __slots__ = ("_layout", "line")
    _layout: _Layout
    line: int

    @property
    def n_columns(self) -> int:
        """Of the table, wanted or not."""
        return self._layout.n_columns

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._layout.path}, line {self.line:,}: {cause}")

    def number(self, name: str) -> float:
        """A finite number, with a decimal point or a decimal comma."""
        cell = self[name].replace("−", "-").replace("．", ".")
        if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
            raise self.error(f"the {name} must be a number, not {cell!r:.60}")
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
            raise self.error(f"the {name} must be a whole number from 0 to 10^15, not {cell!r:.60}")
        return int(value)

    def _ambiguous(self, name: str) -> InputError:
        return self.error(
            f"the {name} {self[name]!r:.60} may have decimals or thousands; "
            "write it with a decimal point only, and whole numbers with no mark"
        )


def _tidy(cell: str, separator: str) -> str:
    """The text that a cell stands for, with plain blanks in it and none around it."""
    cell = " ".join(cell.split()).strip(" \u200b")
    if separator in "\t " and (quoted := _QUOTED.fullmatch(cell)):
        cell = quoted[1].replace('""', '"').strip()
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _rows(path: StrPath, lines: Iterable[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells as they are written, with the number of the line on which they begin."""
    if separator in "\t ":
        # A quote may be a word here, so it never runs on into the next cell.
        return enumerate(map(str.split, lines, repeat("\t" if separator == "\t" else None)), first)

    def quoted_rows() -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(MAX_LINE)
        ended = map(add, lines, repeat("\n"))
        reader, number = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True), first
        try:
            for cells in reader:
                yield number, cells
                number = first + reader.line_num
        except csv.Error as error:
            cause = f"a quoted cell is not closed, or a cell is too long ({error})"
            raise InputError(f"{path}, line {number:,}: {cause}") from error

    return quoted_rows()


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of one line; none if it leaves a quote open."""
    try:
        return [_tidy(cell, separator) for cell in next(_rows("", [line], 0, separator))[1]]
    except InputError:
        return []


def _plain(name: str) -> str:
    return re.sub(r"[\s_#-]", "", name).casefold()


def _by_header(path: StrPath, sample: Sample, columns: Sequence[Column]) -> _Layout | None:
    required = [column.name for column in columns if not column.optional]
    previous = 0
    for number, line in sample:
        # A plain word straight after another line is an entry of a list, even if it is "word".
        if len(required) == 1 and number == previous + 1 > 1 and line.isalpha() and line.islower():
            break
        for separator in SEPARATORS if len(required) > 1 else SEPARATORS[:-1]:
            names = [_plain(cell) for cell in split_cells(line, separator)]
            positions: dict[str, int] = {}
            for column in columns:
                found = [name for name in map(_plain, (column.name, *column.aliases)) if name in names]
                if found and names.count(found[0]) > 1:
                    raise InputError(f"{path}, line {number:,}: two columns are named {column.name}")
                if found:
                    positions[column.name] = names.index(found[0])
            if all(name in positions for name in required):
                layout = _Layout(path, separator, positions, number, len(names), len(names))
                for column in columns:
                    if column.numeric and column.name not in positions:
                        _refuse_other_numbers(layout, sample, column.name)
                return layout
        if not _REMARK.fullmatch(line):
            previous = number
            if len(required) == 1 and " " not in line.strip():
                break  # no title, but the first word of a list, which may well hold "word" further down
    return None


def _refuse_other_numbers(layout: _Layout, sample: Sample, missing: str) -> None:
    """Numbers under a name that we do not know may be the `missing` column."""
    rows = (split_cells(line, layout.separator) for number, line in sample if number >= layout.header_line)
    for at, (name, *cells) in enumerate(
        zip(*(row for row in rows if len(row) >= layout.width), strict=False)
    ):
        unused = at not in layout.positions.values() and name and not name.lower().endswith("id")
        if unused and cells and all(map(_NUMBER.fullmatch, cells)):
            raise InputError(
                f"{layout.path}, line {layout.header_line:,}: if the column {name!r:.60} is the {missing}, "
                f"name it {missing}; if not, remove it"
            )


def _by_position(path: StrPath, sample: Sample, columns: Sequence[Column]) -> _Layout:
    needed = sum(not column.optional for column in columns)
    sample = [entry for entry in sample if not _REMARK.fullmatch(entry[1])]
    if not sample:
        raise InputError(f"{path}: the file is empty")

    def fits(line: str, separator: str) -> bool:
        cells = split_cells(line, separator)
        return len(cells) > 1 and sum(map(bool, cells)) >= needed

    fitting = {one: sum(fits(line, one) for _, line in sample) for one in SEPARATORS}
    candidates = SEPARATORS if needed > 1 else SEPARATORS[:-1]  # "New York" is one entry of a list
    separator = next((one for one in candidates if 2 * fitting[one] >= len(sample)), "\t")
    positions = {column.name: position for position, column in enumerate(columns)}
    rows = [(number, split_cells(line, separator)) for number, line in sample]
    header_line = 0
    while len(rows) > 1 and needed > 1 and sum(map(bool, rows[0][1])) == 1:  # a title fills one cell
        header_line = rows.pop(0)[0]
    number, cells = rows[0]
    place, wanted = f"{path}, line {number:,}", ", ".join(list(positions)[:needed])
    # A header that lacks a name must not pass for one whose columns are in the usual order.
    named = [
        (at, positions[name])
        for at, cell in enumerate(cells)
        for name in positions
        if _plain(name) == _plain(cell)
    ]
    if len(named) > 1 and (len(cells) < needed or any(at != usual for at, usual in named)):
        raise InputError(f"{place}: the header must name {wanted}")
    numbers = [cell for column, cell in zip(columns, cells, strict=False) if column.numeric]
    extra = "".join(cells[len(columns) :][:1])
    if len(rows) > 1 and numbers and not any(map(_NO_VALUE.fullmatch, numbers)):
        header_line = number  # a header in other words than ours
    elif separator == "," and len(columns) > 2 and extra.isdecimal():
        raise InputError(f"{place}: an extra column or a decimal comma? Add a header row")
    elif separator != "\t" and len(columns) < 3 and extra and not _NUMBER.fullmatch(extra):
        raise InputError(
            f"{place}: has {len(cells)} cells; give each row only its {wanted}, "
            f"or add a header row that names {wanted}"
        )
    return _Layout(path, separator, positions, header_line, max(len(cells), len(columns)), len(cells))


class Block:
    """Many rows, by column, for tables so long that a Row for each would be slow."""

    def __init__(
        self,
        layout: _Layout,
        columns: Sequence[Column],
        rows: list[tuple[int, list[str]]],
        tidy: Callable[[str], str],
    ) -> None:
        self._layout = layout
        self._lines, cells = zip(*rows, strict=True)
        found = dict(enumerate(islice(zip_longest(*cells, fillvalue=""), layout.width + 1)))
        self.columns: dict[str, Sequence[str]] = {}
        for name, *_ in columns:
            values = found.get(layout.positions.get(name, -1), [""] * len(rows))
            text = "".join(values)
            plain = text.isprintable() and not any(mark in text for mark in " '\"")
            self.columns[name] = values if plain else list(map(tidy, values))
        for index, row in enumerate(cells if len(found) > layout.width else ()):
            if any(map(tidy, row[layout.width :])):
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
        if all(cells) and "".join(cells).isdecimal() and max(map(len, cells)) < 16:
            return list(map(int, cells))
        return [self.row(index).whole(name) for index in range(len(self))]


def read_in_blocks(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Iterator[Block]:
    lines, ahead = tee(chain.from_iterable(read_line_blocks(path, encoding)))
    sample = list(islice((one for one in enumerate(ahead, 1) if not _BLANK.fullmatch(one[1])), _SAMPLE_LINES))
    del ahead  # or every line would be kept for it
    layout = _by_header(path, sample, columns) or _by_position(path, sample, columns)
    separator, skipped = layout.separator, layout.header_line
    # The header comes again in tables that `cat` has joined.
    header = next((next(_rows(path, [line], at, separator))[1] for at, line in sample if at == skipped), None)

    def is_row(cells: list[str]) -> bool:
        line = separator.join(cells)
        return not (_BLANK.fullmatch(line) or _REMARK.fullmatch(line))

    rows = (
        row
        for row in _rows(path, islice(lines, skipped, None), skipped + 1, separator)
        if (cells := row[1]) and cells != header and (cells[0].isalpha() or is_row(cells))
    )
    tidy = cache(lambda cell: _tidy(cell, separator))
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield Block(layout, columns, block, tidy)


def read_table(path: StrPath, columns: Sequence[Column], encoding: str | None = None) -> Iterator[Row]:
    """The rows that are not empty. Each has something in every column that is not optional."""
    for block in read_in_blocks(path, columns, encoding):
        yield from map(block.row, range(len(block)))


def read_cells(path: StrPath, separator: str, encoding: str | None = None) -> Iterator[tuple[int, list[str]]]:
    """Every line's number and cells."""
    tidy = lru_cache(1 << 12)(lambda cell: _tidy(cell, separator))
    rows = _rows(path, chain.from_iterable(read_line_blocks(path, encoding)), 1, separator)
    return ((number, list(map(tidy, cells))) for number, cells in rows)


def read_column(path: StrPath, encoding: str | None = None) -> list[str]:
    """Every line as one entry, which may be empty. Only a .csv or .tsv file has quotes and separators."""
    lines = chain.from_iterable(read_line_blocks(path, encoding))
    separator = {".csv": ",", ".tsv": "\t"}.get(format_suffix(path))
    if not separator:
        return [" ".join(line.split()) for line in lines]
    entries = []
    for number, cells in _rows(path, lines, 1, separator):
        if any(map(str.strip, cells[1:])):
            raise InputError(f"{path}, line {number:,}: has {len(cells)} cells, but one column is expected")
        entries.append(_tidy(cells[0], separator) if cells else "")
    return entries


def escaped_cell(cell: object) -> str:
    if not isinstance(cell, str) or cell.isalnum():
        return str(cell)
    text = re.sub(r"[\t\n\r]", " ", cell)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def write_table(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write tab-separated rows. An apostrophe goes before text that a spreadsheet would run as a formula."""
    file.writelines("\t".join(map(escaped_cell, row)) + "\n" for row in chain([header], rows))
