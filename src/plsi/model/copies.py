"""Find classes that are copies of others, and put new ones in their place."""

import math

import numpy as np
from numpy.typing import NDArray

from plsi.model import linear
from plsi.model.backend import Doubles, Factors, Floats
from plsi.model.seeds import Purpose, spread
from plsi.runtime.group import Group

# In total variation. Tempering holds two classes apart only at about 1 / beta - 1 or more.
_MERGING = 0.2
_IDENTICAL, _COPY = 0.01, 0.07  # the latter is of the distance between classes that are far apart
_SKETCH = 128  # its length: distances come out within a tenth or so
_BLOCK = 1 << 18  # values at a time


def merging_distance(beta: float) -> float:
    """Classes nearer than this are on their way to being copies."""
    return min(_MERGING, (1 / beta - 1) / 2)


def _sketches(p_col_given_z: Floats) -> Floats:
    """Square roots, folded with random signs: Euclid's distance between them estimates Hellinger's."""
    k, n_columns = p_col_given_z.shape
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), n_columns)
    sketches = np.empty((k, _SKETCH), np.float32)
    step = 1 + _BLOCK // n_columns
    roots = np.zeros((min(k, step), n_columns + -n_columns % _SKETCH), np.float32)
    for at in range(0, k, step):
        block = p_col_given_z[at : at + step]
        signed = np.sqrt(block, out=roots[: len(block), :n_columns])
        signed *= signs
        sketches[at : at + step] = roots[: len(block)].reshape(len(block), -1, _SKETCH).sum(axis=1)
    return sketches


def originals(p_col_given_z: Floats, distance: float, fixed: int, n_threads: int) -> NDArray[np.int64]:
    """For each class past the first `fixed`, an earlier one that it copies or is within `distance` of.

    Otherwise itself.
    """
    sketches = linear.unit_rows(_sketches(p_col_given_z))
    farthest = math.sqrt(max(0.0, 1 - linear.inner_products(sketches[:1], sketches, 1).min()))
    distance = max(distance, _IDENTICAL, _COPY * farthest)
    found, step = np.arange(len(sketches)), 1 + _BLOCK // len(sketches)
    for at in range(max(1, fixed), len(sketches), step):
        cosines = linear.inner_products(sketches[at : at + step], sketches[: at + step], n_threads)
        for z, row in enumerate(cosines, at):
            nearest = row[:z].argmax()
            # The squared Hellinger distance is the smaller.
            is_near = 1 - row[nearest] < 1.5 * distance + 1e-4
            if is_near and np.abs(p_col_given_z[z] - p_col_given_z[nearest]).sum() < 2 * distance:
                found[z] = found[nearest]
    return found


def count_distinct(p_col_given_z: Floats, n_threads: int) -> int:
    return len(np.unique(originals(p_col_given_z, 0.0, 0, n_threads)))


def refound(
    factors: Factors, originals: NDArray[np.int64], totals: Doubles, seed: int, group: Group, first_row: int
) -> bool:
    """In place: give each copy's share to its original, and start it again from one row. Were there any?"""
    rows, columns = factors
    spare = np.flatnonzero(originals != np.arange(len(originals)))
    if not len(spare):
        return False
    # Rows are drawn by their totals, and by their number among all ranks' rows.
    priorities = totals / (1 - spread(seed, Purpose.FOUNDERS, first_row, len(totals)))
    own = np.argsort(-priorities, kind="stable")[: len(spare)]
    drawn = sorted(
        pair
        for part in group.collect(list(zip(-priorities[own], first_row + own, strict=True)))
        for pair in part
    )
    mean = columns.mean(axis=0)
    for z, (priority, founder) in zip(spare, drawn, strict=False):
        if priority:
            rows[:, originals[z]] += rows[:, z]
            rows[:, z], columns[z] = 0, mean
            if 0 <= founder - first_row < len(rows):
                rows[founder - first_row] = np.arange(len(columns)) == z
    return True
