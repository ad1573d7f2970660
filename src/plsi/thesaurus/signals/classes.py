"""The mean cosine of the PLSI vectors."""

from collections.abc import Sequence

import numpy as np

from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal, with_hubs


def measure(runs: Sequence[Floats], pairs: Pairs, n_threads: int) -> Signal:
    total = np.zeros(len(pairs), np.float32)
    for run in runs:  # one at a time, which fits the cache
        total += pairs.scores(DenseScorer.of([run]), n_threads)
    total /= len(runs)
    return Signal(with_hubs("classes", total, pairs))
