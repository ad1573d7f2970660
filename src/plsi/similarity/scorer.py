"""What scores pairs of words. A thesaurus or a network holds one scorer, and knows nothing of its method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.similarity.lists import Floats, Lists

Positions = NDArray[np.int64]  # of words: C-contiguous and in range, which the caller has checked
_BLOCK_SIZE = 1 << 21  # similarities held at a time


def pieces(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


class Scorer(ABC):
    kind: ClassVar[str]
    n_words: int
    calibrated = False  # whether a score means the same for every word and corpus

    @abstractmethod
    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        """The similarity of each pair."""

    def block(self, rows: Positions, n_threads: int) -> Floats:
        """A new array of the similarities of `rows` to every word, as `pairs` gives them."""
        everyone = np.tile(np.arange(self.n_words, dtype=np.int64), len(rows))
        return self.pairs(rows.repeat(self.n_words), everyone, n_threads).reshape(len(rows), self.n_words)

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        """For each of `rows`, the `n` other words of `among` (sorted) with the highest positive similarity.

        Ties go to the lower position. A short list is padded with position -1 and similarity 0.
        """
        lists = Lists.empty(len(rows), n)
        excluded = np.ones(self.n_words, bool)
        excluded[among] = False
        for piece in pieces(len(rows), max(n_threads, _BLOCK_SIZE // self.n_words)):
            block = self.block(rows[piece], n_threads)
            block[np.arange(len(block)), rows[piece]] = 0
            if len(among) < self.n_words:
                np.copyto(block, 0, where=excluded)
            lists.ids[piece], lists.scores[piece] = Lists.largest(block, n, min(n_threads, len(block)))
        return lists

    @abstractmethod
    def vectors(self) -> Floats:
        """One row per word, whose cosines follow the similarities as closely as is practical."""

    @abstractmethod
    def members(self, name: str) -> dict[str, Any]:
        """What to save, under `name` and `name/...`."""

    @classmethod
    @abstractmethod
    def from_archive(cls, archive: Archive, name: str) -> "Scorer":
        """Undo `members`. Raises ValueError for anything that a kernel could not safely be given."""
