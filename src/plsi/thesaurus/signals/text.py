"""What the running text adds: frames, windows, topics and company."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from plsi.corpus.counting.positions import Text
from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import Scorer
from plsi.thesaurus.ensemble import class_vectors, fit_run
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import Job
from plsi.thesaurus.signals.signal import Signal, weighted, with_hubs

_NEAR, _WIDE = 3, 8  # content words on each side
_TOPICS, _TOPIC_BETA = 64, 0.8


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


def measure(text: Text, pairs: Pairs, job: Job) -> Signal:
    # Sorting and weighing take one thread each, and leave the interpreter free.
    with ThreadPoolExecutor(job.n_threads) as pool:
        frames = pool.submit(lambda: weighted(text.frames()))
        near = pool.submit(text.windows, _NEAR, job.n_threads)
        windows = pool.submit(lambda: weighted(near.result()))
        company = pool.submit(lambda: _company(text.windows(_WIDE, job.n_threads), pairs))
    features = {
        **with_hubs("frames", pairs.scores(frames.result(), job.n_threads), pairs),
        **with_hubs("windows", pairs.scores(windows.result(), job.n_threads), pairs),
        "topics": _topics(near.result(), windows.result(), pairs, job),
        "company": company.result(),
    }
    return Signal(features, text.covers())
