"""Pairs that are alike in use, but that a search should not take for synonyms."""

import numpy as np
from numpy.typing import NDArray

from plsi.export.function_words import function_word_test
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords


def screened(source: SimilarWords, pairs: WordPairs) -> WordPairs:
    related = source.related_pairs
    if related is None:
        # Without relations, only their use tells that "north and south" or a term and its part differ.
        return pairs[~(source.coordinated(pairs.heads, pairs.tails) | _is_term_and_part(source, pairs))]
    return without_function_words(source, pairs[~may_be_opposite(pairs, related)])


def without_function_words(source: SimilarWords, pairs: WordPairs) -> WordPairs:
    """A specification's MUST and MAY are used alike, and no search may put one for the other."""
    is_function_word, words = function_word_test(source.language), source.lexicon.words
    return pairs[~pairs.touching([word for word in pairs.members() if is_function_word(words[word])])]


def may_be_opposite(pairs: WordPairs, related: WordPairs) -> NDArray[np.bool_]:
    """With any confidence, and in any part of speech: no synonym does a search more harm."""
    return np.isin(pairs.keys(), related.keys()[related.having("opposite")])


def _is_term_and_part(source: SimilarWords, pairs: WordPairs) -> NDArray[np.bool_]:
    words = [f" {word.lower()} " for word in source.lexicon.words]
    both = zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True)
    return np.array([words[a] in words[b] or words[b] in words[a] for a, b in both], bool)
