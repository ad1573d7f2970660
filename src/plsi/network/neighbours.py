"""A network's similarities: the cosines of its words' profiles, or a list for each word."""

from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.products import product
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer, pieces
from plsi.similarity.sparse import SparseScorer

DIMENSIONS = 300
_PLACING = 50  # neighbours by which a word's vector is placed
_CELLS = 1 << 22  # of the lists, compared at a time


def _in_scipy(matrix: Csr) -> Any:
    from scipy import sparse

    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), matrix.shape)


def _reduced(rows: Any) -> Floats:
    """Two rounds of subspace iteration: an export gets no further from the exact singular vectors."""
    from scipy.linalg import qr

    rows, n, n_threads = rows.astype(np.float32), rows.shape[0], resolve_threads()
    columns = rows.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((n, min(n, DIMENSIONS)), np.float32)
    for _ in range(2):
        reduced = product(rows, basis, n_threads)
        basis, _ = qr(product(columns, reduced, n_threads), mode="economic", check_finite=False)
    return product(rows, basis, n_threads)


class Profiles(SparseScorer):
    """A word's profile is its strongest associates, and itself. Any two words can be compared."""

    def vectors(self) -> Floats:
        return _reduced(_in_scipy(self.weights))

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "Profiles":
        weights = SparseScorer.from_archive(archive, name).weights
        if weights.shape[0] != weights.n_columns:
            raise ValueError("the profiles do not match the words")
        return cls(weights, hindle=False)


class Neighbours(Scorer):
    """A pair that is in neither word's list has 0."""

    kind = "neighbours"

    def __init__(self, lists: Lists) -> None:
        self.lists, self.n_words = lists, len(lists.ids)

    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        ids, scores = self.lists
        found = np.empty(len(first), np.float32)
        for piece in pieces(len(first), 1 + _CELLS // ids.shape[1]):
            both = np.stack([first[piece], second[piece]])
            listed = ids[both] == both[::-1, :, None]
            found[piece] = (scores[both] * listed).max(axis=(0, 2))
        return np.where(first == second, scores.max(), found)

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        ids, scores = self.lists.ids[rows], self.lists.scores[rows]
        if len(among) == self.n_words:
            return Lists(ids, scores).cut(n)
        places, scores = Lists.largest(scores * np.isin(ids, among), n)
        return Lists(np.where(places >= 0, np.take_along_axis(ids, places, 1), -1), scores)

    def vectors(self) -> Floats:
        """Words are placed by the neighbours that they share."""
        from scipy import sparse

        ids, scores = self.lists.cut(_PLACING)
        relative = scores / np.maximum(scores[:, :1], 1e-30)
        weights = relative / np.sqrt(np.arange(1, _PLACING + 1))
        links = _in_scipy(Lists(ids, weights.astype(np.float32)).matrix())
        return _reduced(links + sparse.diags_array(2 * weights[:, 0]))

    def members(self, name: str) -> dict[str, Any]:
        return {f"{name}/{field}": array for field, array in self.lists._asdict().items()}

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "Neighbours":
        ids, scores = archive.array(f"{name}/ids", np.int32), archive.array(f"{name}/scores", np.float32)
        if not (
            ids.ndim == 2
            and ids.shape == scores.shape
            and -1 <= ids.min() <= ids.max() < len(ids)
            and 0 <= scores.min() <= scores.max() < np.inf
        ):
            raise ValueError("the neighbours are out of range")
        return cls(Lists(ids, scores))
