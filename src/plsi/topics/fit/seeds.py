"""What users say of topics: the words that seed them, and their names."""

import fnmatch
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.layout import REMARK, Wanted
from plsi.io.reader import Table, TableOptions
from plsi.io.tables import Column, named_positions, read_rows
from plsi.io.text import composed, format_suffix, read_text

Seeds = dict[str, list[str]]  # by the topic's name

_SEPARATOR = re.compile(r"[,;|\t、，]")
_COLUMNS = (
    Column("topic", ("name", "label", "theme")),
    Column("word", ("words", "seed", "seeds", "term", "terms", "keyword", "keywords")),
)


def _cells(text: str) -> list[str]:
    return [cell for one in _SEPARATOR.split(text) if (cell := " ".join(one.split()).strip("\"' "))]


def _words(text: str) -> list[str]:
    return _cells(text) if _SEPARATOR.search(text) else text.split()


def _is_header(cells: list[str]) -> bool:
    return len(named_positions(cells, _COLUMNS)) == len(_COLUMNS)


def _entries(path: StrPath, encoding: str | None) -> Iterator[tuple[str, list[str]]]:
    """From a table of topics and words; or from lines such as "name: word, word", or of words alone."""
    table = Table(path, TableOptions(encoding), Wanted(_is_header))
    if table.header and _is_header(table.header):
        yield from ((row["topic"], _cells(row["word"])) for row in read_rows(table, _COLUMNS))
        return
    rows = table.sample
    is_table = format_suffix(path) in (".csv", ".tsv") and table.width > 1 and len(rows) > 1
    if table.is_sheet or (is_table and not any(":" in cells[0] for cells in rows)):
        raise InputError(
            f"{path}: each row may be a topic, or each column; give --seeds a line for each topic, such as "
            "'billing: invoice, refund', or a table with the columns topic and word"
        )
    for number, line in enumerate(map(composed, table.lines()), 1):
        if _cells(line) and not REMARK.fullmatch(line.strip()):
            name, colon, rest = line.replace("：", ":").partition(":")
            if not (words := _words(rest if colon else line)):
                raise InputError(f"{path}, line {number:,}: no words follow {name.strip()!r:.60}")
            yield name.strip('" \t') if colon else words[0], words


def _of_file(path: StrPath, encoding: str | None) -> Seeds:
    seeds: dict[str, tuple[str, list[str]]] = {}
    for name, words in _entries(path, encoding):
        seeds.setdefault(name.casefold(), (name, []))[1].extend(words)
    return dict(seeds.values())


def _of_json(path: str, encoding: str | None) -> Any:
    text = read_text(path, encoding)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from error


def read_seeds(seeds: Any, encoding: str | None = None) -> Seeds:
    """From a file, a dict of names and their words, or a list of lists of words."""
    place = "seeds"
    if isinstance(seeds, str | os.PathLike):
        place = os.fspath(seeds)
        seeds = _of_json(place, encoding) if format_suffix(place) == ".json" else _of_file(place, encoding)
    if not isinstance(seeds, Iterable) or isinstance(seeds, str):
        raise InputError(f"{place}: must be a list of words for each topic")
    found: Seeds = {}
    for name, own in seeds.items() if isinstance(seeds, Mapping) else ((None, own) for own in seeds):
        words = _words(own) if isinstance(own, str) else list(own) if isinstance(own, Iterable) else []
        if not words or not all(isinstance(word, str) for word in words):
            raise InputError(f"{place}: topic {len(found)} must have a list of words, not {own!r:.60}")
        name = str(name or words[0])
        found[f"{name} ({len(found)})" if name in found else name] = list(dict.fromkeys(words))
    if not found:
        raise InputError(f"{place}: has no words")
    return found


def expanded(seeds: Seeds, known: Iterable[str]) -> Seeds:
    """With each pattern such as "pay*" replaced by the `known` words that it matches, if there are any."""
    if not any("*" in word for words in seeds.values() for word in words):
        return seeds
    plain = sorted({word.lower() for word in known if word.isalpha()})

    def matches(word: str) -> list[str]:
        return ("*" in word and fnmatch.filter(plain, word.lower())) or [word]

    return {name: list(dict.fromkeys(chain(*map(matches, words)))) for name, words in seeds.items()}
