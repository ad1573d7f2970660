"""Dates as people, spreadsheets and databases write them. dateutil reads them, and Babel names the months."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError

Times = NDArray[np.datetime64]  # in hours, by the clock that was written; NaT for what is no date

ORDERS = ("dmy", "mdy", "ymd")
_LANGUAGES = "en de fr es it pt nl ru pl cs sv da nb fi tr uk el hu ro id ar he hi th".split()
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
# The offset and the name of a time zone are dropped with the clock.
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):\d\d(?::\d\d(?:[.,]\d++)?)?(?:[^\d+-]{0,12}[+-]\d\d?:?(?:\d\d)?)?")
_HALF_OF_DAY = re.compile(r"(?<![a-z])(?:(p)|a)\.?\s?m\b|(오후|午後|下午)|오전|午前|上午")
_WORD = re.compile(r"[^\s\d.,;:/()'’-]+")
_NUMBER = re.compile(r"\d{1,20}(?:[.,]\d{1,20})?")
_TIMESTAMP = re.compile(r"(?:19|20)\d\d-\d\d-\d\d[ T]\d\d:[^AaPp]*$")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_YEARS = range(1000, 2200)
_SPREADSHEET_ZERO = np.datetime64("1899-12-30T00")
_NO_DATE = np.datetime64("NaT", "h")
_LONGEST = 100  # characters; a longer cell is a text that may mention a date


@cache
def _names(lang: str, kind: str) -> dict[str, int]:
    """The number of each name of the "months" or the "days", in full and short."""
    from babel import Locale

    forms = getattr(Locale(lang), kind)
    tables = (forms[use][width] for use in ("format", "stand-alone") for width in ("abbreviated", "wide"))
    pairs = (pair for table in tables for pair in table.items())
    names = {name.casefold().strip(".").removeprefix("de "): number for number, name in pairs}
    return {name[:length]: number for name, number in names.items() for length in (3, 4)} | names


def calendar_order(labels: Sequence[str], lang: str | None) -> list[int] | None:
    """The number of each label, if all name months, or all name weekdays, in English or any given `lang`."""
    words = [label.casefold().strip(".") for label in labels]
    languages = [one for one in _LANGUAGES if lang is None or one in ("en", lang)]  # each is slow to load
    if 1 < len(words) <= 12 and not any(" " in word for word in words):
        for names in (_names(one, kind) for one in languages for kind in ("months", "days")):
            if all(word in names for word in words):
                return [names[word] for word in words]
    return None


def _month_names(texts: Sequence[str]) -> dict[str, int]:
    """Those of the language that names a month in most of `texts`, where the numbers lack one."""
    lacking = [_WORD.findall(text) for text in texts if len(re.findall(r"\d+", text)) in (1, 2)]
    lacking = [words for words in lacking[:: 1 + len(lacking) // 200] if words]
    best, most = {}, 0
    for names in (_names(lang, "months") for lang in _LANGUAGES if most < len(lacking)):
        if (n_named := sum(not names.keys().isdisjoint(words) for words in lacking)) > most:
            best, most = names, n_named
    return best


def _plain_date(text: str, months: dict[str, int]) -> str:
    """Only the numbers and the month, in English. It is empty unless the text has the parts of a date."""
    if re.fullmatch(r"\d{4}-w\d\d(-\d)?", text):
        with suppress(ValueError):
            return str(date.fromisoformat(text.upper()))
    numbers, words = re.findall(r"\d+", text), _WORD.findall(text)
    widths = sorted(map(len, numbers))
    # A weekday, such as the Spanish "mar", comes before the month.
    month = next((months[word] for word in reversed(words) if word in months), 0)
    if not month and widths in ([1, 4], [2, 4]) and not _NUMBER.fullmatch(text):
        part, year = sorted(numbers, key=len)
        # Its only words may be the signs for a year and a month.
        is_bare = all(len(word) == 1 and not word.isascii() for word in words)
        numbers, month = [year], 3 * int(part) - 2 if words == ["q"] else is_bare * int(part)
    if 1 <= month <= 12 and len(numbers) < 3:
        is_month_and_year = re.fullmatch(r"\D++(?<=[-'])\d\d", text)  # as spreadsheets write it: "Mar-15"
        return " ".join([*(["1"] if is_month_and_year else numbers[:-1]), _MONTHS[month - 1], *numbers[-1:]])
    has_three_parts = widths[1:] in ([1, 2], [2, 2], [1, 4], [2, 4])
    return "/".join(numbers) if has_three_parts and (widths[2] == 4 or not words) else ""


def _parsed(text: str, order: str) -> date | None:
    from dateutil.parser import parse

    try:
        day = parse(text, dayfirst=order == "dmy", yearfirst=order == "ymd", default=datetime(1, 1, 1)).date()
    except (ValueError, OverflowError):
        return None
    # dateutil swaps the parts if they fit only in another order.
    written = {"y": day.year % 100, "m": day.month, "d": day.day}
    numbers = text.split("/")
    is_in_order = len(numbers) < 3 or [int(one) % 100 for one in numbers] == [written[part] for part in order]
    return day if is_in_order and day.year in _YEARS else None


def _readings(text: str, months: dict[str, int]) -> dict[str, date | None]:
    """The day that `text` is in each order. Where the order is no question, it is under ""."""
    if not (plain := _plain_date(text, months)):
        return {}
    is_year_first = plain[:4].isdecimal()
    if is_year_first or "/" not in plain:
        return {"": _parsed(plain, "ymd" if is_year_first else "dmy")}
    may_begin_with_year = len(plain) == len("24/03/05") and plain[2] == plain[5]
    return {order: _parsed(plain, order) for order in ORDERS if order != "ymd" or may_begin_with_year}


def _order_of(readings: dict[str, dict[str, date | None]], place: Callable[[str], str]) -> str:
    """The one order in which all of them are dates."""
    days = {order: [own.get(order) for own in readings.values()] for order in ORDERS}

    def span(order: str) -> int:
        ordinals = [day.toordinal() for day in days[order] if day]
        return max(ordinals) - min(ordinals)

    fitting = [order for order in ORDERS if all(days[order])]
    if not fitting:
        usual = max(ORDERS, key=lambda order: sum(map(bool, days[order])))
        odd = next(text for text, own in readings.items() if not own.get(usual))
        raise InputError(
            f"{place(odd)} is in another order than other dates, which are {usual}; write them alike"
        )
    if fitting[1:] and fitting[-1] == "ymd" and span("ymd") >= span(fitting[0]):
        fitting.pop()  # the days of a month would be taken for thirty years
    if fitting[:2] == ["dmy", "mdy"] and all(re.match(r"\d+\.", text) for text in readings):
        fitting.remove("mdy")  # nobody writes the month first with dots
    for text, own in readings.items():
        if len(meanings := dict.fromkeys(f"{own[order]:%d %B %Y}".lstrip("0") for order in fitting)) > 1:
            choices = " or ".join(fitting)
            raise InputError(f"{place(text)} may be {' or '.join(meanings)}; say --date-order {choices}")
    return fitting[0]


def _without_clocks(cells: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The rest of each cell, in lower case, and its hour."""
    for cell in cells:
        text = cell.casefold() if len(cell) <= _LONGEST else ""
        hour = 0
        if clock := _CLOCK.search(text):
            hour = int(clock[1])
            if half := _HALF_OF_DAY.search(text, max(0, clock.start() - 4)):
                hour = hour % 12 + 12 * any(half.groups())
            text = f"{text[: clock.start()]} {text[clock.end() :]}"
            text = _HALF_OF_DAY.sub("", text) if half else text
        yield text.strip(" ,"), min(hour, 23)


