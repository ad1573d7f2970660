"""Spellings that differ only in a hyphen or a blank: "top up", "top-up" and "topup"."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words._shapes import Has
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.words import Words
from plsi.lexicon import JOINT, solid

_PARTICLES = "up down in out on off over back".split()
_LEAST_VERB = 3  # letters


def joined_spellings(spellings: Sequence[str]) -> list[str]:
    """A key that is the same for all those spellings. Letter case alone still parts "US" from "us"."""
    known = set(spellings)
    return [one if one.isalpha() and one.lower() in known else solid(one) for one in spellings]


def spaced_spellings(words: Words, of_types: NDArray[np.bool_]) -> dict[Phrase, str]:
    """The runs of words that would spell a word of those types, cut at its hyphens or before a particle."""
    strings = words.strings
    wanted = strings.lower[words.string[np.unique(words.of_type[of_types])]]
    parts = {text: JOINT.split(text) for text in strings.spell(wanted[strings.have(Has.HYPHEN)[wanted]])}
    for particle in _PARTICLES if words.tokens.language == "en" else ():
        fits = strings.end_in(wanted, particle) & (strings.lengths[wanted] >= len(particle) + _LEAST_VERB)
        for text in strings.spell(wanted[fits]):
            parts.setdefault(text, [text.removesuffix(particle), particle])
    found = iter(words.find(chain.from_iterable(parts.values())).tolist())
    phrases = {tuple(islice(found, len(own))): text for text, own in parts.items()}
    return {phrase: text for phrase, text in phrases.items() if len(phrase) > 1 and all(phrase)}
