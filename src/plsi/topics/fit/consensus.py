"""Combine independent runs into one set of clusters."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.topics.fit.clustering import TEMPERATURES, Clusters, Labels, Runs, Texts, merged

_RUNS = 8
_RUNGS = 6  # numbers of clusters that a run passes through, of which k is the last
_PIECES = 3
_VOTE_SMOOTHING = 0.01


def independent_runs(texts: Texts, k: int, start: Labels | None, runs: Runs) -> Sequence[Labels]:
    """Each comes down from about four times as many clusters, unless it has a `start`."""
    top = max(k, min(4 * k + 4, k + 300, texts.counts.shape[0] // 2))
    ladder = np.geomspace(top, k, _RUNGS).round().astype(int).tolist() if start is None else [k, k]
    return runs.descend(texts, ladder, _RUNS, "finding topics", start)[-1]


def crossed(one: Labels, other: Labels, k: int) -> NDArray[np.int64]:
    """(k, k): the number of texts that have each pair of labels."""
    return np.bincount(one.astype(np.int64) * k + other, minlength=k * k).reshape(k, k)


def renumbered(labels: Labels, like: Labels, k: int) -> Labels:
    """Each cluster with the number of a different one of `like`. Those that share most are paired first."""
    shared = crossed(labels, like, k)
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


def consensus(runs: Sequence[Labels], k: int, n_seeded: int = 0) -> Labels:
    """The clusters that the runs agree on, numbered as in the first.

    The texts are clustered once more, with the cluster that each run gave them for their words.
    The seeded clusters, which are the first, are kept apart.
    """
    n_runs, n_texts = len(runs), len(runs[0])
    columns = (np.column_stack(runs) + k * np.arange(n_runs)).ravel().astype(np.int32)
    weights = np.full(len(columns), 1 / n_runs, np.float32)
    votes = Csr(n_runs * np.arange(n_texts + 1), columns, weights, n_runs * k)
    smoothing = np.full(votes.n_columns, _VOTE_SMOOTHING, np.float32)

    def settled(labels: Labels, n_clusters: int) -> Labels:
        clusters = Clusters(votes, labels, n_clusters, smoothing, size_power=0)
        for key, temperature in enumerate(TEMPERATURES[-4:]):
            clusters.sweep(temperature, key)
        return clusters.labels

    # The first run may have joined what the others keep apart, so the second cuts each of its clusters up.
    pieces = np.where(runs[0] < n_seeded, runs[0], _PIECES * runs[0] + runs[1] % _PIECES)
    joined = merged(votes, settled(pieces, _PIECES * k), _PIECES * k, k, n_seeded)
    return renumbered(settled(joined, k), runs[0], k)
