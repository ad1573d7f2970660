"""Put texts in clusters by their words, while learning how much each word says (docs/method/topics.md)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.matrix.rows import column_totals, offsets, only
from plsi.model import linear
from plsi.model.backend import Floats
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros, padded
from plsi.runtime.progress import progress_bar
from plsi.runtime.threads import in_parallel
from plsi.topics.counting.evidence import damped, weighted

Labels = NDArray[np.int32]  # the cluster of each text

SIZE_POWER = 0.25  # of a cluster's size, for its prior
CLOSENESS = 7  # times the cosine of a text's vector with a cluster's centre, is added to its log-likelihood
_EVEN, _IN_PROPORTION = 0.1, 0.1  # uses of each word that every cluster is taken to have, on average
_PRIOR_TEXTS = 5  # that each word is taken to have, spread evenly, when it is weighed
_NEGLIGIBLE = 0.07  # in a row of unit length
TEMPERATURES = (0.4,) * 6 + (0,)  # The sweeps draw each text's cluster, and the last takes the best.


def cluster_counts(texts: Csr, labels: Labels, k: int) -> Floats:
    """(columns, k filled up to whole vectors): the sum of each cluster's rows."""
    counts = aligned_zeros(texts.n_columns, padded(k))
    kernels.clusters.count(texts, labels, counts)
    return counts


def smoothing_of(texts: Csr) -> Floats:
    """What is added to each word's weight in each cluster.

    A part is in proportion to the word's weight in all. Without it a small cluster would predict common words
    badly, and lose all its texts.
    """
    totals = column_totals(texts) + 1e-9
    return ((_EVEN + _IN_PROPORTION * totals / totals.mean()) * totals.sum() / max(1, texts.nnz)).astype(
        np.float32
    )


def information(counts: Csr, labels: Labels, k: int) -> Floats:
    """How much each word says about the cluster: the squared Hellinger distance of P(z|w) from P(z)."""
    texts = cluster_counts(replace(counts, data=np.ones(counts.nnz, np.float32)), labels, k)[:, :k]
    p_z = texts.sum(axis=0) + np.float32(1e-9)
    p_z /= p_z.sum()
    totals = texts.sum(axis=1) + _PRIOR_TEXTS
    texts += _PRIOR_TEXTS * p_z
    overlap = np.einsum("wz,z->w", np.sqrt(texts, out=texts), np.sqrt(p_z)) / np.sqrt(totals)
    return np.maximum(1 - overlap, 1e-4)


def centres_of(vectors: Floats, labels: Labels, k: int) -> Floats:
    """The mean direction of each cluster's vectors."""
    members = np.argsort(labels, kind="stable").astype(np.int32)
    sizes = np.bincount(labels, minlength=k)
    membership = Csr(offsets(sizes), members, np.ones(len(labels), np.float32), len(labels))
    return linear.unit_rows(linear.multiply(membership, vectors, 1)[:, : vectors.shape[1]])


class Clusters:
    """Texts in `k` clusters, with the tables that a sweep keeps up to date."""

    def __init__(self, texts: Csr, labels: Labels, k: int, smoothing: Floats, size_power: float) -> None:
        self.texts, self.labels = texts, labels.copy()
        self._smoothing, self._size_power = smoothing, size_power
        self._counts = cluster_counts(texts, labels, k)
        self._logs = np.add(self._counts, smoothing[:, None], out=aligned_zeros(*self._counts.shape))
        np.log(self._logs, out=self._logs)
        self._totals = np.bincount(labels, texts.row_totals(1), k).astype(np.float64) + smoothing.sum()
        self._sizes = np.bincount(labels, minlength=k)

    def sweep(self, temperature: float, key: int = 0, bias: Floats | None = None) -> None:
        tables = self._counts, self._logs, self._totals, self._sizes
        settings = self._smoothing, self._size_power, temperature, key
        kernels.clusters.sweep(self.texts, bias, self.labels, *tables, *settings)


