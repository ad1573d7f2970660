import numpy as np
import pytest
from scipy import optimize, stats

from plsi.errors import InputError
from plsi.topics.trends.changes import FALSE_ALARMS, between, dispersion_of, over_time

WEEKS = np.arange(26.0)


def drawn(rng, sizes, shares):
    """Each group's documents by topic, and the topics' dispersion."""
    totals = rng.multinomial(sizes, shares).astype(float)
    return totals, 1 - totals.sum(axis=0) / sizes.sum()


def test_a_doubling_is_found_with_its_size_and_chance_is_not():
    rng, sizes = np.random.default_rng(0), np.full(26, 385)
    planted = np.linspace(0.06, 0.12, 26)[:, None]
    shares = np.hstack([planted, np.tile((1 - planted) / 9, 9)])
    found = covered = alarms = 0
    for _ in range(100):
        totals, dispersion = drawn(rng, sizes, shares)
        changes = over_time(totals, sizes, WEEKS, dispersion)
        found += changes.signs[0] == 1
        covered += changes.low[0] < 0.06 < changes.high[0]
        totals, dispersion = drawn(rng, sizes, shares[0])
        alarms += over_time(totals, sizes, WEEKS, dispersion).signs.any()
    assert min(found, covered) >= 97
    assert alarms <= 5


def test_small_categories_and_rare_topics_give_no_more_false_alarms():
    rng, sizes, shares = np.random.default_rng(0), np.array([3000, 300, 20, 2]), 0.6 ** np.arange(12)
    draws = (drawn(rng, sizes, shares / shares.sum()) for _ in range(100))
    assert sum(between(totals, sizes, np.arange(4), spread).signs.any() for totals, spread in draws) <= 5


def test_the_interval_is_that_of_a_poisson_likelihood_ratio():
    sizes, x = np.array([200, 100, 400, 300]), np.array([0, 0.25, 0.5, 1])
    counts = np.array([10.0, 9, 50, 61])

    def cost(start, change):
        return -stats.poisson.logpmf(counts, sizes * start * (1 + change / start) ** x).sum()

    def profile(change):
        return optimize.minimize_scalar(cost, bounds=(1e-3, 0.5), args=(change,), options={"xatol": 1e-9}).fun

    best = optimize.minimize_scalar(profile, bounds=(0, 0.5), options={"xatol": 1e-8})
    limit = best.fun + stats.chi2.isf(FALSE_ALARMS, 1) / 2
    low, high = (optimize.brentq(lambda change: profile(change) - limit, best.x, end) for end in (0, 0.9))
    changes = over_time(counts[:, None], sizes, 40 * x, np.ones(1))
    np.testing.assert_allclose(changes.change, best.x, rtol=1e-4)
    np.testing.assert_allclose(np.ravel([changes.low, changes.high]), [low, high], rtol=0.02)


def test_a_stray_date_does_not_hide_a_trend():
    sizes = np.array([1, *[400] * 26])
    rising = sizes * np.array([0, *np.linspace(0.1, 0.2, 26)])
    changes = over_time(np.c_[rising, sizes - rising], sizes, np.array([-3000, *WEEKS]), np.full(2, 0.5))
    assert changes.signs.tolist() == [1, -1]
    np.testing.assert_allclose(changes.change, [0.1, -0.1], atol=0.005)


def test_documents_that_are_all_alike_show_no_change():
    mixtures, sizes = np.tile(np.float32([0.3, 0.7, 0]), (3000, 1)), np.array([1000, 2000])
    changes = over_time(
        sizes[:, None] * mixtures[0], sizes, WEEKS[:2], dispersion_of(mixtures, np.ones(3000, bool))
    )
    assert not changes.signs.any()


def test_the_frames_say_what_was_planted(topics, rows):
    trends = topics.trends("date")
    assert list(trends.direction[[0, 3]]) == ["falling", "rising"]
    assert list(trends.name) == topics.names
    assert ((trends.low <= trends.change) & (trends.change <= trends.high)).all()
    assert trends.equals(topics.trends([row["date"] for row in rows]))
    assert trends.equals(topics.trends())
    assert topics.shares_by("date", period="quarter").labels == ["2024-Q1", "2024-Q2"]

    found = topics.differences("theme")
    higher = found[found.direction == "higher"]
    assert dict(zip(higher.group, higher.topic, strict=True)) == {
        "food": 0,
        "room": 1,
        "money": 2,
        "travel": 3,
    }
    np.testing.assert_allclose(found.share, topics.shares_by("theme").shares.ravel(), atol=1e-5)
    assert set(topics.differences([at % 3 for at in range(len(rows))]).direction) == {"alike"}


def test_what_cannot_be_compared_is_refused(topics):
    with pytest.raises(InputError, match="these are categories"):
        topics.trends("theme")
    with pytest.raises(InputError, match="need two periods"):
        topics.trends(["2024-05-01"] * len(topics.ids))
    with pytest.raises(InputError, match="need two categories"):
        topics.differences(["shop"] * len(topics.ids))