def as_times(cells: Sequence[str], order: str | None, place: Callable[[int], str]) -> Times | None:
    """None unless most of the `cells`, which are distinct, plainly are dates. `place` names one."""
    if all(map(_TIMESTAMP.match, cells)):  # a database's are all distinct, and NumPy is many times faster
        with suppress(ValueError):
            return np.array([cell[: len("2024-03-05T09")] for cell in cells], "M8[h]")
    probe = cells[:: 1 + len(cells) // 100]
    if len(probe) < len(cells) and all(as_times(probe, one, place) is None for one in ORDERS):
        return None
    texts, hours = zip(*_without_clocks(cells), strict=True)
    distinct = list(dict.fromkeys(texts))
    if not order and _are_other_numbers(distinct, any(hours)):
        return None
    months = _month_names(distinct)
    readings = {text: own for text in distinct if any((own := _readings(text, months)).values())}
    if 2 * sum(map(readings.__contains__, texts)) <= len(cells):
        return None
    if order is None and (open_ones := {text: own for text, own in readings.items() if "" not in own}):
        order = _order_of(open_ones, lambda text: place(texts.index(text)))
    chosen = {text: own.get("") or own.get(order or "") for text, own in readings.items()}
    days = np.array(list(map(chosen.get, distinct)), "M8[h]")
    number = {text: at for at, text in enumerate(distinct)}
    return days[list(map(number.__getitem__, texts))] + np.array(hours, "m8[h]")


def _are_other_numbers(texts: Sequence[str], has_clock: bool) -> bool:
    """Seasons such as 2009/10, or versions such as 5.2.11. A date with dots and a short year is padded."""
    seasons = [re.fullmatch(r"(\d{4})[/-](\d\d)", text) for text in texts]
    if len(texts) > 1 and all(one and (int(one[1]) + 1) % 100 == int(one[2]) for one in seasons):
        return True
    dotted = [text for text in texts if re.fullmatch(r"\d\d?\.\d\d?\.\d\d?", text)]
    return not has_clock and any(len(text) < len("01.02.10") for text in dotted)


def number_times(cells: Sequence[str]) -> Times | None:
    """If most cells are numbers that can be times: 202301041530, years, a spreadsheet's or Unix's."""
    is_number = np.array([bool(_NUMBER.fullmatch(cell)) for cell in cells])
    if 2 * is_number.sum() <= len(cells):
        return None
    digits = np.array(cells, object)[is_number].tolist()
    times = np.full(len(cells), _NO_DATE)
    if (compact := compact_times(digits)) is not None:
        times[is_number] = compact
        return times
    numbers = np.array([float(cell.replace(",", ".")) for cell in digits])
    low, high = numbers.min(), numbers.max()
    per_second = next((unit for unit in (1, 1e3, 1e6, 1e9) if 1e8 < low / unit <= high / unit < 5e9), None)
    if _YEARS.start <= low <= high < _YEARS.stop and not (numbers % 1).any():
        times[is_number] = (numbers - 1970).astype(np.int64).astype("M8[Y]")
    elif 20_000 < low <= high < 80_000:
        times[is_number] = _SPREADSHEET_ZERO + (24 * numbers).astype("m8[h]")
    elif per_second:
        times[is_number] = (numbers / per_second / 3600).astype(np.int64).astype("M8[h]")
    else:
        return None
    return times


def compact_times(cells: Sequence[str]) -> Times | None:
    """If all are dates of about our time with no marks in them, such as 20230104."""
    if len(lengths := set(map(len, cells))) > 1 or not (form := _COMPACT.get(lengths.pop())):
        return None
    try:  # the hour is all that counts, and leaves far fewer to parse
        moments = {hour: datetime.strptime(hour, form[:8]) for hour in {cell[:10] for cell in cells}}
    except ValueError:
        return None
    is_recent = all(1900 <= moment.year < 2100 for moment in moments.values())
    return np.array([moments[cell[:10]] for cell in cells], "M8[h]") if is_recent else None
