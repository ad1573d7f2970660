"""What a back end does: it holds one factor, of the rows or of the columns, and only computes."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.csr import Csr

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Factors = tuple[Floats, Floats]  # P(z|d) as (rows, k), P(w|z) as (k, columns)

BACKENDS = {"cpu": "plsi.model.cpu"}  # by device: a module with a `Side`
MIN_BETA = 0.01  # below it, undoing the tempering would lose too many digits
# log2 of the smallest probability. The product of two stays a normal float32, and nothing is stuck at zero.
FLOOR = -60.0
# The momentum rule is stable while push < 1 + momentum.
MOMENTUM, PUSH = 0.7, 1.55


class Step(NamedTuple):
    """One update. With push 0 it is EM's own."""

    beta: float
    floor: float = FLOOR
    momentum: float = 0.0
    push: float = 0.0


class Side(Protocol):
    """Each item, a row or a column, has a distribution over the classes, raised to beta.

    A non-zero's posterior is proportional to its row's vector, its column's, and `scale`.
    """

    totals: Doubles  # each item's count, which weighs it in the class totals
    ring: list[Floats]  # the current factor, the proposed one and perhaps the previous one: (items, >= k)
    velocity: Floats | None

    def use(self, counts: Csr, axis: int, depth: int, accelerate: bool) -> None:
        """Take the rows (axis 0) or the columns of `counts` as the items, with a ring of `depth` factors."""

    def randomise(self, key: int, first: int) -> None:
        """Draw weights that depend on the key, the class and first + item alone."""

    def temper(self, old_beta: float, beta: float) -> Doubles:
        """Turn weights raised to `old_beta` into distributions raised to `beta`. Returns the class totals."""

    def expect(self, other: Self, scale: Doubles) -> None:
        """The E step alone: propose each item's expected counts, over its total."""

    def propose(
        self, other: Self, scale: Doubles, step: Step, *, scoring: bool = False, expected: bool = False
    ) -> tuple[Doubles, float]:
        """The E step, unless it is `expected` already, and the M step.

        Returns the new class totals and, if `scoring`, the sum of count x log(the posterior's normaliser).
        """

    def log_likelihood(
        self, counts: Csr, other: Self, scale: Doubles, weights: Doubles, beta: float
    ) -> float:
        """The sum of count x log P(w|d), where P(w|d) = weights[w] sum_z scale (own other)^(1 / beta)."""


Backend = Callable[[int], Side]  # from k


def backend_for(device: str, n_threads: int) -> Backend:
    if device not in BACKENDS:
        raise InputError(f"device must be {' or '.join(map(repr, BACKENDS))}, not {device!r}")
    return partial(import_module(BACKENDS[device]).Side, n_threads=n_threads)
