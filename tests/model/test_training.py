import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.errors import PlsiWarning
from tests.model import reference
from tests.model.reference import assert_same_bits, topical, weakly_planted


def spread(model):
    return np.abs(model.p_col_given_z - model.p_col_given_z.mean(axis=0)).sum(axis=1).max()


def recovers_planted(model):
    """Whether nearly every row puts most of its probability on its own class's columns."""
    by_class = (model.p_z_given_row @ model.p_col_given_z).reshape(160, 20, 8).sum(axis=1)
    return (by_class.argmax(axis=1) == np.arange(160) % 8).mean() > 0.98


def outer_split(X):
    held = sparse.csr_array((np.random.default_rng(1).binomial(X.data, 0.1), X.indices, X.indptr), X.shape)
    return X - held, held


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@given(st.integers(0, 999), st.integers(2, 20), st.floats(0.6, 1), st.integers(1, 150))
def test_acceleration_ends_on_the_best_objective_it_has_seen(seed, k, beta, max_iter):
    X = topical(30, 40, seed=seed)
    model = plsi.fit(X, k, beta, seed=seed, tol=0, max_iter=max_iter)
    assert model.n_iter == max_iter
    assert not model.converged
    assert model.history[-1] >= model.history.max() - 5e-7
    actual = reference.objective(X.toarray(), model.p_z_given_row, model.p_col_given_z, beta)
    assert actual == pytest.approx(model.history[-1], abs=5e-6)


@pytest.mark.parametrize("beta", [0.86, 1.0])
def test_fifty_accelerated_iterations_pass_two_hundred_plain_ones(beta):
    X = topical(400, 500, k=30, tokens=80)
    plain = plsi.fit(X, 50, beta, accelerate=False, tol=0, max_iter=200)
    assert plsi.fit(X, 50, beta, tol=0, max_iter=50).history[-1] > plain.history[-1]


@pytest.mark.parametrize("accelerate", [True, False])
@pytest.mark.parametrize(
    "counts", [weakly_planted(), weakly_planted(excess=0.15, mean=500)], ids=["weak", "weaker"]
)
def test_the_opening_plateau_is_crossed(counts, accelerate):
    model = plsi.fit(counts, 8, 1.0, accelerate=accelerate)
    assert model.converged
    assert model.history[3] - model.history[2] < 2e-3  # where a naive tolerance would stop
    assert recovers_planted(model)


@pytest.mark.parametrize("accelerate", [True, False])
def test_a_given_beta_is_obeyed_and_a_collapse_explained(accelerate):
    with pytest.warns(PlsiWarning, match=r"all 8 classes came out identical: at beta=0\.86 .* raise beta"):
        model = plsi.fit(weakly_planted(), 8, 0.86, accelerate=accelerate)
    assert (model.beta, model.converged) == (0.86, True)
    assert spread(model) < 1e-3


def test_auto_keeps_weak_classes_apart():
    assert recovers_planted(plsi.fit(weakly_planted(), 8))


@pytest.mark.parametrize("seed", range(12))
def test_auto_does_not_collapse_even_on_noise(seed):
    assert spread(plsi.fit(np.random.default_rng(seed).poisson(0.5 + seed / 4, (70, 50)), 4)) > 0.02


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
def test_auto_is_near_the_best_fixed_beta():
    train, held = outer_split(topical(500, 600, k=20, tokens=60))
    scores = {beta: plsi.fit(train, 40, beta).perplexity(held) for beta in (0.65, 0.7, 0.75, 0.8, 0.86, 1)}
    model = plsi.fit(train, 40)
    assert model.perplexity(held) < 1.02 * min(scores.values()) < 0.9 * scores[1]


@pytest.mark.parametrize("factor", [1e-12, 0.37, 1000, 1e12])
def test_auto_ignores_the_scale_of_the_counts(factor):
    X = topical()
    assert plsi.fit(X * factor, 12).beta == pytest.approx(plsi.fit(X, 12).beta, abs=0.02)


def test_auto_tempers_weights_that_are_not_counts():
    X = topical(300, 400, k=10).astype(float)
    weighted = X.multiply(np.random.default_rng(0).uniform(0.5, 2, 400))
    beta = plsi.fit(weighted, 30).beta
    assert beta < 0.95
    assert beta == pytest.approx(plsi.fit(X, 30).beta, abs=0.08)


@pytest.mark.parametrize(
    "change",
    [
        lambda N, rng: N + 1e-9,
        lambda N, rng: N * rng.integers(1, 11, (300, 1)),
        lambda N, rng: (N * rng.uniform(0.5, 2, 400)).round(2),
        lambda N, rng: np.where(rng.random(N.shape) < 0.01, 0.1, 1) * N,
    ],
    ids=["offset", "weighted rows", "rounded", "a few small"],
)
def test_auto_is_not_fooled_by_the_smallest_weight(change):
    N = topical(300, 400, k=10).toarray()
    assert plsi.fit(change(N, np.random.default_rng(0)), 30).beta == pytest.approx(
        plsi.fit(N, 30).beta, abs=0.05
    )


