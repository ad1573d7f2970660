"""Choose beta by the perplexity of held-out tokens."""

import math
from typing import NamedTuple

from plsi.matrix.csr import Csr
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

HELD_OUT_SHARE = 0.1
MIN_TOKENS = 500  # fewer would hold out too few to tell one beta from another
FIRST, STEP, CAREFUL_STEP, LOWEST = 0.86, 0.06, 0.02, 0.5


class Probe(NamedTuple):
    beta: float
    perplexity: float  # infinite if the classes came out identical
    careful: bool

    @property
    def collapsed(self) -> bool:
        return math.isinf(self.perplexity)


def split(counts: Csr, seed: int, group: Group, first_row: int, n_threads: int) -> tuple[Csr, Csr] | None:
    """Counts to train on and counts to score, or None if there are too few."""
    kept, held, tokens = counts.split(HELD_OUT_SHARE, key(seed, Purpose.SPLIT), first_row, n_threads)
    return (kept, held) if group.total(tokens) >= MIN_TOKENS and group.total(held.nnz) else None


def _best(probes: list[Probe]) -> Probe:
    return min(probes, key=lambda probe: (probe.perplexity, -probe.beta))


def _walk(probes: list[Probe], first: float, step: float) -> float | None:
    """Step away from `first` until the best beta has a worse one on each side."""
    if not probes:
        return first
    betas, best = sorted(probe.beta for probe in probes), _best(probes)
    if best.beta == betas[0] > LOWEST and not best.collapsed:
        return round(best.beta - step, 3)
    if best.beta == betas[-1] < 1:
        return 1.0 if best.beta + 1.5 * step > 1 else round(best.beta + step, 3)
    return None


def next_probe(probes: list[Probe]) -> tuple[float, bool] | None:
    """The next beta to try, and whether that is a careful probe.

    Quick probes each go on from the last. Just above the beta at which classes merge they flatter: classes
    that have parted stay apart where a random start would not find them. So if the best quick probe lies
    beside a collapsed one, careful probes follow, in smaller steps and each from the random start.
    """
    quick = [probe for probe in probes if not probe.careful]
    if (beta := _walk(quick, FIRST, STEP)) is not None:
        return beta, False
    best = _best(quick)
    lower = [probe for probe in quick if probe.beta < best.beta]
    if best.collapsed or not (lower and max(lower).collapsed):
        return None
    beta = _walk([probe for probe in probes if probe.careful], best.beta, CAREFUL_STEP)
    return None if beta is None else (beta, True)


def best_beta(probes: list[Probe]) -> float:
    """The vertex of the parabola through the best probe and its neighbours. Without evidence, plain EM."""
    probes = sorted([probe for probe in probes if probe.careful] or probes)
    if all(probe.collapsed for probe in probes):
        return 1.0
    best = _best(probes)
    at = min(max(probes.index(best), 1), len(probes) - 2)
    three = probes[at - 1 : at + 2]
    if len(three) < 3 or any(probe.collapsed for probe in three):
        return best.beta
    (a, fa), (b, fb), (c, fc) = ((probe.beta, math.log(probe.perplexity)) for probe in three)
    left, right = (fb - fa) / (b - a), (fc - fb) / (c - b)
    if right <= left:
        return best.beta
    return round(min(max((a + b) / 2 - left * (c - a) / 2 / (right - left), a), c), 3)
