"""Choose beta by the perplexity of held-out tokens."""

import math
from typing import NamedTuple

import numpy as np

from plsi import _sparse
from plsi.matrix.csr import Csr
from plsi.model.seeds import Purpose, key
from plsi.runtime.group import Group

HELD_OUT_SHARE = 0.1
MIN_TOKENS = 500  # fewer would hold out too few to tell one beta from another
FIRST, STEP, LOWEST = 0.86, 0.06, 0.5
_BLOCK = 1 << 22


class Probe(NamedTuple):
    beta: float
    perplexity: float  # infinite if the classes came out identical


def _token_weight(counts: Csr, group: Group) -> float:
    """The weight that counts as one observation.

    That is the smallest weight if all are multiples of it, so that scaling the counts changes nothing;
    else 1 for whole numbers; else, as for tf-idf, the typical weight: their geometric mean.
    """
    blocks = [counts.data[at : at + _BLOCK] for at in range(0, counts.nnz, _BLOCK)]
    smallest = min(group.collect(min((float(block.min()) for block in blocks), default=math.inf)))
    for unit in (smallest, 1.0):
        if all(group.collect(all(_sparse.are_multiples(block, unit) for block in blocks))):
            return unit
    # Summed as integers, so that the result does not depend on how the rows are divided.
    logs = sum(int((np.log2(block) * 1024).astype(np.int32).sum(dtype=np.int64)) for block in blocks)
    return 2 ** (group.total(logs) / 1024 / group.total(counts.nnz))


def split(counts: Csr, seed: int, group: Group, first_row: int, n_threads: int) -> tuple[Csr, Csr] | None:
    """Counts to train on and counts to score, or None if there are too few."""
    unit = _token_weight(counts, group)
    if group.total(counts.row_totals(n_threads).sum()) < MIN_TOKENS * unit:
        return None
    kept, held = counts.split(HELD_OUT_SHARE, unit, key(seed, Purpose.SPLIT), first_row, n_threads)
    return (kept, held) if group.total(held.nnz) and group.total(kept.row_totals(n_threads).sum()) else None


def next_beta(probes: list[Probe]) -> float | None:
    """Walk downhill from FIRST until the best beta has a worse one on each side."""
    if not probes:
        return FIRST
    betas = sorted(probe.beta for probe in probes)
    best = _best(probes).beta
    if best == betas[-1] < 1:
        return 1.0 if best + STEP > 1 - STEP / 2 else round(best + STEP, 3)
    if best == betas[0] > LOWEST and math.isfinite(_best(probes).perplexity):
        return round(best - STEP, 3)
    return None


def _best(probes: list[Probe]) -> Probe:
    return min(probes, key=lambda probe: (probe.perplexity, -probe.beta))


def best_beta(probes: list[Probe]) -> float:
    """The vertex of the parabola through the best probe and its neighbours. Without evidence, plain EM."""
    if not any(math.isfinite(probe.perplexity) for probe in probes):
        return 1.0
    ordered, best = sorted(probes), _best(probes)
    at = min(max(ordered.index(best), 1), len(ordered) - 2)
    three = ordered[at - 1 : at + 2]
    if len(three) < 3 or not all(math.isfinite(probe.perplexity) for probe in three):
        return best.beta
    (a, fa), (b, fb), (c, fc) = ((beta, math.log(perplexity)) for beta, perplexity in three)
    left, right = (fb - fa) / (b - a), (fc - fb) / (c - b)
    if right <= left:
        return best.beta
    return round(min(max((a + b) / 2 - left * (c - a) / 2 / (right - left), a), c), 3)
