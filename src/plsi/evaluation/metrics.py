"""The measures themselves, over plain arrays."""

import math

import numpy as np
from numpy.typing import ArrayLike

TOP = 20  # neighbours that a headword is scored on


def discrimination_rate(related: ArrayLike, unrelated: ArrayLike) -> float:
    """The mean accuracy on two sets of similarities, in percent, at the best threshold. NaN if one is empty.

    A pair counts as related when its similarity is at least the threshold.
    """
    related, unrelated = np.sort(related), np.sort(unrelated)
    if not (len(related) and len(unrelated)):
        return math.nan
    # Raising a threshold up to the next related pair never does harm, so only those need trying.
    kept = 1 - np.searchsorted(related, related) / len(related)
    refused = np.searchsorted(unrelated, related) / len(unrelated)
    return float(50 * np.max(kept + refused))


def paper_score(similarities: ArrayLike, judgements: ArrayLike) -> float:
    """The judgements of a headword's neighbours, weighted by similarity, in percent.

    Given one row per headword, the mean over them. A headword without neighbours scores 0.
    """
    weights = np.atleast_2d(np.asarray(similarities, np.float64))
    if not len(weights):
        return math.nan
    totals = weights.sum(axis=1)
    return float(
        100 * np.mean(np.multiply(weights, judgements).sum(axis=1) / np.where(totals > 0, totals, 1))
    )


def rank_correlation(first: ArrayLike, second: ArrayLike) -> float:
    """Spearman's coefficient, with tied values sharing their ranks. NaN unless both sides vary."""
    from scipy.stats import spearmanr

    if min(len(np.unique(first)), len(np.unique(second))) < 2:
        return math.nan
    return float(spearmanr(first, second).statistic)
