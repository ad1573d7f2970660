"""Which column of a table, or field of a record, holds the text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from plsi.errors import InputError
from plsi.scripts import UNSPACED

SAMPLE_ROWS = 200
_USUAL_NAMES = "body content comment review message abstract sentence tweet document description".split()
_PROSE = 3  # words to a cell
_LEAD = 3  # a column with so many times the words of any other is the text, and those are titles or labels
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<!\S)\W?[^\W\d]\S*")


def _plain(name: str) -> str:
    return "".join(name.split()).casefold()


def named(names: Iterable[str], wanted: str) -> str | None:
    """The table's own spelling of a column's name."""
    found = [name for name in names if _plain(name) == _plain(wanted)]
    return wanted if wanted in found else next(iter(found), None)


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in islice(names, 12)) or "none"


def n_words(text: str) -> int:
    return len(_WORD.findall(text, 0, 10_000))


def _words_in(cells: Sequence[Any]) -> list[int]:
    return [n_words(cell) for cell in cells if isinstance(cell, str) and cell]


def is_prose(cells: Sequence[Any]) -> bool:
    words = _words_in(cells)
    return sum(words) >= _PROSE * len(words) > 0


def plain_text_column(sample: Mapping[str, Sequence[Any]]) -> str | None:
    """The column of the texts, if there is no doubt which it is. `sample` has the first values of each."""
    if name := named(sample, "text"):
        return name
    words = {name: sum(_words_in(cells)) for name, cells in sample.items()}
    prose = sorted((name for name in sample if is_prose(sample[name])), key=words.__getitem__, reverse=True)
    if prose:
        return prose[0] if len(prose) == 1 or words[prose[0]] >= _LEAD * words[prose[1]] else None
    wordy = [name for name in sample if words[name]]
    usual = [name for name in wordy if _plain(name) in _USUAL_NAMES or len(wordy) == 1]
    return usual[0] if len(usual) == 1 else None


def text_column(sample: Mapping[str, Sequence[Any]], field: str | None, place: str, kind: str) -> str:
    """The one that the user named, or else the plain one. `kind` is "column" or "field"."""
    name = plain_text_column(sample) if field is None else named(sample, field)
    if name is None:
        cause = f"no {kind} {field!r}" if field else f"no {kind} is named 'text' or plainly holds the texts"
        raise InputError(f"{place}: {cause}; it has {listed(sample)}: choose one (--field)")
    return name
