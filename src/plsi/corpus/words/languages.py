"""What is known of a language before its text is read."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

NOUNS_IN_CAPITALS = ("de", "lb")
HEAD_FIRST = ("ar", "ca", "es", "fa", "fr", "ga", "gl", "he", "id", "it", "ms", "pl", "pt", "ro", "vi")


class WordLists(NamedTuple):
    """Those of languages.toml, which says what each holds. They are empty for other languages."""

    closed: frozenset[str]
    ambiguous: frozenset[str]
    passing: frozenset[str]
    vague: frozenset[str]
    linkers: frozenset[str]
    articles: frozenset[str]


def with_both_apostrophes(words: Iterable[str]) -> frozenset[str]:
    """Text that was tokenised before has parted "l'" from its apostrophe, so "l" is added too."""
    spelt = {word.replace("'", mark) for word in words for mark in "'’"}
    return frozenset(spelt | {word.removesuffix("'") for word in spelt})


@cache
def word_lists(language: str) -> WordLists:
    tables: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    own = tables.get(language, {})
    return WordLists(*(with_both_apostrophes(own.get(name, "").split()) for name in WordLists._fields))
