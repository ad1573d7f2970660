"""The cosine of PPMI over the content words nearby; and that of their topics, which can explain it away."""

import numpy as np

from plsi.corpus.counting.cells import count_cells
from plsi.corpus.counting.positions import window
from plsi.similarity.dense import DenseScorer
from plsi.similarity.scorer import pieces
from plsi.thesaurus.material import Material
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import Job
from plsi.thesaurus.signals.classes import class_vectors, fit_run
from plsi.thesaurus.signals.signal import Signal, cosines, shared, weighted

REACH = 3  # content words on each side
TOPICS, TOPIC_BETA = 64, 0.8
_AT_ONCE = 1 << 18  # occurrences


def measure(material: Material, pairs: Pairs, job: Job) -> Signal:
    occurrences = material.occurrences
    parts = (occurrences.take(piece) for piece in pieces(len(occurrences.ids), _AT_ONCE))
    counts = shared(
        count_cells(window(material.headwords.words, REACH), parts, len(material), job.n_threads).matrix
    )
    scorer = weighted(counts, job.n_threads)
    signal = cosines(scorer, pairs, job.n_threads)

    totals = counts.sum(axis=1, dtype=np.float64)
    counts = counts[totals >= totals.sum() ** 0.25]
    np.log1p(counts.data, out=counts.data)
    if min(counts.shape) > TOPICS:
        topics = class_vectors(fit_run(counts, scorer, TOPICS, TOPIC_BETA, job, 0), material.pos)
        signal.of_pairs["topics"] = pairs.scores(DenseScorer.of([topics]), job.n_threads).astype(np.float16)
    return signal._replace(known=material.in_text)
