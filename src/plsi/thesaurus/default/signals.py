"""Find each word's likely neighbours, and measure how alike each such pair is in several ways."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.thesaurus.baselines import pmi
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.text import Text
from plsi.thesaurus.dense import DenseScorer
from plsi.thesaurus.scorer import Floats, Scorer
from plsi.thesaurus.sparse import SparseScorer

Signals = dict[str, Floats]  # each has a value per pair

_HUB_NEIGHBOURS = 20
_NEAR, _WIDE = 3, 8  # content words on each side


def weighted(counts: Any) -> SparseScorer:
    """The cosine of PPMI, in which a pair that was seen often counts for a little more."""
    counts.sort_indices()
    weights = pmi(counts, smoothing=0.75)
    weights.data = weights.data.clip(0) * np.log1p(counts.data) ** 0.3
    return SparseScorer.of(weights)


def spelling(words: Sequence[str]) -> SparseScorer:
    """The cosine of the words' runs of 2 to 4 letters. A word given as "" is like no other."""
    columns: dict[str, int] = {}
    rows = []
    for word in words:
        marked = f"\t{word.lower()}\t" if word else ""
        runs = (marked[at : at + size] for size in (2, 3, 4) for at in range(len(marked) - size + 1))
        rows.append({columns.setdefault(run, len(columns)) for run in runs})
    indices = [column for row in rows for column in row]
    arrays = np.ones(len(indices)), indices, np.cumsum([0, *map(len, rows)])
    return SparseScorer.of(sparse.csr_array(arrays, (len(words), len(columns))))


def propose(broad: Scorer, others: Mapping[Scorer, int], barred: NDArray[np.int64], n_threads: int) -> Pairs:
    """Each word with its nearest by the `broad` scorer, and with so many more by each of the `others`.

    Rare words would crowd the lists, so the commonest quarter, which come first, are also searched alone.
    """
    everyone = np.arange(broad.n_words)
    searches = [(broad, 50, everyone), (broad, 100, everyone[: 1 + broad.n_words // 4])]
    searches += [(scorer, n, everyone) for scorer, n in others.items()]
    return Pairs([scorer.top(everyone, n, among, n_threads)[0] for scorer, n, among in searches], barred)


def _with_hubs(name: str, cosines: Floats, pairs: Pairs) -> Signals:
    """The cosines' roots, and how high those run for each of the two words with its nearest."""
    roots = np.sqrt(cosines.clip(0))
    return {name: roots, f"{name} hubs": pairs.sums(pairs.highest(roots, _HUB_NEIGHBOURS).mean(axis=1))}


def class_signals(runs: Sequence[Floats], pairs: Pairs, n_threads: int) -> Signals:
    total = np.zeros(len(pairs), np.float32)
    for run in runs:  # one at a time, which fits the cache
        total += pairs.scores(DenseScorer.of([run]), n_threads)
    return _with_hubs("classes", total / len(runs), pairs)


def count_signals(counts: Any, contexts: Scorer, letters: Scorer, pairs: Pairs, n_threads: int) -> Signals:
    breadth = np.log(np.diff(counts.indptr).clip(1))
    return {
        **_with_hubs("contexts", pairs.scores(contexts, n_threads), pairs),
        "spelling": pairs.scores(letters, n_threads) ** 2,
        "breadth": pairs.sums(breadth - breadth.mean()),
    }


def text_signals(text: Text, pairs: Pairs, n_threads: int) -> Signals:
    signals = _with_hubs("frames", pairs.scores(weighted(text.frames()), n_threads), pairs)
    signals |= _with_hubs("windows", pairs.scores(weighted(text.windows(_NEAR, n_threads)), n_threads), pairs)
    wide = text.windows(_WIDE, n_threads)
    wide.sort_indices()
    totals = wide.sum(axis=1, dtype=np.float64) + 1
    expected = totals[pairs.first] * totals[pairs.second] / totals.sum()
    return signals | {"company": np.log1p(wide[pairs.first, pairs.second] / expected, dtype=np.float32)}
