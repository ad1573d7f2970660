"""One module per format.

Each has `write`. It may also have `files(path)`, if it writes more than one; `refusal(word)`, which says why
it cannot hold a word; and `key(word)`, if its consumer takes some spellings for the same word.
"""

import re
from typing import Any, NamedTuple

from plsi.export.pairs import Pairs
from plsi.export.source import Source, commonest_first

# Line-based formats take some of these for line ends, and XML forbids the others.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_TWIN = "differing from another word only in letter case or blanks"


class Job(NamedTuple):
    source: Source
    pairs: Pairs
    forms: bool
    base: str | None

    @property
    def words(self) -> list[str]:
        return self.source.lexicon.words


def unprintable(word: str) -> str | None:
    """Why no format can hold `word`, if none can."""
    if not word.strip():
        return "being blank"
    return "a control character" if _CONTROL.search(word) else None


def skipped_words(source: Source, wanted: list[int], module: Any) -> dict[int, str]:
    """Those of the `wanted` words that a format cannot hold, and why. A shared key is the commoner's."""
    refusal, key = getattr(module, "refusal", lambda _: None), getattr(module, "key", str)
    skipped, taken, among = {}, set(), set(wanted)
    for position in commonest_first(source).tolist():
        word = source.lexicon.words[position]
        cause = unprintable(word)
        if position in among:
            cause = cause or refusal(word) or (_TWIN if key(word) in taken else None)
        if not cause:
            taken.add(key(word))
        elif position in among:
            skipped[position] = cause
    return skipped
