"""Dates as people, spreadsheets and databases write them."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError

Times = NDArray[np.datetime64]  # in hours, by the clock that was written; NaT for what is no date

ORDERS = ("dmy", "mdy", "ymd")
_MONTH_NAMES = """
    jan januar janv janvier enero ene gennaio gen januari janeiro january
    feb februar févr février febrero febbraio februari fevereiro fev february
    mar märz mär mrz mars marzo maart mrt março march
    apr avr avril abril abr aprile april
    may mai mayo maggio mag mei maio
    jun juni juin junio giugno giu junho june
    jul juli juil juillet julio luglio lug julho july
    aug août agosto ago augustus august
    sep sept septembre septiembre settembre set setembro september
    oct okt oktober octobre octubre ottobre ott outubro out october
    nov novembre noviembre novembro november
    dec dez dezember déc décembre diciembre dic dicembre dezembro december"""
_MONTHS = {
    name: month for month, line in enumerate(_MONTH_NAMES.strip().split("\n"), 1) for name in line.split()
}
_TIME = re.compile(
    r"(?<![\d:])t?(\d\d?):\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?\s*(?:[a-z]{1,4}\b)?\s*"
    r"(?:[+-]\d\d:?(?:\d\d)?)?(?:\s*\(.*\))?"
)
_FILLER = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of|de|um)\b|(?<=\d)(?:st|nd|rd|th|er|t)\b"
)
_PARTS = re.compile(r"\d+|[^\W\d_年月日년월일]+")
_MONTH_AND_YEAR = re.compile(r"\s*[^\W\d]+(?:-| ?')\d\d")  # as spreadsheets write it: "Mar-15"
_SEASON = re.compile(r"(\d{4})[/-](\d\d)")
_VERSION = re.compile(r"\d\d?\.\d\d?\.\d\d?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_NAME_OF_A_TIME = re.compile(r"dat(?:e|um)|time|day|created|updated|utc|fecha|[a-z]_?at$", re.IGNORECASE)
_YEARS = range(1000, 2200)
_SPREADSHEET_ZERO = np.datetime64("1899-12-30T00")
_NO_DATE = np.datetime64("NaT", "h")


def _day(year: str, month: int | str, day: int | str = 1) -> date | None:
    number = int(year) + (len(year) == 2) * (2000 if int(year) < 69 else 1900)  # as POSIX has it
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _readings(text: str) -> dict[str, date | None]:
    """The day that `text` is in each order. Where the order is no question, it is under ""."""
    parts = _PARTS.findall(_FILLER.sub(" ", text)) if len(text) < 60 else []
    numbers, names = [one for one in parts if one.isdecimal()], [one for one in parts if not one.isdecimal()]
    widths = tuple(map(len, numbers))
    if names == ["q"] and sorted(widths) == [1, 4]:
        quarter, year = sorted(numbers, key=len)
        return {"": _day(year, 3 * int(quarter) - 2)}
    if len(names) == 1 and names[0] in _MONTHS and len(numbers) in (1, 2):
        if widths in [(1,), (2,)] and int(numbers[0]) <= 31 and not _MONTH_AND_YEAR.match(text):
            return {}  # "15-Mar" and "March 15" have no year
        year, *day = numbers if widths[0] == 4 else numbers[::-1]
        return {"": _day(year, _MONTHS[names[0]], *day)}
    if names:
        return {}
    if widths == (8,):
        return {"": _day(numbers[0][:4], numbers[0][4:6], numbers[0][6:])}
    if len(numbers) == 2 and 4 in widths and not _NUMBER.fullmatch(text.strip()):
        return {"": _day(*sorted(numbers, key=len, reverse=True))}
    if len(numbers) != 3:
        return {}
    first, second, third = numbers
    if widths[0] == 4:
        return {"": _day(first, second, third)}
    return {
        "dmy": _day(third, second, first),
        "mdy": _day(third, first, second),
        "ymd": _day(first, second, third) if widths == (2, 2, 2) else None,
    }


def _order_of(readings: dict[str, dict[str, date | None]], place: Callable[[str], str]) -> str:
    """The one order in which all of them are dates."""
    days = {order: [own[order] for own in readings.values()] for order in ORDERS}

    def span(order: str) -> int:
        ordinals = [day.toordinal() for day in days[order] if day]
        return max(ordinals) - min(ordinals)

    fitting = [order for order in ORDERS if all(days[order])]
    if not fitting:
        usual = max(ORDERS, key=lambda order: sum(map(bool, days[order])))
        odd = next(text for text, own in readings.items() if not own[usual])
        raise InputError(
            f"{place(odd)} is in another order than other dates, which are {usual}; write them alike"
        )
    if fitting[1:] and fitting[-1] == "ymd" and span("ymd") >= span(fitting[0]):
        fitting.pop()  # the days of a month would be taken for thirty years
    if fitting[:2] == ["dmy", "mdy"] and all(re.match(r"\s*\d+\.", text) for text in readings):
        fitting.remove("mdy")  # nobody writes the month first with dots
    for text, own in readings.items():
        if len(meanings := dict.fromkeys(f"{own[order]:%d %B %Y}".lstrip("0") for order in fitting)) > 1:
            choices = " or ".join(fitting)
            raise InputError(f"{place(text)} may be {' or '.join(meanings)}; say --date-order {choices}")
    return fitting[0]


def _of_numbers(cells: Sequence[str], column: str) -> Times | None:
    """Years; or, if the column is named as times are, a spreadsheet's days or Unix's seconds."""
    numbers = np.array([float(cell.replace(",", ".")) for cell in cells])
    low, high = numbers.min(), numbers.max()
    if 1800 <= low <= high < 2100 and not (numbers % 1).any():
        return (numbers - 1970).astype(np.int64).astype("M8[Y]").astype("M8[h]")
    if _NAME_OF_A_TIME.search(column):
        if 20_000 < low <= high < 80_000:
            return _SPREADSHEET_ZERO + (24 * numbers).astype("m8[h]")
        for per_second in (1, 1e3, 1e6, 1e9):
            if 1e8 < low / per_second <= high / per_second < 5e9:
                return (numbers / per_second / 3600).astype(np.int64).astype("M8[h]")
    return None


def _only_look_like_dates(cells: Sequence[str], column: str) -> bool:
    """Seasons such as 2009/10, or versions such as 1.2.10."""
    seasons = [_SEASON.fullmatch(cell) for cell in cells]
    if len(cells) > 1 and all(one and (int(one[1]) + 1) % 100 == int(one[2]) for one in seasons):
        return True
    is_padded = all(len(cell) == len("01.02.10") for cell in cells)
    return all(map(_VERSION.fullmatch, cells)) and not is_padded and not _NAME_OF_A_TIME.search(column)


def as_times(
    cells: Sequence[str], column: str, order: str | None, place: Callable[[int], str]
) -> Times | None:
    """None unless most of the `cells`, which are distinct, are dates. `place` names one, for a message."""
    if _only_look_like_dates(cells, column):
        return None
    is_number = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
    times = np.full(len(cells), _NO_DATE)
    found = _of_numbers(list(compress(cells, is_number)), column) if 2 * sum(is_number) > len(cells) else None
    if found is not None:
        times[is_number] = found
        return times

    texts, hours = [], np.zeros(len(cells), "m8[h]")
    for at, cell in enumerate(map(str.lower, cells)):
        if clock := _TIME.search(cell):
            hour = int(clock[1])
            hours[at] = hour % 12 + 12 * (clock[2] == "p") if clock[2] else hour
            cell = f"{cell[: clock.start()]} {cell[clock.end() :]}"
        texts.append(cell)
    readings = {text: own for text in dict.fromkeys(texts) if any((own := _readings(text)).values())}
    if 2 * sum(map(readings.__contains__, texts)) <= len(cells):
        return None
    if order is None and (open_ones := {text: own for text, own in readings.items() if "" not in own}):
        order = _order_of(open_ones, lambda text: place(texts.index(text)))
    days = {text: np.datetime64(own.get("") or own.get(order or ""), "h") for text, own in readings.items()}
    return np.array([days.get(text, _NO_DATE) for text in texts]) + hours
