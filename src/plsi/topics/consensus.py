"""Make several runs, compare them to choose k, and combine them."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.runtime.progress import progress_bar
from plsi.runtime.threads import in_parallel
from plsi.topics.clustering import (
    Clusters,
    Labels,
    Texts,
    cluster_counts,
    descend,
    inverse_frequencies,
    merged,
)
from plsi.topics.evidence import damped, weighted

_RUNS, _RUNS_FOR_K = 8, 4
_LEVELS = 5  # numbers of clusters that a run passes through, of which k is the last
_STEP = 1.2  # between the numbers of topics that are tried
_EASE, _TOLERANCE = 0.2, 0.02
_FULL_AGREEMENT, _FALL, _LEAST_SLOPE = 0.98, 0.55, 0.3
_VOTE_SMOOTHING = 0.01


def _runs(
    texts: Texts, ladder: list[int], start: Labels | None, n: int, seed: int, n_threads: int, bar: Any
) -> list[list[Labels]]:
    """For each of `n` runs, its labels on each rung of the ladder."""

    def run(number: int) -> list[Labels]:
        found = []
        for labels in descend(texts, ladder, np.random.default_rng([seed, number]), start):
            found.append(labels)
            bar.update()
        return found

    return list(in_parallel(run, range(n), n_threads))


def runs_of(
    texts: Texts, k: int, start: Labels | None, seed: int, n_threads: int, progress: bool | None
) -> list[Labels]:
    """Independent runs. Each comes down from about four times as many clusters, unless it has a `start`."""
    top = max(k, min(4 * k + 4, k + 300, texts.counts.shape[0] // 2))
    ladder = np.geomspace(top, k, _LEVELS).round().astype(int).tolist() if start is None else [k, k]
    with progress_bar(progress, "finding topics", _RUNS * len(ladder)) as bar:
        return [run[-1] for run in _runs(texts, ladder, start, _RUNS, seed, n_threads, bar)]


def choose_k(
    texts: Texts, most: int, seed: int, n_threads: int, progress: bool | None
) -> tuple[int, list[tuple[int, float]]]:
    """The number of topics at which independent runs agree best, and their agreement at each."""
    n_texts, n_seeded = texts.pull.shape
    most, least = min(most, int(2 * n_texts**0.5), n_texts // 3), max(2, n_seeded + 1)
    if most < least:
        return max(1, n_seeded, min(most, 2)), []
    tried = [least]
    while (following := max(tried[-1] + 1, int(_STEP * tried[-1]))) <= most:
        tried.append(following)
    ladder = [2 * tried[-1], round(1.4 * tried[-1]), *reversed(tried)]
    with progress_bar(progress, "choosing k", _RUNS_FOR_K * len(ladder)) as bar:
        runs = _runs(texts, ladder, None, _RUNS_FOR_K, seed, n_threads, bar)
    rng, rungs = np.random.default_rng(seed), list(zip(*runs, strict=True))[::-1]
    agreements = np.array([_mean_agreement(rung, k, rng) for k, rung in zip(tried, rungs, strict=False)])
    search = list(zip(tried, agreements.tolist(), strict=True))

    # Runs can agree fully on too many topics, by splitting one along a single word. That explains little.
    rows = weighted(damped(texts.counts), inverse_frequencies(texts.counts) * texts.novelty)
    explained = [_explained(rows, rung[0], k) for k, rung in zip(ladder[::-1], rungs, strict=True)]
    slopes = np.diff([0, *explained]) / np.diff(np.log([1, *ladder[::-1]])).clip(1e-9)
    own, following = slopes[:-2], np.maximum(slopes[1:-1], slopes[2:])
    agreements = np.where(own > _LEAST_SLOPE * own.max(), agreements, -1)
    is_cliff = (agreements >= _FULL_AGREEMENT) & (following < _FALL * own)
    if is_cliff.any():
        return tried[np.flatnonzero(is_cliff)[-1]], search
    # Runs agree more easily on a very few topics.
    scores = agreements * (1 - _EASE / np.array(tried))
    return tried[np.flatnonzero(scores >= scores.max() - _TOLERANCE)[-1]], search


def _mean_agreement(runs: Sequence[Labels], k: int, rng: np.random.Generator) -> float:
    return float(np.mean([agreement(one, other, k, rng) for one, other in combinations(runs, 2)]))


def _explained(rows: Csr, labels: Labels, k: int) -> float:
    """The mutual information of clusters and words."""
    joint = cluster_counts(rows, labels, k)
    return _entropy(joint.sum(axis=0)) + _entropy(joint.sum(axis=1)) - _entropy(joint)


def _crossed(one: Labels, other: Labels, k: int) -> NDArray[np.int64]:
    return np.bincount(one.astype(np.int64) * k + other, minlength=k * k).reshape(k, k)


def _entropy(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def agreement(one: Labels, other: Labels, k: int, rng: np.random.Generator) -> float:
    """The adjusted mutual information: 1 if the clusters are the same, and 0 by chance."""
    mean = (_entropy(np.bincount(one)) + _entropy(np.bincount(other))) / 2
    joint = _entropy(_crossed(one, other, k))
    by_chance = _entropy(_crossed(one, rng.permutation(other), k))
    return (by_chance - joint) / max(by_chance - mean, 1e-9)


def renumbered(labels: Labels, like: Labels, k: int) -> Labels:
    """Each cluster with the number of a different one of `like`. Those that share most are paired first."""
    shared = _crossed(labels, like, k)
    number = np.empty(k, np.int32)
    own_left, other_left = set(range(k)), set(range(k))
    cells = np.flatnonzero(shared)
    for cell in cells[np.argsort(-shared.ravel()[cells], kind="stable")].tolist():
        own, other = divmod(cell, k)
        if own in own_left and other in other_left:
            number[own] = other
            own_left.remove(own)
            other_left.remove(other)
    number[sorted(own_left)] = sorted(other_left)
    return number[labels]


def consensus(runs: Sequence[Labels], k: int) -> Labels:
    """The clusters that the runs agree on, numbered as in the first.

    The texts are clustered once more, with the cluster that each run gave them for their words.
    """
    n_runs, n_texts = len(runs), len(runs[0])
    columns = (np.column_stack(runs) + k * np.arange(n_runs)).ravel().astype(np.int32)
    weights = np.full(len(columns), 1 / n_runs, np.float32)
    votes = Csr(n_runs * np.arange(n_texts + 1), columns, weights, n_runs * k)
    smoothing = np.full(votes.n_columns, _VOTE_SMOOTHING, np.float32)

    def settled(labels: Labels, n_clusters: int) -> Labels:
        clusters = Clusters(votes, labels, n_clusters, smoothing, size_power=0)
        for _ in range(3):
            clusters.sweep(0)
        return clusters.labels

    # The start is the first run, and apart from it the largest groups that the second run sets off.
    shared = _crossed(runs[0], runs[1], k)
    shared[np.arange(k), shared.argmax(axis=1)] = 0
    groups = np.argsort(-shared.ravel(), kind="stable")[: min(2 * k, np.count_nonzero(shared))]
    start = np.repeat(np.arange(k, dtype=np.int32), k)
    start[groups] = k + np.arange(len(groups))
    labels = settled(start[runs[0] * k + runs[1]], k + len(groups))
    labels = settled(merged(votes, labels, k + len(groups), k), k)
    return renumbered(labels, runs[0], k)
