"""Short PLSI fits from informed starts, as vectors whose cosine compares two words' classes."""

from typing import Any

import numpy as np
from scipy import sparse

from plsi.matrix.convert import as_csr
from plsi.model.fitted import Model
from plsi.thesaurus.recipe import Job
from plsi.thesaurus.scorer import Floats, Scorer

ITERATIONS = 7  # more runs pay better than longer ones
_DOUBT = 0.1  # the weight that a start spreads over all classes, against 1 for the word's own


def informed_start(counts: Any, scorer: Scorer, k: int, job: Job, run: int) -> tuple[Floats, Floats]:
    """Draw `k` words to found the classes, and put each other word with the founder that it is most like."""
    totals = counts.sum(axis=0, dtype=np.float64)
    odds = np.sqrt(totals)
    founders = np.random.default_rng([job.seed, run]).choice(len(odds), k, replace=False, p=odds / odds.sum())
    likeness = scorer.block(founders, job.n_threads)
    words = np.flatnonzero(likeness.any(axis=0))
    classes = likeness.argmax(axis=0)[words]
    members = sparse.csr_array((np.ones(len(words), np.float32), (words, classes)), (len(totals), k))
    p_z_given_context = (counts @ members).toarray()
    p_z_given_context += _DOUBT * p_z_given_context.mean(axis=1, keepdims=True)
    return p_z_given_context, (members.T.toarray("C") + np.float32(_DOUBT / k)) * totals.astype(np.float32)


def class_vectors(model: Model) -> Floats:
    """log(1 + P(z|w) / P(z)), less its mean over the words, at unit length.

    The logarithm lets a word's minor classes count, and the centring takes out what all words share.
    """
    vectors = np.log1p(model.p_z_given_col / np.maximum(model.p_z, 1e-12))
    vectors -= vectors.mean(axis=0)
    vectors /= np.sqrt(np.einsum("wz,wz->w", vectors, vectors) + 1e-6)[:, None]
    return vectors


def fit_ensemble(
    counts: Any, scorer: Scorer, k: int, beta: float | str, runs: int, job: Job
) -> tuple[Model, list[Floats]]:
    """The first model, and every run's vectors, from damped counts of contexts x words."""
    damped = counts.astype(np.float32).log1p()
    checked = as_csr(damped)

    def fit(run: int, beta: float | str) -> Model:
        start = informed_start(damped, scorer, k, job, run)
        return job.fit(checked, k, run, beta=beta, init=start, max_iter=ITERATIONS, tol=0)

    first = fit(0, beta)
    return first, [class_vectors(fit(run, first.beta) if run else first) for run in range(runs)]
