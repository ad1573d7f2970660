"""What a signal gives the ranker, and the cosines of which most signals are made."""

from collections.abc import Callable, Mapping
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

# PMI raises a context's total to this power, or it would overrate rare contexts.
SMOOTHING = 0.75
# PMI is multiplied by this power of log(1 + count), so that what was seen once counts for a little less.
COUNT_POWER = 0.3
HUB_NEIGHBOURS = 20

Features = dict[str, NDArray[Any]]


class Signal(NamedTuple):
    """Named features. The ranker takes the lower and the higher of a pair's two values of a word feature."""

    of_pairs: Features
    of_words: Features
    known: NDArray[np.bool_] | None = None  # the words that have this signal, if not all do

    def take(self, which: NDArray[Any]) -> "Signal":
        return self._replace(of_pairs={name: values[which] for name, values in self.of_pairs.items()})


# A signal that this build lacks, such as an encoder's, is None.
Signals = Mapping[str, Signal | None]


class Space(NamedTuple):
    """A vector for each word, and a quick way to search them."""

    scorer: Scorer
    search: Callable[[Positions, int, Positions, int], Lists]
    known: NDArray[np.bool_]  # a word with a zero vector has no evidence

    @classmethod
    def dense(cls, vectors: Floats, searched: int | None = None) -> "Space":
        """The search goes by the first `searched` dimensions."""
        scorer = DenseScorer.of([vectors])
        rough = DenseScorer.of([vectors[:, :searched]]) if searched else scorer
        return cls(scorer, partial(nearest_dense, rough), np.count_nonzero(vectors, axis=1) > 0)

    @classmethod
    def sparse(cls, scorer: SparseScorer) -> "Space":
        return cls(scorer, SparseSearch(scorer.weights), np.diff(scorer.weights.indptr) > 0)

    def root_cosines(self, pairs: Pairs, n_threads: int) -> Floats:
        """The root spreads out the small cosines, which most pairs have."""
        cosines = pairs.scores(self.scorer, n_threads)
        return np.sqrt(cosines.clip(0, out=cosines), out=cosines)

    def measure(self, pairs: Pairs, n_threads: int) -> Signal:
        """A cosine says less of a hub, which is a word whose nearest neighbours all have high cosines."""
        roots = self.root_cosines(pairs, n_threads)
        hubs = pairs.highest(roots, HUB_NEIGHBOURS, n_threads).mean(axis=1)
        return Signal({"cosine": roots.astype(np.float16)}, {"hubs": hubs}, self.known)


Spaces = Mapping[str, Space | None]


def with_rivals(name: str, values: Floats, pairs: Pairs) -> Features:
    """The values, and how far each falls short of the highest that either word has with any other."""
    best = np.zeros(pairs.n_words, np.float32)
    np.maximum.at(best, pairs.first, values)
    np.maximum.at(best, pairs.second, values)
    gaps = best.take(pairs.first) - values, best.take(pairs.second) - values
    return {name: values, f"{name} lower gap": np.minimum(*gaps), f"{name} higher gap": np.maximum(*gaps)}


def by_word(counts: Any, n_threads: int) -> Csr:
    """The transpose of a SciPy array of contexts x words."""
    indices, values = counts.indices.astype(np.int32, copy=False), counts.data.astype(np.float32, copy=False)
    return Csr(counts.indptr.astype(np.int64), indices, values, counts.shape[1]).transposed(n_threads)


def ppmi_space(counts: Csr, n_threads: int, importance: Floats | None = None) -> Space:
    """Positive pointwise mutual information, from words x contexts, which are overwritten."""
    shares = column_totals(counts) ** SMOOTHING
    log_shares = np.log(shares / (shares.sum() or 1) + 1e-300).astype(np.float32)
    roots = np.ones_like(log_shares) if importance is None else np.sqrt(importance)
    kernels.neighbours.weigh(
        counts.indptr, counts.indices, counts.data, log_shares, roots, COUNT_POWER, n_threads
    )
    return Space.sparse(SparseScorer(counts, hindle=False))


def principal(vectors: NDArray[Any], dimensions: int) -> Floats:
    """The rows on their leading principal axes, which keeps their cosines best."""
    from scipy.linalg import eigh

    sample = vectors[:: 1 + len(vectors) // 20_000].astype(np.float32)
    axes = np.ascontiguousarray(eigh(sample.T @ sample, driver="evd")[1][:, ::-1][:, :dimensions])
    return np.vstack(
        [vectors[part].astype(np.float32, copy=False) @ axes for part in pieces(len(vectors), 8192)]
    )
