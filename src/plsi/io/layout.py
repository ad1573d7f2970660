"""The one reader of tables. It finds the separator, the title and the header, or says what is in doubt."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from plsi.errors import InputError, one_of, whole_number
from plsi.io.cells import ONE_COLUMN, Line, as_text, is_workbook, quoted_rows, sheets_of, split
from plsi.io.files import StrPath
from plsi.io.header import SURE, fits, header_evidence, is_further_header, samples_of
from plsi.io.text import raw_lines

SEPARATORS = ("\t", ";", ",", "|")
QUOTINGS = ("standard", "none")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "none": ONE_COLUMN}
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _SAMPLE_ROWS = 2000, 1 << 20, 200
_TITLE_ROWS = 40  # the header is among so many rows
_HEADER_ROWS = 5  # that a survey's export may have
_HINT = re.compile(r'"?sep=(.)"?')
# A comment, a spreadsheet's hint at the separator, or the rule under a Markdown header.
REMARK = re.compile(r'"?# .*|"?sep=.?"?|[ |:+]*+(?:---|===)[-=|:+\s]*')


class TableOptions(NamedTuple):
    """What a user may say about a table. None leaves it to the reader."""

    encoding: str | None = None
    separator: str | None = None
    header_rows: int | None = None
    quoting: str | None = None
    sheet: str | None = None

    def checked(self) -> "TableOptions":
        separator = _SEPARATOR_NAMES.get(str(self.separator), self.separator)
        if separator is not None and (len(str(separator)) != 1 or separator in '"\r\n'):
            raise InputError(f"separator must be one character, tab or none, not {separator!r:.60}")
        if self.header_rows is not None:
            whole_number("header_rows", self.header_rows, 0, _TITLE_ROWS)
        quoting = self.quoting and one_of("quoting", self.quoting, QUOTINGS)
        return self._replace(separator=separator, quoting=quoting)


def n_filled(cells: list[str]) -> int:
    return len(cells) - list(map(str.strip, cells)).count("")


def _first_lines(lines: Iterable[str]) -> tuple[list[str], bool]:
    """A sample of them, and whether that is all."""
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) == _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and len(sample) > _TITLE_ROWS):
            return sample, False
    return sample, True


class Table:
    """An opened table. Rows above its header are titles.

    Args:
        is_named: whether a row's cells name the columns that the caller wants, and so are the header.
        prose_names: for a table of texts, the usual names of their column. Its commas may be the texts' own.
        least_columns: that the caller needs. If that is several, spaces may part them.

    Attributes:
        header: as it is written, or None.
        sample: the first filled rows of data.
        doubt: about the header, with the option that settles it. It is the caller's to raise.
    """

    def __init__(
        self,
        path: StrPath,
        options: TableOptions,
        is_named: Callable[[list[str]], bool] = lambda cells: False,
        *,
        name: StrPath | None = None,
        prose_names: Collection[str] = (),
        least_columns: int = 1,
    ) -> None:
        self.path, self.name, self.options = path, name or path, options
        self._is_named, self._prose_names = is_named, prose_names
        self._sheet: list[Line] | None = None
        self.sheet_name: str | None = None
        self.separator = ONE_COLUMN
        self.left_out: Counter[str] = Counter()
        if os.path.isfile(path) and is_workbook(path):
            self._open_sheet()
            return
        lines = raw_lines(path, options.encoding)
        whole = None if os.path.isfile(path) else list(lines)  # a pipe cannot be opened again
        first, is_all = _first_lines(lines if whole is None else whole)
        self._lines = first if is_all else whole
        hint = _HINT.fullmatch(first[0].rstrip(" ")) if first else None
        if given := options.separator or (hint and hint[1] in SEPARATORS and hint[1]):
            self._lay_out(first, given)
            return
        self._lay_out(first, self._likeliest(first, least_columns))
        if prose_names and self._is_punctuation(first):
            self._lay_out(first, ONE_COLUMN)

    def _open_sheet(self) -> None:
        sheets = sheets_of(self.path, self.name, self.options.sheet)
        named = [name for name, rows in sheets.items() if self._named_row(_filled(as_text(rows))) is not None]
        # A sheet of notes has one column and a few rows.
        tables = [name for name, rows in sheets.items() if len(rows[0][1]) > 1 or len(rows) > _HEADER_ROWS]
        self.left_out["other sheets"] = max(0, len(sheets) - 1)
        if len(names := named or tables or list(sheets)) > 1:
            remedy = "choose one (--sheet)" if self._prose_names else "save one by itself"
            raise InputError(f"{self.name}: has the sheets {str(names)[1:-1]:.300}; {remedy}")
        self.sheet_name = names[0] if names else None
        self._sheet = sheets[names[0]] if names else []
        self._find_header(_filled(as_text(self._sheet)))

    def _is_quoted(self, separator: str) -> bool:
        """Between tabs or spaces, a table of words may well have a quotation mark for a word."""
        usual = "standard" if self._prose_names or separator not in "\t " else "none"
        return (self.options.quoting or usual) == "standard"

    def _likeliest(self, lines: list[str], least_columns: int) -> str:
        """The separator that shows the wanted header, or else that gives the most rows of one width."""

        def merit(separator: str) -> tuple[bool, float]:
            ended = (line + "\n" for line in lines if not REMARK.fullmatch(line))
            rows = _filled(enumerate(split(ended, separator, quoted=self._is_quoted(separator))))
            widths = Counter(len(cells) for _, cells in rows if len(cells) >= max(2, least_columns))
            is_regular = 2 * widths.total() >= len(rows) > 0
            # Spaces stand inside the cells of other tables too, so they are the last choice.
            regularity = is_regular and (0.01 if separator == " " else max(widths.values()) / len(rows))
            at = self._named_row(rows)
            return at is not None and (len(rows[at][1]) > 1 or separator == ONE_COLUMN), regularity

        return max((ONE_COLUMN, *SEPARATORS, *[" "] * (least_columns > 1)), key=merit)

    def _is_punctuation(self, lines: list[str]) -> bool:
        """Whether the separator is the texts' own: a space follows it, and nothing else shows a table."""
        if self.separator in ("\t", ONE_COLUMN) or self._was_named:
            return False
        tight = re.compile(re.escape(self.separator) + "(?! )")
        if 2 * sum(bool(tight.search(line)) for line in lines[: self._end_of_sample]) > len(self.sample):
            return False
        rows = [cells for _, cells in self.sample]
        has_numbers = any(sample.kinds == {"number"} for sample in samples_of(rows))
        return any(len(row) != self.width for row in rows) or not (self._evidence >= SURE or has_numbers)

    def _lay_out(self, lines: list[str], separator: str) -> None:
        self.separator = separator
        widths = Counter(line.count(separator) + 1 for line in lines if line)
        self.width = max(widths, key=widths.__getitem__, default=1)
        rows: list[Line] = []
        with suppress(InputError):  # the sample may end inside a cell, and `rows` reports a real fault
            rows.extend(self._split(lines, lambda *_: None))
        self._find_header(_filled(rows))

    def _split(self, lines: Iterable[str], check: Callable[[int, list[list[str]]], None]) -> Iterator[Line]:
        if self._is_quoted(self.separator):
            return quoted_rows(
                self.name, lines, self.separator, self.width if self._prose_names else 0, check
            )
        return enumerate(split(lines, self.separator, quoted=False), 1)

    def _is_remark(self, cells: list[str]) -> bool:
        return bool(REMARK.fullmatch(self.separator.join(cells).rstrip(self.separator)))

    def _named_row(self, rows: list[Line]) -> int | None:
        """The index of the row that names the wanted columns, if only titles stand above it."""
        for at, (number, cells) in enumerate(rows[:_TITLE_ROWS]):
            if self._is_named(cells):
                above = [(line, title) for line, title in rows[:at] if not self._is_remark(title)]
                # In one column, only a gap and its several words tell a title from an entry.
                is_apart = not above or above[-1][0] < number - 1
                if all(
                    n_filled(title) < n_filled(cells)
                    or (is_apart and n_filled(title) == 1 and " " in title[0])
                    for _, title in above
                ):
                    return at
        return None

    def _top(self, rows: list[Line]) -> int:
        """The index of the table's first row. Titles and notes fill fewer cells than a header does."""
        start = len(list(takewhile(self._is_remark, (cells for _, cells in rows[:-1]))))
        sizes = [n_filled(cells) + (not cells[0] and len(cells) == 2) for _, cells in rows]  # with an index
        most = max(sizes[start:])
        wide = next(at for at in range(start, len(rows)) if sizes[at] >= min(2, most))
        if (full := sizes.index(most, start)) < _TITLE_ROWS and self._header_evidence(rows[full:]) >= SURE:
            return full
        # With no header, a row that lacks its other cells is no title, unless a gap follows it.
        if self._header_evidence(rows[wide:]) < SURE:
            while wide > start and (rows[wide - 1][0] + 1, len(rows[wide - 1][1])) == (
                rows[wide][0],
                len(rows[wide][1]),
            ):
                wide -= 1
        return wide

    def _header_evidence(self, rows: list[Line]) -> int:
        below = [cells for _, cells in _below(rows) if not self._is_remark(cells[:1])]
        return header_evidence(rows[0][1], below, self._prose_names)

    def _find_header(self, rows: list[Line]) -> None:
        named = self._named_row(rows)
        self._was_named = named is not None
        top = named if named is not None else self._top(rows) if rows else 0
        self.left_out["lines above a header"] = top
        rows = rows[top:]
        self._evidence = SURE if self._was_named else self._header_evidence(rows) if rows else -SURE
        n_header = self.options.header_rows
        self.doubt: InputError | None = None
        if n_header is None:
            n_header = int(self._evidence >= SURE)
            self.doubt = self._doubt(rows)
        self.header = rows[0][1] if n_header and rows else None
        self.width = len(rows[0][1]) if rows else 1
        self.first_line = rows[0][0] if rows else 1
        self.sample = rows[n_header:]
        self._start = rows[:n_header][-1][0] + 1 if self.header else self.first_line
        self._end_of_sample = rows[-1][0] if rows else 0

    def _doubt(self, rows: list[Line]) -> InputError | None:
        if abs(self._evidence) < SURE:
            return InputError(
                f"{self.name}, line {rows[0][0]:,}: {_shown(rows[0][1])} may be a header or the first "
                "row; say --header-rows 1 or --header-rows 0 (header_rows=)"
            )
        if self._evidence < 0 or not self._prose_names or len(rows) < 2 * _HEADER_ROWS:
            return None
        samples = samples_of([cells for _, cells in _below(rows) if cells != rows[0][1]])
        further = list(takewhile(lambda row: is_further_header(row[1], samples), rows[1:_HEADER_ROWS]))
        if not further:
            return None
        return InputError(
            f"{self.name}, line {further[0][0]:,}: {_shown(further[0][1])} looks like more of the "
            f"header; say --header-rows {len(further) + 1}, or --header-rows 1 if it is data (header_rows=)"
        )

    def lines(self) -> Iterable[str]:
        return raw_lines(self.path, self.options.encoding) if self._lines is None else self._lines

    def rows(self, *, typed: bool = False) -> Iterator[Line]:
        """Every row of data, of any width. A blank line has no cells. Only a workbook's can be `typed`."""
        if self._sheet is not None:
            rows = self._sheet if typed else as_text(self._sheet)
        else:
            samples = samples_of([cells for _, cells in self.sample])

            def check_swallowed(number: int, swallowed: list[list[str]]) -> None:
                found = [fits(row, samples) for row in swallowed[1:]]
                are_like = all(1 in one and -1 not in one for one in found)
                is_long = len(found) > 2 and self.separator == "\t"  # texts seldom hold a tab on each line
                if self.width > 1 and not self.options.quoting and (are_like or is_long):
                    raise InputError(
                        f"{self.name}, line {number:,}: a quote here and one on line {number + len(found):,} "
                        f"make one cell of what look like {len(swallowed):,} rows; if they are the texts' "
                        "own, say --quoting none, and otherwise --quoting standard (quoting=)"
                    )

            rows = self._split(self.lines(), check_swallowed)
        return dropwhile(lambda row: row[0] < self._start, rows)

    def too_wide(self, number: int, cells: list[str]) -> InputError:
        return InputError(
            f"{self.name}, line {number:,}: {len(cells)} cells in a table of {self.width} columns; "
            "put quotes around a cell that holds the separator, and double the quotes in it"
        )


def _shown(cells: list[str]) -> str:
    text = ", ".join(cells)
    return repr(text if len(text) < 60 else f"{text[:57]}...")


def _below(rows: list[Line]) -> list[Line]:
    """The rows to compare the first with. If there are enough, none that may be more of the header."""
    return rows[_HEADER_ROWS:] if len(rows) >= 2 * _HEADER_ROWS else rows[1:]


def _filled(rows: Iterable[Line]) -> list[Line]:
    return list(islice((row for row in rows if n_filled(row[1])), _SAMPLE_ROWS))
