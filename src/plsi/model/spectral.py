"""The default start: which rows found which class.

In the leading singular subspace of the degree-normalised counts, rows lie near a simplex whose vertices are
the classes, small or large. So: embed the rows, average their noise away in clusters, and find the vertices.
All of it is learnt from a sample that every rank holds, so the result does not depend on the ranks.
"""

import math

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import MAX_COUNT, Csr
from plsi.matrix.rows import offsets, ranges, row_of_entries, stacked, take_rows
from plsi.model import linear
from plsi.model.backend import Doubles, Floats
from plsi.model.seeds import Purpose, key, scattered, spread
from plsi.runtime.group import Group

Indices = NDArray[np.int64]

# With fewer dimensions a large k predicts worse, and without spare ones the faintest classes are missed.
_MAX_DIMENSIONS, _SPARE_DIMENSIONS = 128, 4
# Directions with a squared singular value under this are mostly noise, and would hide the small classes.
_DAMPING = 0.1
# If a cluster's size counted in full towards being a vertex, small classes would be passed over.
_SIZE_EXPONENT = 0.7
# Without spare clusters, large classes take them all. With fewer rounds or steps, small ones are missed.
_SPARE_CLUSTERS, _ROUNDS, _LLOYD_STEPS = 72, 8, 2
# A larger sample takes longer and starts no better. A row costs as much as this many entries.
_SAMPLE_COST, _ROW_COST = 4_000_000, 50
# With fewer points, in all or for each class, a small class may have none.
_POINTS, _POINTS_PER_CLASS = 2_000, 12
# A row that spends this share of its tokens on a class's seeds starts in that class.
_SEED_SHARE = 0.02
_BLOCK = 1 << 18  # Values at a time.


def _thinned(counts: Csr, rows: Indices, step: int, first_row: int) -> Csr:
    """These rows with a `step`-th of their entries, each drawn from an equal stretch of the row's tokens."""
    whole = take_rows(counts, rows)
    if step == 1:
        return whole
    sizes = (np.diff(whole.indptr) + step - 1) // step
    row, stretch = np.repeat(np.arange(len(rows)), sizes), ranges(np.zeros_like(sizes), sizes)
    places = (stretch + scattered((first_row + rows[row]) << 32 | stretch) / 2**32) / sizes[row]
    totals = whole.row_totals(1)
    cumulative = np.cumsum(whole.data / np.repeat(totals, np.diff(whole.indptr)))  # 1 for each row with any
    rows_before = np.cumsum(sizes > 0)[row] - 1
    entries = np.searchsorted(cumulative, rows_before + places)
    entries = entries.clip(whole.indptr[row], whole.indptr[row + 1] - 1)
    weights = np.minimum(totals[row] / sizes[row], MAX_COUNT).astype(np.float32)
    return Csr(offsets(sizes), whole.indices[entries], weights, counts.n_columns)


def _n_points(k: int) -> int:
    return max(_POINTS, _POINTS_PER_CLASS * k)


