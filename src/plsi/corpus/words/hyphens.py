"""Spellings that differ only in a hyphen or a blank: "top up", "top-up" and "topup"."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words._shapes import Has
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.words import Words
from plsi.lexicon import JOINT, solid

_PARTICLES = "up down in out on off over back".split()


def joined_spellings(spellings: Sequence[str]) -> list[str]:
    """A key that is the same for all those spellings. Letter case alone still parts "US" from "us"."""
    known = set(spellings)
    return [one if one.isalpha() and one.lower() in known else solid(one) for one in spellings]


def spaced_spellings(words: Words, of_types: NDArray[np.bool_]) -> list[Phrase]:
    """The runs of words that would spell the words of those types: at a hyphen, or before a particle."""
    wanted = np.unique(words.of_type[of_types])
    strings = words.strings.lower[words.string[wanted]]
    parts = [
        JOINT.split(text) for text in words.strings.spell(strings[words.strings.have(Has.HYPHEN)[strings]])
    ]
    for particle in _PARTICLES if words.tokens.language == "en" else ():
        ending = strings[
            words.strings.end_in(strings, particle) & (words.strings.lengths[strings] > len(particle) + 2)
        ]
        parts += [[text.removesuffix(particle), particle] for text in words.strings.spell(ending)]
    found = iter(words.find(part for own in parts for part in own).tolist())
    phrases = [tuple(next(found) for _ in own) for own in parts]
    return [phrase for phrase in phrases if len(phrase) > 1 and all(phrase)]
