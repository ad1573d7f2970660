"""Choose the number of topics, as that at which independent runs agree best."""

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
_LEAST_SLOPE = 0.4  # Topics that add less than this share of what earlier ones added are next to empty.
_HANDICAP = 0.3  # Runs agree more easily on a few topics, so this over k is taken off their agreement.
_TOLERANCE = 0.01  # Scores so close count as equal, and then the larger k is taken.


def choose_k(texts: Texts, most: int, runs: Runs) -> tuple[int, list[tuple[int, float]]]:
    """The number, and the runs' agreement at each that was tried."""
    n_texts, n_seeded = texts.pull.shape
    most, tried = min(most, int(2 * n_texts**0.5), n_texts // 3), [max(2, n_seeded + 1)]
    if most < tried[0]:
        return max(1, n_seeded, min(most, 2)), []
    while (following := max(tried[-1] + 1, int(_STEP * tried[-1]))) <= most:
        tried.append(following)
    # The first clusters have only begun to leave their random start, so they are not judged.
    _, *rungs = runs.descend(texts, [round(1.5 * tried[-1]), *tried[::-1]], _RUNS, "choosing k")

    rng = np.random.default_rng(runs.seed)
    rows = weighted(damped(texts.counts), inverse_frequencies(texts.counts) * texts.novelty)
    agreements, explained = [], []
    for k, rung in zip(tried, rungs[::-1], strict=True):
        agreements.append(float(np.mean([agreement(*pair, k, rng) for pair in combinations(rung, 2)])))
        explained.append(np.mean([_explained(rows, labels, k) for labels in rung]))
    slopes = np.diff([0, *explained]) / np.diff(np.log([1, *tried]))
    is_sound = np.logical_and.accumulate(slopes >= _LEAST_SLOPE * np.maximum.accumulate(slopes))
    scores = np.where(is_sound, agreements - _HANDICAP / np.array(tried), -np.inf)
    best = np.flatnonzero(scores >= scores.max() - _TOLERANCE)[-1]
    return tried[best], list(zip(tried, agreements, strict=True))


def _entropy(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def agreement(one: Labels, other: Labels, k: int, rng: np.random.Generator) -> float:
    """The adjusted mutual information: 1 if the clusters are the same, and 0 by chance."""
    mean = (_entropy(np.bincount(one)) + _entropy(np.bincount(other))) / 2
    joint = _entropy(crossed(one, other, k))
    by_chance = _entropy(crossed(one, rng.permutation(other), k))
    return (by_chance - joint) / max(by_chance - mean, 1e-9)


def _explained(rows: Csr, labels: Labels, k: int) -> float:
    """The mutual information of clusters and words."""
    joint = cluster_counts(rows, labels, k)
    return _entropy(joint.sum(axis=0)) + _entropy(joint.sum(axis=1)) - _entropy(joint)
