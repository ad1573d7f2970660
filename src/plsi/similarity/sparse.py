"""Score words by their sparse vectors over contexts."""

from functools import cached_property
from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.saved import csr_members, load_csr
from plsi.runtime import kernels
from plsi.similarity.scorer import Floats, Positions, Scorer

VECTOR_SIZE = 300


def _arrays(matrix: Csr) -> tuple[Any, Any, Any]:
    return matrix.indptr, matrix.indices, matrix.data


class SparseScorer(Scorer):
    """Sums over the contexts that two rows of `weights` share: of products, or of Hindle's terms."""

    kind = "sparse"

    def __init__(self, weights: Csr, hindle: bool) -> None:
        self.weights, self.hindle = weights, hindle
        self.n_words = weights.shape[0]

    @classmethod
    def of(cls, weights: Any, *, hindle: bool = False) -> "SparseScorer":
        """From a SciPy array of words x contexts, compared by cosine unless by `hindle`."""
        weights = weights.tocsr().astype(np.float32 if weights.dtype == np.float32 else np.float64)
        weights.sum_duplicates()
        weights.eliminate_zeros()
        if not hindle:
            weights.data /= np.sqrt(weights.power(2).sum(axis=1)).repeat(np.diff(weights.indptr))
        arrays = (
            weights.indptr.astype(np.int64),
            weights.indices.astype(np.int32, copy=False),
            weights.data.astype(np.float32, copy=False),
        )
        return cls(Csr(*arrays, weights.shape[1]), hindle)

    @cached_property
    def _by_context(self) -> Csr:
        return self.weights.transposed(1)

    def _capped(self, similarities: Floats) -> Floats:
        """Rounding can take a cosine past 1."""
        return similarities if self.hindle else np.minimum(similarities, 1, out=similarities)

    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        out = np.empty(len(first), np.float32)
        kernels.neighbours.sparse_pairs(
            *_arrays(self.weights), self.weights.n_columns, self.hindle, first, second, out, n_threads
        )
        return self._capped(out)

    def block(self, rows: Positions, n_threads: int) -> Floats:
        out = np.empty((len(rows), self.n_words), np.float32)
        n_threads = max(1, min(n_threads, len(rows)))
        kernels.neighbours.sparse_block(
            *_arrays(self.weights), *_arrays(self._by_context), self.hindle, rows, out, n_threads
        )
        return self._capped(out)

    def vectors(self) -> Floats:
        from scipy.sparse import csr_array

        from plsi.similarity.svd import project

        return project(csr_array(_arrays(self.weights)[::-1], self.weights.shape), VECTOR_SIZE)

    def members(self, name: str) -> dict[str, Any]:
        description = {"kind": self.kind, "hindle": self.hindle, "contexts": self.weights.n_columns}
        return {name: description, **csr_members(self.weights, name)}

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "SparseScorer":
        saved = archive.json(name)
        weights = load_csr(archive, name, saved["contexts"])
        # Every context was seen with some word, though a weight of 0 is not kept.
        if (
            weights.n_columns > max(1000 * weights.nnz, 1 << 20)
            or not np.abs(weights.data).max(initial=0) < 1e4
        ):
            raise ValueError("the weights do not match their description")
        return cls(weights, bool(saved["hindle"]))
