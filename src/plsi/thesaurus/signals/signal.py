"""What a signal gives the ranker."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.lists import Floats
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.baselines import pmi

Features = dict[str, Floats]  # each has a value per pair
_HUB_NEIGHBOURS = 20


class Signal(NamedTuple):
    features: Features
    known: NDArray[np.bool_] | None = None  # the words that have it, if not all do


def weighted(counts: Any, importance: Floats | None = None) -> SparseScorer:
    """The cosine of PPMI, in which a pair that was seen often counts for a little more."""
    weights = pmi(counts, smoothing=0.75)
    weights.data = weights.data.clip(0) * np.log1p(counts.data) ** np.float32(0.3)
    if importance is not None:
        weights.data *= np.sqrt(importance).take(weights.indices)
    return SparseScorer.of(weights)


def with_hubs(name: str, cosines: Floats, pairs: Pairs) -> Features:
    """The cosines' roots, and how high those run for each of the two words with its nearest."""
    roots = np.sqrt(cosines.clip(0))
    return {name: roots, f"{name} hubs": pairs.sums(pairs.highest(roots, _HUB_NEIGHBOURS).mean(axis=1))}
