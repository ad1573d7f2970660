"""What a signal gives the ranker, and the cosines of which most signals are made."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.matrix.rows import column_totals
from plsi.runtime import kernels
from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer, pieces
from plsi.similarity.search import SparseSearch, nearest_dense
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.pairs import Pairs

# Chosen on half of the reference corpus's headwords.
SMOOTHING = 0.75  # the power on a context's total, in PMI
COUNT_POWER = 0.3  # on log(1 + count), by which a pair that was seen often counts for a little more
HUB_NEIGHBOURS = 20


class Signal(NamedTuple):
    """Named features. The ranker takes the lower and the higher of a pair's two values of a word feature."""

    of_pairs: dict[str, NDArray[Any]]
    of_words: dict[str, NDArray[Any]]
    known: NDArray[np.bool_] | None = None  # the words that have this signal, if not all do

    def take(self, which: NDArray[Any]) -> "Signal":
        return self._replace(of_pairs={name: values[which] for name, values in self.of_pairs.items()})


class Space(NamedTuple):
    """A signal that is cheap enough to propose pairs."""

    scorer: Scorer
    search: Callable[[Positions, int, Positions, int], Lists]
    # How many it proposes: common words for a common one, common ones for a rare one, rare ones for any.
    depths: tuple[int, int, int]
    known: NDArray[np.bool_] | None = None

    @classmethod
    def dense(cls, vectors: Floats, searched: int, depths: tuple[int, int, int]) -> "Space":
        """The search goes by the first `searched` dimensions. A zero vector is no evidence."""
        rough = DenseScorer.of([vectors[:, :searched]])
        return cls(
            DenseScorer.of([vectors]),
            partial(nearest_dense, rough),
            depths,
            np.count_nonzero(vectors, axis=1) > 0,
        )

    @classmethod
    def sparse(cls, scorer: SparseScorer, depths: tuple[int, int, int]) -> "Space":
        return cls(scorer, SparseSearch(scorer.weights), depths, np.diff(scorer.weights.indptr) > 0)

    def measure(self, pairs: Pairs, n_threads: int) -> Signal:
        return cosines(self.scorer, pairs, n_threads)._replace(known=self.known)


def cosines(scorer: Scorer, pairs: Pairs, n_threads: int) -> Signal:
    """Their roots; and as "hubs", how high those run between each word and its nearest."""
    roots = pairs.scores(scorer, n_threads)
    np.sqrt(roots.clip(0, out=roots), out=roots)
    highest = pairs.highest(roots, HUB_NEIGHBOURS, n_threads)
    of_words = {"hubs": highest.mean(axis=1), "best": highest[:, 0].copy()}
    if isinstance(scorer, SparseScorer):
        of_words["breadth"] = np.log1p(np.diff(scorer.weights.indptr), dtype=np.float32)
    return Signal({"cosine": roots.astype(np.float16)}, of_words)


def by_word(counts: Any, n_threads: int) -> Csr:
    """The transpose of a SciPy array of contexts x words."""
    indices, values = counts.indices.astype(np.int32, copy=False), counts.data.astype(np.float32, copy=False)
    return Csr(counts.indptr.astype(np.int64), indices, values, counts.shape[1]).transposed(n_threads)


def weighted(counts: Csr, n_threads: int, importance: Floats | None = None) -> SparseScorer:
    """The cosine of PPMI, from words x contexts, which are overwritten."""
    shares = column_totals(counts) ** SMOOTHING
    log_shares = np.log(shares / (shares.sum() or 1) + 1e-300).astype(np.float32)
    roots = np.ones_like(log_shares) if importance is None else np.sqrt(importance)
    kernels.neighbours.weigh(
        counts.indptr, counts.indices, counts.data, log_shares, roots, COUNT_POWER, n_threads
    )
    return SparseScorer(counts, hindle=False)


def shared(counts: Any) -> Any:
    """The contexts that two words or more have, as float32."""
    return counts.astype(np.float32)[np.diff(counts.indptr) > 1]


def principal(vectors: NDArray[Any], dimensions: int) -> Floats:
    """The rows on their leading principal axes, which keeps their cosines best."""
    from scipy.linalg import eigh

    sample = vectors[:: 1 + len(vectors) // 20_000].astype(np.float32)
    axes = np.ascontiguousarray(eigh(sample.T @ sample, driver="evd")[1][:, ::-1][:, :dimensions])
    return np.vstack(
        [vectors[part].astype(np.float32, copy=False) @ axes for part in pieces(len(vectors), 8192)]
    )
