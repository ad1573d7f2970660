import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from tests.model import reference
from tests.model.reference import assert_same_bits, topical

pytestmark = pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")


def assert_textbook(N, k, beta, n_iter=4, rtol=1e-4):
    start = reference.random_start(N.shape, k)
    rows, classes, history = reference.em(N, start, beta, n_iter)
    model = plsi.fit(sparse.csr_array(N), k, beta, init=start, accelerate=False, tol=0, max_iter=n_iter)
    used = N.sum(axis=1) > 0
    np.testing.assert_allclose(model.p_z_given_row[used], rows[used], rtol=rtol, atol=1e-12)
    np.testing.assert_allclose(model.p_col_given_z, classes, rtol=rtol, atol=1e-36)
    np.testing.assert_allclose(model.history, history, rtol=0, atol=5e-6)
    p_z = N.sum(axis=1) / N.sum() @ rows
    np.testing.assert_allclose(model.p_z, p_z, rtol=rtol)
    seen = N.sum(axis=0) > 0
    np.testing.assert_allclose(
        model.p_z_given_col[seen], reference.normalised(classes.T * p_z)[seen], rtol=rtol, atol=1e-12
    )


@pytest.mark.parametrize("beta", [1.0, 0.86, 0.3])
@pytest.mark.parametrize("k", [1, 7, 16, 17, 50, 100, 140, 200, 256, 500, 700])
def test_each_variant_is_the_textbook_iteration(variant, k, beta):
    assert_textbook(topical(30, 90).toarray().astype(float), k, beta)


@pytest.mark.parametrize("k", [3, 200])
@pytest.mark.parametrize("shape", [(4, 3000), (3000, 4)])
def test_long_rows_and_columns(variant, shape, k):
    assert_textbook(np.random.default_rng(0).poisson(2, shape).astype(float), k, 0.9, n_iter=2)


def test_a_row_of_two_million_loses_no_precision():
    N = np.ones((2, 2_000_000))
    N[1, ::2] = 0
    assert_textbook(N, 2, 1.0, n_iter=1)


def test_more_rows_than_sixteen_bits_hold():
    assert_textbook(np.random.default_rng(0).poisson(0.5, (70_000, 6)).astype(float), 3, 0.9, n_iter=2)


def test_counts_from_1e_minus_12_to_1e12_in_one_matrix(variant):
    rng = np.random.default_rng(0)
    N = 10.0 ** rng.uniform(-6, 6, (20, 1)) * 10.0 ** rng.uniform(-6, 6, 25) * (rng.random((20, 25)) < 0.5)
    assert_textbook(N, 4, 0.9)


@given(
    st.integers(1, 12),
    st.integers(1, 90),
    st.integers(1, 40),
    st.floats(0.2, 1),
    st.floats(0, 1),
    st.integers(0, 99),
)
def test_any_shape(n_rows, n_columns, k, beta, density, seed):
    rng = np.random.default_rng(seed)
    N = rng.integers(1, 9, (n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < density) * 1.0
    N[-1, -1] = 1
    assert_textbook(N, k, beta, n_iter=2)


@pytest.mark.parametrize("beta", [1.0, 0.8])
def test_the_textbook_objective_never_falls(variant, beta):
    history = plsi.fit(topical(), 8, beta, init="random", accelerate=False, tol=0, max_iter=300).history
    assert len(history) == 300
    assert np.diff(history).min() > -5e-7
    assert history[-1] > history[0] + 0.2


@pytest.mark.parametrize(
    "options", [{"beta": "auto"}, {"beta": 0.9, "accelerate": False}, {"beta": 0.8, "k": 301}]
)
def test_the_same_bits_at_any_thread_count(variant, options):
    """The last is large enough for factors of 16 bits."""
    X = topical(900, 700, tokens=500)
    fits = [plsi.fit(X, n_threads=n, max_iter=5, **{"k": 130, **options}) for n in (1, 2, 5)]
    assert_same_bits(fits[0], fits[1])
    assert_same_bits(fits[0], fits[2])
    np.testing.assert_array_equal(
        fits[0].transform(X[:40], n_threads=1), fits[0].transform(X[:40], n_threads=3)
    )
    assert fits[0].perplexity(X, n_threads=1) == fits[0].perplexity(X, n_threads=3)


def test_denormals_still_work_afterwards(variant):
    X = topical()
    model = plsi.fit(X, 4)
    model.transform(X)
    model.perplexity(X)
    tiny = np.array([1], np.uint32).view(np.float32)
    assert (tiny * np.float32(2)).view(np.uint32)[0] == 2
