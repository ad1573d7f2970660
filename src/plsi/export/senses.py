"""The neighbours of ambiguous words, by sense."""

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords


def sense_pairs(source: SimilarWords, n: int) -> tuple[WordPairs, NDArray[np.int64]]:
    """Each ambiguous entry with the `n` most typical words of each sense; and the number of that sense."""
    senses = [
        np.column_stack(np.broadcast_arrays(entry, group[:n], number))
        for entry, groups in source.ambiguous.items()
        for number, group in enumerate(groups)
    ]
    first, second, numbers = np.concatenate([np.empty((0, 3), np.int64), *senses]).T.copy()
    word, scores = source.entries.word, source.scorer.pairs(first, second, 1)
    return WordPairs.of(word[first], word[second], source.entries.pos[first], scores), numbers


def senses_of(source: SimilarWords, pairs: WordPairs) -> NDArray[np.int64]:
    """The number of each pair's sense. A pair that no sense lists goes with the first, the weightiest."""
    listed, numbers = sense_pairs(source, len(source))
    _, own, theirs = np.intersect1d(pairs.entry_keys(), listed.entry_keys(), return_indices=True)
    senses = np.zeros(len(pairs), np.int64)
    senses[own] = numbers[theirs]
    return senses
