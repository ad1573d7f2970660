"""The cosine of PPMI over contexts, and how many contexts each word has."""

from typing import Any

import numpy as np

from plsi.similarity.scorer import Scorer
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal, with_hubs


def measure(counts: Any, contexts: Scorer, pairs: Pairs, n_threads: int) -> Signal:
    breadth = np.log(np.diff(counts.indptr).clip(1))
    return Signal(
        {
            **with_hubs("contexts", pairs.scores(contexts, n_threads), pairs),
            "breadth": pairs.sums(breadth - breadth.mean()),
            "breadth gap": np.abs(breadth[pairs.first] - breadth[pairs.second], dtype=np.float32),
        }
    )
