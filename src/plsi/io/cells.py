"""The rows of cells in separated text and in workbooks, as they are written."""

import csv
import datetime
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, repeat, tee
from operator import add
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import MAX_LINE, read_bytes

Line = tuple[int, list[str]]  # the number of a row's first line, and its cells; a blank line has none
CheckSwallowed = Callable[[int, list[list[str]]], None]

ONE_COLUMN = "\x1f"  # a separator that no text has
BLOCK_ROWS = 256  # more would keep the garbage collector busy
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def split(
    lines: Iterable[str], separator: str, *, quoted: bool = True, strict: bool = False
) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_LINE)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=True)


def quoted_rows(
    name: StrPath, lines: Iterable[str], separator: str, width: int, check_swallowed: CheckSwallowed
) -> Iterator[Line]:
    """The rows of a table of `width` columns, whose cells may be quoted.

    Many scripts write a text's own quotes bare, so a line that makes sense only without quotes is read so.
    With a `width` of 0 none is. `check_swallowed` is shown the lines of one row that could each be a row.
    """
    blanks = " \t".replace(separator, "")
    rest, number = iter(lines), 1
    while True:
        # The reader does not show a row's lines, so they are taken from a copy, which can also go back.
        rest, copy = tee(rest)
        reader: Any = split(map(add, copy, repeat("\n")), separator, strict=True)
        done = 0
        try:
            for cells, line in zip(reader, rest, strict=False):
                start, done = done, reader.line_num
                if done > start + 1:
                    own = [line, *islice(rest, done - start - 1)]
                    if bare := _bare_rows(own, separator, width):
                        check_swallowed(number + start, bare)
                yield number + start, cells if len(cells) > 1 or line.strip(blanks) else []
            return
        except csv.Error:
            rest, copy = tee(rest)
            number += done
            own = list(islice(copy, reader.line_num - done))
            for cells in _misquoted_rows(f"{name}, line {number:,}", own, separator, width):
                yield number, cells
                next(rest)
                number += 1


def _bare_rows(lines: list[str], separator: str, width: int) -> list[list[str]]:
    """The lines as rows without quoting, if each is one."""
    are_rows = all(line.count(separator) + 1 == width for line in lines)
    return [line.split(separator) for line in lines] if are_rows else []


def _misquoted_rows(place: str, lines: list[str], separator: str, width: int) -> list[list[str]]:
    """A quote opens in the first line, and does not close at the end of a cell.

    The last of several `lines` is left to be read again, since its quote may open a cell of its own.
    """
    bare = _bare_rows(list(filter(None, lines)), separator, width)
    if bare and not any(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in bare[0]):
        return [line.split(separator) if line else [] for line in lines[:-1] or lines]
    if len(lines) == 1 and lines[0].count('"') % 2 == 0:
        return list(split(lines, separator))
    raise InputError(f"{place}: a quoted cell is not closed; close it, and double the quotes inside it")


def cell_text(value: object) -> str:
    """A typed value as a spreadsheet would save it in a CSV file."""
    if isinstance(value, float):  # workbooks and pandas make floats of whole numbers
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.date):
        return "" if value != value else str(value)  # pandas' NaT is a date that equals nothing
    return "" if value is None else str(value)


def as_text(rows: Iterable[Line]) -> Iterator[Line]:
    return ((number, list(map(cell_text, cells))) for number, cells in rows)


def is_workbook(path: StrPath) -> bool:
    """By its first bytes, since a pipe has no suffix: a ZIP archive, or the container of old Office files."""
    with open(path, "rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets_of(path: StrPath, name: StrPath, wanted: str | None) -> dict[str, list[Line]]:
    """The `wanted` sheet of a workbook, or else each visible one that is not empty, with typed cells."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    found = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        if wanted is not None and wanted not in book.sheet_names:
            raise InputError(f"{name}: has no sheet {wanted!r:.60}, but {str(book.sheet_names)[1:-1]:.300}")
        for about in book.sheets_metadata:
            is_shown = about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
            if is_shown if wanted is None else about.name == wanted:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows: list[list[Any]] = [
                    [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
                    for row in sheet.to_python()
                ]
                while rows and set(rows[-1]) == {""}:
                    rows.pop()
                if rows and sheet.start:
                    found[about.name] = list(enumerate(rows, sheet.start[0] + 1))
    except BaseException as error:
        # A panic of the Rust library is no Exception, and has no class that could be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        cause = "is damaged, too large, locked by a password, or no workbook"
        raise InputError(f"{name}: {cause} ({error!s:.100})") from None
    return found
