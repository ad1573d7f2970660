"""Unit vectors whose cosines rank each word's neighbours as a thesaurus or a network does."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.matrix.products import product
from plsi.runtime.threads import resolve_threads
from plsi.similarity.dense import DenseScorer
from plsi.similarity.search import nearest_dense
from plsi.similarity.words import SimilarWords

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]

TOP = 10
_GOOD_ENOUGH = 0.95  # of the top found
_SAMPLE = 3000  # words, at least, on which that is measured by exact search
# Tuned on the default recipe's thesaurus of the reference corpus (benchmarks/thesaurus/exports.py).
_SEARCHES, _STEPS = 4, 4  # for intruders, and steps after each
_RATE = 0.8
_MARGIN = 0.08  # of cosine, on each side of the tenth
_LEAD = 3  # further margins for the first neighbour


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def _intruders(scorer: DenseScorer, wanted: Ids) -> Ids:
    """The words that are near by cosine, but not wanted. The search may miss a few."""
    everyone = np.arange(len(wanted), dtype=np.int64)
    found = nearest_dense(scorer, everyone, 2 * TOP, everyone, resolve_threads()).ids
    return np.where((found[:, :, None] == wanted[:, None, :]).any(axis=2), -1, found)


def _share_found(scorer: DenseScorer, wanted: Ids) -> float:
    everyone = np.arange(len(wanted), dtype=np.int64)
    sample = everyone[:: max(1, len(wanted) // _SAMPLE)].copy()
    return agreement(wanted[sample], scorer.top(sample, TOP, everyone, resolve_threads()).ids)


def agreement(wanted: Ids, found: Ids) -> float:
    """The share of the `wanted` lists that is in the top of the `found` ones."""
    hits = (wanted[:, :, None] == found[:, None, :TOP]).any(axis=2)[wanted >= 0]
    return float(hits.mean()) if len(hits) else 0.0


def _step(vectors: Floats, wanted: Ids, intruders: Ids) -> Floats:
    """Around each word's tenth cosine, pull the wanted neighbours inside and push the intruders out.

    Better neighbours are pulled further in, so that their order is followed too.
    """
    others = np.concatenate([wanted, intruders], axis=1)
    rows, places = np.nonzero(others >= 0)
    columns, cosines = others[rows, places].astype(np.int64), np.full(others.shape, -1, np.float32)
    cosines[rows, places] = DenseScorer.of([vectors]).pairs(rows.copy(), columns, resolve_threads())
    shortfalls = np.partition(cosines, -TOP, axis=1)[rows, -TOP].clip(0) - cosines[rows, places]
    inwards = (shortfalls + _MARGIN * (1 + _LEAD / (1 + places))).clip(0)
    outwards = (shortfalls - _MARGIN).clip(None, 0)
    errors = np.where(places < TOP, inwards, outwards)
    wrong = errors != 0
    pulls = sparse.csr_array(
        (errors[wrong].astype(np.float32), (rows[wrong], columns[wrong])), (len(vectors),) * 2
    )
    pulls = pulls + pulls.T
    moves = product(pulls, vectors, resolve_threads())
    moves -= vectors * np.einsum("ij,ij->i", moves, vectors)[:, None]  # along the sphere
    # A word that is pulled many ways takes shorter steps, or it would overshoot.
    moves *= (_RATE / np.sqrt(1 + np.diff(pulls.indptr))).astype(np.float32)[:, None]
    return _unit(vectors + moves)


def fitted_vectors(source: SimilarWords) -> tuple[Floats, float]:
    """The source's own vectors, nudged towards its top 10 while that helps; and how much of it they find."""
    vectors, wanted = _unit(source.vectors()), source.neighbours(TOP)[0]
    scorer = DenseScorer.of([vectors])
    share = _share_found(scorer, wanted)
    for _ in range(_SEARCHES):
        if share >= _GOOD_ENOUGH:
            break
        moved, intruders = vectors, _intruders(scorer, wanted)
        for _ in range(_STEPS):
            moved = _step(moved, wanted, intruders)
        scorer = DenseScorer.of([moved])
        if (better := _share_found(scorer, wanted)) <= share:
            break
        vectors, share = moved, better
    return vectors, share
