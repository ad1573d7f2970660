"""How often two words share a passage. A writer keeps to one of two synonyms, but names siblings together."""

import numpy as np

from plsi.matrix.csr import Csr
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal


def measure(indexed: IndexedText, pairs: Pairs) -> Signal:
    counts, n_threads = indexed.passages, indexed.n_threads
    n_passages = counts.shape[0]
    # The scorer's products are cosines, at most 1, so these are scaled to stay under it.
    ones = np.full(counts.nnz, (n_passages + 1) ** -0.5, np.float32)
    by_word = Csr(counts.indptr.astype(np.int64), counts.indices, ones, pairs.n_words).transposed(n_threads)
    together = pairs.scores(SparseScorer(by_word, hindle=False), n_threads) * (n_passages + 1)
    spread = np.diff(by_word.indptr).astype(np.float32)
    own, other = spread.take(pairs.first), spread.take(pairs.second)
    of_pairs = {
        "together": np.log1p(together),
        "surprise": np.log((together + 0.5) / (own * other / n_passages + 0.5)),
        "share": together / (np.minimum(own, other) + 0.5),
    }
    bursts = np.log((counts.sum(axis=0) + 1) / (spread + 1)).astype(np.float32)
    halved = {name: values.astype(np.float16) for name, values in of_pairs.items()}
    return Signal(halved, {"bursts": bursts}, indexed.in_text)
