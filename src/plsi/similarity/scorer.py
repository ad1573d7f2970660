"""What scores pairs of words. A thesaurus holds one scorer, and knows nothing of its method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.runtime import kernels

Positions = NDArray[np.int64]  # of words: C-contiguous and in range, which the caller has checked
Floats = NDArray[np.float32]
Lists = tuple[NDArray[np.int32], Floats]

# A saved scorer names its kind: (module, class).
KINDS = {
    "dense": ("plsi.similarity.dense", "DenseScorer"),
    "listed": ("plsi.similarity.listed", "ListedScorer"),
    "sparse": ("plsi.similarity.sparse", "SparseScorer"),
}
_BLOCK_SIZE = 1 << 21  # similarities held at a time


def pieces(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def empty_lists(count: int, n: int) -> Lists:
    return np.full((count, n), -1, np.int32), np.zeros((count, n), np.float32)


class Scorer(ABC):
    kind: ClassVar[str]
    n_words: int

    @abstractmethod
    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        """The similarity of each pair."""

    @abstractmethod
    def block(self, rows: Positions, n_threads: int) -> Floats:
        """A new array of the similarities of `rows` to every word, as `pairs` gives them."""

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        """For each of `rows`, the `n` other words of `among` (sorted) with the highest positive similarity.

        Ties go to the lower position. A short list is padded with position -1 and similarity 0.
        """
        ids, scores = empty_lists(len(rows), n)
        barred = np.ones(self.n_words, bool)
        barred[among] = False
        for piece in pieces(len(rows), max(n_threads, _BLOCK_SIZE // self.n_words)):
            block = self.block(rows[piece], n_threads)
            block[np.arange(len(block)), rows[piece]] = 0
            if len(among) < self.n_words:
                np.copyto(block, 0, where=barred)
            kernels.neighbours.select(block, ids[piece], scores[piece], min(n_threads, len(block)))
        return ids, scores

    @abstractmethod
    def vectors(self) -> Floats:
        """One row per word, whose cosines follow the similarities as closely as is practical."""

    @abstractmethod
    def members(self, name: str) -> dict[str, Any]:
        """What to save: under `name`, a description that holds the `kind`; arrays under `name/...`."""

    @classmethod
    @abstractmethod
    def from_archive(cls, archive: Archive, name: str) -> "Scorer":
        """Undo `members`. Raises ValueError for anything that a kernel could not safely be given."""


def load_scorer(archive: Archive, name: str) -> Scorer:
    module, class_name = KINDS[archive.json(name)["kind"]]
    return getattr(import_module(module), class_name).from_archive(archive, name)
