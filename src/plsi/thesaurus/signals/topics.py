"""The PLSI topics of the passages that use a word, which tell most of a rare name."""

import numpy as np

from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.classes import class_vectors, fit_run
from plsi.thesaurus.signals.signal import Space

TOPICS, BETA = 64, 0.8


def space(indexed: IndexedText, job: BuildJob) -> Space | None:
    """None if the text has too few passages to have topics."""
    counts = indexed.passages.astype(np.float32)
    if min(counts.shape) <= TOPICS:
        return None
    np.log1p(counts.data, out=counts.data)
    vectors = class_vectors(fit_run(counts, TOPICS, BETA, job, 0), np.zeros_like(indexed.pos))
    return Space.dense(vectors * indexed.in_text[:, None])
