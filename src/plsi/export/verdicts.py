"""Apply people's judgements to the pairs that the filters chose."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.judgements import Judgements
from plsi.similarity.word_pairs import WordPairs, pair_keys
from plsi.similarity.words import SimilarWords

NEAR = 0.5  # a grade above it accepts a pair, and one below it rejects it


def first_spellings(words: list[str]) -> NDArray[np.int64]:
    """For each word, the first that differs from it only in hyphens for blanks, which tokenizers drop."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(word.replace("-", " "), at) for at, word in enumerate(words)], np.int64)


class Verdicts(NamedTuple):
    words: list[str]  # the source's, and then the judged words that it lacks
    accepted: WordPairs
    rejected: NDArray[np.int64]  # keys, in the spellings below
    spelling: NDArray[np.int64]  # of each word, as far as a rejection tells them apart

    @classmethod
    def of(cls, judgements: Judgements, source: SimilarWords) -> "Verdicts":
        """A rejection holds both ways, unless the reverse is judged."""
        judged = [word for pair in judgements.pairs for word in pair]
        words = list(dict.fromkeys([*source.lexicon.words, *judged]))
        position = {word: at for at, word in enumerate(words)}
        heads, tails = np.array([position[word] for word in judged], np.int64).reshape(-1, 2).T
        spelling = np.arange(len(words)) if source.related_pairs is None else first_spellings(words)
        keys, reverse = (
            pair_keys(spelling[heads], spelling[tails]),
            pair_keys(spelling[tails], spelling[heads]),
        )
        is_accepted, is_rejected = (judgements.grades > NEAR) & (heads != tails), judgements.grades < NEAR
        rejected = np.union1d(keys[is_rejected], np.setdiff1d(reverse[is_rejected], keys))
        return cls(words, _scored(source, heads[is_accepted], tails[is_accepted]), rejected, spelling)

    def accepts(self, pairs: WordPairs) -> NDArray[np.bool_]:
        return np.isin(pairs.keys(), self.accepted.keys())

    def rejects(self, pairs: WordPairs) -> NDArray[np.bool_]:
        keys = pair_keys(self.spelling[pairs.heads], self.spelling[pairs.tails])
        return np.isin(keys, self.rejected) & ~self.accepts(pairs)

    def applied(self, pairs: WordPairs) -> WordPairs:
        """Without the rejected pairs, and with every accepted one, as a sure synonym or variant."""
        is_chosen = np.isin(self.accepted.keys(), pairs.keys()[self.accepts(pairs)])
        pairs = pairs[~self.rejects(pairs)] + self.accepted[~is_chosen]
        is_accepted = self.accepts(pairs)
        relation = np.where(is_accepted & ~pairs.having("variant"), "synonym", pairs.relation)
        return replace(
            pairs, relation=relation, confidence=np.maximum(pairs.confidence, is_accepted)
        ).ranked()


def _scored(source: SimilarWords, heads: NDArray[np.int64], tails: NDArray[np.int64]) -> WordPairs:
    """A pair with a word that the source lacks scores 0, and has its other word's part of speech."""
    is_known = np.maximum(heads, tails) < len(source)
    scores = np.zeros(len(heads), np.float32)
    entry = np.where(heads < len(source), heads, tails.clip(max=len(source) - 1))
    if is_known.any():
        scores[is_known] = source.similarities(heads[is_known], tails[is_known])
        entry[is_known] = source.entries.shared(heads[is_known], tails[is_known])[0]
    return WordPairs.of(heads, tails, source.entries.pos[entry], scores)
