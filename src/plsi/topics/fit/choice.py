"""Choose the number of topics, as that at which independent runs agree best."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.topics.counting.evidence import damped, weighted
from plsi.topics.fit.clustering import Labels, Runs, Texts, cluster_counts, inverse_frequencies
from plsi.topics.fit.consensus import crossed

_RUNS = 6
_STEP = 1.2  # between the numbers of topics that are tried
_FEW, _MANY = 0.2, 0.03  # what is taken off the agreement on very few topics, and on very small ones
_TOLERANCE = 0.015  # of agreements that count as equal
_LEAST_SLOPE = 0.3  # of the steepest: further topics that explain less are next to empty
_FULL_AGREEMENT, _CLIFF = 0.98, 0.55


def choose_k(texts: Texts, most: int, runs: Runs) -> tuple[int, list[tuple[int, float]]]:
    """The number, and the runs' agreement at each that was tried."""
    n_texts, n_seeded = texts.pull.shape
    most, tried = min(most, int(2 * n_texts**0.5), n_texts // 3), [max(2, n_seeded + 1)]
    if most < tried[0]:
        return max(1, n_seeded, min(most, 2)), []
    while (following := max(tried[-1] + 1, int(_STEP * tried[-1]))) <= most:
        tried.append(following)
    rising = [*tried, round(1.4 * tried[-1]), 2 * tried[-1]]
    rungs = runs.descend(texts, rising[::-1], _RUNS, "choosing k")[::-1]

    rng = np.random.default_rng(runs.seed)
    agreements = [_mean_agreement(rung, k, rng) for k, rung in zip(tried, rungs, strict=False)]
    rows = weighted(damped(texts.counts), inverse_frequencies(texts.counts) * texts.novelty)
    explained = [_explained(rows, rung[0], k) for k, rung in zip(rising, rungs, strict=True)]
    slopes = np.diff([0, *explained]) / np.diff(np.log([1, *rising]))
    best = _best(np.array(tried), np.array(agreements), slopes, n_texts)
    return tried[best], list(zip(tried, agreements, strict=True))


def _best(tried: NDArray[Any], agreements: NDArray[Any], slopes: NDArray[Any], n_texts: int) -> int:
    """`slopes` says how much more the topics explain at each step, and at two steps beyond the last."""
    own, following = slopes[:-2], np.maximum(slopes[1:-1], slopes[2:])
    agreements = np.where(own > _LEAST_SLOPE * own.max(), agreements, -1)
    # Where themes are quite apart, runs also agree on splitting one by a single word, which explains little.
    is_cliff = (agreements >= _FULL_AGREEMENT) & (following < _CLIFF * own)
    if is_cliff.any():
        return int(np.flatnonzero(is_cliff)[-1])
    scores = agreements - _FEW / tried - _MANY * tried / np.sqrt(n_texts)
    return int(np.flatnonzero(scores >= scores.max() - _TOLERANCE)[-1])


def _entropy(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def agreement(one: Labels, other: Labels, k: int, rng: np.random.Generator) -> float:
    """The adjusted mutual information: 1 if the clusters are the same, and 0 by chance."""
    mean = (_entropy(np.bincount(one)) + _entropy(np.bincount(other))) / 2
    joint = _entropy(crossed(one, other, k))
    by_chance = _entropy(crossed(one, rng.permutation(other), k))
    return (by_chance - joint) / max(by_chance - mean, 1e-9)


def _mean_agreement(runs: Sequence[Labels], k: int, rng: np.random.Generator) -> float:
    return float(np.mean([agreement(one, other, k, rng) for one, other in combinations(runs, 2)]))


def _explained(rows: Csr, labels: Labels, k: int) -> float:
    """The mutual information of clusters and words."""
    joint = cluster_counts(rows, labels, k)
    return _entropy(joint.sum(axis=0)) + _entropy(joint.sum(axis=1)) - _entropy(joint)
