"""Find classes that are copies of others."""

import math

import numpy as np

from plsi.errors import PlsiWarning
from plsi.model import linear
from plsi.model.backend import Floats

# Distances are total variations. Two classes are copies if they lie within _IDENTICAL of each other, or
# within _COPY of the distance between classes that are far apart, which is small where structure is faint.
_IDENTICAL, _COPY = 0.01, 0.07
_SKETCH = 128  # A sketch of this length gives distances to within a tenth or so.
_BLOCK = 1 << 18  # Values at a time.


class CopiesWarning(PlsiWarning):
    """Some classes are copies of others, though not all."""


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


def find_copies(p_col_given_z: Floats, n_threads: int, within: float = _COPY) -> list[list[int]]:
    """The groups of classes that are copies of each other, in rising order."""
    sketches = linear.unit_rows(_sketches(p_col_given_z))
    farthest = math.sqrt(max(0.0, 1 - linear.inner_products(sketches[:1], sketches, 1).min()))
    distance = max(_IDENTICAL, within * farthest)
    group_of = [[z] for z in range(len(sketches))]
    step = 1 + _BLOCK // len(sketches)
    for at in range(1, len(sketches), step):
        cosines = linear.inner_products(sketches[at : at + step], sketches[: at + step], n_threads)
        for z, row in enumerate(cosines, at):
            nearest = row[:z].argmax()
            # The squared Hellinger distance is at most the total variation. The margin is for the sketch.
            may_be_near = 1 - row[nearest] < 1.5 * distance
            if may_be_near and np.abs(p_col_given_z[z] - p_col_given_z[nearest]).sum() / 2 < distance:
                group_of[z] = group_of[nearest]
                group_of[z].append(z)
    return [group for z, group in enumerate(group_of) if len(group) > 1 and group[0] == z]
