"""Documents grouped by a column: into its categories, or into periods if it holds dates."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, PlsiWarning, one_of
from plsi.io.cells import cell_text
from plsi.io.text import composed
from plsi.topics.trends.dates import ORDERS, Times, as_times, calendar_order, compact_times, number_times

PERIODS = ("hour", "day", "week", "month", "quarter", "year")
NO_PERIOD = "none"
_MOST_PERIODS, _LEAST_PERIODS, _DOCUMENTS_PER_PERIOD = 72, 4, 25
_MISSING = ("", "NaT", "<NA>")  # as NumPy and pandas print a missing value
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d{1,15})?")
_NAME_OF_A_TIME = re.compile(r"(?i:date|datum|time|stamp|utc|(?:cre|upd)ated|[_ ]at)$|[a-z]At$")


@dataclass(frozen=True)
class Groups:
    labels: list[str]  # periods, numbers and months rise, and other categories come largest first
    of_document: NDArray[np.int32]  # -1 where the cell is empty
    period: str | None = None
    starts: list[str] | None = None  # of the periods, as ISO 8601 hours

    @classmethod
    def of(
        cls, cells: Sequence[Any], column: str, name: str, period: str | None, date_order: str | None
    ) -> "Groups":
        """`name` is that of the corpus, for messages."""
        return groups_of({column: cells}, name, period, date_order)[column]


class _Column:
    """The distinct values of a column. They are the user's keys, so only blanks around one are dropped."""

    def __init__(self, cells: Sequence[Any], column: str, corpus: str, lang: str | None) -> None:
        self._column, self._corpus, self._lang = column, corpus, lang
        texts = cells if set(map(type, cells)) == {str} else map(cell_text, cells)
        self._texts = list(map(composed, map(str.strip, texts)))
        counts = Counter(self._texts)
        for missing in _MISSING:
            del counts[missing]
        self.values, self.sizes = list(counts), np.array(list(counts.values()))
        if not self.values:
            raise InputError(f"{corpus}: the column {column!r:.60} is empty")

    def place(self, at: int) -> str:
        row = self._texts.index(self.values[at])
        return f"{self._corpus}, row {row + 1:,}: the {self._column} {self.values[at]!r:.60}"

    def refuse_doubt(self) -> None:
        """Numbers that may well be dates would make a category for each row."""
        is_compact = len(self.values[0]) >= len("20230104") and compact_times(self.values) is not None
        is_named = _NAME_OF_A_TIME.search(self._column) and len(self.values[0]) > len("2023")
        if is_compact or (is_named and number_times(self.values) is not None):
            raise InputError(
                f"{self.place(0)} may be a date or a number; say --period day, week or month for dates, "
                "or --period none for categories"
            )

    def groups(self, times: Times | None, period: str | None) -> Groups:
        if times is None:
            groups = _categories(self.values, self.sizes, self._lang)
        else:
            groups = _periods(times, self.sizes, period)
            if len(odd := np.flatnonzero(np.isnat(times))):
                message = (
                    f"{self.place(odd[0])} is no date; {self.sizes[odd].sum():,} such rows are in no period"
                )
                warnings.warn(message, PlsiWarning, stacklevel=5)
        of_value = dict(zip(self.values, groups.of_document.tolist(), strict=True))
        return replace(groups, of_document=np.fromiter(map(of_value.get, self._texts, repeat(-1)), np.int32))


def groups_of(
    cells: Mapping[str, Sequence[Any]],
    name: str,
    period: str | None,
    date_order: str | None,
    lang: str | None = None,
) -> dict[str, Groups]:
    """By each column. Numbers are dates only if a `period` is named and no column plainly has dates."""
    period = period and one_of("period", period, (*PERIODS, NO_PERIOD))
    date_order = date_order and one_of("date_order", date_order, ORDERS)
    columns = {column: _Column(own, column, name, lang) for column, own in cells.items()}
    if period == NO_PERIOD:
        return {key: column.groups(None, None) for key, column in columns.items()}
    times = {key: as_times(column.values, date_order, column.place) for key, column in columns.items()}
    if period and all(one is None for one in times.values()):
        times = {key: number_times(column.values) for key, column in columns.items()}
        if all(one is None for one in times.values()):
            first = next(iter(columns.values()), None)
            cause = f"{first.place(0)} is no date" if first else "no column is named (--by)"
            raise InputError(f"{cause}, but --period {period} needs dates")
    for key, column in columns.items():
        if times[key] is None and not period:
            column.refuse_doubt()
    return {key: column.groups(times[key], period) for key, column in columns.items()}


def _categories(values: list[str], sizes: NDArray[np.int64], lang: str | None) -> Groups:
    """Numbers rise, months and weekdays go by the calendar, and the rest come largest first."""
    numbers = (float(value.replace(",", ".")) if _NUMBER.fullmatch(value) else math.inf for value in values)
    keys = list(zip(calendar_order(values, lang) or numbers, (-sizes).tolist(), values, strict=True))
    order = sorted(range(len(values)), key=keys.__getitem__)
    return Groups([values[at] for at in order], np.argsort(order).astype(np.int32))


def _starts(times: Times, period: str) -> Times:
    if period == "week":  # NumPy's begin on a Thursday
        to_thursday = np.timedelta64(3, "D")
        return ((times + to_thursday).astype("M8[W]") - to_thursday).astype("M8[h]")
    unit = {"hour": "h", "day": "D", "month": "M", "quarter": "3M", "year": "Y"}[period]
    return times.astype(f"M8[{unit}]").astype("M8[h]")


def _suitable_period(times: Times, n_documents: int) -> str:
    """The shortest that leaves each enough documents, unless a longer one parts the dates as well."""
    most = np.clip(n_documents // _DOCUMENTS_PER_PERIOD, _LEAST_PERIODS, _MOST_PERIODS)
    numbers = {period: len(np.unique(_starts(times, period))) for period in PERIODS}
    best = max((n for n in numbers.values() if 1 < n <= most), default=0)
    best = best or min((n for n in numbers.values() if n > 1), default=1)
    alike = [period for period in PERIODS if numbers[period] == best]
    exact = [period for period in alike if (_starts(times, period) == times).all()]
    return exact[-1] if exact else alike[0]


def _label(start: str, period: str) -> str:
    if period == "quarter":
        return f"{start[:4]}-Q{(int(start[5:7]) + 2) // 3}"
    return f"{start.replace('T', ' ')}:00"[: {"hour": 16, "month": 7, "year": 4}.get(period, 10)]


def _periods(times: Times, sizes: NDArray[np.int64], period: str | None) -> Groups:
    is_date = ~np.isnat(times)
    period = period or _suitable_period(np.unique(times[is_date]), int(sizes[is_date].sum()))
    numbers = np.full(len(times), -1, np.int32)
    distinct, numbers[is_date] = np.unique(_starts(times[is_date], period), return_inverse=True)
    starts = distinct.astype(str).tolist()
    return Groups([_label(start, period) for start in starts], numbers, period, starts)
