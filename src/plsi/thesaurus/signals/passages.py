"""How often two words share a passage. A writer keeps to one of two synonyms, but names siblings together."""

import numpy as np

from plsi.corpus.counting.cells import Seen, count_cells
from plsi.matrix.csr import Csr
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.signal import Signal


def measure(indexed: IndexedText, pairs: Pairs, job: BuildJob) -> Signal:
    occurrences = indexed.occurrences
    passages = indexed.tokens.passages_at(occurrences.starts)
    counts = count_cells(lambda _: Seen(passages, occurrences.ids, passages), [0], indexed.n_entries).matrix
    sizes = np.diff(counts.indptr)
    # The scorer's products are cosines, at most 1, so these are scaled to stay under it.
    ones = np.full(counts.nnz, (len(sizes) + 1) ** -0.5, np.float32)
    by_word = Csr(counts.indptr.astype(np.int64), counts.indices, ones, indexed.n_entries).transposed(
        job.n_threads
    )
    together = pairs.scores(SparseScorer(by_word, hindle=False), job.n_threads) * (len(sizes) + 1)
    spread = np.diff(by_word.indptr).astype(np.float32)
    expected = spread[pairs.first] * spread[pairs.second] / np.float32(max(1, len(sizes)))
    of_pairs = {"together": np.log1p(together), "surprise": np.log((together + 0.5) / (expected + 0.5))}
    uses = np.bincount(occurrences.ids, minlength=indexed.n_entries)
    of_words = {"bursts": np.log((uses + 1) / (spread + 1)).astype(np.float32)}
    return Signal(
        {name: values.astype(np.float16) for name, values in of_pairs.items()}, of_words, indexed.in_text
    )
