"""Shared runs of letters."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from plsi.similarity.scorer import Scorer
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal


def spelling(words: Sequence[str]) -> SparseScorer:
    """The cosine of the words' runs of 2 to 4 letters, by their rarity. An empty word is like no other."""
    columns: dict[str, int] = {}
    rows = []
    for word in words:
        marked = f"\t{word.lower()}\t" if word else ""
        runs = (marked[at : at + size] for size in (2, 3, 4) for at in range(len(marked) - size + 1))
        rows.append({columns.setdefault(run, len(columns)) for run in runs})
    indices = np.array([column for row in rows for column in row], np.int64)
    rarity = np.log(len(words) / np.bincount(indices))
    arrays = rarity[indices], indices, np.cumsum([0, *map(len, rows)])
    return SparseScorer.of(sparse.csr_array(arrays, (len(words), len(columns))))


def measure(letters: Scorer, pairs: Pairs, n_threads: int) -> Signal:
    return Signal({"spelling": pairs.scores(letters, n_threads) ** 2})
