"""What a back end does: it holds one factor, of the rows or of the columns, and only computes."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.csr import Csr

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Factors = tuple[Floats, Floats]  # P(z|d) as (rows, k), P(w|z) as (k, columns)

BACKENDS = {"cpu": "plsi.model.cpu", "cuda": "plsi.model.cuda"}  # by device: a module with a `Side`
MIN_BETA = 0.01  # below it, undoing the tempering would lose too many digits
# log2 of the smallest probability. The product of two stays a normal float32, and nothing is stuck at zero.
FLOOR = -60.0
# Both are multiplied by beta: the lower it is, the sooner EM settles by itself, and more momentum overshoots.
# The rule is stable while push < 1 + momentum.
_MOMENTUM, _PUSH = 0.8, 1.75


class Step(NamedTuple):
    """One update. With push 0 it is EM's own."""

    beta: float
    floor: float = FLOOR
    momentum: float = 0.0
    push: float = 0.0

    @classmethod
    def extrapolated(cls, beta: float, floor: float) -> "Step":
        return cls(beta, floor, _MOMENTUM * beta, _PUSH * beta)


Part = Literal["current", "proposed", "velocity"]


class Side(Protocol):
    """Each item, a row or a column, has a distribution over the classes, raised to beta.

    A non-zero's posterior is proportional to its row's vector, its column's, and `scale`. Beside the current
    factor there is a proposed one, and perhaps the previous one and a velocity.
    """

    totals: Doubles  # each item's count, which weighs it in the class totals
    block_size: int  # How many values are best read or written at a time.

    def use(self, counts: Csr, axis: int) -> None:
        """Take the rows (axis 0) or the columns of `counts` as the items. The factors stay."""

    def hold(self, depth: int, *, moving: bool = False, rounded: bool = False) -> None:
        """Hold `depth` factors, and a velocity if `moving`. If `rounded`, 8 significant bits will do."""

    def turn(self, by: int) -> None:
        """Make the proposed factor the current one (1), or go back to the previous one (-1)."""

    def read(self, part: Part, items: slice | NDArray[np.int32]) -> Floats: ...

    def write(self, part: Part, items: slice, values: Floats) -> None: ...

    def randomise(self, key: int, first: int) -> None:
        """Draw weights that depend on the key, the class and first + item alone."""

    def classify(self, classes: NDArray[np.int64], doubt: Floats) -> None:
        """Give every item the k weights `doubt`, but the weight 1 for its own one of the `classes`."""

    def temper(self, old_beta: float, beta: float) -> Doubles:
        """Turn weights raised to `old_beta` into distributions raised to `beta`. Returns the class totals."""

    def distributions(self, beta: float) -> tuple[Floats, Doubles]:
        """What `temper(beta, 1)` would leave, as a new array of (items, k), and what it would return."""

    def expect(self, other: Self, scale: Doubles) -> Floats:
        """The E step alone: each item's expected counts, over its total."""

    def propose(
        self,
        other: Self,
        scale: Doubles,
        step: Step,
        *,
        scoring: bool = False,
        expected: Floats | None = None,
    ) -> tuple[Doubles, float]:
        """The E step, unless its result is given as `expected`, and the M step.

        Returns the new class totals and, if `scoring`, the sum of count x log(the posterior's normaliser).
        """

    def log_lifts(self, counts: Csr, other: Self, p_z: Doubles, beta: float) -> Floats:
        """(non-zeros, 3): log2(P(w|d) / P(w)), and its two derivatives by an exponent on both factors."""


Backend = Callable[[int], Side]  # from k


def backend_for(device: str, n_threads: int) -> Backend:
    if device not in BACKENDS:
        raise InputError(f"device must be {' or '.join(map(repr, BACKENDS))}, not {device!r}")
    return partial(import_module(BACKENDS[device]).Side, n_threads=n_threads)


def require_room(device: str, shape: tuple[int, int], nnz: int, k: int) -> None:
    """Refuse counts that are too large for a device with a memory of its own."""
    if device != "cpu":
        import_module(BACKENDS[device]).require_room(shape, nnz, k)
