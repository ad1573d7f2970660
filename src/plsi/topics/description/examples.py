"""Choose the documents that stand for a topic: the most central first, then those that add most to it."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from plsi.matrix.rows import Integers, largest, level, offsets, ranges
from plsi.model.backend import Floats
from plsi.topics.counting.reading import Reading
from plsi.topics.documents import SHOWN
from plsi.topics.fit.solution import Solution

_SAMPLE = 200  # The examples are chosen from this many of a topic's documents, and stand for them.
_TRACE = 0.01  # A document with less of a topic is no example of it.
_SAMPLED_TOKENS = 100_000
_MARKERS = 2  # A document and its first sentence each begin with one.
_SENTENCE = 10  # A misfit of fewer tokens counts for less.
# A large topic keeps spare examples for the parts that it may be split into.
_MOST_KEPT, _DOCUMENTS_PER_EXAMPLE = 20, 50


def _medoids(counts: Any, weights: Floats, n: int) -> list[int]:
    """Greedily, up to `n` rows such that every row is like one of them. A row counts by its weight."""
    vectors = sparse.csr_array(counts, dtype=np.float32)
    vectors.data = np.sqrt(vectors.data)
    products = (vectors @ vectors.T).toarray()
    norms = np.sqrt(products.diagonal()).clip(1e-9)
    similar = products / norms / norms[:, None]
    covered, chosen = np.zeros(len(similar)), []
    for _ in range(n):
        gains = (weights * ((similar - covered).clip(0) @ weights)).round(4)
        if gains.max() <= 0:
            break
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, similar[chosen[-1]])
    return chosen


def _sampled(rows: Integers) -> Integers:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE)).astype(np.intp)]


def of_topics(solution: Solution, typicality: Floats) -> list[Integers]:
    """For each topic, the rows of its examples."""
    assert solution.evidence is not None
    model, counts, topic = solution.model, solution.evidence.counts, solution.topic
    mixtures, p_word = model.p_z_given_row, (model.p_z @ model.p_col_given_z).clip(1e-12)
    order = np.argsort(topic, kind="stable")
    bounds = np.searchsorted(topic[order], np.arange(mixtures.shape[1] + 1))
    found = []
    for z, (first, last) in enumerate(pairwise(bounds)):
        members = order[first:last]
        rows = _sampled(members[typicality[members] > 0])
        if len(rows) < SHOWN:  # A topic of long documents may lead in none of them.
            rows = largest(mixtures[:, z] * typicality * ((mixtures[:, z] > _TRACE) & (topic >= 0)), SHOWN)
        weights = mixtures[rows, z] * typicality[rows]
        n = int(np.clip(len(members) // _DOCUMENTS_PER_EXAMPLE, SHOWN, _MOST_KEPT))
        # Words that all topics have would make a vague text the most central.
        vectors = counts[rows].multiply(model.p_col_given_z[z] / p_word)
        found.append(rows[_medoids(vectors, weights / weights.max(), n)] if len(rows) else rows)
    return found


def with_text(read: Reading) -> Integers:
    """The rows that are not blank."""
    return read.rows[np.diff(read.bounds) > _MARKERS]


def of_misfits(read: Reading, misfits: Integers) -> Integers:
    """They are compared by all their words, since the topics may know none of them."""
    rows = _sampled(np.intersect1d(misfits, with_text(read)))
    if not len(rows):
        return rows
    starts, ends = np.transpose(read.stretches(rows))
    sizes = (ends - starts).clip(max=level(ends - starts, _SAMPLED_TOKENS))
    types = read.tokens.stream[ranges(starts, sizes)]
    frequencies = read.tokens.count[types]
    rarities = np.where(frequencies, np.log1p(read.tokens.count.max() / frequencies.clip(1)), 0)
    counts = sparse.csr_array((rarities**2, read.tokens.word[types], offsets(sizes)))
    counts.sum_duplicates()
    # Answers such as "N/A" are often the commonest misfits, and must not hide a new subject.
    weights = (ends - starts - _MARKERS).clip(max=_SENTENCE) / _SENTENCE
    return rows[_medoids(counts, weights, SHOWN)]
