"""Score any method against WordNet on a fixed set of candidates."""

import math
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from plsi.errors import one_of, whole_number
from plsi.evaluation.metrics import TOP, discrimination_rate, paper_score
from plsi.evaluation.subject import Subject, as_pos, pair_similarities, positions
from plsi.evaluation.wordnet import WordNetGold
from plsi.lexicon import fold
from plsi.similarity.entries import PARTS_OF_SPEECH

RANDOM_PAIRS = 5000


def half_of(word: str) -> int:
    """0 or 1, by the word alone: tune on one half of the words and report the other."""
    return zlib.crc32(fold(word).encode()) >> 16 & 1


def _percent(values: NDArray) -> float:
    return float(100 * values.mean()) if values.size else math.nan


class WordNetTest:
    """The headwords and pairs that WordNet gives for `candidates`. Make it once, and score many methods.

    With `half`, only the headwords of that half count, and the pairs whose alphabetically first word is in
    it; neighbours are still drawn from all the candidates.
    """

    def __init__(
        self, candidates: Iterable[str], *, pos: str = "NOUN", half: int | None = None, seed: int = 0
    ) -> None:
        self.candidates = sorted({fold(word) for word in candidates})
        self.pos = one_of("pos", pos, [name.lower() for name in PARTS_OF_SPEECH]).upper()
        self.gold = WordNetGold(self.candidates, self.pos)
        chosen = np.ones(len(self.candidates), bool)
        if half is not None:
            chosen = np.array([half_of(word) for word in self.candidates]) == whole_number("half", half, 0, 1)
        self.headwords = np.flatnonzero(self.gold.has_synonym & chosen)
        self.related = self.gold.closest_pairs[chosen[self.gold.closest_pairs[:, 0]]]
        self.unrelated = self._random_pairs(chosen, whole_number("seed", seed, 0))

    def _random_pairs(self, chosen: NDArray[np.bool_], seed: int) -> NDArray[np.int64]:
        """Distinct pairs that WordNet does not relate; fewer if the candidates have no more."""
        pool = np.flatnonzero(self.gold.known)
        if len(pool) < 2:
            return np.empty((0, 2), np.int64)
        pairs = np.sort(np.random.default_rng(seed).choice(pool, (4 * RANDOM_PAIRS, 2)), axis=1)
        pairs = pairs[np.sort(np.unique(pairs, axis=0, return_index=True)[1])]
        return pairs[chosen[pairs[:, 0]] & (self.gold.grades(*pairs.T) == 0)][:RANDOM_PAIRS]

    def score(self, subject: Subject) -> dict[str, float]:
        """The measures, in percent (NaN where there is nothing to score), and what they cover.

        A candidate that the subject lacks counts against it: no neighbours, and the lowest similarity.
        """
        subject = as_pos(subject, self.pos)
        where = positions(subject, self.candidates, aliases=False)
        grades, similarities = self._graded_neighbours(subject, where)
        return {
            "disc": discrimination_rate(
                pair_similarities(subject, where[self.related]),
                pair_similarities(subject, where[self.unrelated]),
            ),
            "score": paper_score(similarities, grades),
            "graded@20": _percent(grades),
            "P@1": _percent(grades[:, 0] == 1),
            "hit@10": _percent((grades[:, :10] == 1).any(axis=1)),
            "candidates": len(self.candidates),
            "candidates_covered": int((where >= 0).sum()),
            "candidates_in_wordnet": int(self.gold.known.sum()),
            "headwords": len(self.headwords),
            "related_pairs": len(self.related),
            "unrelated_pairs": len(self.unrelated),
        }

    def _graded_neighbours(self, subject: Subject, where: NDArray[np.int64]) -> tuple[NDArray, NDArray]:
        covered = np.flatnonzero(where >= 0)
        candidate_at = np.full(len(subject.words) + 1, -1)  # the extra slot answers for the padding, -1
        candidate_at[where[covered]] = covered
        asked = where[self.headwords] >= 0
        ids, scores = subject.neighbours(TOP, rows=where[self.headwords[asked]], among=where[covered])
        grades, similarities = np.zeros((2, len(self.headwords), TOP))
        grades[asked, : ids.shape[1]] = self.gold.grades(self.headwords[asked, None], candidate_at[ids])
        similarities[asked, : ids.shape[1]] = scores
        return grades, similarities
