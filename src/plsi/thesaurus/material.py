"""Read a corpus once, choose the headwords, and keep all that it says of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plsi.corpus import Counts
from plsi.corpus.counting.positions import Text
from plsi.corpus.counting.tokens import Tokens
from plsi.similarity.scorer import Floats, Positions
from plsi.thesaurus.recipes.recipe import frequent

MAX_WORDS = 200_000  # under the automatic threshold

# How much a relation says of what a noun is, against 1 for the rest. What it modifies or owns says little.
IMPORTANCE = {
    "adjective": 1.2,
    "following_adjective": 1.2,
    "conjunct": 1.2,
    "preposition_object": 1.2,
    "postposition_object": 1.2,
    "preposition_head": 0.9,
    "postposition_head": 0.9,
    "compound_modifier": 0.8,
    "possessor": 0.5,
    "compound_head": 0.4,
    "apposition": 0.4,
    "possessed": 0.3,
}


def _importance(counts: Counts) -> Floats:
    return np.array([IMPORTANCE.get(relation, 1) for relation in counts.relations.tolist()], np.float32)


@dataclass(frozen=True)
class Material:
    counts: Counts  # in the contexts that are frequent enough for PLSI
    by_word: Any  # words x contexts, with the rare contexts too
    importance: Floats  # of those contexts
    text: Text | None
    thresholds: dict[str, int]

    @classmethod
    def of(
        cls, counts: Counts, tokens: Tokens | None, threshold: int | None, context_threshold: int | None
    ) -> "Material":
        """A threshold that is None grows with the fourth root of the counts."""
        totals = np.sort(counts.matrix.sum(axis=0))[::-1]
        least = max(1, round(totals.sum() ** 0.25 / 4))
        threshold = threshold or max(least, int(totals[MAX_WORDS:].max(initial=0)) + 1)
        context_threshold = context_threshold or min(least, threshold) * 3 // 2
        kept = frequent(counts, threshold, context_threshold)
        position = {word: at for at, word in enumerate(counts.words)}
        matrix = counts.matrix[:, [position[word] for word in kept.words]]
        rows = matrix.sum(axis=1) >= min(2, context_threshold)
        return cls(
            kept,
            matrix[rows].T.tocsr().astype(np.float32),
            _importance(counts)[rows],
            Text(tokens, kept.words) if tokens and tokens.n_words else None,
            {"threshold": threshold, "context_threshold": context_threshold},
        )

    def damped(self) -> Any:
        """What PLSI fits: log(1 + count), lest a set phrase take a class, times the importance."""
        matrix = self.counts.matrix.astype(np.float32).log1p()
        matrix.data *= _importance(self.counts).repeat(np.diff(matrix.indptr))
        return matrix

    def heads(self) -> Positions:
        """The position of each term's head, or -1."""
        position = {word: at for at, word in enumerate(self.counts.words)}
        return np.array([position.get(self.counts.heads.get(word, ""), -1) for word in self.counts.words])

    def spellings(self) -> list[str]:
        """Terms get none: that two of them share a word says little."""
        return ["" if " " in word or word in self.counts.heads else word for word in self.counts.words]
