"""What is known of a language before its text is read."""

import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from stopwordsiso import langs, stopwords

NOUNS_IN_CAPITALS = ("de", "lb")
HEAD_FIRST = ("ar", "ca", "es", "fa", "fr", "ga", "gl", "he", "id", "it", "ms", "pl", "pt", "ro", "vi")
_LISTED_AS = {"nb": "no", "nn": "no", "bs": "hr", "sr": "hr"}


class WordLists(NamedTuple):
    """Those of languages.toml, which says what each holds. They are empty for other languages."""

    closed: frozenset[str]
    ambiguous: frozenset[str]
    determiners: frozenset[str]
    conjugations: frozenset[str]
    particles: frozenset[str]
    passing: frozenset[str]
    linkers: frozenset[str]
    articles: frozenset[str]


def with_both_apostrophes(words: Iterable[str]) -> frozenset[str]:
    """Text that was tokenised before has parted "l'" from its apostrophe, so "l" is added too."""
    spelt = {word.replace("'", mark) for word in words for mark in "'’"}
    return frozenset(spelt | {word.removesuffix("'") for word in spelt})


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def stop_words(language: str) -> frozenset[str]:
    """A generous list, in lower case; empty for a language that has none."""
    listed = stopwords(_LISTED_AS.get(language, language))
    return frozenset(listed) | with_both_apostrophes(word for word in listed if "'" in word)


def function_word_hints(language: str) -> Iterable[str]:
    """Words by which to notice the language. The English stop words have too many of other languages."""
    closed = _tables().get(language, {}).get("closed", "").split()
    return closed if language == "en" else chain(closed, stopwords(language))


def listed_languages() -> list[str]:
    return sorted({*langs(), *_tables()})


@cache
def word_lists(language: str) -> WordLists:
    own = _tables().get(_LISTED_AS.get(language, language), {})
    return WordLists(*(with_both_apostrophes(own.get(name, "").split()) for name in WordLists._fields))
