"""What an evaluation asks of the thing that it scores."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.lexicon import Lexicon

RatedPair = tuple[str, str, float]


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
