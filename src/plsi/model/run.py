"""A run of iterations at one beta: the schedule of acceleration, its safeguard, and when to stop."""

import math
from dataclasses import dataclass, field

from plsi.model.backend import MOMENTUM, PUSH, Step
from plsi.model.em import Em

# An objective this close to that of identical classes is on the opening plateau, or has collapsed.
PLATEAU = 1e-5
_ROUNDING = 5e-7  # of an objective computed in float32
_SHORT_WINDOW, _LONG_WINDOW, _WINDOW_WORK = 4, 25, 5e7

# Extrapolation drives probabilities towards 0, from where multiplicative updates hardly return. So it
# starts under a high floor, in bits below 1/k, that sinks with each iteration, and fast once gains are small.
COLD_DEPTH, CLUSTERED_DEPTH, WARM_DEPTH, _FULL_DEPTH = 6.0, 8.0, 12.0, 32.0
_SINK, _FAST_SINK, _SETTLING = 0.25, 2.0, 3e-4

# Updates that are flattened at first, under more momentum, end in a better optimum. Tuned at k = 200 on
# verb-noun counts and Reuters.
ANNEALING, _FLATTENING, _EXTRA_MOMENTUM = 16, 0.0044, 0.05
_ROUNDED_GAIN = 5e-6  # less than this in an iteration takes all of float32's digits


def window_for(work: float) -> int:
    """By non-zeros x k. A small problem's saddles look like an optimum, and it has time to wait them out."""
    return int(min(max(_WINDOW_WORK / work, _SHORT_WINDOW), _LONG_WINDOW))


@dataclass
class Run:
    """With the back end's arrays, this is all that a checkpoint needs."""

    beta: float
    k: int
    accelerate: bool
    depth: float
    window: int  # iterations over which gains are judged
    haste: float = 1.0  # times the tolerance
    annealing: int = 0  # iterations of it that are left
    rounded: bool = False
    exacting: bool = False  # it goes on in float32 once rounded factors gain no more
    length: int = 0  # if not 0, it is done after so many iterations
    start: float = -math.inf  # the objective before the first iteration
    best: float = -math.inf
    trivial: float = 0.0
    history: list[float] = field(default_factory=list)
    extrapolating: bool = False

    def begin(self, em: Em) -> None:
        em.hold(accelerate=self.accelerate, rounded=self.rounded)
        self.start = self.best = em.propose_rows(Step(self.beta))
        self.trivial = em.trivial_objective()

    @property
    def iterations(self) -> int:
        return len(self.history)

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

    def _fast_step(self) -> Step:
        extra = _EXTRA_MOMENTUM if self.annealing else 0.0
        floor = -math.log2(self.k) - self.depth
        return Step(self.beta, floor, MOMENTUM + extra, PUSH + extra, 1 - _FLATTENING * self.annealing)

    def _textbook(self, em: Em) -> float:
        em.propose_columns(Step(self.beta))
        em.accept_columns()
        em.accept_rows()
        return em.propose_rows(Step(self.beta))

    def _accelerated(self, em: Em) -> float:
        """Columns follow the new rows, and both are extrapolated. A worse result is taken back."""
        plain, fast = Step(self.beta), self._fast_step()
        em.accept_rows()
        em.propose_columns(fast if self.extrapolating else plain)
        em.accept_columns()
        objective = em.propose_rows(fast)
        gain = objective - self.objective
        is_stalling = gain < _ROUNDED_GAIN and (gain >= 0 or not self.extrapolating) and not self.annealing
        if self.rounded and self.exacting and is_stalling:
            em.hold(accelerate=True, rounded=False)
            self.rounded = False
        # On the plateau true gains are smaller than rounding, and must not be mistaken for losses.
        flat = abs(objective - self.trivial) < PLATEAU
        self.extrapolating = objective >= (self.best - _ROUNDING if flat else self.objective)
        settling = gain < _SETTLING * abs(objective - self.trivial)
        self.depth = min(_FULL_DEPTH, self.depth + (_FAST_SINK if settling else _SINK))
        self.annealing = max(0, self.annealing - 1)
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
        if self.length:
            return self.iterations >= self.length
        if tol == 0 or self.annealing or self.iterations <= 2 * window:
            return False
        before, then, now = self.history[-1 - 2 * window :: window]
        if self.on_plateau:
            return now - before < _ROUNDING
        return now - then <= min(self.haste * tol * window * (now - self.trivial), max(then - before, 0.0))
