"""Short PLSI fits from informed starts, as vectors whose cosine compares two words' classes."""

from typing import Any

import numpy as np
from scipy import sparse

from plsi.model.fitted import Model
from plsi.runtime.memory import require_memory
from plsi.similarity.scorer import Floats, Scorer
from plsi.thesaurus.recipes.recipe import Job

ITERATIONS = 7  # more runs pay better than longer ones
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


def centred(vectors: Floats) -> Floats:
    """In place: less what all the words share, and at unit length unless only rounding is left."""
    vectors -= vectors.mean(axis=0)
    vectors /= np.sqrt(np.einsum("wz,wz->w", vectors, vectors) + 1e-6)[:, None]
    return vectors


def class_vectors(model: Model) -> Floats:
    """log(1 + P(z|w) / P(z)), centred. The logarithm lets a word's minor classes count."""
    return centred(np.log1p(model.p_z_given_col / np.maximum(model.p_z, 1e-12)))


def fit_run(counts: Any, scorer: Scorer, k: int, beta: float | str, job: Job, run: int) -> Model:
    """`counts` is contexts x words. There are never more classes than words."""
    k = min(k, counts.shape[1])
    start = informed_start(counts, scorer, k, job, run)
    return job.fit(counts, k, run, beta=beta, init=start, max_iter=ITERATIONS, tol=0)


def fit_ensemble(
    counts: Any, scorer: Scorer, k: int, beta: float | str, runs: int, job: Job
) -> tuple[Model, list[Floats]]:
    """The first model, whose beta the others take, and every run's vectors."""
    n_contexts, n_words = counts.shape
    require_memory(  # the vectors, their copies for the search, and a start
        4 * min(k, n_words) * ((runs + 9) * n_words + 2 * n_contexts),
        f"{runs:,} runs with k={k:,} on {n_words:,} words",
        "lower runs or k, or raise the threshold",
    )
    first = fit_run(counts, scorer, k, beta, job, 0)
    others = (fit_run(counts, scorer, k, first.beta, job, run) for run in range(1, runs))
    return first, [class_vectors(first), *map(class_vectors, others)]
