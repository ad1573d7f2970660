"""A network's similarities: the cosines of its words' profiles, or a list for each word."""

from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.model.linear import inner_products, multiply, whitener
from plsi.runtime import kernels
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer, pieces
from plsi.similarity.sparse import VECTOR_SIZE, SparseScorer

_HOLDERS = 40  # With so many words for each associate, a search finds over 99% of the exact top 10.
_PLACING = 50  # A word's vector is placed by so many of its neighbours.
_CELLS = 1 << 22  # So many entries of the lists are compared at a time.


def _reduced(rows: Csr, columns: Csr) -> Floats:
    """The `rows` in about their leading singular vectors, after one round of subspace iteration."""
    n, n_threads = rows.shape[0], resolve_threads()
    if n <= VECTOR_SIZE:
        return multiply(rows, np.eye(n, dtype=np.float32), n_threads)[:, :n]
    start = np.random.default_rng(0).random((n, VECTOR_SIZE), np.float32) - 0.5
    basis = multiply(columns, multiply(rows, start, n_threads), n_threads)[:, :VECTOR_SIZE]
    reduced = multiply(rows, basis, n_threads)[:, :VECTOR_SIZE]
    return inner_products(reduced, whitener(basis, n_threads), n_threads)


class Profiles(SparseScorer):
    """A word's profile is its strongest associates, and itself. Any two words can be compared."""

    def vectors(self) -> Floats:
        return _reduced(self.weights, self._by_context)

    def likely_nearest(self, n: int, n_threads: int) -> Lists:
        """Each word's `n` nearest, among the words that have one of its associates most strongly."""
        own, holders = self.weights, Lists.of(self._by_context, _HOLDERS, n_threads).matrix()
        everyone, found = np.arange(self.n_words, dtype=np.int64), Lists.empty(self.n_words, n)
        arrays = own.indptr, own.indices, own.data, holders.indptr, holders.indices, holders.data
        kernels.neighbours.sparse_top(*arrays, everyone, self.n_words, *found, n_threads)
        others = found.ids.clip(0).ravel().astype(np.int64)
        exact = self.pairs(everyone.repeat(n), others, n_threads).reshape(-1, n) * (found.ids >= 0)
        places, scores = Lists.largest(exact, n, n_threads)
        return Lists(np.where(places >= 0, np.take_along_axis(found.ids, places, 1), -1), scores)

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "Profiles":
        weights = SparseScorer.from_archive(archive, name).weights
        if weights.shape[0] != weights.n_columns:
            raise ValueError("the profiles do not match the words")
        return cls(weights, hindle=False)


class Neighbours(Scorer):
    """A pair that is in neither word's list has 0."""

    kind = "neighbours"

    def __init__(self, lists: Lists) -> None:
        self.lists, self.n_words = lists, len(lists.ids)

    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        ids, scores = self.lists
        found = np.empty(len(first), np.float32)
        for piece in pieces(len(first), 1 + _CELLS // ids.shape[1]):
            both = np.stack([first[piece], second[piece]])
            listed = ids[both] == both[::-1, :, None]
            found[piece] = (scores[both] * listed).max(axis=(0, 2))
        return np.where(first == second, scores.max(), found)

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        ids, scores = self.lists.ids[rows], self.lists.scores[rows]
        if len(among) == self.n_words:
            return Lists(ids, scores).cut(n)
        places, scores = Lists.largest(scores * np.isin(ids, among), n)
        return Lists(np.where(places >= 0, np.take_along_axis(ids, places, 1), -1), scores)

    def vectors(self) -> Floats:
        """Words are placed by the neighbours that they share."""
        ids, scores = self.lists.cut(_PLACING)
        relative = scores / np.maximum(scores[:, :1], 1e-30)
        weights = relative / np.sqrt(np.arange(1, _PLACING + 1))
        own = np.arange(self.n_words, dtype=np.int32)[:, None]
        links = Lists(
            np.hstack([own, ids]), np.hstack([2 * weights[:, :1], weights], dtype=np.float32)
        ).matrix()
        return _reduced(links, links.transposed(1))

    def members(self, name: str) -> dict[str, Any]:
        return {f"{name}/{field}": array for field, array in self.lists._asdict().items()}

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "Neighbours":
        ids, scores = archive.array(f"{name}/ids", np.int32), archive.array(f"{name}/scores", np.float32)
        if not (
            ids.ndim == 2
            and ids.shape == scores.shape
            and -1 <= ids.min() <= ids.max() < len(ids)
            and 0 <= scores.min() <= scores.max() < np.inf
        ):
            raise ValueError("the neighbours are out of range")
        return cls(Lists(ids, scores))
