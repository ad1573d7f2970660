"""Pairs that are alike in use, but that a search should not take for synonyms."""

import re

import numpy as np
from numpy.typing import NDArray

from plsi.export.function_words import function_word_test
from plsi.similarity.entries import PARTS_OF_SPEECH, Entries
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords

# The default recipe of format 1 overrates words that were seen a few times, as most of a small corpus's are.
_LEAST_COUNT = 12
VAGUE_VERBS = 10  # and at most one verb in so many
_VERB = PARTS_OF_SPEECH.index("VERB")
_IDENTIFIER = re.compile(r"[\d_]|\w\w\.\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")  # max_age, os.path, useState, SQLite


def screened(source: SimilarWords, pairs: WordPairs) -> WordPairs:
    related = source.related_pairs
    if related is None:
        return pairs[~_is_doubtful(source, pairs)]
    return without_function_words(source, pairs[~(may_be_opposite(pairs, related) | is_rash(source, pairs))])


def is_rash(source: SimilarWords, pairs: WordPairs) -> NDArray[np.bool_]:
    """Which are guessed synonyms of an identifier, or of one of the commonest verbs.

    An identifier names one thing, and what is like it names another. "use" and "make" have so many senses
    that no synonym holds for most of their uses.
    """
    identifiers = [word for word in pairs.members() if _IDENTIFIER.search(source.lexicon.words[word])]
    is_vague = pairs.touching(_commonest_verbs(source.entries)) & (pairs.pos == _VERB)
    return (pairs.touching(identifiers) | is_vague) & pairs.having("synonym") & (pairs.confidence < 1)


def _commonest_verbs(entries: Entries) -> NDArray[np.int32]:
    verbs = np.flatnonzero(entries.pos == _VERB)
    if entries.counts is not None:
        verbs = verbs[np.argsort(-entries.counts[verbs], kind="stable")]
    return entries.word[verbs[: min(VAGUE_VERBS, len(verbs) // VAGUE_VERBS)]]


def without_function_words(source: SimilarWords, pairs: WordPairs) -> WordPairs:
    is_function_word, words = function_word_test(source.language), source.lexicon.words
    return pairs[~pairs.touching([word for word in pairs.members() if is_function_word(words[word])])]


def may_be_opposite(pairs: WordPairs, related: WordPairs) -> NDArray[np.bool_]:
    """With any confidence, and in any part of speech: no synonym does a search more harm."""
    return np.isin(pairs.keys(), related.keys()[related.having("opposite")])


def _is_doubtful(source: SimilarWords, pairs: WordPairs) -> NDArray[np.bool_]:
    """Which pairs the corpus joins ("north and south"), are a term and a part of it, or have a rare word."""
    words = [f" {word.lower()} " for word in source.lexicon.words]
    both = zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True)
    doubtful = np.array([words[a] in words[b] or words[b] in words[a] for a, b in both], bool)
    if source.scorer.calibrated and source.frequencies is not None:
        doubtful |= pairs.touching(np.flatnonzero(source.frequencies < _LEAST_COUNT))
    return doubtful | source.coordinated(pairs.heads, pairs.tails)
