"""The one reader of tables, from text or a workbook. Where two readings are possible, it says so."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from plsi.errors import InputError, one_of, whole_number
from plsi.io.cells import (
    ONE_COLUMN,
    WORKBOOKS,
    CheckSwallowed,
    Line,
    as_text,
    is_workbook,
    quoted_rows,
    sheets_of,
    split,
)
from plsi.io.files import StrPath
from plsi.io.header import STRONG, Sample, samples_of, strong_signs
from plsi.io.layout import (
    TITLE_ROWS,
    Layout,
    Wanted,
    first_filled,
    further_headers,
    is_punctuation,
    layout_of,
    likeliest_separator,
)
from plsi.io.text import format_suffix, raw_lines

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "none": ONE_COLUMN}
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 2000, 1 << 20
_NOTE_ROWS = 5  # a sheet of one column and no more rows is a note


class TableOptions(NamedTuple):
    """What a user may say about a table. None leaves it to the reader."""

    encoding: str | None = None
    separator: str | None = None
    header_rows: int | None = None
    quoting: str | None = None
    sheet: str | None = None

    def checked(self) -> "TableOptions":
        separator = _SEPARATOR_NAMES.get(str(self.separator), self.separator)
        if separator is not None and (
            not isinstance(separator, str) or not re.fullmatch(r'[^"\r\n]', separator)
        ):
            raise InputError(f"separator must be one character, tab or none, not {separator!r:.60}")
        if self.header_rows is not None:
            whole_number("header_rows", self.header_rows, 0, TITLE_ROWS)
        quoting = self.quoting and one_of("quoting", self.quoting, ("standard", "none"))
        return self._replace(separator=separator, quoting=quoting)


def _first_lines(lines: Iterable[str]) -> tuple[list[str], bool]:
    """A sample of them, and whether that is all."""
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) == _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and len(sample) > TITLE_ROWS):
            return sample, False
    return sample, True


def _refuse_wrapped(name: StrPath, first_line: str) -> None:
    """Split into cells, a table in another notation would give nonsense."""
    if first_line.startswith("```"):
        raise InputError(f"{name}, line 1: is the fence of a block of code; remove both fences")
    if first_line.startswith("<") and format_suffix(name) in WORKBOOKS:
        raise InputError(f"{name}: is HTML or XML under a workbook's name; save it as .xlsx or CSV")


class Table:
    """An opened table.

    Attributes:
        header: as it is written, or None.
        sample: the first filled rows of data.
        left_out: how many titles and sheets are passed over.
    """

    def __init__(
        self, path: StrPath, options: TableOptions, wanted: Wanted, name: StrPath | None = None
    ) -> None:
        if format_suffix(path) in (".parquet", ".jsonl", ".ndjson"):
            raise InputError(f"{path}: only texts are read from Parquet or JSON Lines; save this as CSV")
        self.name, self._path, self._options, self._wanted = name or path, path, options, wanted
        self.separator = ONE_COLUMN
        self.left_out: Counter[str] = Counter()
        self._lines: list[str] | None = None
        self.is_sheet = os.path.isfile(path) and is_workbook(path)
        self._layout = self._open_sheet() if self.is_sheet else self._open_text()
        rows = self._layout.rows
        n_header = int(self._layout.evidence > 0) if options.header_rows is None else options.header_rows
        self.left_out["lines above a header"] = self._layout.n_titles
        self.first_line, first = rows[0] if rows else (1, [""])
        self.width = len(first)
        self.header = first if n_header and rows else None
        self.sample = [cells for _, cells in rows[n_header:]]
        self._start = rows[:n_header][-1][0] + 1 if self.header else self.first_line

    def _open_sheet(self) -> Layout:
        sheets = sheets_of(self._path, self.name, self._options.sheet) or {"": []}
        layouts = {
            name: layout_of(first_filled(as_text(rows)), self._wanted) for name, rows in sheets.items()
        }
        named = [name for name in sheets if layouts[name].is_named]
        tables = [
            name for name, rows in sheets.items() if len(rows) > _NOTE_ROWS or (rows and len(rows[0][1]) > 1)
        ]
        name, *others = named or tables or sheets
        if others:
            remedy = "choose one (--sheet)" if self._wanted.texts else "save one by itself"
            raise InputError(f"{self.name}: has the sheets {str([name, *others])[1:-1]:.300}; {remedy}")
        self._sheet = sheets[name]
        self.left_out["other sheets"] = len(sheets) - 1
        return layouts[name]

    def _open_text(self) -> Layout:
        if not os.path.isfile(self._path):  # a pipe cannot be opened again
            self._lines = list(self.lines())
        first, is_all = _first_lines(self.lines())
        if is_all:
            self._lines = first
        _refuse_wrapped(self.name, first[0] if first else "")
        if self._options.separator:
            return self._parted_by(self._options.separator, first)
        layout = self._parted_by(likeliest_separator(first, self._wanted, self._is_quoted), first)
        if self._wanted.texts and is_punctuation(self.separator, first, layout):
            return self._parted_by(ONE_COLUMN, first)
        return layout

    def _is_quoted(self, separator: str) -> bool:
        """Between tabs or spaces, a table of words may well have a quotation mark for a word."""
        usual = "standard" if self._wanted.texts or separator not in "\t " else "none"
        return (self._options.quoting or usual) == "standard"

    def _parted_by(self, separator: str, lines: list[str]) -> Layout:
        self.separator = separator
        widths = Counter(line.count(separator) + 1 for line in lines if line)
        width = max(widths, key=widths.__getitem__, default=1)
        rows: list[Line] = []
        with suppress(InputError):  # The sample may end inside a cell, and `rows` reports a real fault.
            rows.extend(self._split(lines, width, lambda number, swallowed: None))
        return layout_of(first_filled(rows), self._wanted)

    def _split(self, lines: Iterable[str], width: int, check: CheckSwallowed) -> Iterator[Line]:
        if not self._is_quoted(self.separator):
            return enumerate(split(lines, self.separator, quoted=False), 1)
        bare_width = width if self._wanted.texts else 0  # Only texts have quotes of their own.
        return quoted_rows(self.name, lines, self.separator, bare_width, check)

    @cached_property
    def samples(self) -> list[Sample]:
        """Of its columns."""
        return samples_of(self.sample)

    def _check_swallowed(self, number: int, swallowed: list[list[str]]) -> None:
        """Ask, if the lines inside a cell look like rows that two stray quotes have joined."""
        if self.width == 1 or self._options.quoting:
            return
        signs = [strong_signs(row, self.samples) for row in swallowed[1:]]
        are_like_rows = all(-STRONG in row and STRONG not in row for row in signs)
        are_tabbed = self.separator == "\t" and len(swallowed) > 3  # Few texts have a tab on each line.
        if are_like_rows or are_tabbed:
            raise InputError(
                f"{self.name}, line {number:,}: a quote here and one on line {number + len(signs):,} "
                f"make one cell of what look like {len(swallowed):,} rows; if they are the texts' "
                "own, say --quoting none, and otherwise --quoting standard (quoting=)"
            )

    def check_header(self) -> None:
        """Ask, if the user has not said how many rows the header has and the table does not show it."""
        if self._options.header_rows is not None:
            return
        if self._layout.evidence == 0:
            number, cells = self._layout.rows[0]
            doubt = "may be a header or the first row; say --header-rows 1 or --header-rows 0"
        elif further := self.header and further_headers(self._layout):
            number, cells = further[0]
            doubt = f"looks like more of the header; say --header-rows {len(further) + 1}, or 1 if it is data"
        else:
            return
        text = ", ".join(cells)
        shown = text if len(text) < 60 else f"{text[:57]}..."
        raise InputError(f"{self.name}, line {number:,}: {shown!r} {doubt} (header_rows=)")

    def lines(self) -> Iterable[str]:
        return raw_lines(self._path, self._options.encoding) if self._lines is None else self._lines

    def rows(self, *, typed: bool = False) -> Iterator[Line]:
        """Every row of data, of any width. A blank line has no cells. Only a workbook's can be `typed`."""
        if self.is_sheet:
            rows = self._sheet if typed else as_text(self._sheet)
        else:
            rows = self._split(self.lines(), self.width, self._check_swallowed)
        return dropwhile(lambda row: row[0] < self._start, rows)

    def too_wide(self, number: int, cells: list[str]) -> InputError:
        return InputError(
            f"{self.name}, line {number:,}: {len(cells)} cells in a table of {self.width} columns; "
            "put quotes around a cell that holds the separator, and double the quotes in it"
        )
