"""Tempered EM, densely and in float64, straight from its definition; and counts to try it on."""

import numpy as np
from scipy import sparse


def normalised(weights):
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def objective(N, rows, classes, beta):
    joint = rows.astype(float) ** beta @ classes.astype(float) ** beta
    return (N[N > 0] * np.log(joint[N > 0])).sum() / N.sum()


def em_step(N, rows, classes, beta):
    q = (rows[:, :, None] * classes[None, :, :]) ** beta
    expected = N[:, None, :] * q / np.maximum(q.sum(axis=1, keepdims=True), 1e-300)
    return normalised(expected.sum(axis=2)), normalised(expected.sum(axis=0))


def em(N, start, beta, n_iter):
    N, (rows, classes), history = np.asarray(N, float), start, []
    for _ in range(n_iter):
        rows, classes = em_step(N, rows, classes, beta)
        history.append(objective(N, rows, classes, beta))
    return rows, classes, np.array(history)


def random_start(shape, k, seed=0):
    rng = np.random.default_rng(seed)
    return normalised(rng.random((shape[0], k)) + 0.01), normalised(rng.random((k, shape[1])) + 0.01)


def topical(n_rows=120, n_columns=150, k=6, tokens=60, seed=0):
    """Counts drawn from a PLSI model."""
    rng = np.random.default_rng(seed)
    p = rng.dirichlet(np.full(k, 0.2), n_rows) @ rng.dirichlet(np.full(n_columns, 0.1), k)
    return sparse.csr_array(rng.multinomial(tokens, normalised(p)))


def weakly_planted(size=160, k=8, excess=0.6, mean=20):
    """Dense counts in which row and column i belong to class i mod k, just barely."""
    same = np.arange(size)[:, None] % k == np.arange(size) % k
    return np.random.default_rng(0).poisson(mean * (1 + excess * same))


def assert_same_bits(one, other):
    assert one.beta == other.beta
    for name in ("p_z_given_row", "p_col_given_z", "p_z", "history"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), err_msg=name)
