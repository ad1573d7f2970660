"""The paper's five baselines, and PPMI. Each weighs a SciPy array of words x contexts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plsi.errors import real_number, whole_number
from plsi.similarity.dense import DenseScorer
from plsi.similarity.scorer import Scorer
from plsi.similarity.sparse import SparseScorer
from plsi.similarity.svd import project
from plsi.thesaurus.recipes.recipe import BuildJob, RecipeResult, ThresholdRecipe


def tf_idf(counts: Any) -> Any:
    """Times idf_j = log(N / df_j) / max_k log(N / df_k), for N words of which df_j were seen in context j."""
    weights = counts.tocsr().astype(np.float64)
    idf = np.log(weights.shape[0] / np.bincount(weights.indices)[weights.indices])
    weights.data *= idf / (idf.max() or 1)
    return weights


def pmi(counts: Any, smoothing: float = 1.0) -> Any:
    """log2 P(context|word) / P(context) of the pairs seen, with context totals raised to `smoothing`."""
    weights = counts.tocsr().astype(np.float64)
    words, contexts = weights.sum(axis=1), weights.sum(axis=0) ** smoothing
    expected = words.repeat(np.diff(weights.indptr)) * contexts[weights.indices]
    weights.data = np.log2(weights.data * contexts.sum() / expected)
    return weights


def ppmi(counts: Any, smoothing: float = 0.75) -> Any:
    return pmi(counts, smoothing).maximum(0)


@dataclass(frozen=True, kw_only=True)
class Tf(ThresholdRecipe):
    def scorer(self, counts: Any) -> Scorer:
        return SparseScorer.of(counts)

    def learn(self, job: BuildJob) -> RecipeResult:
        counts = self.counts(job)
        return RecipeResult.of_nouns(counts, self.scorer(counts.matrix.T))


class TfIdf(Tf):
    def scorer(self, counts: Any) -> Scorer:
        return SparseScorer.of(tf_idf(counts))


@dataclass(frozen=True, kw_only=True)
class TfLsi(Tf):
    k: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("k", self.k, 1)

    def floats_per_word(self) -> int:
        return 16 * self.k

    def scorer(self, counts: Any) -> Scorer:
        return DenseScorer.of([project(counts, self.k)], "cosine")


class TfIdfLsi(TfLsi):
    def scorer(self, counts: Any) -> Scorer:
        return super().scorer(tf_idf(counts))


class Hindle(Tf):
    def scorer(self, counts: Any) -> Scorer:
        return SparseScorer.of(pmi(counts), hindle=True)


@dataclass(frozen=True, kw_only=True)
class Ppmi(Tf):
    smoothing: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("smoothing", self.smoothing, 0, 1)

    def scorer(self, counts: Any) -> Scorer:
        return SparseScorer.of(ppmi(counts, self.smoothing))
