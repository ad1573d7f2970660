"""How two spellings differ: in an ending, in a few letters, by a negative prefix, or by being cut short."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal

_NEGATING = {
    "en": "un in im il ir dis de non anti mis ab a",
    "de": "un in il ir des nicht miss anti",
    "nl": "on in niet anti",
    "ru": "не без бес анти",
    "fi": "epä anti",
}
_NEGATING_ELSEWHERE = "in im il ir dis des dés dé non anti"
_LETTERS = 24  # So many are compared at each end of a word.
# Two forms of one word share so many letters at the beginning, and differ in at most so many.
STEM, ENDING = 4, 4
_NOT_DIGITS, _NOT_SIGNS = re.compile(r"\D+"), re.compile(r"[^._/]+")
_NO_LETTERS = str.maketrans("", "", " -‐‑'’")


def _numbered(keys: list[Any]) -> Integers:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _same(strings: list[str], pairs: Pairs) -> NDArray[np.bool_]:
    numbers = _numbered(strings)
    return numbers.take(pairs.first) == numbers.take(pairs.second)


def _in_common(words: list[str], pairs: Pairs) -> Integers:
    """How many letters each pair has in common at the beginning."""
    letters = np.array(words, f"U{_LETTERS}").view(np.uint32).reshape(len(words), _LETTERS)
    lengths, going = np.zeros(len(pairs), np.int64), np.arange(len(pairs))
    for column in np.ascontiguousarray(letters.T):
        own = column.take(pairs.first[going])
        going = going[(own == column.take(pairs.second[going])) & (own > 0)]
        lengths[going] += 1
    return lengths


def _negated(words: list[str], language: str, pairs: Pairs) -> NDArray[np.bool_]:
    prefixes = _NEGATING.get(language, _NEGATING_ELSEWHERE).split()
    negation = re.compile(rf"^(?:{'|'.join(prefixes)})(?=.{{4}})|(?:less|los)$")
    own, positive = _numbered([*words, *(negation.sub("", word) for word in words)]).reshape(2, -1)
    first, second = pairs.first, pairs.second
    return ((positive[first] == own[second]) | (positive[second] == own[first])) & (own[first] != own[second])


def _contracted(words: list[str], pairs: Pairs, wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether the longer word has all the letters of the shorter in their order, as in "pkg"."""

    def is_within(one: str, other: str) -> bool:
        shorter, longer = sorted([one, other], key=len)
        letters = iter(longer)
        return all(letter in letters for letter in shorter)

    both = zip(pairs.first[wanted].tolist(), pairs.second[wanted].tolist(), strict=True)
    found = np.zeros(len(pairs), bool)
    found[wanted] = [is_within(words[one], words[other]) for one, other in both]
    return found


def _compounded(words: list[str], pairs: Pairs, wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Where one word begins the other, whether the rest is a word too, as in "lock" and "lockfile"."""
    known = {word for word in words if len(word) > 2}
    both = zip(pairs.first[wanted].tolist(), pairs.second[wanted].tolist(), strict=True)
    found = np.zeros(len(pairs), bool)
    found[wanted] = [
        words[one][len(words[other]) :] + words[other][len(words[one]) :] in known for one, other in both
    ]
    return found


def _alternations(words: list[str], pairs: Pairs, beginning: Integers, ending: Integers) -> Integers:
    """A number for the letters in which each pair differs, such as a final "a" against a final "c"."""
    rows = zip(pairs.first.tolist(), pairs.second.tolist(), beginning.tolist(), ending.tolist(), strict=True)
    return _numbered(
        [
            (frozenset([words[one][start : -end or None], words[other][start : -end or None]]), end > 0)
            for one, other, start, end in rows
        ]
    )


def measure(indexed: IndexedText, pairs: Pairs, likeness: Floats) -> Signal:
    """`likeness` is how alike each pair is in use. It shows which endings keep a word's meaning."""
    spellings = indexed.headwords.spellings
    words = [word.lower().translate(_NO_LETTERS) for word in spellings]
    lengths = np.array([len(word) for word in words])
    n_words = np.array([word.count(" ") for word in spellings])
    shorter, longer = np.sort([lengths.take(pairs.first), lengths.take(pairs.second)], axis=0)
    beginning = _in_common(words, pairs)
    ending = np.minimum(_in_common([word[::-1] for word in words], pairs), shorter - beginning)
    differing = longer - beginning - ending

    is_compound = _compounded(words, pairs, beginning == shorter)
    other_digits = ~_same([_NOT_DIGITS.sub("", word) for word in words], pairs)
    other_signs = ~_same([_NOT_SIGNS.sub("", word) for word in words], pairs)
    same_shape = n_words.take(pairs.first) == n_words.take(pairs.second)
    same_shape &= ~(is_compound | other_digits | other_signs)
    is_form = (beginning >= STEM) & (differing <= ENDING) & same_shape
    alternation = _alternations(words, pairs.take(is_form), beginning[is_form], ending[is_form])
    n_others = np.bincount(alternation)[alternation] - 1
    of_others = np.bincount(alternation, likeness[is_form])[alternation] - likeness[is_form]
    regularity, kept_meaning = np.zeros((2, len(pairs)), np.float32)
    regularity[is_form] = np.log1p(n_others)
    kept_meaning[is_form] = of_others / (n_others + 1)

    # A term is no longer form of its own first word.
    is_part = _same([word.lower().replace("-", " ").partition(" ")[0] for word in spellings], pairs)
    is_brief = (beginning > 0) & (1.5 * shorter <= longer) & (shorter <= 2 * STEM) & ~is_part
    features = {
        "beginning": np.log1p(beginning),
        "ending": np.log1p(ending),
        "differing in the longer": np.log1p(differing),
        "differing in the shorter": np.log1p(shorter - beginning - ending),
        "derived": is_form & (ending == 0),
        "respelt": (differing <= 2) & (beginning > 0) & (ending > 0) & (shorter > STEM) & same_shape,
        "clipped": is_brief & (beginning == shorter) & same_shape,
        "compound": is_compound,
        "contracted": _contracted(words, pairs, is_brief),
        "regularity": regularity,
        "kept meaning": kept_meaning,
        "negated": _negated(words, indexed.tokens.language, pairs),
        "other digits": other_digits,
        "other signs": other_signs,
        "other case": _same([word.lower() for word in spellings], pairs),
        "other part of speech": indexed.pos.take(pairs.first) != indexed.pos.take(pairs.second),
    }
    return Signal(features, {})
