"""Spellings that differ only in a hyphen or a blank: "top up", "top-up" and "topup"."""

import re

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words._shapes import Has
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.words import Words

# To re-sign is not to resign, nor is a co-op a coop; and 1-2 is not 12.
_JOINT = re.compile(r"(?<=[^\W\d])(?<!\bre)(?<!\bco)[- ](?=\w)", re.IGNORECASE)
_PARTICLES = "up down in out on off over back".split()


def solid(spelling: str) -> str:
    """What all those spellings have in common. A word in capitals keeps them: "US" is not "us"."""
    return spelling if spelling.isupper() and spelling.isalpha() else _JOINT.sub("", spelling).lower()


def spaced_spellings(words: Words, of_types: NDArray[np.bool_]) -> list[Phrase]:
    """The runs of words that would spell the words of those types: at a hyphen, or before a particle."""
    wanted = np.unique(words.of_type[of_types])
    strings = words.strings.lower[words.string[wanted]]
    parts = [
        _JOINT.split(text) for text in words.strings.spell(strings[words.strings.have(Has.HYPHEN)[strings]])
    ]
    for particle in _PARTICLES if words.tokens.language == "en" else ():
        ending = strings[
            words.strings.end_in(strings, particle) & (words.strings.lengths[strings] > len(particle) + 2)
        ]
        parts += [[text.removesuffix(particle), particle] for text in words.strings.spell(ending)]
    found = iter(words.find(part for own in parts for part in own).tolist())
    phrases = [tuple(next(found) for _ in own) for own in parts]
    return [phrase for phrase in phrases if len(phrase) > 1 and all(phrase)]
