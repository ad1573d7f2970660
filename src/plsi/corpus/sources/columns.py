"""Columns by their names, and which of them holds the texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from plsi.errors import InputError
from plsi.io.header import is_prose, is_usual_name, n_words
from plsi.io.text import composed

Columns = Mapping[str, Sequence[Any]]

_LEAD = 3  # a column with so many times the words of any other is the text, and those are titles or labels
_SAMPLE = 1000  # filled cells, spread evenly over a column
_NUMBERED = re.compile(r" \(\d+\)$")
_MARK = re.compile(r"\d+|[.,;()]")


def _plain(name: str) -> str:
    return "".join(composed(name).replace("\u200b", "").split()).casefold()


def named(names: Iterable[str], wanted: str) -> str | None:
    """The table's own spelling of a column's name."""
    names = list(names)
    if wanted in names:
        return wanted
    plain = _plain(wanted)
    return next((name for name in names if _plain(name) == plain), None)


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in islice(names, 31)]
    return ", ".join(shown[:30]) + " and more" * (len(shown) > 30) or "none"


def distinct_names(header: Iterable[str]) -> list[str]:
    """A column with no name is named by its number, and a name that comes again gets its number added."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(number)
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def namesakes(names: Iterable[str], wanted: str) -> list[str]:
    """The columns of one name in the header. Jira, for one, has a column Comment for each comment."""
    name = named(names, wanted) or wanted
    return [name, *(other for other in names if other != name and _NUMBERED.sub("", other) == name)]


def _inside(value: Any, path: list[str]) -> Any:
    for at, step in enumerate(path):
        if isinstance(value, list) and not step.isdecimal():
            return [_inside(item, path[at:]) for item in value]
        if isinstance(value, list):
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def cells_of(columns: Columns, wanted: str) -> Sequence[Any] | None:
    """The cells of a column, or the values that a dotted path such as "user.name" reaches in its records."""
    if wanted in columns:
        return columns[wanted]
    if name := named(columns, wanted):
        return columns[name]
    first, *path = wanted.split(".")
    if path and (name := named(columns, first)):
        cells = [_inside(value, path) for value in columns[name]]
        return cells if any(cell is not None for cell in cells) else None
    return None


def paths_in(columns: Columns) -> list[str]:
    """The names to offer a user: a column of records gives the paths into its first."""
    paths = []
    for name, cells in columns.items():
        record = next((cell for cell in cells if isinstance(cell, dict) and cell), None)
        paths += [f"{name}.{key}" for key in record] if record else [name]
    return paths


class _Spread:
    """The texts and records in every `step`-th cell of a column of any length."""

    def __init__(self) -> None:
        self.cells: list[Any] = []
        self.step, self._seen = 1, 0

    def add(self, cells: Sequence[Any]) -> None:
        chosen = cells[-self._seen % self.step :: self.step]
        self.cells += [cell for cell in chosen if isinstance(cell, str | dict) and cell]
        self._seen += len(cells)
        if len(self.cells) >= 2 * _SAMPLE:
            self.cells, self.step = self.cells[::2], 2 * self.step

    def texts(self, name: str) -> Iterator[tuple[str, Counter[str]]]:
        """Those of the column of this `name`, or of each path into its records."""
        sample = {name: self.cells}
        for path in paths_in(sample):
            yield path, Counter(cell for cell in cells_of(sample, path) or () if isinstance(cell, str))


def _is_running_text(texts: Iterable[str]) -> bool:
    """A list of references or addresses has a number or a mark for every other word."""
    text = " ".join(text[:300] for text in texts)
    return 2 * len(_MARK.findall(text)) < len(text.split())


def text_column(blocks: Iterable[Columns], place: str) -> str:
    """The column that plainly holds the texts, judged on all of `blocks`."""
    spreads: dict[str, _Spread] = defaultdict(_Spread)
    for columns in blocks:
        for name, cells in columns.items():
            spreads[name].add(cells)
    texts, sizes = {}, {}
    for name, spread in spreads.items():
        for path, counts in spread.texts(name):
            texts[path] = counts
            # A text that recurs, as a rating does, counts once.
            sizes[path] = sum(n_words(text) * (spread.step if n == 1 else 1) for text, n in counts.items())
    wordy = sorted(filter(sizes.get, sizes), key=sizes.__getitem__, reverse=True)
    usual = list(filter(is_usual_name, wordy))
    prose = [name for name in wordy if is_prose(texts[name])]
    if not prose:
        # Short texts, such as queries, differ from labels in that most of them do not recur.
        is_varied = all(2 * len(texts[name]) > texts[name].total() for name in wordy)
        if len(usual or wordy) == 1 and (usual or is_varied):
            return (usual or wordy)[0]
        cause = f"no column plainly holds the texts; it has {listed(sizes)}"
        raise InputError(f"{place}: {cause}: choose one (--field)")
    # Answers of a word or two are no prose, but under a usual name they are rivals too.
    best, *rivals = dict.fromkeys(prose + usual)
    if best in spreads:  # What lies within a record, such as its author's description, is about the text.
        rivals = [name for name in rivals if name in spreads]
    leads = all(sizes[best] >= _LEAD * sizes[name] for name in rivals)
    if not rivals or (leads and (best in usual or _is_running_text(texts[best]))):
        return best
    cause = f"the texts may be in {listed([best, *rivals])}"
    raise InputError(f"{place}: {cause}: choose one or several (--field)")
