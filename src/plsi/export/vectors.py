"""Unit vectors whose cosines rank each word's neighbours as a thesaurus or a network does."""

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.matrix.rows import offsets
from plsi.network.neighbours import Profiles
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.runtime.threads import resolve_threads
from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.search import nearest_dense
from plsi.similarity.words import SimilarWords

Ids = NDArray[np.int32]

TOP = 10
_SAMPLE = 2000  # The share of the top that is found is measured by exact search on at least so many words.
_TOLERANCE = 0.05  # Nothing more is done to gain less than this share.
_ROUNDS = 3
_RATES = np.linspace(1.5, 0.3, 12)  # With steps that stay long, words keep crossing each other's tenth.
_FAN = 4  # At each step a word meets so many near words of each of so many near words.
_MARGIN = 0.08  # Without this gap around the tenth cosine, words cross it again at the next step.
_LEAD = 3  # The first neighbour gets so many further margins, or the order within the top is lost.


def agreement(wanted: Ids, found: Ids) -> float:
    """The share of the `wanted` lists that is in the top of the `found` ones."""
    hits = (wanted[:, :, None] == found[:, None, :TOP]).any(axis=2)[wanted >= 0]
    return float(hits.mean()) if len(hits) else 0.0


def _pulls(ids: Ids, cosines: Floats) -> Csr:
    """Around each word's tenth cosine, pull its wanted neighbours inside and push the others out."""
    tenth = np.sort(cosines, axis=1)[:, [-TOP]].clip(0)
    margins = (_MARGIN * (1 + _LEAD / np.arange(1, TOP + 1))).astype(np.float32)
    inwards = (tenth + margins - cosines[:, :TOP]).clip(0)
    outwards = (tenth - _MARGIN - cosines[:, TOP:]).clip(None, 0)
    forces = np.hstack([inwards, outwards])
    acts = (forces != 0) & (ids >= 0)
    return Csr(offsets(acts.sum(1)), ids[acts], forces[acts], len(ids))


def _nudged(vectors: Floats, wanted: Ids, known: Ids, n_threads: int) -> tuple[Floats, float]:
    """Vectors that find more of the `wanted` lists, and the share that they would if no intruder were missed.

    An intruder is a word that is near by cosine, but is not wanted. They are looked for among the `known`
    words, the neighbours of neighbours, and the words that have this one near.
    """
    vectors, moved = vectors.copy(), aligned_zeros(*vectors.shape)
    near, random = wanted, np.random.default_rng(0)
    for rate in _RATES:
        onward = near.take(random.permutation(TOP)[:_FAN], axis=1)
        backward = np.full((len(near) + 1, _FAN), -1, np.int32)  # The last row takes the padding.
        backward[onward, np.arange(_FAN)] = np.arange(len(near))[:, None]
        known, onward = np.hstack([known, backward[:-1]]), np.hstack([onward, backward[:-1, :1]])
        ids, cosines = Lists.empty(len(near), 2 * TOP + TOP // 2)
        kernels.vectors.compare(vectors, wanted, known, onward, ids, cosines, n_threads)
        pulls = _pulls(ids, cosines)
        kernels.vectors.move(vectors, pulls, pulls.transposed(1), rate, moved, n_threads)
        vectors, moved = moved, vectors
        places = Lists.largest(cosines, TOP, n_threads).ids
        near, known = np.take_along_axis(ids, places, axis=1), ids[:, TOP:]
    return vectors, agreement(wanted, near)


def _nearest(source: SimilarWords, n: int, n_threads: int) -> Ids:
    if isinstance(source.scorer, Profiles):
        return source.scorer.likely_nearest(n, n_threads).ids
    return source.neighbours(n).ids.astype(np.int32)


def fitted_vectors(source: SimilarWords) -> tuple[Floats, float]:
    """The source's own vectors, nudged towards its top 10 while that helps; and how much of it they find."""
    n_threads, everyone = resolve_threads(), np.arange(len(source), dtype=np.int64)
    sample = everyone[:: max(1, len(source) // _SAMPLE)].copy()
    exact = source.neighbours(TOP, rows=sample).ids

    def share_found(scorer: DenseScorer) -> float:
        return agreement(exact, scorer.top(sample, TOP, everyone, n_threads).ids)

    scorer = DenseScorer.of([source.vectors()])
    share, near = share_found(scorer), None
    for _ in range(_ROUNDS if share < 1 - _TOLERANCE else 0):
        if near is None:
            near = _nearest(source, 3 * TOP, n_threads)
            known = near[:, TOP:]
        else:
            known = nearest_dense(scorer, everyone, 2 * TOP, everyone, n_threads).ids
        vectors, expected = _nudged(scorer.table[:, 0], near[:, :TOP].copy(), known, n_threads)
        nudged = DenseScorer.of([vectors[:, : scorer.k]])
        if (better := share_found(nudged)) <= share:
            break
        scorer, share = nudged, better
        if share > expected - _TOLERANCE:
            break
    return scorer.table[:, 0, : scorer.k], share
