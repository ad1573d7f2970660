"""The pairs of words that are worth a close look: a hundred or two for each word, not all of them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, offsets
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Scorer, pieces

_AT_ONCE = 1 << 20


class Pairs:
    """Distinct pairs with `first` < `second`, in order. Arrays of values have one entry per pair."""

    def __init__(self, first: NDArray[np.int32], second: NDArray[np.int32], n_words: int) -> None:
        self.first, self.second, self.n_words = first, second, n_words

    @classmethod
    def of(cls, found: Iterable[tuple[NDArray[Any], NDArray[Any]]], n_words: int) -> "Pairs":
        """From words with a row of partners each, padded with -1."""
        parts = [np.empty(0, np.int64)]
        for words, partners in found:
            own = np.broadcast_to(words[:, None], partners.shape)
            parts.append(cls._keys(own, partners, n_words)[(partners >= 0) & (partners != own)])
        keys = np.concatenate(parts)
        del parts
        keys.sort()
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        first, second = np.divmod(keys[is_first], n_words)
        return cls(first.astype(np.int32), second.astype(np.int32), n_words)

    @staticmethod
    def _keys(one: NDArray[Any], other: NDArray[Any], n_words: int) -> Integers:
        return np.minimum(one, other).astype(np.int64) * n_words + np.maximum(one, other)

    def keys_of(self, one: NDArray[Any], other: NDArray[Any]) -> Integers:
        """An integer for each pair, in either order. Those of these pairs rise."""
        return self._keys(one, other, self.n_words)

    def places(self, one: NDArray[Any], other: NDArray[Any]) -> tuple[NDArray[np.bool_], Integers]:
        """Which of the pairs given are among these, and where those are."""
        own, wanted = (
            np.append(self.keys_of(self.first, self.second), self.n_words**2),
            self.keys_of(one, other),
        )
        places = np.searchsorted(own, wanted)
        found = own[places] == wanted
        return found, places[found]

    def among(self, one: NDArray[Any], other: NDArray[Any]) -> NDArray[np.bool_]:
        """Which of these are among the pairs given."""
        found = np.zeros(len(self), bool)
        found[self.places(one, other)[1]] = True
        return found

    def __len__(self) -> int:
        return len(self.first)

    def take(self, which: NDArray[Any] | slice) -> "Pairs":
        return Pairs(self.first[which], self.second[which], self.n_words)

    def scores(self, scorer: Scorer, n_threads: int) -> Floats:
        scores = np.empty(len(self), np.float32)
        for piece in pieces(len(self), _AT_ONCE):
            scores[piece] = scorer.pairs(
                self.first[piece].astype(np.int64), self.second[piece].astype(np.int64), n_threads
            )
        return scores

    @cached_property
    def _by_word(self) -> tuple[Integers, NDArray[np.int32]]:
        """Where each word's pairs start, and their numbers, in the order of its partners."""
        from scipy import sparse

        shape, indptr = (self.n_words,) * 2, offsets(np.bincount(self.first, minlength=self.n_words))
        upper = sparse.csr_array(
            (np.arange(1, len(self) + 1, dtype=np.int32), self.second, indptr.astype(np.int32)), shape
        )
        both = upper + upper.T
        return both.indptr.astype(np.int64), both.data - 1

    def highest(self, values: NDArray[Any], n: int, n_threads: int) -> Floats:
        """(words, n): the highest values of each word's pairs, padded with 0."""
        indptr, numbers = self._by_word
        return Lists.of_runs(indptr, values.take(numbers), n, n_threads).scores

    def best(self, values: Floats, n: int | Integers, n_threads: int) -> NDArray[np.bool_]:
        """Which pairs have a positive value that is among the `n` highest of either word.

        `n` is one number for all the words, or one for each.
        """
        floors = self.highest(values, int(np.max(n)), n_threads)[np.arange(self.n_words), n - 1]
        return (values > 0) & (values >= np.minimum(floors.take(self.first), floors.take(self.second)))

    def matrix(self, values: Floats) -> Csr:
        """Words x words, symmetric."""
        indptr, numbers = self._by_word
        own = np.arange(self.n_words, dtype=np.int32).repeat(np.diff(indptr))
        partners = (self.first + self.second).take(numbers) - own
        return Csr(indptr, partners, values.take(numbers), self.n_words)
