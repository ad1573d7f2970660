"""Which topics rise or fall over time, or differ between categories (docs/method/trends.md).

A topic's share is modelled as proportional to exp(slope * x). For dates, x runs from 0 to 1; for a category
it is 1 inside and 0 outside. An interval holds the slopes that a quasi-Poisson likelihood ratio allows.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

# The chance that a report names any topic when nothing has changed. It is under the usual 5% so that 5% holds
# although the intervals are approximate.
FALSE_ALARMS = 0.03
MOST_CATEGORIES = 100
_STRAY_DATES = 0.005  # This share of the documents at either end cannot stretch the time axis.
_STEEPEST, _HALVINGS = 30.0, 32


class Changes(NamedTuple):
    """A topic's share before and after, with an interval for the difference. The arrays have one shape."""

    before: Numbers
    after: Numbers
    low: Numbers
    high: Numbers

    @property
    def change(self) -> Numbers:
        return self.after - self.before

    @property
    def signs(self) -> NDArray[np.int64]:
        """1 or -1 where the interval lies wholly above or below zero, and otherwise 0."""
        return (self.low > 0).astype(np.int64) - (self.high < 0)

    def in_points(self, at: int | tuple[int, ...]) -> str:
        """Such as "+4.2 points (+1.3 to +7.0)"."""
        change, low, high = (f"{100 * values[at]:+.1f}" for values in (self.change, self.low, self.high))
        return f"{change} points ({low} to {high})"


def _bisect(is_past: Callable[[Numbers], NDArray[np.bool_]], start: Numbers, end: float) -> Numbers:
    """The first points on the way from `start` to `end` at which `is_past` holds."""
    near, far = start, np.full_like(start, end)
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        past = is_past(middle)
        near, far = np.where(past, near, middle), np.where(past, middle, far)
    return far


def _widened(bound: Numbers, change: Numbers, side: int, total_error: Numbers) -> Numbers:
    """A change is also as uncertain as the topic's size. Errors add on a log scale, which keeps the sign."""
    has_same_sign = bound * change > 0
    error = np.log(np.divide(bound, change, out=np.ones_like(bound), where=has_same_sign))
    wider = change * np.exp(side * np.sign(change) * np.hypot(error, total_error))
    return np.where(has_same_sign, wider, bound).clip(-1, 1)


def _fit(totals: Numbers, sizes: Numbers, x: Numbers, dispersion: Numbers, n_tests: int) -> Changes:
    """The last axis of `totals` (a topic's summed mixtures) and `sizes` (documents) runs along `x`."""
    total, moment = totals.sum(axis=-1), totals @ x

    def tilted(slope: Numbers) -> Numbers:
        return sizes * np.exp(slope[..., None] * x)

    def log_likelihood(slope: Numbers) -> Numbers:
        return slope * moment - total * np.log(tilted(slope).sum(axis=-1))

    def is_too_steep(slope: Numbers) -> NDArray[np.bool_]:
        weights = tilted(slope)
        return total * (weights @ x) >= moment * weights.sum(axis=-1)

    def ends(slope: Numbers) -> tuple[Numbers, Numbers]:
        first = total / tilted(slope).sum(axis=-1)
        return first.clip(max=1), (first * np.exp(slope)).clip(max=1)

    best = _bisect(is_too_steep, np.full(total.shape, -_STEEPEST), _STEEPEST)
    deviations = NormalDist().inv_cdf(1 - FALSE_ALARMS / (2 * n_tests))
    least = log_likelihood(best) - dispersion * deviations**2 / 2
    before, after = ends(best)
    total_error = deviations * np.sqrt(dispersion / total.clip(1))
    bounds = []
    for side in -1, 1:
        first, last = ends(_bisect(lambda slope: log_likelihood(slope) < least, best, side * _STEEPEST))
        bounds.append(_widened(last - first, after - before, side, total_error))
    return Changes(before, after, *bounds)


def dispersion_of(mixtures: NDArray[np.floating], is_counted: NDArray[np.bool_]) -> Numbers:
    """Each topic's variance over its mean: nearly 1 if a document has one topic, and less if it has many."""
    weights = is_counted / np.count_nonzero(is_counted)
    mean = np.einsum("d,dz->z", weights, mixtures)
    mean_square = np.einsum("d,dz,dz->z", weights, mixtures, mixtures)
    # The floor keeps rounding errors from counting as changes where all documents are alike.
    return np.maximum(mean_square / mean.clip(1e-30) - mean, 1e-4)


def over_time(totals: Numbers, sizes: NDArray[np.int64], times: Numbers, dispersion: Numbers) -> Changes:
    """From the first period to the last, for each topic. `totals` is (periods, topics)."""
    first, last = times[np.searchsorted(sizes.cumsum() / sizes.sum(), [_STRAY_DATES, 1 - _STRAY_DATES])]
    if first == last:
        first, last = times[0], times[-1]
    x = ((times - first) / (last - first)).clip(0, 1)
    return _fit(totals.T, sizes.astype(np.float64), x, dispersion, totals.shape[1])


def between(
    totals: Numbers, sizes: NDArray[np.int64], chosen: NDArray[np.intp], dispersion: Numbers
) -> Changes:
    """From the other categories to each `chosen` one, as (chosen, topics). `totals` has a row for each."""
    totals_by_side = np.stack([(totals.sum(axis=0) - totals[chosen]).clip(0), totals[chosen]], axis=-1)
    sizes_by_side = np.stack([sizes.sum() - sizes[chosen], sizes[chosen]], axis=-1)[:, None]
    # Two categories mirror each other, and so make one comparison.
    n_comparisons = 1 if len(sizes) == 2 else len(chosen)
    x = np.array([0.0, 1.0])
    return _fit(
        totals_by_side, sizes_by_side.astype(np.float64), x, dispersion, n_comparisons * totals.shape[1]
    )
