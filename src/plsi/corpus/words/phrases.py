"""Find given words and runs of words: in the corpus that they came from, and in any other text."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words import _trie
from plsi.matrix.rows import Integers, offsets

Phrase = tuple[int, ...]  # word ids


class Spans(NamedTuple):
    """Things that stand in the stream, each from its start to just before its end."""

    ids: NDArray[np.int32]
    starts: Integers
    ends: Integers

    @classmethod
    def joined(cls, parts: Sequence["Spans"]) -> "Spans":
        nothing = np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, np.int64)
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def take(self, which: NDArray[Any] | slice) -> "Spans":
        return Spans(self.ids[which], self.starts[which], self.ends[which])

    def in_order(self) -> "Spans":
        """By their starts, the shorter first."""
        return self.take(np.argsort(self.starts * 16 + (self.ends - self.starts).clip(max=15), kind="stable"))


class PhraseFinder:
    """Finds phrases in a text of word ids, which must all be below `n_words`.

    The id of a span is the place of its phrase in `phrases`.
    """

    def __init__(self, phrases: Sequence[Phrase], n_words: int) -> None:
        lengths = np.fromiter(map(len, phrases), np.int64)
        words = np.fromiter(chain.from_iterable(phrases), np.int64)
        starts = offsets(lengths)[:-1]
        nodes = words[starts]
        edges = np.empty(0, np.int64)  # each is its node times `n_words`, plus its word
        for depth in range(1, lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > depth)
            new, which = np.unique(
                nodes[longer] * n_words + words[starts[longer] + depth], return_inverse=True
            )
            nodes[longer] = n_words + len(edges) + which
            edges = np.append(edges, new)
        phrase_of_node = np.full(n_words + len(edges), -1, np.int32)
        phrase_of_node[nodes] = np.arange(len(phrases))
        first_edge = offsets(np.bincount(edges // n_words, minlength=len(phrase_of_node)))
        self._trie = first_edge, (edges % n_words).astype(np.int32), phrase_of_node

    def find(self, words: NDArray[np.int32], offset: int = 0) -> Spans:
        """Every occurrence, nested ones too, the shortest first. `words` begin at `offset` in the stream."""
        found, n = _trie.match(words, *self._trie, False, len(words))
        if n > len(words):
            found, n = _trie.match(words, *self._trie, False, n)
        found = found[:n]
        return _spans(found[np.argsort(found[:, 2] - found[:, 1], kind="stable")], offset)

    def longest(self, words: NDArray[np.int32], offset: int = 0) -> Spans:
        """The text as one reads it: the longest phrase at each place, and then whatever follows that."""
        found, n = _trie.match(words, *self._trie, True, len(words))
        return _spans(found[:n], offset)


def _spans(rows: Integers, offset: int) -> Spans:
    return Spans(rows[:, 0].astype(np.int32), rows[:, 1] + offset, rows[:, 2] + offset)
