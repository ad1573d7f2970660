"""Find given runs of words in the stream."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.matrix.rows import Integers

Phrase = tuple[int, ...]  # two word ids or more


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
    """A trie. Its nodes are numbered after the words, which are its first level."""

    def __init__(self, phrases: Sequence[Phrase], n_words: int) -> None:
        self._n_words, self._edges = n_words, Counter()
        lengths = np.fromiter(map(len, phrases), np.int64)
        self._depth = int(lengths.max(initial=2))
        table = np.array([phrase + (0,) * (self._depth - len(phrase)) for phrase in phrases], np.int64)
        table = table.reshape(-1, self._depth)
        self._is_first, self._is_second = (np.bincount(table[:, i], minlength=n_words) > 0 for i in (0, 1))
        nodes = table[:, 0].copy()
        for level in range(1, self._depth):
            longer = lengths > level
            nodes[longer] = n_words + self._edges.number(nodes[longer] * n_words + table[longer, level])
        self._phrase_of_edge = np.full(len(self._edges), -1, np.int32)
        self._phrase_of_edge[nodes - n_words] = np.arange(len(phrases))

    def find(self, words: NDArray[np.int32], offset: int) -> Spans:
        """Every occurrence, nested ones too. `words` begin at `offset` in the stream, and end in 0."""
        starts = np.flatnonzero(self._is_first.take(words[:-1]) & self._is_second.take(words[1:]))
        nodes, found = words[starts].astype(np.int64), []
        for level in range(1, self._depth):
            edges = self._edges.find(nodes * self._n_words + words[starts + level])
            starts, edges = starts[edges >= 0], edges[edges >= 0]
            phrases, nodes = self._phrase_of_edge[edges], edges + self._n_words
            whole = starts[phrases >= 0] + offset
            found.append(Spans(phrases[phrases >= 0], whole, whole + level + 1))
        return Spans.joined(found)