def merged(texts: Csr, labels: Labels, k: int, wanted: int, n_fixed: int = 0) -> Labels:
    """The labels once the `k` clusters are joined into `wanted`. The first `n_fixed` keep their numbers."""
    if wanted >= k:
        return labels
    into = kernels.clusters.merge(cluster_counts(texts, labels, k), k, wanted, n_fixed)
    return np.unique(into, return_inverse=True)[1].astype(np.int32)[labels]


@dataclass(frozen=True)
class Texts:
    """What a run learns from."""

    counts: Csr
    novelty: Floats  # of each column
    vectors: Floats  # at unit length, and perhaps without columns
    pull: Floats  # (texts, seeded clusters): is added to the log-likelihoods

    def bias(self, labels: Labels, k: int) -> Floats | None:
        """What the vectors and the seeds add to each text's log-likelihood in each cluster."""
        if self.vectors.size:
            bias = linear.inner_products(self.vectors, CLOSENESS * centres_of(self.vectors, labels, k), 1)
        elif self.pull.size:
            bias = np.zeros((len(labels), k), np.float32)
        else:
            return None
        bias[:, : self.pull.shape[1]] += self.pull
        return bias


def inverse_frequencies(counts: Csr) -> Floats:
    texts = np.bincount(counts.indices, minlength=counts.n_columns)
    return 1 + np.log((1 + counts.shape[0]) / (1 + texts), dtype=np.float32)


def _random_labels(texts: Texts, k: int, rng: np.random.Generator) -> Labels:
    """Clusters of equal size, but that a text with seeds begins in their cluster."""
    n_texts, n_seeded = texts.pull.shape
    first = n_seeded if k > n_seeded else 0
    labels = first + rng.permutation(n_texts) % (k - first)
    if n_seeded:
        labels = np.where(texts.pull.any(axis=1), texts.pull.argmax(axis=1), labels)
    return labels.astype(np.int32)


def _pruned(rows: Csr) -> Csr:
    """Without the words that weigh next to nothing in a text, which are most of a long one."""
    sizes = np.diff(rows.indptr)
    least = np.minimum(_NEGLIGIBLE, 0.99 / np.sqrt(sizes.clip(1), dtype=np.float32))
    return only(rows, rows.data >= np.repeat(least, sizes))


def _descend(
    texts: Texts, ladder: Sequence[int], rng: np.random.Generator, start: Labels | None
) -> Iterator[Labels]:
    """One run. For each of the falling numbers of clusters: merge, sweep, and weigh the words anew."""
    values, k = damped(texts.counts), ladder[0]
    if start is None:
        labels, weights = _random_labels(texts, k, rng), inverse_frequencies(texts.counts)
    else:
        labels, weights = start, information(texts.counts, start, k)
    for wanted in ladder:
        rows = _pruned(weighted(values, weights * texts.novelty))
        labels = merged(rows, labels, k, wanted, texts.pull.shape[1])
        k = wanted
        clusters = Clusters(rows, labels, k, smoothing_of(rows), SIZE_POWER)
        for temperature in TEMPERATURES:
            clusters.sweep(temperature, int(rng.integers(2**63)), texts.bias(clusters.labels, k))
        labels = clusters.labels
        weights = information(texts.counts, labels, k)
        yield labels


@dataclass(frozen=True)
class Runs:
    """Independent runs, a thread to each, so that the result does not depend on the threads."""

    seed: int
    n_threads: int
    progress: bool | None

    def descend(
        self, texts: Texts, ladder: Sequence[int], n_runs: int, task: str, start: Labels | None = None
    ) -> list[Sequence[Labels]]:
        """For each of the falling numbers of clusters in `ladder`, the labels of each run."""

        def run(number: int) -> list[Labels]:
            found = []
            for labels in _descend(texts, ladder, np.random.default_rng([self.seed, number]), start):
                found.append(labels)
                bar.update()
            return found

        with progress_bar(self.progress, task, n_runs * len(ladder)) as bar:
            return list(zip(*in_parallel(run, range(n_runs), self.n_threads), strict=True))
