"""A run of iterations at one beta: the schedule of acceleration, its safeguard, and when to stop."""

import math
from dataclasses import dataclass, field

from plsi.model.backend import MOMENTUM, PUSH, Step
from plsi.model.em import Em

# An objective this close to that of identical classes is on the opening plateau, or has collapsed.
PLATEAU = 1e-5
_ROUNDING = 5e-7  # of an objective computed in float32
SHORT_WINDOW, _LONG_WINDOW, _WINDOW_WORK = 4, 25, 5e7

# Extrapolation drives probabilities towards 0, from where multiplicative updates hardly return. So it
# starts under a high floor, in bits below 1/k, that sinks with each iteration, and fast once gains are small.
_COLD_DEPTH, _WARM_DEPTH, _FULL_DEPTH = 6.0, 12.0, 32.0
_SINK, _FAST_SINK, _SETTLING = 0.25, 2.0, 3e-4


def window_for(nnz: float, k: int) -> int:
    """The saddles of a small problem look like an optimum, and it can afford to wait them out."""
    return int(min(max(_WINDOW_WORK / (nnz * k), SHORT_WINDOW), _LONG_WINDOW))


@dataclass
class Run:
    """With the back end's arrays, this is all that a checkpoint needs."""

    beta: float
    k: int
    accelerate: bool
    depth: float
    window: int  # iterations over which gains are judged
    start: float = -math.inf  # the objective before the first iteration
    best: float = -math.inf
    trivial: float = 0.0
    history: list[float] = field(default_factory=list)
    extrapolating: bool = False

    @classmethod
    def begin(cls, em: Em, beta: float, k: int, window: int, *, accelerate: bool, warm: bool) -> "Run":
        run = cls(beta, k, accelerate, _WARM_DEPTH if warm else _COLD_DEPTH, window)
        run.start, run.trivial = em.propose_rows(Step(beta)), em.trivial_objective()
        run.best = run.start
        return run

    @property
    def objective(self) -> float:
        return self.history[-1] if self.history else self.start

    @property
    def on_plateau(self) -> bool:
        return self.objective - self.trivial < PLATEAU

    @property
    def is_flat(self) -> bool:
        return abs(self.objective - self.trivial) < PLATEAU

    def iterate(self, em: Em) -> None:
        """One iteration. The pass over rows that scores its result also proposes the next one's rows."""
        self.history.append(self._accelerated(em) if self.accelerate else self._textbook(em))
        self.best = max(self.best, self.objective)

    def _textbook(self, em: Em) -> float:
        em.propose_columns(Step(self.beta))
        em.accept_columns()
        em.accept_rows()
        return em.propose_rows(Step(self.beta))

    def _accelerated(self, em: Em) -> float:
        """Columns follow the new rows, and both are extrapolated. A worse result is taken back."""
        plain = Step(self.beta)
        fast = Step(self.beta, -math.log2(self.k) - self.depth, MOMENTUM, PUSH)
        em.accept_rows()
        em.propose_columns(fast if self.extrapolating else plain)
        em.accept_columns()
        objective = em.propose_rows(fast)
        # On the plateau true gains are smaller than rounding, and must not be mistaken for losses.
        flat = abs(objective - self.trivial) < PLATEAU
        self.extrapolating = objective >= (self.best - _ROUNDING if flat else self.objective)
        settling = objective - self.objective < _SETTLING * abs(objective - self.trivial)
        self.depth = min(_FULL_DEPTH, self.depth + (_FAST_SINK if settling else _SINK))
        if self.extrapolating:
            return objective
        em.retreat()
        em.propose_rows(plain)
        return self.objective

    def has_converged(self, tol: float) -> bool:
        """Whether gains are shrinking, and below `tol` per iteration of all that has been gained.

        Gains count from the objective of identical classes, near which a random start lingers. Against that
        the plateau's tiny gains are large, and growing.
        """
        window = 1 if self.k == 1 else self.window if not self.on_plateau else 15 if self.accelerate else 60
        if tol == 0 or len(self.history) <= 2 * window:
            return False
        before, then, now = self.history[-1 - 2 * window :: window]
        if self.on_plateau:
            return now - before < _ROUNDING
        return now - then <= min(tol * window * (now - self.trivial), max(then - before, 0.0))
