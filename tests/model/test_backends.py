"""What every back end must do, against dense NumPy."""

import numpy as np
import pytest

from plsi.matrix.convert import as_csr
from plsi.model.backend import Step, backend_for
from tests.model.reference import normalised, topical

K, BETA, ALL = 37, 0.8, slice(None)
N = topical(30, 40).toarray() + np.eye(30, 40) + np.eye(30, 40, 10)
SCALE = np.linspace(0.5, 2, K)


@pytest.fixture(params=[False, True], ids=["float32", "rounded"])
def sides(request, device, variant):
    """The rows, the columns, and the relative error of what they store."""
    rounded = request.param
    backend = backend_for(device, 2)
    rows, columns = backend(K), backend(K)
    for axis, side in enumerate([rows, columns]):
        side.use(as_csr(N), axis)
        side.hold(3, moving=True, rounded=rounded)
        side.randomise(axis, 0)
        side.temper(1, BETA)
    return rows, columns, 2**-8 * 1.5 if rounded else 3e-5


def held(side, part="current"):
    return side.read(part, ALL).astype(float)


def expected(own, other, counts):
    normaliser = held(own) * SCALE @ held(other).T
    return normalised(held(own) * SCALE * ((counts / normaliser) @ held(other))), normaliser


def test_what_is_read_can_be_written_back_exactly(sides):
    rows, _, error = sides
    values = np.random.default_rng(0).normal(size=(30, K)).astype(np.float32) * (N[:, :K] > 0)
    rows.write("velocity", ALL, values)
    stored = rows.read("velocity", ALL)
    np.testing.assert_allclose(stored, values, rtol=error, atol=1e-36)
    rows.write("velocity", slice(3, 9), stored[3:9])
    np.testing.assert_array_equal(rows.read("velocity", ALL), stored)
    rows.hold(2, moving=True)
    np.testing.assert_array_equal(rows.read("velocity", ALL), stored)


def test_a_draw_depends_on_the_global_item(sides):
    rows, columns, _ = sides
    rows.randomise(7, 10)
    columns.randomise(7, 0)
    np.testing.assert_array_equal(held(rows), held(columns)[10:])
    assert held(rows).std(axis=0).min() > 0.15


def test_tempering_keeps_the_distributions(sides):
    rows, _, error = sides
    before = normalised(held(rows) ** (1 / BETA))
    totals = rows.temper(BETA, 0.5)
    np.testing.assert_allclose(held(rows), before**0.5, rtol=error)
    np.testing.assert_allclose(totals, N.sum(axis=1) @ held(rows) ** 2, rtol=1e-5)


@pytest.mark.parametrize("axis", [0, 1])
def test_a_step_and_back(sides, axis):
    own, other, counts = sides[axis], sides[1 - axis], N.T if axis else N
    before, (update, normaliser) = held(own), expected(own, other, counts)
    totals, objective = own.propose(other, SCALE, Step(BETA), scoring=True)
    own.turn(1)
    np.testing.assert_allclose(held(own), update**BETA, rtol=sides[2])
    np.testing.assert_allclose(totals, counts.sum(axis=1) @ held(own) ** (1 / BETA), rtol=1e-5)
    assert objective == pytest.approx((counts * np.log(normaliser)).sum(), rel=1e-5)
    own.turn(-1)
    np.testing.assert_array_equal(held(own), before)


def test_a_step_in_two_halves(sides):
    rows, columns, error = sides
    update, _ = expected(columns, rows, N.T)
    found = columns.expect(rows, SCALE)
    np.testing.assert_allclose(found, update, rtol=3e-5)
    columns.propose(rows, SCALE, Step(BETA), expected=found[::-1].copy())
    np.testing.assert_allclose(held(columns, "proposed"), update[::-1] ** BETA, rtol=error)


def test_extrapolating(sides):
    rows, columns, error = sides
    update, _ = expected(rows, columns, N)
    velocity = np.log2(update / held(rows) ** (1 / BETA)).clip(-2, 2)
    rows.propose(columns, SCALE, Step(BETA, momentum=0.5, push=1.2))
    wanted = normalised(update * 2 ** (1.2 * velocity)) ** BETA
    np.testing.assert_allclose(held(rows, "proposed"), wanted, rtol=error)


def test_classifying(sides):
    rows, _, error = sides
    doubt = np.linspace(0.01, 0.2, K, dtype=np.float32)
    rows.classify(np.arange(30) + 7, doubt)
    np.testing.assert_allclose(held(rows), np.maximum(np.eye(30, K, 7), doubt), rtol=error)


def test_the_distributions_are_untempered_and_the_factor_stays(sides):
    rows, _, _ = sides
    before = held(rows)
    found, totals = rows.distributions(BETA)
    np.testing.assert_allclose(found, normalised(before ** (1 / BETA)), rtol=3e-5)
    np.testing.assert_allclose(totals, N.sum(axis=1) @ found, rtol=1e-5)
    np.testing.assert_array_equal(held(rows), before)


def test_the_lifts_and_their_derivatives(sides):
    rows, columns, _ = sides
    p_z = SCALE / SCALE.sum()

    def log_lift(exponent):
        a, b = ((held(side) ** (1 / BETA) / p_z) ** exponent for side in (rows, columns))
        return np.log2(a * p_z @ b.T / np.outer(a @ p_z, b @ p_z))[N > 0]

    below, at, above = map(log_lift, [0.999, 1, 1.001])
    wanted = np.transpose([at, (above - below) / 2e-3, (above - 2 * at + below) / 1e-6])
    np.testing.assert_allclose(rows.log_lifts(as_csr(N), columns, p_z, BETA), wanted, atol=1e-4)
