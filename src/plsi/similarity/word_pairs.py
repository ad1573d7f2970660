"""One-way pairs of words, as columns: what exports and the page choose from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.similarity.entries import PARTS_OF_SPEECH
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import Positions

_WORD_BITS = 30


def pair_keys(heads: Positions, tails: Positions) -> NDArray[np.int64]:
    """One number for each pair of words."""
    return heads << _WORD_BITS | tails


@dataclass(frozen=True)
class WordPairs:
    """Two words can be a pair once in each part of speech."""

    heads: Positions
    tails: Positions
    pos: NDArray[np.int64]  # of the head, in PARTS_OF_SPEECH
    scores: Floats  # by which they rank
    relation: NDArray[np.object_]  # what the tail is to the head, such as "opposite"; or ""
    confidence: Floats  # of the relation
    reason: NDArray[np.object_]  # for it

    @classmethod
    def of(cls, heads: ArrayLike, tails: ArrayLike, pos: ArrayLike, scores: Floats) -> "WordPairs":
        """With no relation."""
        heads, tails, pos = (np.asarray(column, np.int64) for column in (heads, tails, pos))
        blank = np.full(len(heads), "", object)
        return cls(heads, tails, pos, scores, blank, np.zeros(len(heads), np.float32), blank)

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, which: NDArray[Any] | slice) -> "WordPairs":
        return WordPairs(*(column[which] for column in vars(self).values()))

    def __add__(self, other: "WordPairs") -> "WordPairs":
        return WordPairs(*map(np.append, vars(self).values(), vars(other).values()))

    def keys(self) -> NDArray[np.int64]:
        return pair_keys(self.heads, self.tails)

    def entry_keys(self) -> NDArray[np.int64]:
        """As `keys`, but different for each part of speech."""
        return self.keys() * len(PARTS_OF_SPEECH) + self.pos

    def members(self) -> list[int]:
        """The words that are in some pair."""
        return np.flatnonzero(np.bincount(np.append(self.heads, self.tails))).tolist()

    def having(self, *relations: str) -> NDArray[np.bool_]:
        return np.isin(self.relation, relations)

    def touching(self, words: ArrayLike) -> NDArray[np.bool_]:
        """Which pairs have one of `words`, on either side."""
        return np.isin(self.heads, words) | np.isin(self.tails, words)

    def ranked(self) -> "WordPairs":
        """By head, and then best first."""
        return self[np.lexsort((-self.scores, self.heads))]

    def first_of_each(self, keys: NDArray[np.int64]) -> "WordPairs":
        return self[np.sort(np.unique(keys, return_index=True)[1])]

    def merged(self) -> "WordPairs":
        """Ranked, and each pair of words once, in the part of speech where it scores best."""
        ranked = self.ranked()
        return ranked.first_of_each(ranked.keys())

    def mutual(self) -> "WordPairs":
        """Those whose reverse is a pair too."""
        return self[np.isin(pair_keys(self.tails, self.heads), self.keys())]

    def top(self, n: int) -> "WordPairs":
        """The first `n` of each head, if they are ranked."""
        return self[np.arange(len(self)) - np.searchsorted(self.heads, self.heads) < n]

    def ranks_in_entry(self) -> NDArray[np.int64]:
        """From 0, if they are sorted by head and part of speech."""
        entries = self.heads * len(PARTS_OF_SPEECH) + self.pos
        return np.arange(len(self)) - np.searchsorted(entries, entries)

    def labelled(self, related: "WordPairs") -> "WordPairs":
        """With the relations of `related`, which has no pair twice in one part of speech."""
        _, own, theirs = np.intersect1d(self.entry_keys(), related.entry_keys(), return_indices=True)
        labels = {name: vars(self)[name].copy() for name in ("relation", "confidence", "reason")}
        for name, column in labels.items():
            column[own] = vars(related)[name][theirs]
        return replace(self, **labels)

    def by_head(self) -> Iterator[tuple[int, slice]]:
        """Each head, and where its pairs are, if they stand together."""
        bounds = np.flatnonzero(np.diff(self.heads, prepend=-1, append=-1))
        spans = (slice(*span) for span in pairwise(bounds.tolist()))
        return zip(self.heads[bounds[:-1]].tolist(), spans, strict=True)
