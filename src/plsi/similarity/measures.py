"""The seven measures between two distributions over classes, and the four merges of an ensemble."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import one_of, real_number

MEASURES = ("skew", "js", "kl", "euclidean", "l1", "dot", "cosine")
# In the order of the constants in _neighbours.pyx.
FORMS = ("divergence", "l1", "euclidean", "product", "kl")
MERGES = ("mean", "geometric", "max", "min")

KL_FLOOR = 1e-12  # KL is undefined at 0, so it raises smaller probabilities to this
_NO_FLOOR = 1e-30  # only keeps 0 / 0 away


class Form(NamedTuple):
    """A measure as the kernels take it."""

    code: int
    alpha: float = 0.0
    floor: float = 0.0
    slope: float = 0.0  # of the lower bound on a distance

    @property
    def is_distance(self) -> bool:
        return FORMS[self.code] != "product"


def _hellinger_slope(alpha: float) -> float:
    """A c with two-way skew >= c H, where H = sum (sqrt p - sqrt q)^2 / 2.

    Both sides are sums of terms that scale with (p, q), so c is the least ratio of terms over q / p. That
    tends to 4 alpha^2 as q nears p, and to -log(1 - alpha) as q nears 0; the grid covers what lies between.
    """
    q = np.linspace(1e-9, 0.99, 400) ** 2
    terms = q * np.log(q / (alpha + (1 - alpha) * q)) - np.log(alpha * q + (1 - alpha))
    return 0.999 * min(4 * alpha**2, float(np.min(terms / (1 - np.sqrt(q)) ** 2)))


def form_of(measure: str, alpha: float) -> Form:
    """JS and KL are two-way skew at alpha 0.5 and 1."""
    measure = one_of("measure", measure, MEASURES)
    alpha = {"js": 0.5, "kl": 1.0}.get(measure, real_number("alpha", alpha, 0.01, 1))
    if measure in ("dot", "cosine"):
        return Form(FORMS.index("product"))
    if measure == "l1":
        return Form(FORMS.index("l1"), slope=2)  # |p - q| >= (sqrt p - sqrt q)^2
    if measure == "euclidean":
        return Form(FORMS.index("euclidean"), slope=math.sqrt(2))
    alpha = float(np.float32(alpha))
    if alpha == 1:
        return Form(FORMS.index("kl"), alpha, KL_FLOOR, 1)
    return Form(FORMS.index("divergence"), alpha, _NO_FLOOR, _hellinger_slope(alpha))


def calibrate(distances: NDArray[np.float64], target: float) -> float:
    """The lambda at which exp(-lambda distance) has the mean `target`."""
    rate = 0.0
    # The mean is convex and falling in lambda, so Newton's steps from 0 never overshoot.
    for _ in range(100):
        similarities = np.exp(-rate * distances)
        excess, fall = similarities.mean() - target, (similarities * distances).mean()
        if excess < 1e-9 or fall < 1e-12:
            break
        rate += float(excess / fall)
    return rate or 1.0  # if all the words are alike, any lambda fits
