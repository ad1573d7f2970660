"""The kernels of the clusters and the comparison of runs, beside dense references."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax, xlogy
from sklearn.metrics import adjusted_mutual_info_score

from plsi.matrix.convert import as_csr
from plsi.model.linear import in_vectors
from plsi.runtime import kernels
from plsi.topics.fit.choice import agreement
from plsi.topics.fit.clustering import Clusters, information, merged
from plsi.topics.fit.consensus import consensus, renumbered


def texts(n, n_words, k, seed=0):
    rng = np.random.default_rng(seed)
    dense = rng.random((n, n_words)) * (rng.random((n, n_words)) < 0.3)
    return dense, (rng.permutation(n) % k).astype(np.int32), rng.uniform(0.02, 0.2, n_words).astype("f4")


def scores_without(text, dense, labels, k, smoothing, size_power):
    members = np.eye(k)[np.delete(labels, text)]
    counts = members.T @ np.delete(dense, text, axis=0) + smoothing
    return np.log(counts / counts.sum(axis=1, keepdims=True)) @ dense[text] + size_power * np.log1p(
        members.sum(0)
    )


@pytest.mark.parametrize("k", [3, 17, 150])
def test_a_cold_sweep_moves_each_text_to_its_best_cluster(variant, k):
    dense, labels, smoothing = texts(k + 100, 30, k)
    bias = np.random.default_rng(1).random((len(dense), k), np.float32)
    clusters = Clusters(as_csr(dense), labels, k, smoothing, 0.25)
    clusters.sweep(0, bias=bias)
    assert (clusters.labels != labels).any()
    for text, found in enumerate(clusters.labels):
        if np.count_nonzero(labels == labels[text]) == 1:
            assert found == labels[text]
        else:
            scores = scores_without(text, dense, labels, k, smoothing, 0.25) + bias[text]
            assert scores[found] == pytest.approx(scores.max(), abs=1e-3)
        labels[text] = found


def test_a_warm_sweep_draws_from_the_tempered_posterior(variant):
    dense, labels, smoothing = texts(60, 12, 20)
    drawn = np.zeros(20)
    for key in range(2000):
        clusters = Clusters(as_csr(dense), labels, 20, smoothing, 0.25)
        clusters.sweep(0.5, key)
        drawn[clusters.labels[0]] += 1 / 2000
    assert drawn == pytest.approx(
        softmax(scores_without(0, dense, labels, 20, smoothing, 0.25) / 0.5), abs=0.04
    )


@pytest.mark.parametrize("n_fixed", [0, 3])
def test_merging_loses_the_least_information_at_each_step(variant, n_fixed):
    dense, labels, _ = texts(80, 25, 20)

    def entropy(*clusters):
        counts = dense[np.isin(expected, clusters)].sum(axis=0)
        return -xlogy(counts, counts / counts.sum()).sum()

    expected = labels.copy()
    while len(left := np.unique(expected)) > 5:
        pairs = combinations(left[n_fixed:], 2)
        kept, gone = min(pairs, key=lambda pair: entropy(*pair) - entropy(pair[0]) - entropy(pair[1]))
        expected[expected == gone] = kept
    assert merged(as_csr(dense), labels, 20, 5, n_fixed).tolist() == np.searchsorted(left, expected).tolist()


def test_predictions_are_those_of_the_dense_product(variant):
    dense, rng = texts(9, 14, 2)[0], np.random.default_rng(0)
    mixtures, table = rng.random((9, 19), np.float32), rng.random((14, 19), np.float32)
    found = np.empty(np.count_nonzero(dense), np.float32)
    kernels.clusters.predict(as_csr(dense), in_vectors(mixtures), in_vectors(table), found)
    assert found == pytest.approx((mixtures @ table.T)[dense > 0], rel=1e-5)


def test_a_word_says_more_the_more_surely_it_keeps_to_one_cluster():
    labels = np.arange(40, dtype=np.int32) % 2
    columns = [labels == 0, labels == 1, np.arange(40) == 0, np.arange(40) == 1, np.ones(40)]
    often, _, once, _, everywhere = information(as_csr(np.column_stack(columns)), labels, 2)
    assert often == pytest.approx(1 - np.sqrt(22.5 / 50) - np.sqrt(2.5 / 50), rel=1e-4)
    assert often > 10 * once > 100 * everywhere


def noisy(truth, k, share, rng):
    labels = np.where(rng.random(len(truth)) < share, rng.integers(k, size=len(truth)), truth)
    return rng.permutation(k).astype(np.int32)[labels]


def test_agreement_is_the_adjusted_mutual_information():
    rng = np.random.default_rng(0)
    truth = rng.integers(30, size=3000).astype(np.int32)
    for share in 0, 0.3, 1:
        other = noisy(truth, 30, share, rng)
        assert agreement(truth, other, 30, rng) == pytest.approx(
            adjusted_mutual_info_score(truth, other), abs=0.01
        )


def test_the_consensus_mends_what_any_one_run_gets_wrong():
    rng = np.random.default_rng(0)
    truth = rng.integers(6, size=600).astype(np.int32)
    # The first run joins two clusters and halves another.
    first = np.where(truth == 1, 0, np.where((truth == 2) & (rng.random(600) < 0.5), 1, truth))
    found = consensus([first.astype(np.int32), *(noisy(truth, 6, 0.15, rng) for _ in range(7))], 6)
    assert np.mean(renumbered(found, truth, 6) == truth) > 0.99


def test_the_consensus_keeps_small_seeded_clusters_apart():
    rng, seeded = np.random.default_rng(0), np.arange(20) % 2
    # The runs disagree so much on the other texts that joining the two small clusters would cost least.
    groups = np.arange(1200) % 12
    runs = [np.append(seeded, 2 + rng.permutation(12)[groups] % 2).astype(np.int32) for _ in range(8)]
    assert consensus(runs, 4, n_seeded=2)[:20].tolist() == seeded.tolist()
    assert len(set(consensus(runs, 4)[:20].tolist())) == 1
