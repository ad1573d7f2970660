"""Each word's likely nearest neighbours, in less than quadratic time."""

from functools import cached_property

import numpy as np

from plsi.matrix.csr import Csr
from plsi.matrix.rows import only
from plsi.runtime import kernels
from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats, Lists, among_largest
from plsi.similarity.scorer import Positions

EXACT = 12_000  # candidates; up to here, comparing with all of them is about as quick
CELL = 600  # words
SEARCHED = 6_000  # candidates that a word is compared with, times the fourth root of their number over EXACT
# A search for n neighbours goes through 40 + 2n holders of each feature. More would find next to nothing new.
LEAST_HOLDERS, HOLDERS_PER_NEIGHBOUR = 40, 2


def _cells(vectors: Floats, n_cells: int) -> tuple[Positions, Floats]:
    """Spherical k-means, for a few rounds: each vector's cell, and the cells' centres."""
    from scipy import sparse

    centres = vectors[:: len(vectors) // n_cells][:n_cells]
    for _ in range(3):
        cell = np.concatenate(
            [(block @ centres.T).argmax(axis=1) for block in np.array_split(vectors, n_cells)]
        )
        members = sparse.csr_array(
            (np.ones(len(cell), np.float32), (cell, np.arange(len(cell)))), (n_cells, len(cell))
        )
        centres = members @ vectors
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-12
    return cell, centres


def nearest_dense(scorer: DenseScorer, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
    """As `scorer.top`, for cosines. Many words are sorted into cells, which search only those nearby."""
    if min(len(among), len(rows)) <= EXACT:
        return scorer.top(rows, n, among, n_threads)
    vectors, everyone = scorer.table[:, 0], np.union1d(rows, among)
    cell_of = np.empty(scorer.n_words, np.int64)
    cell_of[everyone], centres = _cells(vectors[everyone], len(everyone) // CELL)
    sizes = np.bincount(cell_of[among], minlength=len(centres))
    wanted, lists = SEARCHED * (len(among) / EXACT) ** 0.25, Lists.empty(len(rows), n)
    for cell in np.unique(cell_of[rows]).tolist():
        asking = np.flatnonzero(cell_of[rows] == cell)
        # The cells that its words lean towards, which need not be those nearest to its centre.
        closeness = vectors[rows[asking]] @ centres.T
        order = np.argsort(-np.exp(10 * (closeness - closeness.max(axis=1, keepdims=True))).sum(axis=0))
        is_near = np.zeros(len(centres), bool)
        is_near[order[: 1 + np.searchsorted(np.cumsum(sizes[order]), wanted)]] = True
        lists.ids[asking], lists.scores[asking] = scorer.top(
            rows[asking], n, among[is_near[cell_of[among]]], n_threads
        )
    return lists


class SparseSearch:
    """By products of positive weights, in which a feature counts only for the words that have it most."""

    def __init__(self, weights: Csr) -> None:
        self._own = weights

    @cached_property
    def _by_feature(self) -> Csr:
        return self._own.transposed(1)

    def __call__(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        own, lists = self._own, Lists.empty(len(rows), n)
        is_candidate = np.zeros(own.shape[0], bool)
        is_candidate[among] = True
        holders = only(self._by_feature, is_candidate.take(self._by_feature.indices))
        most = LEAST_HOLDERS + HOLDERS_PER_NEIGHBOUR * n
        holders = only(holders, among_largest(holders.indptr, holders.data, most, n_threads))
        if holders.nnz:
            arrays = own.indptr, own.indices, own.data, holders.indptr, holders.indices, holders.data
            kernels.neighbours.sparse_top(*arrays, rows, own.shape[0], lists.ids, lists.scores, n_threads)
        return lists
