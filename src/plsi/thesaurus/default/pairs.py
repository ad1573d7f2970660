"""The pairs of words that are worth a close look: a few hundred for each word, not all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.similarity.scorer import Floats, Positions, Scorer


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
        self._sizes = np.bincount(np.append(self.first, self.second), minlength=self.n_words)

    def __len__(self) -> int:
        return len(self.first)

    def scores(self, scorer: Scorer, n_threads: int) -> Floats:
        return scorer.pairs(self.first, self.second, n_threads)

    def sums(self, by_word: NDArray[Any]) -> Floats:
        by_word = by_word.astype(np.float32)
        return by_word.take(self.first) + by_word.take(self.second)

    def highest(self, values: Floats, n: int) -> Floats:
        """(words, n): the highest values of each word's pairs, padded with 0. Values are not negative."""
        # Such floats order as their bits do, so one sort of integers orders every word's values.
        bits = np.abs(values, dtype=np.float32).view(np.uint32)
        keys = np.concatenate([[0], self.first << 32 | bits, self.second << 32 | bits])
        keys.sort()
        ranks = np.arange(n)
        places = np.where(ranks < self._sizes[:, None], np.cumsum(self._sizes)[:, None] - ranks, 0)
        return keys.take(places).astype(np.uint32).view(np.float32)

    def matrix(self, forth: NDArray[Any], back: NDArray[Any]) -> Any:
        """A sparse words x words array of the positive values: `forth` in the first word's row."""
        parts = []
        for rows, columns, values in ((self.first, self.second, forth), (self.second, self.first, back)):
            kept = np.flatnonzero(values > 0)
            parts.append(sparse.csr_array((values[kept], (rows[kept], columns[kept])), (self.n_words,) * 2))
        return parts[0] + parts[1]
