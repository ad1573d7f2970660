"""Short PLSI fits, as vectors whose cosine compares two words' classes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.matrix.rows import Integers
from plsi.model.fitted import Model
from plsi.runtime.memory import release_freed
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import pieces
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.signal import Space, principal

ITERATIONS = 7  # more runs pay better than longer ones
MAX_K = 256
DIMENSIONS, SEARCHED = 256, 96
WIDEST = 1024  # the runs so far are then reduced, so that many need no more memory


class Settings(NamedTuple):
    """None follows the counts."""

    k: int | None
    beta: float | str | None
    runs: int


def fit_run(counts: Any, k: int, beta: float | str, job: BuildJob, run: int) -> Model:
    """`counts` is contexts x words. There are never more classes than words."""
    release_freed()
    return job.fit(counts, min(k, counts.shape[1]), run, name="latent", beta=beta, max_iter=ITERATIONS, tol=0)


def class_vectors(model: Model, pos: Integers) -> Floats:
    """log(1 + P(z|w) / P(z)), less what its part of speech shares, at unit length.

    The logarithm lets a word's minor classes count.
    """
    vectors = np.log1p(model.p_z_given_col / np.maximum(model.p_z, 1e-12))
    members = sparse.csr_array((np.ones(len(pos), np.float32), (pos, np.arange(len(pos)))))
    means = members @ vectors / np.bincount(pos).clip(1).astype(np.float32)[:, None]
    for part in pieces(len(pos), 4096):
        vectors[part] -= means[pos[part]]
    vectors /= np.sqrt(np.einsum("wz,wz->w", vectors, vectors) + 1e-6)[:, None]
    return vectors


def space(
    counts: Any, importance: Floats, pos: Integers, settings: Settings, job: BuildJob
) -> tuple[Space, Model]:
    """From an ensemble of fits; and one of those fits. `counts` is contexts x words."""
    # PLSI fits log(1 + count), lest a set phrase take a class.
    values = np.log1p(counts.data) * importance.repeat(np.diff(counts.indptr))
    damped = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
    # Fewer counts bear fewer classes, and need more tempering.
    k = min(len(pos), settings.k or int(np.clip(damped.nnz**0.5 // 64 * 16, 8, MAX_K)))
    beta = settings.beta or round(float(np.clip(0.8 + np.log(damped.nnz / 1e6) / 40, 0.76, 0.82)), 2)
    vectors: NDArray[Any] = np.empty((len(pos), 0), np.float16)
    for run in reversed(range(settings.runs)):
        if vectors.shape[1] > WIDEST:
            vectors = principal(vectors, WIDEST // 2).astype(np.float16)
        model = fit_run(damped, k, beta, job, run)
        vectors, beta = np.hstack([class_vectors(model, pos), vectors], dtype=np.float16), model.beta
        if run:
            del model
    job.chosen.update(k=k, beta=beta)
    vectors = principal(vectors, DIMENSIONS)
    vectors[np.bincount(damped.indices, minlength=len(pos)) == 0] = 0
    return Space.dense(vectors, SEARCHED), model
