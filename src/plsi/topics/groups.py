"""Documents grouped by a column: into its categories, or into periods if it holds dates."""

import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, PlsiWarning, one_of
from plsi.topics.dates import ORDERS, Times, as_times

PERIODS = ("hour", "day", "week", "month", "quarter", "year")
NO_PERIOD = "none"
_MOST_PERIODS, _LEAST_PERIODS, _DOCUMENTS_PER_PERIOD = 72, 4, 25
_MISSING = frozenset(["", "nan", "nat", "<na>", "null", "n/a", "#n/a", "#ref!", "#value!", "#div/0!"])
# Not "007", nor the version "3.10".
_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(?:[.,](?:0+|\d{0,14}[1-9]))?")
_NO_DATES = frozenset(["-", "?", "na", "none", "unknown", "tbd"])


@dataclass(frozen=True)
class Groups:
    labels: list[str]  # periods and numbers rise, and other categories come largest first
    of_document: NDArray[np.int32]  # -1 where the cell is empty
    period: str | None = None
    starts: list[str] | None = None  # of the periods, as ISO 8601 hours

    @classmethod
    def of(
        cls, cells: Sequence[Any], column: str, name: str, period: str | None, date_order: str | None
    ) -> "Groups":
        """`name` is that of the corpus, for messages."""
        period = period and one_of("period", period, (*PERIODS, NO_PERIOD))
        date_order = date_order and one_of("date_order", date_order, ORDERS)
        texts = [cell if type(cell) is str else _text(cell) for cell in cells]
        counts = Counter(texts)
        distinct = [text for text in counts if text.strip().lower() not in _MISSING]
        if not distinct:
            raise InputError(f"{name}: the column {column!r:.60} is empty")

        def place(at: int) -> str:
            return f"{name}, row {texts.index(distinct[at]) + 1:,}: the {column} {distinct[at]!r:.60}"

        tidy = [" ".join(unicodedata.normalize("NFKC", text).split()) for text in distinct]
        sizes = np.array([counts[text] for text in distinct])
        times = None if period == NO_PERIOD else as_times(tidy, column, date_order, place)
        if times is None:
            groups = _categories(tidy, sizes)
        else:
            _warn_of_other_text(times, tidy, sizes, place)
            groups = _periods(times, sizes, period)
        group_of = dict.fromkeys(counts, -1) | dict(zip(distinct, groups.of_document.tolist(), strict=True))
        return cls(
            groups.labels, np.fromiter(map(group_of.get, texts), np.int32), groups.period, groups.starts
        )


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():  # pandas makes floats of whole numbers with gaps
        return str(int(cell))
    return "" if cell is None else str(cell)


def _key(text: str) -> tuple[float, str]:
    """Numbers are alike if they are equal, and texts whatever their letter case."""
    return (float(text.replace(",", ".")), "") if _NUMBER.fullmatch(text) else (math.inf, text.casefold())


def _categories(texts: list[str], sizes: NDArray[np.int64]) -> Groups:
    """The commonest spelling of each is its label."""
    keys, spellings = list(map(_key, texts)), {}
    totals: Counter[tuple[float, str]] = Counter()
    for at in np.argsort(sizes, kind="stable").tolist():
        spellings[keys[at]] = texts[at]
        totals[keys[at]] += sizes[at]
    number = {key: at for at, key in enumerate(sorted(totals, key=lambda key: (key[0], -totals[key], key)))}
    return Groups([spellings[key] for key in number], np.array([number[key] for key in keys]))


def _warn_of_other_text(
    times: Times, texts: list[str], sizes: NDArray[np.int64], place: Callable[[int], str]
) -> None:
    odd = [at for at in np.flatnonzero(np.isnat(times)).tolist() if texts[at].lower() not in _NO_DATES]
    if odd:
        message = f"{place(odd[0])} is no date; {sizes[odd].sum():,} such rows are in no period"
        warnings.warn(message, PlsiWarning, stacklevel=5)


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
