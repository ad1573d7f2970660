"""What every back end must do, against dense NumPy."""

import numpy as np
import pytest

from plsi.matrix.convert import as_csr
from plsi.model.backend import BACKENDS, Step, backend_for
from tests.model.reference import normalised, topical

K, BETA = 5, 0.8
N = topical(30, 40).toarray() + np.eye(30, 40) + np.eye(30, 40, 10)
SCALE = np.linspace(0.5, 2, K)


@pytest.fixture(params=BACKENDS)
def sides(request, variant):
    backend = backend_for(request.param, 2)
    rows, columns = backend(K), backend(K)
    for axis, side in enumerate([rows, columns]):
        side.use(as_csr(N), axis, 2, True)
        side.randomise(axis, 0)
        side.temper(1, BETA)
    return rows, columns


def held(side, at=0):
    return side.ring[at][:, :K].astype(float)


def expected(own, other, counts):
    normaliser = held(own) * SCALE @ held(other).T
    return normalised(held(own) * SCALE * ((counts / normaliser) @ held(other))), normaliser


def test_a_draw_depends_on_the_global_item(sides):
    rows, columns = sides
    rows.randomise(7, 10)
    columns.randomise(7, 0)
    np.testing.assert_array_equal(held(rows), held(columns)[10:])
    assert len(np.unique(held(rows))) == 30 * K


def test_tempering_keeps_the_distributions(sides):
    rows, _ = sides
    before = held(rows) ** (1 / BETA)
    np.testing.assert_allclose(before.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(rows.temper(BETA, 0.5), N.sum(axis=1) @ before, rtol=1e-5)
    np.testing.assert_allclose(held(rows) ** 2, before, rtol=1e-5)


@pytest.mark.parametrize("axis", [0, 1])
def test_a_step(sides, axis):
    own, other, counts = sides[axis], sides[1 - axis], N.T if axis else N
    update, normaliser = expected(own, other, counts)
    totals, objective = own.propose(other, SCALE, Step(BETA), scoring=True)
    np.testing.assert_allclose(held(own, 1), update**BETA, rtol=1e-4)
    np.testing.assert_allclose(totals, counts.sum(axis=1) @ update, rtol=1e-5)
    assert objective == pytest.approx((counts * np.log(normaliser)).sum(), rel=1e-5)


def test_a_step_in_two_halves(sides):
    rows, columns = sides
    update, _ = expected(columns, rows, N.T)
    columns.expect(rows, SCALE)
    np.testing.assert_allclose(held(columns, 1), update, rtol=1e-4)
    columns.propose(rows, SCALE, Step(BETA), expected=True)
    np.testing.assert_allclose(held(columns, 1), update**BETA, rtol=1e-4)


def test_extrapolation(sides):
    rows, columns = sides
    update, _ = expected(rows, columns, N)
    velocity = np.log2(update / held(rows) ** (1 / BETA)).clip(-2, 2)
    rows.propose(columns, SCALE, Step(BETA, momentum=0.5, push=1.2))
    np.testing.assert_allclose(held(rows, 1), normalised(update * 2 ** (1.2 * velocity)) ** BETA, rtol=1e-4)


def test_the_likelihood(sides):
    rows, columns = sides
    weights = np.linspace(0.01, 0.1, 40)
    p = weights * (held(rows) ** (1 / BETA) * SCALE @ held(columns).T ** (1 / BETA))
    found = rows.log_likelihood(as_csr(N), columns, SCALE, weights, BETA)
    assert found == pytest.approx((N * np.log(p)).sum(), rel=1e-5)