def test_auto_does_not_collapse_when_iterations_are_capped():
    assert spread(plsi.fit(np.random.default_rng(0).poisson(0.3, (500, 500)), 8, tol=0, max_iter=100)) > 0.02


@pytest.mark.parametrize("accelerate", [True, False])
def test_from_a_random_start_auto_only_chooses_beta(accelerate):
    options = {"init": "random", "accelerate": accelerate, "max_iter": 9}
    model = plsi.fit(topical(), 6, **options)
    assert 0.7 < model.beta < 1
    assert_same_bits(model, plsi.fit(topical(), 6, model.beta, **options))


def test_auto_ends_with_the_textbook_iteration_if_asked():
    fifth, sixth = (plsi.fit(topical(), 6, accelerate=False, max_iter=n) for n in (5, 6))
    start = fifth.p_z_given_row.astype(float), fifth.p_col_given_z.astype(float)
    _, classes = reference.em_step(topical().toarray(), *start, fifth.beta)
    np.testing.assert_allclose(sixth.p_col_given_z, classes, atol=1e-6)


def test_a_high_beta_is_reached_by_annealing():
    X = topical(600, 500, k=40, tokens=30)
    ends = [
        [plsi.fit(X, 20, 1, seed=seed, init=init).history[-1] for seed in range(3)]
        for init in (None, "random")
    ]
    assert min(ends[0]) > max(ends[1])


@pytest.fixture
def _rounded(monkeypatch):
    monkeypatch.setattr("plsi.model.settings._ROUNDED_COST", 0)


@pytest.mark.usefixtures("_rounded")
@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@pytest.mark.parametrize("k", [33, 48, 100])
def test_rounded_factors_have_the_objective_that_is_reported(variant, k):
    X = topical(300, 400, k=60, tokens=200).toarray()
    X[0] *= 300  # one row's rounding must not show either
    model = plsi.fit(X, k, 0.9)
    actual = reference.objective(X, model.p_z_given_row, model.p_col_given_z, 0.9)
    assert actual == pytest.approx(model.history[-1], abs=1e-5)
    np.testing.assert_allclose(model.p_col_given_z.sum(axis=1), 1, atol=1e-5)


@pytest.mark.usefixtures("_rounded")
def test_a_long_fit_goes_on_in_full_precision():
    X = topical(300, 400, k=60, tokens=200)
    model = plsi.fit(X, 40, 0.9, tol=0, max_iter=400)
    start = model.p_z_given_row, model.p_col_given_z
    further = plsi.fit(X, 40, 0.9, init=start, accelerate=False, tol=0, max_iter=20)
    assert further.history[-1] - model.history[-1] < 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_a_saddle_is_not_taken_for_the_end(seed):
    X = topical(400, 600, k=8, seed=seed)
    model = plsi.fit(X, 8, 0.86)
    assert plsi.fit(X, 8, 0.86, tol=0, max_iter=model.n_iter + 30).history[-1] < model.history[-1] + 0.005


def test_auto_is_plain_em_on_counts_too_few_to_split():
    model = plsi.fit([[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4]], 2)
    assert (model.beta, model.beta_search) == (1, [])
    classes = model.p_col_given_z[np.argsort(model.p_z)]
    np.testing.assert_allclose(classes, [[0, 0, 0.2, 0.8], [0.625, 0.375, 0, 0]], atol=1e-3)


def test_a_warm_start_goes_on_where_the_model_stopped():
    X = topical()
    plain = {"accelerate": False, "tol": 0}
    second = plsi.fit(X, 6, init=plsi.fit(X, 6, 0.9, max_iter=5, **plain), max_iter=5, **plain)
    assert second.beta == 0.9
    np.testing.assert_allclose(
        second.history, plsi.fit(X, 6, 0.9, max_iter=10, **plain).history[5:], atol=1e-5
    )
    done = plsi.fit(X, 6, 0.9)
    assert plsi.fit(X, 6, init=done).history.min() > done.history[-1] - 1e-6


def test_a_start_with_zeros_can_still_explain_every_count():
    rows, classes = np.eye(6)[np.arange(120) % 6], np.eye(6)[np.arange(150) % 6].T
    rows[0] = classes[:, 0] = 0
    model = plsi.fit(topical(), 6, 1.0, init=(rows, classes))
    assert model.perplexity(topical()) < 1.3 * plsi.fit(topical(), 6, 1.0).perplexity(topical())


def test_short_fits_differ_by_seed():
    X = topical(300, 400, k=40)
    one, other = (plsi.fit(X, 12, 0.8, seed=seed, max_iter=7, tol=0).p_col_given_z for seed in (1, 2))
    assert np.abs(one[:, None] - other).sum(axis=2).min(axis=1).mean() > 0.5


def test_progress_is_shown_only_when_asked_or_on_a_terminal(capsys):
    plsi.fit(topical(), 6)
    assert capsys.readouterr() == ("", "")
    plsi.fit(topical(), 6, progress=True)
    assert "fitting" in capsys.readouterr().err
