"""How two spellings differ: by a negative prefix, by a digit, or at one end only."""

import re

import numpy as np

from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.signal import Signal

_NEGATING = {
    "en": "un in im il ir dis de non anti mis ab a",
    "de": "un in il ir des nicht miss anti",
    "nl": "on in niet anti",
    "ru": "не без бес анти",
    "fi": "epä anti",
}
_NEGATING_ELSEWHERE = "in im il ir dis des dés dé non anti"
_LEAST_PART = 3  # letters
_LETTERS = 8  # that are compared at each end


def _numbered(strings: list[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(string, len(numbers)) for string in strings])


def _same(strings: list[str], pairs: Pairs) -> np.ndarray:
    numbers = _numbered(strings)
    return numbers.take(pairs.first) == numbers.take(pairs.second)


def _in_common(words: list[str], pairs: Pairs) -> np.ndarray:
    """How many letters each pair has in common at the beginning."""
    letters = np.array(words, f"U{_LETTERS}").view(np.uint32).reshape(len(words), _LETTERS)
    lengths, going = np.zeros(len(pairs), np.float16), np.arange(len(pairs))
    for column in np.ascontiguousarray(letters.T):
        own = column.take(pairs.first[going])
        going = going[(own == column.take(pairs.second[going])) & (own > 0)]
        lengths[going] += 1
    return lengths


def _nested(words: list[str], indexed: IndexedText, pairs: Pairs) -> np.ndarray:
    """Whether one word is the other's beginning or ending, as in a compound."""
    entries = {key: at for at, key in enumerate(zip(words, indexed.pos.tolist(), strict=True))}
    found = [
        (at, entries[part, pos])
        for (word, pos), at in entries.items()
        for size in range(_LEAST_PART, min(len(word), 3 * _LETTERS))
        for part in (word[:size], word[-size:])
        if (part, pos) in entries
    ]
    return pairs.among(*np.reshape(found, (-1, 2)).astype(np.int64).T)


def differ_in_case_only(indexed: IndexedText, pairs: Pairs) -> np.ndarray:
    return _same([word.lower() for word in indexed.headwords.spellings], pairs)


def measure(indexed: IndexedText, pairs: Pairs, job: BuildJob) -> Signal:
    words = [word.lower() for word in indexed.headwords.spellings]
    first, second = pairs.first, pairs.second
    prefixes = _NEGATING.get(indexed.tokens.language, _NEGATING_ELSEWHERE).split()
    negation = re.compile(rf"^(?:{'|'.join(prefixes)})-?(?=.{{4}})|(?:less|los)$")
    own, positive = _numbered([*words, *(negation.sub("", word) for word in words)]).reshape(2, -1)
    features = {
        "negated": (positive[first] == own[second]) | (positive[second] == own[first]),
        "nested": _nested(words, indexed, pairs),
        "digits": _same([re.sub(r"\d+", "", word) for word in words], pairs),
        "head": _same([re.split("[ _-]", word)[-1] for word in words], pairs),
        "modifier": _same([re.split("[ _-]", word)[0] for word in words], pairs),
        "beginning": _in_common(words, pairs),
        "ending": _in_common([word[::-1] for word in words], pairs),
    }
    return Signal(features, {})
