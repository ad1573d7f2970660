import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from plsi.similarity.svd import project
from plsi.thesaurus.recipes.recipe import recipe_named
from tests.thesaurus import reference

BASELINES = ["tf", "tf-idf", "tf-lsi", "tf-idf-lsi", "hindle", "ppmi"]


def random_counts(n_words, n_contexts, seed=0):
    """Words x contexts, with many zeros but no empty row or column, and one context that has every word."""
    random = np.random.default_rng(seed)
    counts = random.integers(1, 30, (n_words, n_contexts)) * (random.random((n_words, n_contexts)) < 0.25)
    counts[:, 0] += 1
    counts[random.integers(n_words, size=n_contexts), np.arange(n_contexts)] += 1
    return counts


def brute_force(name, counts, k=None):
    seen = counts > 0
    if name in ("hindle", "ppmi"):
        contexts = counts.sum(axis=0) ** (0.75 if name == "ppmi" else 1)
        ratio = counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
        information = np.log2(np.where(seen, ratio, 1))
        if name == "ppmi":
            return reference.cosines(information.clip(0))
        a, b = information[:, None], information[None]
        return np.where(a * b > 0, np.minimum(abs(a), abs(b)), 0).sum(axis=-1)
    weights = counts.astype(float)
    if "idf" in name:
        idf = np.log(len(counts) / seen.sum(axis=0))
        weights *= idf / (idf.max() or 1)
    if "lsi" in name:
        left, values, _ = np.linalg.svd(weights, full_matrices=False)
        weights = (left * values)[:, :k]
    return reference.cosines(weights)


def scorer_of(name, counts, k=None):
    return recipe_named(name)(**({"k": k} if "lsi" in name else {})).scorer(sparse.csc_array(counts))


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize(("shape", "k"), [((70, 90), 5), ((30, 50), 12), ((50, 20), 12), ((12, 9), 100)])
def test_baselines_match_brute_force(variant, name, shape, k):
    counts = random_counts(*shape)
    counts[3, 1:] = 0  # nothing but the context that tf-idf ignores
    counts[4] += 1
    scorer, everyone = scorer_of(name, counts, k), np.arange(len(counts))
    found = scorer.block(everyone, 2)
    assert_allclose(found, brute_force(name, counts, k), rtol=1e-5, atol=2e-6)
    first, second = np.divmod(np.arange(found.size), len(counts))
    assert_array_equal(scorer.pairs(first, second, 2), found.ravel())
    among = everyone[::2].copy()
    assert_array_equal(scorer.top(everyone, 9, among, 2)[0], reference.top(found, everyone, 9, among))


@given(
    st.sampled_from(["tf", "tf-idf", "hindle", "ppmi"]),
    st.integers(2, 40),
    st.integers(1, 12),
    st.integers(0, 99),
)
def test_sparse_baselines_at_any_size(name, n_words, n_contexts, seed):
    counts = random_counts(n_words, n_contexts, seed)
    found = scorer_of(name, counts).block(np.arange(n_words), 3)
    assert_allclose(found, brute_force(name, counts), rtol=1e-5, atol=2e-6)


def test_a_word_outside_the_subspace_gets_no_direction():
    counts = sparse.block_diag([sparse.coo_array(random_counts(40, 40)), [[1]]], format="csr")
    vectors = project(sparse.csr_array(counts), 3)
    assert not vectors[-1].any()
    assert vectors[:-1].any(axis=1).all()
