"""What an evaluation asks of the thing that it scores."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.lexicon import Lexicon

RatedPair = tuple[str, str, float]
_KEPT = 100  # neighbours; more than a network has


class Subject(Protocol):
    """A `Thesaurus`, or anything else that answers these. Words are passed as positions in `words`."""

    @property
    def words(self) -> Sequence[str]: ...

    def neighbours(
        self, n: int, *, rows: ArrayLike | None = None, among: ArrayLike | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """The positions and similarities of the top `n` of each of `rows`, padded with -1 and 0."""

    def similarities(self, first: ArrayLike, second: ArrayLike) -> NDArray[Any]:
        """The similarity of each pair."""


class SimilarityMatrix:
    """A words x words array of similarities as a `Subject`, for trying out ideas on a small vocabulary."""

    def __init__(self, words: Sequence[str], matrix: NDArray[Any]) -> None:
        self.words = words
        self.matrix = matrix

    def neighbours(
        self, n: int, *, rows: ArrayLike | None = None, among: ArrayLike | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        everyone = np.arange(len(self.words))
        rows = everyone if rows is None else np.asarray(rows)
        block = self.matrix[rows]
        block[np.arange(len(rows)), rows] = -np.inf
        if among is not None:
            block[:, np.setdiff1d(everyone, among)] = -np.inf
        n = min(n, len(everyone))
        ids = np.sort(np.argpartition(block, -n, axis=1)[:, -n:], axis=1)
        ids = np.take_along_axis(ids, np.argsort(-np.take_along_axis(block, ids, 1), 1, kind="stable"), 1)
        scores = np.take_along_axis(block, ids, 1)
        return np.where(scores > -np.inf, ids, -1), np.where(scores > -np.inf, scores, 0)

    def similarities(self, first: ArrayLike, second: ArrayLike) -> NDArray[Any]:
        return self.matrix[np.asarray(first), np.asarray(second)]


class NeighbourLists:
    """A `Network` as a `Subject`. A pair that is in neither word's list of neighbours has similarity 0."""

    def __init__(self, network: Any) -> None:
        self.words = network.words
        ids, scores = network.neighbours(min(len(self.words), _KEPT))
        width = (ids >= 0).sum(axis=1).max()
        self._ids, self._scores = ids[:, :width], scores[:, :width]

    def neighbours(
        self, n: int, *, rows: ArrayLike | None = None, among: ArrayLike | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        chosen = slice(None) if rows is None else np.asarray(rows)
        ids, scores = self._ids[chosen], self._scores[chosen]
        allowed = ids >= 0 if among is None else np.isin(ids, among)
        first = np.argsort(~allowed, axis=1, kind="stable")[:, :n]
        padding = (0, 0), (0, n - first.shape[1])
        return (
            np.pad(np.take_along_axis(np.where(allowed, ids, -1), first, 1), padding, constant_values=-1),
            np.pad(np.take_along_axis(scores * allowed, first, 1), padding),
        )

    def similarities(self, first: ArrayLike, second: ArrayLike) -> NDArray[Any]:
        pairs = np.array([first, second], np.int64)
        listed = self._ids[pairs] == pairs[::-1, :, None]
        found = (self._scores[pairs] * listed).max(axis=(0, 2), initial=0)
        return np.where(pairs[0] == pairs[1], self._scores.max(initial=0), found)


def as_subject(method: Any) -> Subject:
    return method if hasattr(method, "similarities") else NeighbourLists(method)


def positions(subject: Subject, words: Iterable[str]) -> NDArray[np.int64]:
    """Where each of `words` is in the subject, whatever its letter case; -1 if it is not."""
    found = map(Lexicon(subject.words).find, words)
    return np.array([-1 if position is None else position for position in found], np.int64)


def pair_similarities(subject: Subject, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
    """The similarity of each row of two positions; minus infinity where one of them is -1."""
    covered = (pairs >= 0).all(axis=1)
    result = np.full(len(pairs), -np.inf)
    result[covered] = subject.similarities(*pairs[covered].T)
    return result
