"""What users say of topics: the words that seed them, and their names."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table
from plsi.io.text import format_suffix, read_lines, read_text

Seeds = dict[str, list[str]]  # by the topic's name

_SEPARATOR = re.compile(r"[,;|\t、，]")
_REMARK = re.compile(r'[ "]*(?:# |sep=|```)')
_NAME = Column("topic", ("name", "label", "theme"))
_WORDS = Column("word", ("words", "seed", "seeds", "term", "terms", "keyword", "keywords"))


def _cells(text: str) -> list[str]:
    return [cell for one in _SEPARATOR.split(text) if (cell := " ".join(one.split()).strip("\"' "))]


def _words(text: str) -> list[str]:
    return _cells(text) if _SEPARATOR.search(text) else text.split()


def _names_one(column: Column, line: str) -> bool:
    return not {column.name, *column.aliases}.isdisjoint(_cells(line.lower()))


def _entries(path: StrPath, encoding: str | None) -> Iterator[tuple[str, list[str]]]:
    """From a table of topics and words; or from lines such as "name: word, word", or of words alone."""
    lines = [
        (at, line) for at, line in read_lines(path, encoding) if _cells(line) and not _REMARK.match(line)
    ]
    if any(_names_one(_NAME, line) and _names_one(_WORDS, line) for _, line in lines[:5]):
        yield from (
            (row["topic"], _cells(row["word"])) for row in read_table(path, [_NAME, _WORDS], encoding)
        )
        return
    for number, line in lines:
        name, colon, rest = line.partition(":")
        if not (words := _words(rest if colon else line)):
            raise InputError(f"{path}, line {number:,}: no words follow {name.strip()!r:.60}")
        if number > lines[0][0] or colon or not _names_one(_NAME, words[0]):  # or it is a header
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


def read_names(path: StrPath, k: int, encoding: str | None = None) -> dict[int, str]:
    """The table that the page downloads: a topic's number, and its name."""
    names = {}
    for row in read_table(path, [Column("topic", numeric=True), Column("name", optional=True)], encoding):
        if (z := row.whole("topic")) >= k:
            raise row.error(f"there is no topic {z}; they go from 0 to {k - 1}")
        names[z] = row["name"]
    return names
