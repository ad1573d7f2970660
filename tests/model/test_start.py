"""The default start, copies, the choice of k, priors and warm starts."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.errors import InputError, PlsiWarning
from plsi.matrix.convert import as_csr
from plsi.model import copies, linear
from tests.model import planted, reference
from tests.model.reference import topical


def nearest_distances(classes):
    distances = np.array([np.abs(classes - one).sum(axis=1) / 2 for one in classes])
    return np.sort(distances, axis=1)[:, 1]


@pytest.mark.parametrize("shape", [name for name in planted.SHAPES if "much" not in name])
def test_classes_of_any_size_are_found(shape):
    X, classes = planted.SHAPES[shape](0)
    assert planted.share_found(classes, plsi.fit(X, len(classes)).p_col_given_z) == 1


def test_much_mixed_ones_are_found_at_beta_1():
    X, classes = planted.SHAPES["the same, much mixed"](0)
    assert planted.share_found(classes, plsi.fit(X, 6, 1).p_col_given_z) == 1


def test_they_are_found_from_a_sample_too(monkeypatch):
    monkeypatch.setattr("plsi.model.spectral._SAMPLE_COST", 40_000)
    X, classes = planted.overlapping(planted.SIX, 0, n_rows=4000)
    assert planted.share_found(classes, plsi.fit(X, 6).p_col_given_z) == 1


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@given(
    st.integers(1, 30),
    st.integers(1, 30),
    st.integers(1, 60) | st.just("auto"),
    st.floats(0, 1),
    st.integers(0, 99),
)
def test_any_counts_give_distributions(n_rows, n_columns, k, density, seed):
    rng = np.random.default_rng(seed)
    N = rng.integers(1, 40, (n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < density)
    N[-1, -1] = 1
    model = plsi.fit(N, k, seed=seed)
    np.testing.assert_allclose(model.p_z_given_row.sum(axis=1), 1, atol=1e-4)
    np.testing.assert_allclose(model.p_col_given_z.sum(axis=1), 1, atol=1e-4)
    assert model.perplexity(N) < 1.01 * plsi.fit(N, 1).perplexity(N)


@given(st.integers(1, 9), st.integers(1, 9), st.integers(1, 140))
def test_products(variant, height, width, depth):
    rng = np.random.default_rng(depth)
    a, b = rng.random((height, depth), np.float32), rng.random((width, depth), np.float32)
    np.testing.assert_allclose(linear.inner_products(a, b, 2), a @ b.T, rtol=1e-5)
    counts = rng.poisson(1, (height, width))
    np.testing.assert_allclose(linear.multiply(as_csr(counts), b, 2)[:, :depth], counts @ b, rtol=1e-5)


def test_whitening_and_vertices(variant):
    rng = np.random.default_rng(0)
    corners = rng.normal(size=(5, 5))
    points = (np.vstack([rng.dirichlet(np.ones(5), 40), np.eye(5)]) @ corners).astype(np.float32)
    white = points @ linear.whitener(points, 1).T
    np.testing.assert_allclose(white.T @ white, np.eye(5), atol=1e-3)
    assert sorted(linear.vertices(points, np.ones(45), 5, 1)) == [40, 41, 42, 43, 44]


def test_auto_returns_no_copies_of_short_texts(reference_data):
    with warnings.catch_warnings(action="error"):
        model = plsi.fit(sparse.load_npz(reference_data / "short-texts.npz"), 40)
    assert nearest_distances(model.p_col_given_z).min() > 0.1


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
def test_spare_classes_on_short_texts_do_not_spoil_the_prediction(reference_data):
    kept, held = plsi.split(sparse.load_npz(reference_data / "short-texts.npz"))
    assert plsi.fit(kept, 200).perplexity(held) < 1.25 * plsi.fit(kept, 20).perplexity(held)


def test_auto_puts_new_classes_in_the_place_of_copies():
    model = plsi.fit(planted.SHORT, 9)
    assert nearest_distances(model.p_col_given_z).min() > 0.1
    with pytest.warns(PlsiWarning, match="of the 9 classes are distinct"):
        plsi.fit(planted.SHORT, 9, model.beta)


def test_a_given_beta_that_merges_some_classes_says_how_many_are_left():
    X, _ = planted.blocks([100, 100, 100], 0)
    with pytest.warns(PlsiWarning, match=r"only 3 of the 7 classes are distinct: at beta=0\.6 "):
        model = plsi.fit(X, 7, 0.6)
    blocks = model.p_col_given_z.reshape(7, 3, -1).sum(axis=2).argmax(axis=1)
    groups = [np.flatnonzero(blocks == block).tolist() for block in range(3)]
    assert model.copies == sorted(group for group in groups if len(group) > 1)
    assert plsi.fit(X, 3).copies == []


def test_counts_that_bear_fewer_classes_say_so():
    X = np.kron(np.eye(2), np.outer([100, 200, 300], [3, 2, 1]))
    with pytest.warns(PlsiWarning, match="only [2-7] of the 9 classes are distinct: .*; lower k"):
        plsi.fit(X, 9)


def test_no_advice_goes_against_a_k_that_was_chosen(monkeypatch):
    monkeypatch.setattr("plsi.model.spectrum._best_k", lambda *_: 9)
    with pytest.warns(PlsiWarning, match="distinct") as caught:
        plsi.fit(np.kron(np.eye(2), np.outer([100, 200, 300], [3, 2, 1])), "auto")
    assert "lower k" not in str(caught[0].message)


def test_classes_that_only_look_alike_in_the_sketch_are_distinct():
    classes = np.eye(600, dtype=np.float32)[[*range(600), 5, 5, 77]]
    assert copies.find_copies(classes[:600], 1) == []
    assert copies.find_copies(classes, 1) == [[5, 600, 601], [77, 602]]


@pytest.mark.parametrize("k", [2, 5, 30, 100])
def test_a_planted_k_is_chosen(k):
    X, _ = planted.overlapping(np.linspace(1, 3, k), k, mixing=1)
    assert plsi.fit(X, "auto", 1, max_iter=1).k == pytest.approx(k, rel=0.05)


def test_noise_has_one_class():
    assert plsi.fit(np.random.default_rng(0).poisson(0.3, (400, 300)), "auto").k == 1


@pytest.mark.parametrize("name", ["docterm", "short-texts"])
def test_real_text_gets_a_readable_k(reference_data, name):
    assert 10 <= plsi.fit(sparse.load_npz(reference_data / f"{name}.npz"), "auto", 0.9, max_iter=1).k <= 60


def test_the_curve_behind_k_is_saved(tmp_path):
    plsi.fit(topical(), "auto").save(tmp_path / "m.plsi")
    model = plsi.load(tmp_path / "m.plsi")
    strengths = dict(model.k_search)
    assert (model.k, model.params["k"]) == (6, 6)
    assert strengths[6] > 4 * abs(strengths[7])


def test_a_prior_is_pseudo_counts_in_the_m_step():
    N, prior = topical(30, 40).toarray().astype(float), np.zeros((4, 40))
    prior[0, [3, 7]], prior[1, 7], N[:, 3] = 20, 5, 0
    rows, classes = start = reference.random_start(N.shape, 4)
    for _ in range(3):
        q = (rows[:, :, None] * classes) ** 0.9
        expected = N[:, None] * q / q.sum(axis=1, keepdims=True).clip(1e-300)
        rows, classes = map(reference.normalised, (expected.sum(axis=2), expected.sum(axis=0) + prior))
    model = plsi.fit(N, 4, 0.9, init=start, prior=prior[:2], accelerate=False, tol=0, max_iter=3)
    np.testing.assert_allclose(model.p_col_given_z, classes, rtol=1e-4, atol=1e-12)
    posterior = reference.objective(N, rows, classes, 0.9) * N.sum() + 0.9 * prior[prior > 0] @ np.log(
        classes[prior > 0]
    )
    assert model.history[-1] == pytest.approx(posterior / (N.sum() + prior.sum()), abs=5e-6)


def test_seeded_classes_come_first_in_their_order():
    X, classes = planted.overlapping(planted.SIX, 0, mixing=0.5)
    prior = np.zeros((2, 1000))
    for z, wanted in enumerate([5, 2]):
        prior[z, np.argsort(-classes[wanted])[:3]] = 10
    found = plsi.fit(X, 6, prior=prior).p_col_given_z
    assert np.abs(found[:2] - classes[[5, 2]]).sum(axis=1).max() < 0.3


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        (np.ones((7, 150)), "has 7 rows, one for each class, but k is 6"),
        ([[1, 2]], "has 2 columns"),
        ([[-1]], "the count at row 0.*negative"),
    ],
)
def test_a_bad_prior_is_named(prior, cause):
    with pytest.raises(InputError, match=f"^prior: {cause}"):
        plsi.fit(topical(), 6, prior=prior)


@pytest.mark.parametrize("labelled", [False, True])
def test_a_warm_start_takes_in_rows_and_columns_and_keeps_the_numbers(labelled):
    X, classes = planted.overlapping(planted.SIX, 0, mixing=0.5)
    old = np.arange(999, 299, -1) if labelled else np.arange(700)
    first = plsi.fit(X[:900][:, old], 6, col_labels=old if labelled else None)
    second = plsi.fit(X[500:], "auto", init=first, col_labels=range(1000))
    carried = reference.normalised(second.p_col_given_z[:, old])
    assert np.abs(carried - first.p_col_given_z).sum(axis=1).max() < 0.4
    assert planted.share_found(classes, second.p_col_given_z) == 1
