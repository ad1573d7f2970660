"""The cosine of PLSI topics. Words can have the same words around them just because they share a subject."""

import numpy as np
from scipy import sparse

from plsi.similarity.dense import DenseScorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.classes import class_vectors, fit_run
from plsi.thesaurus.signals.signal import Signal
from plsi.thesaurus.signals.windows import count_windows

TOPICS, BETA = 64, 0.8
REACH = 2  # content words on each side


def measure(indexed: IndexedText, pairs: Pairs, job: BuildJob) -> Signal:
    windows = count_windows(indexed, REACH).transposed(job.n_threads)
    counts = sparse.csr_array((windows.data, windows.indices, windows.indptr), windows.shape)
    totals = counts.sum(axis=1, dtype=np.float64)
    counts = counts[totals >= totals.sum() ** 0.25]
    del windows
    if min(counts.shape) <= TOPICS:
        return Signal({}, {}, np.zeros(indexed.n_entries, bool))
    np.log1p(counts.data, out=counts.data)
    topics = class_vectors(fit_run(counts, TOPICS, BETA, job, 0), indexed.pos)
    cosines = pairs.scores(DenseScorer.of([topics]), job.n_threads)
    return Signal({"cosine": cosines.astype(np.float16)}, {}, indexed.in_text)
