"""From counts to topics, and from topics to the mixtures of documents."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.errors import PlsiWarning
from plsi.matrix.convert import as_csr
from plsi.model.backend import Floats
from plsi.model.copies import count_distinct
from plsi.model.fitted import Model
from plsi.model.fitting import fit
from plsi.model.spectrum import choose_k
from plsi.runtime.group import Group
from plsi.runtime.threads import resolve_threads

# Tuned on coherence, diversity and agreement with Reuters' categories, on half of Reuters, of the film
# reviews and of the tweets, and on bug titles.
_LONGEST = 0.97  # quantile of the documents' lengths, past which a document weighs no more
_MIXTURE_BETA = 0.9  # the fit's own beta suits its topics, but spreads a document thinly over all of them
_MIXTURE_TOL = 1e-4
_SEED_WEIGHT = 1.5  # of a seeded topic's prior, over the weight of an average topic
# Texts with fewer distinct words are short. Their rare words meet by chance, so those count for less, and the
# beta that predicts best leaves many topics alike.
_SHORT, _SHORT_BOOST, _SHORT_POWER = 12, 100, 2
_SHORT_BETAS, _SHORT_ITERATIONS = (0.63, 0.68, 0.75), 20
_FAINT = 0.3  # a topic within this total variation of the whole corpus shows only its commonest words
_MANY_DOCUMENTS, _DOCUMENTS_PER_TOPIC, _FEW_TOPICS, _CLIFF = 2000, 5, 8, 0.35
_BLOCK = 1 << 22  # values of the mixtures at a time


def weighted(counts: sparse.csr_array, is_short: bool) -> sparse.csr_array:
    """Each count becomes log(1 + count / the word's mean count), times the document's number of words.

    So the tenth use of a word adds little, and a common word less than a telling one. A long document shows
    better which words belong together.
    """
    boost, power = (_SHORT_BOOST, _SHORT_POWER) if is_short else (1, 1)
    sizes = np.diff(counts.indptr)
    mean_counts = counts.sum(axis=0) / counts.shape[0]
    values = counts.data.astype(np.float32)
    values /= (mean_counts / boost).astype(np.float32).take(counts.indices)
    np.log1p(values, out=values)
    lengths = sizes.clip(max=np.quantile(sizes, _LONGEST))
    values *= np.repeat((lengths / lengths.max()).astype(np.float32) ** power, sizes)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def _prior(seeds: Sequence[Sequence[int]], weights: sparse.csr_array, k: int) -> NDArray[np.float64] | None:
    """Pseudo-counts of the words that stand out where each topic's seeds are.

    On the seeds alone, they would put those at the head of a topic that is about something else.
    """
    if not seeds:
        return None
    totals, overall = weights.sum(axis=1), weights.sum(axis=0)
    prior = np.zeros((len(seeds), weights.shape[1]))
    for z, columns in enumerate(seeds):
        beside = (weights[:, columns].sum(axis=1) / totals**1.5) @ weights
        excess = np.maximum(beside / beside.sum() - overall / overall.sum(), 0)
        excess[columns] += 1e-6  # even if they are everywhere
        prior[z] = excess / excess.sum()
    return prior * (_SEED_WEIGHT * overall.sum() / k)


def mixtures_of(model: Model, counts: sparse.csr_array, n_threads: int | None) -> Floats:
    """Each document's share of each topic. One without a known word gets the topics' overall shares."""
    sharpened = replace(model, beta=max(model.beta, _MIXTURE_BETA))
    mixtures, step = np.empty((counts.shape[0], model.k), np.float32), max(1, _BLOCK // model.k)
    for at in range(0, len(mixtures), step):
        mixtures[at : at + step] = sharpened.transform(
            counts[at : at + step], tol=_MIXTURE_TOL, n_threads=n_threads
        )
    return mixtures


def of_documents(model: Model, counts: sparse.csr_array, n_threads: int | None) -> Model:
    """The same topics over these documents. Each that has a word counts the same towards the shares."""
    mixtures, has_words = mixtures_of(model, counts, n_threads), np.diff(counts.indptr) > 0
    p_row = has_words / max(1, np.count_nonzero(has_words))
    p_z = np.asarray(np.einsum("d,dz->z", p_row, mixtures) if has_words.any() else model.p_z, np.float32)
    mixtures[~has_words] = p_z
    return replace(model, p_z_given_row=mixtures, p_row=p_row, p_z=p_z, row_labels=None)


def _readable(k: int, strengths: list[float], shape: tuple[int, int]) -> int:
    """Few documents give a noisy curve. Unless it falls off a cliff at `k`, their number decides."""
    width = 1 + k // 8
    last, following = strengths[k - width : k], strengths[k : k + 2 * width]
    if (
        k > 1
        and following
        and _DOCUMENTS_PER_TOPIC * k <= shape[0]
        and np.mean(following) < _CLIFF * min(last)
    ):
        return k
    most = max(2, round(np.sqrt(shape[0]) / 2))
    return min(
        max(k, min(most, _FEW_TOPICS)), most if shape[0] < _MANY_DOCUMENTS else k + _FEW_TOPICS, *shape
    )


def _fit_short(weights: sparse.csr_array, k: int, n_threads: int, **options: Any) -> Model | None:
    """At the lowest beta that leaves the topics unlike the corpus as a whole. None if there are copies."""
    overall = weights.sum(axis=0) / weights.sum()
    for beta in _SHORT_BETAS:
        with warnings.catch_warnings(action="ignore", category=PlsiWarning):
            model = fit(weights, k, beta, max_iter=_SHORT_ITERATIONS, n_threads=n_threads, **options)
        distances = [np.abs(topic - overall).sum() / 2 for topic in model.p_col_given_z]
        if np.quantile(distances, 0.1) > _FAINT:
            return model if count_distinct(model.p_col_given_z, n_threads) == k else None
    return None


def fit_topics(
    passages: sparse.csr_array,
    counts: sparse.csr_array,
    k: int | str = "auto",
    beta: float | str = "auto",
    *,
    seeds: Sequence[Sequence[int]] = (),
    init: Model | None = None,
    weighting: bool = True,
    seed: int = 0,
    n_threads: int | None = None,
    **options: Any,
) -> Model:
    """Topics learnt from `passages`, none of them empty, with the mixtures of the documents `counts`.

    The first have the columns `seeds`. The others come largest first, or in the order of `init`.
    """
    n_threads, k_search = resolve_threads(n_threads), list[tuple[int, float]]()
    if isinstance(k, str):
        k, k_search = choose_k(as_csr(passages, n_threads), seed, Group(), 0, n_threads)
        k = max(_readable(k, [strength for _, strength in k_search], passages.shape), len(seeds) + 1)
    is_short = passages.nnz < _SHORT * passages.shape[0]
    weights = weighted(passages, is_short) if weighting else passages
    options |= {"init": init, "prior": _prior(seeds, weights, k), "seed": seed, "n_threads": n_threads}
    model = _fit_short(weights, k, **options) if is_short and beta == "auto" and not init else None
    model = model or fit(weights, k, beta, **options)
    model.p_z_given_row, model.k_search = model.p_z_given_row[:0].copy(), k_search  # to free its memory
    del weights

    model = of_documents(model, counts, n_threads)
    if init is None:
        is_free = np.arange(model.k) >= len(seeds)
        order = np.argsort(np.where(is_free, -model.p_z, -2), kind="stable")
        model.p_col_given_z, model.p_z = model.p_col_given_z[order], model.p_z[order]
        model.p_z_given_row = model.p_z_given_row.take(order, axis=1)
    return model
