"""Where a table lies in the first rows of a file: its separator, its titles and its header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice, takewhile
from typing import NamedTuple

from plsi.io.cells import ONE_COLUMN, Line, split
from plsi.io.header import STRONG, header_evidence, samples_of

SEPARATORS = ("\t", ";", ",", "|")
TITLE_ROWS = 40  # the header is among so many rows
_HEADER_ROWS = 5  # that a survey's export may have
_SAMPLE_ROWS = 200
# A comment, a spreadsheet's hint at the separator, or the rule under a Markdown header.
REMARK = re.compile(r'"?# .*|"?sep=.?"?|[ |:+]*+(?:---|===)[-=|:+\s]*')


class Wanted(NamedTuple):
    """What a table is read for."""

    is_header: Callable[[list[str]], bool] = lambda cells: False  # by the names in it
    n_columns: int = 1  # at least. If several are needed, spaces may part them
    texts: bool = False  # or else words and numbers


class Layout(NamedTuple):
    rows: list[Line]  # the first filled ones, from the top of the table
    n_titles: int
    evidence: int  # that the first row is a header
    is_named: bool = False  # as wanted


def n_filled(cells: list[str]) -> int:
    return len(cells) - list(map(str.strip, cells)).count("")


def first_filled(rows: Iterable[Line]) -> list[Line]:
    return list(islice((row for row in rows if n_filled(row[1])), _SAMPLE_ROWS))


def _is_remark(cells: list[str]) -> bool:
    return bool(REMARK.fullmatch("|".join(cells).rstrip("|")))


def _named_row(rows: list[Line], wanted: Wanted) -> int | None:
    """The index of the row that names the wanted columns, if only titles stand above it."""
    for at, (number, cells) in enumerate(rows[:TITLE_ROWS]):
        if wanted.is_header(cells):
            above = [title for _, title in rows[:at] if not _is_remark(title)]
            if max(map(n_filled, above), default=0) < n_filled(cells):
                return at
            # A gap sets a title apart too. In one column, only its several words tell it from an entry.
            is_apart = rows[at - 1][0] < number - 1
            if is_apart and (n_filled(cells) > 1 or all(" " in title[0] for title in above)):
                return at
    return None


def _below(rows: list[Line]) -> list[list[str]]:
    """The rows to compare the first with. If there are enough, none that may be more of the header."""
    start = _HEADER_ROWS if len(rows) >= 2 * _HEADER_ROWS else 1
    # `cat` repeats the header.
    return [cells for _, cells in rows[start:] if cells != rows[0][1] and not _is_remark(cells)]


def _is_a_label(rows: list[Line], wanted: Wanted) -> bool:
    """Whether the wanted name in the first row is one of its column's labels, as "text" is among channels."""
    columns = zip(rows[0][1], samples_of(_below(rows)), strict=False)
    return any(wanted.is_header([cell]) and cell in one.cells and not one.is_prose for cell, one in columns)


def layout_of(rows: list[Line], wanted: Wanted) -> Layout:
    """Of the first filled `rows`. Titles and notes fill fewer cells than a header does."""

    def starting_at(top: int) -> Layout:
        evidence = header_evidence(rows[top][1], _below(rows[top:]), wanted.texts)
        return Layout(rows[top:], top, evidence)

    if not rows:
        return Layout([], 0, -STRONG)
    if (top := _named_row(rows, wanted)) is not None:
        if wanted.texts and _is_a_label(rows[top:], wanted):
            return Layout(rows[top:], top, 0)
        return Layout(rows[top:], top, STRONG, is_named=True)
    start = len(list(takewhile(_is_remark, (cells for _, cells in rows[:-1]))))
    sizes = [n_filled(cells) for _, cells in rows]
    fullest = sizes.index(max(sizes[start:]), start)
    top = next(at for at in range(start, len(rows)) if sizes[at] >= min(2, sizes[fullest]))
    for at in dict.fromkeys([fullest if fullest < TITLE_ROWS else top, top]):
        if (layout := starting_at(at)).evidence > 0:
            return layout
    # With no header, a row that only has empty cells is no title, unless a gap follows it.
    while top > start and rows[top - 1][0] + 1 == rows[top][0] and len(rows[top - 1][1]) == len(rows[top][1]):
        top -= 1
    return starting_at(top)


def further_headers(layout: Layout) -> list[Line]:
    """The rows under the header that look like more of it."""
    if len(layout.rows) < 2 * _HEADER_ROWS:
        return []
    below, rows = _below(layout.rows), layout.rows[1:_HEADER_ROWS]
    return list(takewhile(lambda row: header_evidence(row[1], below, of_texts=True) > STRONG, rows))


def likeliest_separator(lines: list[str], wanted: Wanted, is_quoted: Callable[[str], bool]) -> str:
    """The one that shows the wanted header, or else that gives the most rows of one width."""
    ended = [line + "\n" for line in lines if not REMARK.fullmatch(line)]

    def merit(separator: str) -> tuple[bool, float]:
        rows = first_filled(enumerate(split(ended, separator, quoted=is_quoted(separator))))
        at = _named_row(rows, wanted)
        is_named = at is not None and (len(rows[at][1]) > 1 or separator == ONE_COLUMN)
        widths = Counter(len(cells) for _, cells in rows if len(cells) >= max(2, wanted.n_columns))
        if not widths or 2 * widths.total() < len(rows):
            return is_named, 0
        # Spaces stand inside the cells of other tables too, so they count as if they parted one row.
        return is_named, (1 if separator == " " else max(widths.values())) / len(rows)

    spaces = [" "] if wanted.n_columns > 1 else []
    return max([ONE_COLUMN, *SEPARATORS, *spaces], key=merit)


def is_punctuation(separator: str, lines: list[str], layout: Layout) -> bool:
    """Whether the separator is the texts' own: a space follows it, and nothing else shows a table."""
    if separator in ("\t", ONE_COLUMN) or layout.is_named or not layout.rows:
        return False
    is_tight = re.compile(re.escape(separator) + "(?! )").search
    if 2 * sum(bool(is_tight(line)) for line in lines[: layout.rows[-1][0]]) >= len(layout.rows):
        return False
    if len({len(cells) for _, cells in layout.rows}) > 1:
        return True
    has_numbers = any(sample.kinds == {"number"} for sample in samples_of(_below(layout.rows)))
    return layout.evidence < STRONG and not has_numbers
