import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.adapting import Judged, adapted
from plsi.thesaurus.ranker.fitting import Lesson, fit_perceptron
from plsi.thesaurus.ranker.perceptron import GRADES, Label, features
from plsi.thesaurus.signals import spelling
from plsi.thesaurus.signals.signal import Signal, by_word, cosines, weighted


def all_pairs(size):
    words = np.arange(size)
    return Pairs.of([(words, (words[:, None] + words) % size)], size)


@given(st.integers(2, 12), st.integers(1, 6), st.integers(0, 999))
def test_pairs_match_a_dense_table(n_words, n, seed):
    random = np.random.default_rng(seed)
    lists, words = random.integers(-1, n_words, (n_words, 5)), np.arange(n_words)
    pairs = Pairs.of([(words, lists[:, :2]), (words[::-1], lists[::-1, 2:])], n_words)
    expected = {(min(a, b), max(a, b)) for a, row in enumerate(lists.tolist()) for b in row if 0 <= b != a}
    assert list(zip(pairs.first, pairs.second, strict=True)) == sorted(expected)
    values = random.permutation(len(pairs)).astype(np.float32) + 1
    table = np.zeros((n_words, n_words + n))
    table[pairs.first, pairs.second] = table[pairs.second, pairs.first] = values
    highest = -np.sort(-table)[:, :n]
    assert (pairs.highest(values, n, 2) == highest).all()
    assert pairs.best(values, n, 2).tolist() == [value in highest for value in values]
    matrix = pairs.matrix(values)
    assert (
        sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), matrix.shape) == table[:, :n_words]
    ).all()


def test_contexts_are_compared_by_weighted_ppmi(variant):
    random = np.random.default_rng(0)
    counts = (random.poisson(0.6, (100, 30)) ** 5).astype(np.float32)
    importance = random.random(30, np.float32)
    shares = counts.sum(axis=0) ** 0.75 / (counts.sum(axis=0) ** 0.75).sum()
    rows = (
        np.log((counts / counts.sum(axis=1, keepdims=True) / shares).clip(1))
        * np.log1p(counts) ** 0.3
        * importance**0.5
    )
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    expected, pairs = np.sqrt(rows @ rows.T) * (1 - np.eye(100)), all_pairs(100)
    signal = cosines(weighted(by_word(sparse.csr_array(counts.T), 2), 2, importance), pairs, 2)
    np.testing.assert_allclose(signal.of_pairs["cosine"], expected[pairs.first, pairs.second], atol=1e-3)
    np.testing.assert_allclose(signal.of_words["hubs"], np.sort(expected)[:, -20:].mean(axis=1), atol=1e-4)


def test_spelling_finds_variants_in_any_script_and_case():
    words = ["centre", "Center", "station", "nation", "bus station", "小学校", "中学校", "病院"]
    everyone = np.arange(len(words))
    assert spelling.space(words).search(everyone, 1, everyone, 1).ids[:, 0].tolist() == [
        1,
        0,
        3,
        2,
        -1,
        6,
        5,
        -1,
    ]


@pytest.fixture(scope="module")
def taught():
    """Two signals are noisy copies of what makes a pair synonyms; a third is noise to the teacher."""
    random, pairs = np.random.default_rng(0), all_pairs(200)
    truth = random.normal(size=len(pairs))
    noises = {"sharp": 0.2, "blunt": 0.6, "local": 1000}
    signals = {
        name: Signal({"x": (truth + random.normal(0, noise, len(pairs))) / (1 + noise)}, {})
        for name, noise in noises.items()
    }
    lesson = Lesson(
        features(signals, pairs, slice(None)), (truth > 1).astype(np.int8), np.ones(len(pairs), np.float32)
    )
    return fit_perceptron([lesson], (16,), 4000, [("sharp",)]), signals, pairs, truth > 1


def test_one_set_of_weights_serves_with_a_signal_and_without(taught):
    model, signals, pairs, is_synonym = taught
    lacking = signals | {"sharp": signals["sharp"]._replace(known=np.zeros(pairs.n_words, bool))}
    whole, absent, unknown = (
        model.expected(np.eye(len(Label))[Label.SYNONYM], given, pairs, 2)
        for given in (signals, {name: signals[name] for name in ("blunt", "local")}, lacking)
    )
    np.testing.assert_allclose(absent, unknown, atol=1e-5)
    assert (
        np.mean((whole > 0.5) == is_synonym)
        > 0.95
        > np.mean((absent > 0.5) == is_synonym)
        > max(0.85, 1 - is_synonym.mean())
    )
    for confidence in (whole, absent):
        assert confidence.mean() == pytest.approx(is_synonym.mean(), abs=0.02)


@pytest.mark.parametrize("accepted_only", [False, True])
def test_judgements_teach_what_the_weights_did_not_know(taught, accepted_only):
    model, signals, pairs, is_synonym = taught
    wanted = is_synonym & (signals["local"].of_pairs["x"] > 0)
    shown = np.flatnonzero(wanted if accepted_only else is_synonym)[::7][:200]
    judged = Judged(pairs.first[shown], pairs.second[shown], wanted[shown].astype(float))

    def precision(one):
        return wanted[np.argsort(-one.expected(GRADES, signals, pairs, 1))[: wanted.sum()]].mean()

    assert precision(model) < 0.55
    assert precision(adapted(model, signals, pairs, judged, ())) > 0.65
