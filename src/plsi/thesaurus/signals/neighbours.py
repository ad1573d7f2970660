"""Words are alike if their neighbours are the same, which evens out the noise in any one pair."""

import numpy as np
from scipy import sparse

from plsi.similarity.lists import Floats
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal

NEAREST = 60


def surroundings(pairs: Pairs, scores: Floats, n_threads: int) -> sparse.csr_array:
    """Words x words: each word's nearest, and itself, by the square of their lead over the last of them."""
    log_scores = np.log(scores + 1e-6) + 14  # positive, as ranking needs
    highest = pairs.highest(log_scores, NEAREST, n_threads)
    last = highest.min(axis=1, where=highest > 0, initial=14) - 0.01
    table = pairs.matrix(log_scores)
    leads = (table.data - last.repeat(np.diff(table.indptr))).clip(0) ** 2
    others = sparse.csr_array((leads, table.indices, table.indptr.astype(np.int32)), table.shape)
    return others + sparse.diags_array((highest[:, 0] - last).clip(0.01) ** 2, dtype=np.float32)


def measure(pairs: Pairs, scores: Floats, n_threads: int) -> Signal:
    """`scores` are the screen's."""
    cosines = pairs.scores(SparseScorer.of(surroundings(pairs, scores, n_threads)), n_threads)
    of_pairs = {"cosine": np.sqrt(cosines), "screened": np.log(scores + 1e-6)}
    first, tenth = np.log(pairs.highest(scores, 10, n_threads)[:, [0, -1]].T + 1e-4)
    halved = {name: values.astype(np.float16) for name, values in of_pairs.items()}
    return Signal(halved, {"first": first, "tenth": tenth})
