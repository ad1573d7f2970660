"""Short PLSI fits from informed starts, as vectors whose cosine compares two words' classes."""

from typing import Any

import numpy as np
from scipy import sparse

from plsi.matrix.rows import Integers
from plsi.model.fitted import Model
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import Scorer
from plsi.thesaurus.recipes.recipe import Job
from plsi.thesaurus.signals.signal import Space, principal

ITERATIONS = 7  # more runs pay better than longer ones
DIMENSIONS, SEARCHED = 256, 96
DEPTHS = 120, 40, 15
_DOUBT = 0.1  # the weight that a start spreads over all classes, against 1 for the word's own


def informed_start(counts: Any, scorer: Scorer, k: int, job: Job, run: int) -> tuple[Floats, Floats]:
    """Draw `k` words to found the classes, and put each other word with the founder that it is most like."""
    totals = counts.sum(axis=0, dtype=np.float64) + 1e-3
    odds = np.sqrt(totals)
    founders = np.random.default_rng([job.seed, run]).choice(len(odds), k, replace=False, p=odds / odds.sum())
    likeness = scorer.block(founders, job.n_threads)
    words = np.flatnonzero(likeness.any(axis=0))
    classes = likeness.argmax(axis=0)[words]
    members = sparse.csr_array((np.ones(len(words), np.float32), (words, classes)), (len(totals), k))
    p_z_given_context = (counts @ members).toarray()
    p_z_given_context += _DOUBT * p_z_given_context.mean(axis=1, keepdims=True)
    return p_z_given_context, (members.T.toarray("C") + np.float32(_DOUBT / k)) * totals.astype(np.float32)


def fit_run(counts: Any, scorer: Scorer, k: int, beta: float | str, job: Job, run: int) -> Model:
    """`counts` is contexts x words. There are never more classes than words."""
    k = min(k, counts.shape[1])
    start = informed_start(counts, scorer, k, job, run)
    return job.fit(counts, k, run, beta=beta, init=start, max_iter=ITERATIONS, tol=0)


def class_vectors(model: Model, pos: Integers) -> Floats:
    """log(1 + P(z|w) / P(z)), less what its part of speech shares, at unit length.

    The logarithm lets a word's minor classes count.
    """
    vectors = np.log1p(model.p_z_given_col / np.maximum(model.p_z, 1e-12))
    for one in np.unique(pos):
        vectors[pos == one] -= vectors[pos == one].mean(axis=0)
    vectors /= np.sqrt(np.einsum("wz,wz->w", vectors, vectors) + 1e-6)[:, None]
    return vectors


def space(runs: list[Floats], known: Any) -> Space:
    vectors = principal(np.hstack(runs), DIMENSIONS)
    vectors[~known] = 0
    return Space.dense(vectors, SEARCHED, DEPTHS)
