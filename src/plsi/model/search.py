"""Move beta while the fit runs: to where held-out tokens want it, and from there up to a given one.

At the best beta the model is calibrated: neither sharper nor flatter factors would predict held-out tokens
better. That can be read off any iteration, so one run finds beta, and none of its work is thrown away.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from plsi.matrix.csr import Csr
from plsi.model.backend import Step
from plsi.model.em import Em
from plsi.model.run import COLD_DEPTH, SINK, Plan, floor_at
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

# More held-out tokens would slow each probe down, and place beta no better.
_HELD_SHARE, _HELD_ENTRIES = 0.1, 25_000
# Fewer tokens cannot tell one beta from another.
_MIN_TOKENS = 500

# From a lower beta small classes are lost, and from a higher one short rows overfit before the first probe.
_FIRST_BETA = 0.95
# No singular value exceeds 1, so below this beta all classes become identical.
_LOWEST_BETA = 0.5
# The factors take this many iterations to show what a move has done.
_MOVE_EVERY = 2
# Without this bias towards sharper classes, in bits, the best beta for mere noise makes them all identical.
_BIAS = 0.005
# On a steeper slope than this, in bits a token, overfitting hides what a lower beta has gained.
_STEEP = 0.35
# A larger share of Newton's step makes beta swing on short rows, and a smaller one is slow on long rows.
_GAIN = 0.25
# A move of this size changes held-out perplexity by a tenth of a percent or less.
_SETTLED = 0.004
# On short rows beta can swing about its best value for long, and to little effect. So the search spends this
# cost at most, within these bounds on its iterations.
_BUDGET, _FEWEST, _MOST = 2e9, 13, 40
# With a faster rise of beta in each move, annealing ends in a worse optimum.
_RISE = 0.009


class Probe(NamedTuple):
    beta: float
    perplexity: float


def hold_out(counts: Csr, seed: int, group: Group, first_row: int, n_threads: int) -> tuple[Csr, Csr] | None:
    """Counts to train on and counts to score, or None if there are too few."""
    share = min(_HELD_SHARE, _HELD_ENTRIES / group.total(counts.nnz))
    kept, held, tokens = counts.split(share, key(seed, Purpose.SPLIT), first_row, n_threads)
    return (kept, held) if group.total(tokens) >= _MIN_TOKENS and group.total(held.nnz) else None


@dataclass
class Search:
    """Iterations between which beta changes. Their objectives do not compare, so none is taken back."""

    beta: float = _FIRST_BETA
    iterations: int = 0
    objective: float = 0.0
    move: float = 0.0  # The last change of beta.
    lowest: float = _LOWEST_BETA
    turns: int = 0  # How often the moves have changed direction.

    @property
    def depth(self) -> float:
        return COLD_DEPTH + SINK * self.iterations

    def is_spent(self, plan: Plan) -> bool:
        return self.iterations >= min(max(_BUDGET / plan.cost, _FEWEST), _MOST)

    def has_settled(self, probes: list[Probe], plan: Plan) -> bool:
        """Whether beta has stopped moving, and log perplexity changes by under the tolerance an iteration."""
        if self.is_spent(plan):
            return True
        if len(probes) < 3:
            return False
        change = abs(math.log(probes[-1].perplexity) - math.log(probes[-2].perplexity)) / _MOVE_EVERY
        return abs(self.move) < _SETTLED and change < plan.tolerance

    def step(self, em: Em, held: Csr, probes: list[Probe]) -> None:
        """One iteration, after which held-out tokens may be asked for a better beta."""
        self._iterate(em)
        if self.iterations % _MOVE_EVERY:
            return
        perplexity, slope, curvature = em.calibration(held)
        if all(perplexity < probe.perplexity for probe in probes):
            self.lowest = _LOWEST_BETA
        elif self.move < 0 and not self.turns and -_STEEP < slope < 0:
            self.lowest = self.beta  # While a lower beta predicts no better, it only loses small classes.
        probes.append(Probe(self.beta, perplexity))
        # This is Newton's step for an exponent on both factors, damped so that it stays between -1 and 1.
        change = (slope + _BIAS) / (max(-curvature, _BIAS) + abs(slope + _BIAS))
        # By Kesten's rule, the moves shrink each time that they overshoot.
        self.turns += change * self.move < 0
        beta = round(min(max(self.beta + _GAIN * change / (1 + 2 * self.turns), self.lowest), 1.0), 3)
        self.move, self.beta = beta - self.beta, beta
        # Left alone the factors would lag far behind beta, so they take the exponent at once. Before the
        # first turn they are too young to be sharpened, which would wipe out small classes.
        em.temper(beta, exponent=1 + (change if self.turns else min(change, 0)))

    def anneal(self, em: Em, goal: float) -> None:
        """One iteration on the way up to `goal`."""
        self._iterate(em)
        if self.iterations % _MOVE_EVERY == 0:
            self.beta = min(round(self.beta + _RISE, 3), goal)
            em.temper(self.beta)

    def _iterate(self, em: Em) -> None:
        floor = floor_at(self.depth, em.k)
        step = Step.extrapolated(self.beta, floor) if self.iterations else Step(self.beta, floor)
        self.objective = em.advance(step)
        self.iterations += 1