def sample_of(counts: Csr, k: int, seed: int, group: Group, first_row: int) -> Csr:
    """The same on every rank: all the counts, or some rows and, if those are long, some of their entries."""
    n_rows, nnz = group.total(counts.shape[0]), group.total(counts.nnz)
    share = _SAMPLE_COST / (nnz + _ROW_COST * n_rows)
    if share < 1:
        row_share = min(1.0, max(share, _n_points(k) / n_rows))
        rows = np.flatnonzero(spread(seed, Purpose.SAMPLE, first_row, counts.shape[0]) < row_share)
        pieces = np.array_split(rows, 1 + int(row_share * counts.nnz) // _SAMPLE_COST)
        step = math.ceil(row_share * nnz / _SAMPLE_COST)
        counts = stacked([_thinned(counts, piece, step, first_row) for piece in pieces])
    return stacked(group.collect(counts)) if group.size > 1 else counts


class Normalised:
    """The counts over the roots of their rows' and their columns' totals, as an operator."""

    def __init__(self, counts: Csr, n_threads: int) -> None:
        self.counts, self._transposed, self._n_threads = counts, counts.transposed(n_threads), n_threads
        self.totals = counts.row_totals(n_threads)
        self.row_scale = self._inverse_roots(self.totals)
        column_scale = self._inverse_roots(self._transposed.row_totals(n_threads))[:, 0]
        self._transposed.data[:] *= np.repeat(column_scale**2, np.diff(self._transposed.indptr))

    @staticmethod
    def _inverse_roots(totals: Doubles) -> Floats:
        """Unless the mean is added to each total, a few rare columns make up the top directions."""
        mean = (totals.sum() or 1) / max(1, int(np.count_nonzero(totals)))
        roots = np.sqrt(totals + mean, out=np.empty(len(totals), np.float32))
        return np.reciprocal(roots, out=roots)[:, None]

    def to_columns(self, rows: Floats) -> Floats:
        """Vectors for the columns, with which any counts' rows multiply to their next. `rows` is used up."""
        rows *= self.row_scale
        return linear.multiply(self._transposed, rows, self._n_threads)

    def to_rows(self, columns: Floats) -> Floats:
        rows = linear.multiply(self.counts, columns, self._n_threads)
        rows *= self.row_scale
        return rows

    def random_rows(self, dimensions: int, rng: np.random.Generator) -> Floats:
        rows = rng.random((len(self.totals), dimensions), np.float32)
        rows -= 0.5
        return rows


def _nearest(points: Floats, centres: Floats, n_threads: int) -> tuple[Indices, Floats]:
    """Each point's centre by inner product, and that product."""
    found, products = np.empty(len(points), np.int64), np.empty(len(points), np.float32)
    step = max(64, _BLOCK // len(centres))
    for at in range(0, len(points), step):
        block = linear.inner_products(points[at : at + step], centres, n_threads)
        found[at : at + step] = best = block.argmax(axis=1)
        products[at : at + step] = block[np.arange(len(block)), best]
    return found, products


def _draw(weights: Doubles, n: int, rng: np.random.Generator) -> tuple[Indices, Doubles]:
    """Priority sampling: `n` places without replacement, and the weight that each stands for."""
    priorities = weights / (1 - rng.random(len(weights)))
    order = np.argsort(-priorities, kind="stable")
    return order[:n], np.maximum(weights[order[:n]], priorities[order[n:]].max(initial=0))


def _clusters(
    points: Floats, weights: Doubles, n: int, rng: np.random.Generator, n_threads: int
) -> tuple[Floats, Doubles]:
    """The means and weights of `n` clusters of unit vectors: k-means++ in rounds, then Lloyd's steps."""
    distances, members = np.full(len(points), 2.0), np.zeros(len(points), np.int64)
    for batch in np.array_split(np.arange(n), min(n, _ROUNDS)):
        founders, _ = _draw(weights * distances, len(batch), rng)
        nearest, cosines = _nearest(points, points[founders], n_threads)
        closer = 1 - cosines < distances
        members[closer], distances[closer] = batch[nearest[closer]], np.maximum(1 - cosines[closer], 0)
    for step in range(_LLOYD_STEPS + 1):
        order, sizes = np.argsort(members, kind="stable"), np.bincount(members, weights, n)
        indptr = np.searchsorted(members[order], np.arange(n + 1))
        shares = (weights / sizes[members])[order].astype(np.float32)
        means = linear.multiply(Csr(indptr, order.astype(np.int32), shares, len(points)), points, n_threads)
        if step < _LLOYD_STEPS:
            members, _ = _nearest(points, linear.unit_rows(means), n_threads)
    return means, np.asarray(sizes, np.float64)


def _embedding(
    sample: Csr, k: int, rng: np.random.Generator, n_threads: int
) -> tuple[Floats, Floats, Floats, Doubles]:
    """Two subspace iterations: vectors for the columns, a whitener, and some rows' points and weights.

    A row's point is its counts times the vectors, times the whitener.
    """
    matrix = Normalised(sample, n_threads)
    dimensions = min(k + _SPARE_DIMENSIONS + -(k + _SPARE_DIMENSIONS) % 8, _MAX_DIMENSIONS)
    chosen, weights = _draw(matrix.totals, min(_n_points(k), int(np.count_nonzero(matrix.totals))), rng)
    rows = matrix.to_rows(matrix.to_columns(matrix.random_rows(dimensions, rng)))
    before = rows[chosen]
    columns = matrix.to_columns(rows)
    del rows
    after = matrix.to_rows(columns)[chosen]
    stands_for = np.sqrt(weights / matrix.totals[chosen]).astype(np.float32)[:, None]
    whitener = linear.whitener((after + np.float32(_DAMPING) * before) * stands_for, n_threads)
    return columns, whitener, linear.unit_rows(linear.inner_products(after, whitener, n_threads)), weights


def _seeded_first(directions: Floats, seeds: Floats, n_threads: int) -> Floats:
    """The directions of the `seeds`, each in place of the nearest class that is left, and then the others."""
    cosines, left = linear.inner_products(seeds, directions, n_threads), np.ones(len(directions), bool)
    for _ in range(min(cosines.shape)):
        seed, nearest = np.unravel_index(cosines.argmax(), cosines.shape)
        left[nearest], cosines[seed], cosines[:, nearest] = False, -np.inf, -np.inf
    return np.vstack([seeds, directions[left]])


def _follow_seeds(classes: Indices, rows: Csr, is_seed: Floats, n_threads: int) -> None:
    """Rare seeds do not show in the leading directions, so rows that use them much go to their class."""
    tokens = linear.multiply(rows, is_seed, n_threads)
    seeded = tokens.max(axis=1) > _SEED_SHARE * rows.row_totals(n_threads)
    classes[seeded] = tokens[seeded].argmax(axis=1)


def first_classes(
    counts: Csr, k: int, prior: Csr | None, seed: int, group: Group, first_row: int, n_threads: int
) -> Indices:
    """A class for each of this rank's rows."""
    rng = np.random.default_rng(key(seed, Purpose.START))
    sample = sample_of(counts, k, seed, group, first_row)
    if not sample.nnz:
        return np.zeros(counts.shape[0], np.int64)
    n_clusters = k + min(2 * k + 8, _SPARE_CLUSTERS)
    columns, whitener, points, weights = _embedding(sample, k, rng, n_threads)
    means, sizes = _clusters(points, weights, min(n_clusters, len(points)), rng, n_threads)
    # Past the subspace's dimensions, the largest of the other clusters make up the number.
    sizes[linear.vertices(means, sizes**_SIZE_EXPONENT, min(k, *means.shape), n_threads)] = np.inf
    directions = linear.unit_rows(means[np.argsort(-sizes, kind="stable")[:k]])
    if prior:
        seeds = linear.inner_products(linear.multiply(prior, columns, n_threads), whitener, n_threads)
        directions = _seeded_first(directions, linear.unit_rows(seeds), n_threads)
        is_seed = linear.in_vectors(np.zeros((counts.n_columns, prior.shape[0]), np.float32))
        is_seed[prior.indices, row_of_entries(prior)] = 1
    directions = linear.inner_products(directions, whitener.T, n_threads)
    classes = np.empty(counts.shape[0], np.int64)
    step = max(256, _BLOCK // columns.shape[1])
    for at in range(0, len(classes), step):
        rows, found = counts.rows(at, min(at + step, len(classes))), classes[at : at + step]
        found[:], _ = _nearest(linear.multiply(rows, columns, n_threads), directions, n_threads)
        if prior:
            _follow_seeds(found, rows, is_seed, n_threads)
    return classes
