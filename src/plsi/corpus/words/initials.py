"""Whether the letters of a short form can be read off a run of words, and off which."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plsi.scripts import without_accents

# What each liberty costs, and what a short form may spend. Chosen on Python's manual.
NEXT_LETTER, INNER_LETTER = 0.4, 0.8  # the y of PyPI; the N of DNA
SKIPPED_SLIGHT, SKIPPED_PART, SKIPPED_WORD = 0.1, 0.5, 1.5  # "of"; the "based" of "hash-based"; any other
BUDGET, BUDGET_A_LETTER = 0.2, 0.47
_NO_BEGINNINGS = frozenset(["the", "of", "and", "a", "an", "de", "der", "die", "und", "et"])
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_NUMERONYM = re.compile(r"(\w)(\d\d)(\w)")


class Fit(NamedTuple):
    start: int
    end: int
    n_words: int  # with the parts of hyphenated ones
    is_plain: bool  # every letter is an initial, and only such words as "of" give none
    is_whole: bool  # the long form is all the words that there were


class _Part(NamedTuple):
    text: str
    token: int
    skipping: float


def fit_of(
    short: str, forms: Sequence[str], is_slight: Sequence[bool], from_start: bool, to_end: bool
) -> Fit | None:
    """The run of `forms` that gives the letters of `short` most plainly, if any does.

    It begins with the first form if `from_start`, though an article may come first, and ends with the last if
    `to_end`, though one word may follow it, as in "end-of-file condition (EOF)".
    """
    if (numeronym := _NUMERONYM.fullmatch(short.lower())) and (word := forms[-1].lower()):
        is_right = (word[0], str(len(word) - 2), word[-1]) == numeronym.groups()
        return Fit(len(forms) - 1, len(forms), 1, False, False) if is_right else None
    letters = "".join(filter(str.isalnum, without_accents(short))).lower()
    if letters[0] not in without_accents(" ".join(forms[:3] if from_start else forms)).lower():
        return None
    parts = [
        _Part(text.lower(), token, SKIPPED_SLIGHT if slight else SKIPPED_PART if at else SKIPPED_WORD)
        for token, (form, slight) in enumerate(zip(forms, is_slight, strict=True))
        for at, text in enumerate(_PART.findall(without_accents(form)))
    ]
    fits = []
    for first, part in enumerate(parts):
        if from_start and any(one.skipping > SKIPPED_SLIGHT for one in parts[:first]):
            break
        is_first = not first or parts[first - 1].token != part.token
        if is_first and _begins(part.text, letters[0]) and (part.text not in _NO_BEGINNINGS or from_start):
            fits += _readings(letters, parts, first, to_end)
    for cost, first, last in sorted(fits, key=lambda fit: (fit[0], -fit[1]))[:1]:
        start, end = parts[first].token, parts[last].token + 1
        long = " ".join(forms[start:end])
        is_code = end == start + 1 and long.isupper()  # a ticker, as in "GEC (GECL.L)"
        if (
            len(long) > len(letters) + 2
            and short.lower() not in re.split(r"[\W_]", long.lower())
            and not is_code
        ):
            is_whole = not first and parts[-1].token < end
            n_words = sum(one.token in range(start, end) for one in parts)
            return Fit(start, end, n_words, cost < NEXT_LETTER, is_whole)
    return None


def _begins(text: str, letter: str) -> bool:
    return text[0] == letter or (letter == "x" and text.startswith("ex"))


def _readings(letters: str, parts: Sequence[_Part], first: int, to_end: bool) -> list[tuple[float, int, int]]:
    """(cost, first part, last part) of the ways to read `letters` from part `first` on."""
    budget, readings = BUDGET + BUDGET_A_LETTER * len(letters), []
    costs = {0: 0.0}  # by how many letters are read
    for last in range(first, len(parts)):
        text, _, skipping = parts[last]
        following = {done: cost + skipping for done, cost in costs.items() if done}
        for done, cost in costs.items():
            at = int(text[0] != letters[done]) if _begins(text, letters[done]) else -1
            while at >= 0:
                done += 1
                if done == len(letters):
                    rest = parts[last + 1 :]
                    left = sum(one.skipping for one in rest if to_end or one.token == parts[last].token)
                    if cost + left <= budget and (left < SKIPPED_WORD or cost < NEXT_LETTER):
                        readings.append((cost + left, first, last))
                    break
                following[done] = min(cost, following.get(done, cost))
                found = text.find(letters[done], at + 1)
                cost, at = cost + (NEXT_LETTER if found == at + 1 else INNER_LETTER), found
        costs = {done: cost for done, cost in following.items() if cost <= budget}
        if not costs:
            break
    return readings
