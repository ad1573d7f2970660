"""Find each word's likely neighbours, and measure how alike each such pair is in several ways."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.similarity.dense import DenseScorer
from plsi.similarity.scorer import Floats, Scorer
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.default.ensemble import class_vectors, fit_run
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.text import Text
from plsi.thesaurus.recipes.baselines import pmi
from plsi.thesaurus.recipes.recipe import Job

Signals = dict[str, Floats]  # each has a value per pair

_CORE = 1000  # at least this many words count as common
_HUB_NEIGHBOURS = 20
_NEAR, _WIDE = 3, 8  # content words on each side
_TOPICS, _TOPIC_BETA = 64, 0.8


def weighted(counts: Any, importance: Floats | None = None) -> SparseScorer:
    """The cosine of PPMI, in which a pair that was seen often counts for a little more."""
    weights = pmi(counts, smoothing=0.75)
    weights.data = weights.data.clip(0) * np.log1p(counts.data) ** np.float32(0.3)
    if importance is not None:
        weights.data *= np.sqrt(importance).take(weights.indices)
    return SparseScorer.of(weights)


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


def propose(
    classes: Scorer, contexts: Scorer, letters: Scorer, barred: NDArray[np.int64], n_threads: int
) -> Pairs:
    """Each word with its nearest by each scorer. The commonest third of the words come first.

    Those are searched apart, as rare words would crowd them out, and deeper, as they have more relatives.
    """
    everyone = np.arange(classes.n_words)
    common, rare = np.split(everyone, [max(_CORE, len(everyone) // 3)])
    searches = [
        (classes, common, 200, common),
        (contexts, common, 150, common),
        (classes, rare, 60, common),
        (classes, rare, 25, rare),
        (contexts, everyone, 40, everyone),
        (letters, everyone, 8, everyone),
    ]
    found = [
        (rows, scorer.top(rows, n, among, n_threads)[0]) for scorer, rows, n, among in searches if len(rows)
    ]
    return Pairs(found, barred)


def with_hubs(name: str, cosines: Floats, pairs: Pairs) -> Signals:
    """The cosines' roots, and how high those run for each of the two words with its nearest."""
    roots = np.sqrt(cosines.clip(0))
    return {name: roots, f"{name} hubs": pairs.sums(pairs.highest(roots, _HUB_NEIGHBOURS).mean(axis=1))}


def class_signals(runs: Sequence[Floats], pairs: Pairs, n_threads: int) -> Signals:
    total = np.zeros(len(pairs), np.float32)
    for run in runs:  # one at a time, which fits the cache
        total += pairs.scores(DenseScorer.of([run]), n_threads)
    total /= len(runs)
    return with_hubs("classes", total, pairs)


def count_signals(counts: Any, contexts: Scorer, letters: Scorer, pairs: Pairs, n_threads: int) -> Signals:
    breadth = np.log(np.diff(counts.indptr).clip(1))
    return {
        **with_hubs("contexts", pairs.scores(contexts, n_threads), pairs),
        "spelling": pairs.scores(letters, n_threads) ** 2,
        "breadth": pairs.sums(breadth - breadth.mean()),
        "breadth gap": np.abs(breadth[pairs.first] - breadth[pairs.second], dtype=np.float32),
    }


def _topics(near: Any, windows: Scorer, pairs: Pairs, job: Job) -> Floats:
    """Words can have the same words around them just because they share a topic, which PLSI tells."""
    totals = near.sum(axis=0, dtype=np.float64)
    frequent = near[:, totals >= totals.sum() ** 0.25].T.tocsr().log1p()
    if not frequent.nnz:
        return np.zeros(len(pairs), np.float32)
    topics = class_vectors(fit_run(frequent, windows, _TOPICS, _TOPIC_BETA, job, 0))
    return pairs.scores(DenseScorer.of([topics]), job.n_threads)


def _company(wide: Any, pairs: Pairs) -> Floats:
    """log(1 + seen / expected), of how often the two words themselves are near each other."""
    totals = wide.sum(axis=1, dtype=np.float64) + 1
    expected = totals[pairs.first] * totals[pairs.second] / totals.sum()
    seen = wide[pairs.first, pairs.second] if len(pairs) else 0
    return np.log1p(seen / expected, dtype=np.float32)


def text_signals(text: Text, pairs: Pairs, job: Job) -> Signals:
    # Sorting and weighing take one thread each, and leave the interpreter free.
    with ThreadPoolExecutor(job.n_threads) as pool:
        frames = pool.submit(lambda: weighted(text.frames()))
        near = pool.submit(text.windows, _NEAR, job.n_threads)
        windows = pool.submit(lambda: weighted(near.result()))
        company = pool.submit(lambda: _company(text.windows(_WIDE, job.n_threads), pairs))
    return {
        **with_hubs("frames", pairs.scores(frames.result(), job.n_threads), pairs),
        **with_hubs("windows", pairs.scores(windows.result(), job.n_threads), pairs),
        "topics": _topics(near.result(), windows.result(), pairs, job),
        "company": company.result(),
    }
