"""Choose the pairs to export: by rank, score and mutuality, and then by people's judgements."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.export.screen import suspect
from plsi.similarity.judgements import Judgements
from plsi.similarity.words import SimilarWords

# Chosen on half of the reference corpus's headwords (benchmarks/solr_precision.py).
CALIBRATED_CUT = 0.5
CONFIDENT_SHARE = 0.05
LEAST_HEADWORDS = 100


class Filters(NamedTuple):
    n: int
    min_score: float | None  # None: as `confident_score` says
    mutual: bool
    screen: bool


PLAIN = Filters(10, 0, False, False)
PRECISE = Filters(3, None, True, True)


@dataclass(frozen=True)
class Pairs:
    """One-way pairs of positions in the words, by headword and then best first."""

    n_words: int
    heads: NDArray[np.int64]
    tails: NDArray[np.int64]
    scores: NDArray[np.float32]

    @classmethod
    def of(cls, ids: NDArray[np.int32], scores: NDArray[np.float32]) -> "Pairs":
        """From what `neighbours` gives."""
        return cls(len(ids), np.nonzero(ids >= 0)[0], ids[ids >= 0].astype(np.int64), scores[ids >= 0])

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, which: NDArray[Any]) -> "Pairs":
        return Pairs(self.n_words, self.heads[which], self.tails[which], self.scores[which])

    def keys(self, reverse: bool = False) -> NDArray[np.int64]:
        return self.tails * self.n_words + self.heads if reverse else self.heads * self.n_words + self.tails

    def members(self) -> list[int]:
        """The words that are in some pair."""
        return np.flatnonzero(np.bincount(np.concatenate([self.heads, self.tails]))).tolist()

    def lists(self) -> Iterator[tuple[int, list[int], list[float]]]:
        """Each headword with its neighbours and their scores."""
        for lo, hi in pairwise(np.flatnonzero(np.diff(self.heads, prepend=-1, append=-1)).tolist()):
            yield int(self.heads[lo]), self.tails[lo:hi].tolist(), self.scores[lo:hi].tolist()


def confident_score(source: SimilarWords, pairs: Pairs) -> float:
    """The cut-off for synonyms.

    Only the default recipe's scores mean the same on every corpus. For others it is the score that leaves the
    most confident share of the words with a pair.
    """
    if source.scorer.calibrated:
        return CALIBRATED_CUT
    best = np.sort(pairs.scores[np.diff(pairs.heads, prepend=-1) > 0])
    wanted = max(LEAST_HEADWORDS, round(CONFIDENT_SHARE * pairs.n_words))
    if len(best) <= wanted:
        return 0
    # Rounded down to four digits, so that it can be typed again.
    return float(Context(4, ROUND_FLOOR).create_decimal(float(best[-wanted])))


def filtered(
    source: SimilarWords, ids: NDArray[np.int32], scores: NDArray[np.float32], filters: Filters
) -> tuple[Pairs, float]:
    """The pairs of the neighbour lists that pass, and the cut-off that was applied."""
    pairs = Pairs.of(ids[:, : filters.n], scores[:, : filters.n])
    if filters.mutual:
        pairs = pairs[np.isin(pairs.keys(reverse=True), pairs.keys())]
    if filters.screen:
        pairs = pairs[~suspect(source, pairs.heads, pairs.tails)]
    cut = confident_score(source, pairs) if filters.min_score is None else filters.min_score
    return pairs[pairs.scores >= np.float32(cut)], cut


class Verdicts(NamedTuple):
    """Pairs as `Pairs.keys` gives them."""

    accepted: NDArray[np.int64]
    rejected: NDArray[np.int64]

    @classmethod
    def of(cls, judgements: Judgements, n_words: int) -> "Verdicts":
        """A rejection holds both ways, unless the reverse is judged."""
        (heads, tails), grades = judgements.positions[judgements.known].T, judgements.grades[judgements.known]
        keys, reverse = heads * n_words + tails, tails * n_words + heads
        rejected = np.union1d(keys[grades < 0.5], np.setdiff1d(reverse[grades < 0.5], keys))
        return cls(keys[grades > 0.5], rejected)

    def applied(self, source: SimilarWords, pairs: Pairs) -> Pairs:
        """`pairs` without the rejected ones, and with every accepted one."""
        pairs = pairs[~np.isin(pairs.keys(), self.rejected)]
        heads, tails = np.divmod(np.setdiff1d(self.accepted, pairs.keys()), pairs.n_words)
        if not len(heads):
            return pairs
        both = Pairs(
            pairs.n_words,
            np.append(pairs.heads, heads),
            np.append(pairs.tails, tails),
            np.append(pairs.scores, source.similarities(heads, tails)),
        )
        return both[np.lexsort((-both.scores, both.heads))]
