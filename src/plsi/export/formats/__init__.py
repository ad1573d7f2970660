"""One module per format, each with a `FORMAT`."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from plsi.export.pairs import Pairs
from plsi.io.files import StrPath
from plsi.similarity.words import SimilarWords

# Line-based formats take some of these for line ends, and XML forbids the others.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_TWIN = "differing from another word only in letter case or blanks"


class Selection(NamedTuple):
    source: SimilarWords
    pairs: Pairs
    forms: bool
    base: str | None

    @property
    def words(self) -> list[str]:
        return self.source.lexicon.words


class Format(NamedTuple):
    """A format that holds pairs."""

    write: Callable[..., None]  # takes the Selection, then the files
    files: Callable[[StrPath], list[str]] = lambda path: [os.fspath(path)]
    refusal: Callable[[str], str | None] = lambda word: None  # why it cannot hold a word
    key: Callable[[str], str] = str  # what its consumer takes for the same word


def unprintable(word: str) -> str | None:
    """Why no format can hold `word`, if none can."""
    if not word.strip():
        return "being blank"
    return "a control character" if _CONTROL.search(word) else None


def skipped_words(source: SimilarWords, wanted: list[int], format: Format) -> dict[int, str]:
    """Those of the `wanted` words that a format cannot hold, and why. A shared key is the commoner's."""
    refusal, key = format.refusal, format.key
    skipped, taken, among = {}, set(), set(wanted)
    for position in source.commonest_first().tolist():
        word = source.lexicon.words[position]
        cause = unprintable(word)
        if position in among:
            cause = cause or refusal(word) or (_TWIN if key(word) in taken else None)
        if not cause:
            taken.add(key(word))
        elif position in among:
            skipped[position] = cause
    return skipped
