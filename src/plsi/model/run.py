"""A run of iterations at one beta: acceleration, its safeguard, and when to stop."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from plsi.model.backend import FLOOR, Step
from plsi.model.em import Em

# Extrapolation drives probabilities towards 0, from where multiplicative updates hardly return, so a floor
# holds them up. Its depth is in bits below 1/k, and it sinks by SINK bits in each iteration.
COLD_DEPTH, SINK = 6.0, 0.25
# A floor as high as the cold one would spoil factors that have been fitted already.
WARM_DEPTH = 12.0

# An objective this close to that of identical classes is on the plateau around them.
_PLATEAU = 1e-5
# An objective is no more exact than this in float32, or ten times this with rounded factors.
_ROUNDING = 5e-7


class Plan(NamedTuple):
    """How a fit iterates and when it stops. This follows from the request and from the size of the counts."""

    cost: float  # Of an iteration, in non-zeros times classes.
    accelerate: bool
    max_iter: int
    window: int  # The iterations over which gains are judged.
    plateau_window: int  # The same on the plateau around identical classes.
    tolerance: float  # The gain of an iteration, as a share of all gains, under which a run has converged.
    rounded: bool  # Whether the factors start with 16 bits a value.
    may_widen: bool  # Whether they go on in float32 once they gain no more.


def floor_at(depth: float, k: int) -> float:
    return max(-math.log2(k) - depth, FLOOR)


@dataclass
class Run:
    beta: float
    depth: float
    rounded: bool
    start: float  # The objective before the first iteration.
    trivial: float  # The best objective of identical classes.
    history: list[float] = field(default_factory=list)
    extrapolating: bool = False

    @classmethod
    def begin(cls, em: Em, plan: Plan, depth: float) -> "Run":
        em.hold(accelerate=plan.accelerate, rounded=plan.rounded)
        return cls(em.beta, depth, plan.rounded, em.propose_rows(Step(em.beta)), em.trivial_objective())

    @property
    def iterations(self) -> int:
        return len(self.history)

    @property
    def objective(self) -> float:
        return self.history[-1] if self.history else self.start

    def iterate(self, em: Em, plan: Plan) -> None:
        """One iteration. The pass over the rows that scores its result also proposes the next one's rows."""
        self.history.append(self._accelerated(em, plan) if plan.accelerate else self._textbook(em))

    def _textbook(self, em: Em) -> float:
        em.propose_columns(Step(self.beta))
        em.accept_columns()
        em.accept_rows()
        return em.propose_rows(Step(self.beta))

    def _accelerated(self, em: Em, plan: Plan) -> float:
        """The columns follow the new rows, and both are extrapolated. A worse result is taken back."""
        plain, fast = Step(self.beta), Step.extrapolated(self.beta, floor_at(self.depth, em.k))
        self.depth += SINK
        em.accept_rows()
        em.propose_columns(fast if self.extrapolating else plain)
        em.accept_columns()
        objective = em.propose_rows(fast)
        gain = objective - self.objective
        has_overshot = self.extrapolating and gain < 0
        if self.rounded and plan.may_widen and gain < 10 * _ROUNDING and not has_overshot:
            em.hold(accelerate=True, rounded=False)
            self.rounded = False
        self.extrapolating = gain >= 0 or self._is_only_rounding(objective)
        if self.extrapolating:
            return objective
        em.retreat()
        em.propose_rows(plain)
        return self.objective

    def _is_only_rounding(self, objective: float) -> bool:
        """On the plateau true gains are smaller than rounding, and must not be mistaken for losses."""
        is_flat = abs(objective - self.trivial) < _PLATEAU
        return is_flat and objective >= max([self.start, *self.history]) - _ROUNDING

    @property
    def is_flat(self) -> bool:
        return abs(self.objective - self.trivial) < _PLATEAU

    def has_converged(self, plan: Plan) -> bool:
        """Whether the gains are shrinking, and small beside all that has been gained over identical classes.

        A random start lingers on the plateau, where gains are tiny but growing. There a run has converged
        only when it gains nothing at all.
        """
        gained = self.objective - self.trivial
        window = plan.window if gained >= _PLATEAU else plan.plateau_window
        if not plan.tolerance or self.iterations <= 2 * window:
            return False
        before, then, now = self.history[-1 - 2 * window :: window]
        if gained < _PLATEAU:
            return now - before < _ROUNDING
        return now - then <= min(plan.tolerance * window * gained, max(then - before, 0.0))

    def has_ended(self, plan: Plan) -> bool:
        return self.iterations >= plan.max_iter or self.has_converged(plan)
