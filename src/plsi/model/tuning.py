"""Move beta while the fit runs: to where held-out tokens want it, and from there up to a given one.

At the best beta the model is calibrated: neither sharper nor flatter factors would predict held-out tokens
better. That can be read off any iteration, so one run finds beta, and none of its work is thrown away.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from plsi.matrix.csr import Csr
from plsi.model.backend import MOMENTUM, PUSH, Step
from plsi.model.em import Em
from plsi.model.run import COLD_DEPTH, WARM_DEPTH
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

_HELD_SHARE, _HELD_ENTRIES = 0.1, 25_000  # that many place beta within about 0.01
MIN_TOKENS = 500  # fewer would hold out too few to tell one beta from another

# Tuned on verb-noun counts, Reuters, film reviews and tweets, at k from 20 to 1000.
FIRST, _LOWEST = 0.95, 0.5  # from a lower first beta, small classes are lost
_EVERY, _MIN_ITERATIONS, _MAX_ITERATIONS = 3, 13, 40
_GAIN, _LONGEST_MOVE, _CALM_MOVE = 0.35, 0.1, 0.004
_BIAS = 0.005  # bits towards sharper classes: on mere noise the best beta would make them all identical
_STEEP = 0.35  # on a steeper slope than this, overfitting hides what a move has gained
_CAUTION = 0.4  # of the way to the lowest beta, at most, in one move: classes that merge part slowly
_SHARPNESS = 0.01  # the fit predicts best when it is this much too sharp
# Annealing up: beta's rise in an iteration, and the momentum that shakes the fit out of poor optima.
_RISE, _EXTRA_MOMENTUM = 0.003, 0.17


class Probe(NamedTuple):
    beta: float
    perplexity: float


def split(counts: Csr, seed: int, group: Group, first_row: int, n_threads: int) -> tuple[Csr, Csr] | None:
    """Counts to train on and counts to score, or None if there are too few."""
    share = min(_HELD_SHARE, _HELD_ENTRIES / group.total(counts.nnz))
    kept, held, tokens = counts.split(share, key(seed, Purpose.SPLIT), first_row, n_threads)
    return (kept, held) if group.total(tokens) >= MIN_TOKENS and group.total(held.nnz) else None


@dataclass
class Steering:
    """Iterations between which beta changes. Their objectives do not compare, so none is taken back."""

    beta: float
    iterations: int = 0
    objective: float = 0.0
    lowest: float = _LOWEST
    longest: float = _LONGEST_MOVE
    move: float = 0.0  # the last
    calm: int = 0  # small moves in a row

    @property
    def has_settled(self) -> bool:
        return self.iterations >= (_MIN_ITERATIONS if self.calm >= 2 else _MAX_ITERATIONS)

    def _iterate(self, em: Em, beta: float, extra_momentum: float = 0.0) -> None:
        floor = -math.log2(em.k) - min(COLD_DEPTH + self.iterations / 4, WARM_DEPTH)
        step = Step(self.beta, floor, next_beta=beta)
        if self.iterations:
            step = step._replace(momentum=MOMENTUM + extra_momentum, push=PUSH + extra_momentum)
        self.objective, self.beta = em.advance(step), beta
        self.iterations += 1

    def search(self, em: Em, held: Csr, probes: list[Probe]) -> None:
        """One iteration, and at times a damped Newton step towards the best beta."""
        if self.iterations % _EVERY or not self.iterations:
            return self._iterate(em, self.beta)
        perplexity, slope, curvature = em.calibration(held)
        is_in_vain = self.move < -2 * _CALM_MOVE and perplexity > probes[-1].perplexity
        # A lower beta that predicts no better only loses small classes.
        if is_in_vain and -_STEEP < slope < 0:
            self.lowest = self.beta - self.move / 2
        probes.append(Probe(self.beta, perplexity))
        move = _GAIN * ((slope + _BIAS) / max(-curvature, _BIAS) + _SHARPNESS)
        if move * self.move < 0:  # the factors lag behind beta, which makes it overshoot
            self.longest = max(self.longest / 2, _CALM_MOVE / 2)
        move = min(max(move, -self.longest, _CAUTION * (_LOWEST - self.beta)), self.longest)
        beta = round(min(max(self.beta + move, self.lowest), 1.0), 3)
        self.move = beta - self.beta
        self.calm = self.calm + 1 if abs(self.move) < _CALM_MOVE else 0
        self._iterate(em, beta)

    def rise(self, em: Em, goal: float) -> None:
        """One iteration on the way up to `goal`."""
        self._iterate(em, min(round(self.beta + _RISE, 3), goal), _EXTRA_MOMENTUM)
