"""The pairs of words that are worth a close look: a few hundred for each word, not all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.similarity.lists import Lists
from plsi.similarity.scorer import Floats, Positions, Scorer

_CORE = 1000  # at least this many words count as common


class Pairs:
    """Distinct pairs with `first` < `second`, in order. Arrays of values have one entry per pair."""

    def __init__(self, found: Sequence[tuple[Positions, NDArray[np.int32]]], barred: Positions) -> None:
        """`found` holds words with their partners, padded with -1. No word is paired with its `barred`."""
        self.n_words = len(barred)
        own = np.concatenate([words.repeat(ids.shape[1]) for words, ids in found])
        other = np.concatenate([ids.ravel() for _, ids in found])
        wanted = (other >= 0) & (other != barred[own]) & (own != barred[other])
        keys = (np.minimum(own, other) << 32 | np.maximum(own, other))[wanted]
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        self.first, self.second = keys >> 32, keys & 0xFFFFFFFF
        numbers = np.arange(1, len(keys) + 1, dtype=np.int32)
        by_word = self.matrix(numbers, numbers)
        self._indptr, self._numbers = by_word.indptr.astype(np.int64), by_word.data - 1

    def __len__(self) -> int:
        return len(self.first)

    def scores(self, scorer: Scorer, n_threads: int) -> Floats:
        return scorer.pairs(self.first, self.second, n_threads)

    def sums(self, by_word: NDArray[Any]) -> Floats:
        by_word = by_word.astype(np.float32)
        return by_word.take(self.first) + by_word.take(self.second)

    def highest(self, values: Floats, n: int) -> Floats:
        """(words, n): the highest values of each word's pairs, padded with 0. Values are not negative."""
        return Lists.of_runs(self._indptr, values.take(self._numbers), n).scores

    def matrix(self, forth: NDArray[Any], back: NDArray[Any]) -> Any:
        """A sparse words x words array of the positive values: `forth` in the first word's row."""
        parts = []
        for rows, columns, values in ((self.first, self.second, forth), (self.second, self.first, back)):
            kept = np.flatnonzero(values > 0)
            parts.append(sparse.csr_array((values[kept], (rows[kept], columns[kept])), (self.n_words,) * 2))
        return parts[0] + parts[1]


def propose(
    classes: Scorer, contexts: Scorer, letters: Scorer, barred: NDArray[np.int64], n_threads: int
) -> Pairs:
    """Each word with its nearest by each scorer. The commonest third of the words come first.

    Those are searched apart, as rare words would crowd them out, and deeper, as they have more relatives.
    """
    everyone = np.arange(classes.n_words)
    common, rare = np.split(everyone, [max(_CORE, len(everyone) // 3)])
    searches = [
        (classes, common, 200, common),
        (contexts, common, 150, common),
        (classes, rare, 60, common),
        (classes, rare, 25, rare),
        (contexts, everyone, 40, everyone),
        (letters, everyone, 8, everyone),
    ]
    found = [
        (rows, scorer.top(rows, n, among, n_threads)[0]) for scorer, rows, n, among in searches if len(rows)
    ]
    return Pairs(found, barred)
