"""What an evaluation asks of the thing that it scores."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.lexicon import Lexicon
from plsi.similarity.lists import Lists
from plsi.similarity.words import SimilarWords


class Subject(Protocol):
    """A thesaurus, a network, or anything that answers these. Words are passed as positions in `words`."""

    @property
    def words(self) -> Sequence[str]:
        """The vocabulary."""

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
        """As `Subject.neighbours`."""
        everyone = np.arange(len(self.words))
        rows = everyone if rows is None else np.asarray(rows)
        block = self.matrix[rows]
        # Only positive scores are listed, and a similarity here may be any number.
        shifted = (block - block.min(initial=0) + np.ptp(self.matrix) * 1e-3 + 1e-30).astype(
            np.float32, order="C"
        )
        shifted[np.arange(len(rows)), rows] = 0
        if among is not None:
            shifted[:, np.setdiff1d(everyone, among)] = 0
        ids = Lists.largest(shifted, min(n, len(everyone))).ids
        return ids, np.where(ids >= 0, np.take_along_axis(block, ids, 1), 0)

    def similarities(self, first: ArrayLike, second: ArrayLike) -> NDArray[Any]:
        """As `Subject.similarities`."""
        return self.matrix[np.asarray(first), np.asarray(second)]


class _OnePartOfSpeech:
    """A thesaurus's words as nouns, as verbs or as adjectives."""

    def __init__(self, whole: SimilarWords, pos: str) -> None:
        self.whole, self.words = whole, whole.words
        self.has = whole.entries.of(np.arange(len(whole)), pos) >= 0
        self.neighbours, self.similarities = (
            partial(whole.neighbours, pos=pos),
            partial(whole.similarities, pos=pos),
        )


def as_pos(subject: Subject, pos: str) -> Subject:
    """What knows no parts of speech is taken as it is."""
    has_tags = isinstance(subject, SimilarWords) and subject.entries.tagging != "nouns"
    return cast(Subject, _OnePartOfSpeech(cast(SimilarWords, subject), pos)) if has_tags else subject


def positions(subject: Subject, words: Iterable[str], *, aliases: bool = True) -> NDArray[np.int64]:
    """Where each of `words` is in the subject, or -1."""
    if not isinstance(subject, _OnePartOfSpeech):
        return lexicon_of(subject).positions(words, aliases=aliases)
    found = subject.whole.lexicon.positions(words, aliases=aliases)
    return np.where(subject.has[found], found, -1)


def lexicon_of(subject: Subject) -> Lexicon:
    """Our own results also know the inflections of their words."""
    return subject.lexicon if isinstance(subject, SimilarWords) else Lexicon(subject.words)


def pair_similarities(subject: Subject, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
    """The similarity of each row of two positions; minus infinity where one of them is -1."""
    covered = (pairs >= 0).all(axis=1)
    result = np.full(len(pairs), -np.inf)
    result[covered] = subject.similarities(*pairs[covered].T)
    return result
