"""From proposed pairs to each word's list of neighbours, in two stages."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus.counting.positions import FRAMES
from plsi.matrix.products import product
from plsi.runtime.memory import release_freed
from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.proposals import propose
from plsi.thesaurus.ranker.adapting import Judged, adapted
from plsi.thesaurus.ranker.perceptron import GRADES, Label, Perceptron, Signals
from plsi.thesaurus.ranker.reasons import reasons
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import RelatedPairs, Relations
from plsi.thesaurus.relations.variants import find_variants
from plsi.thesaurus.signals import affixes, frames, frequency, neighbours, passages, patterns, topics, windows
from plsi.thesaurus.signals.signal import Signal, Space

LISTED = 80  # neighbours of each word pass the screen
IN_TEXT: dict[str, Callable[[IndexedText, Pairs, BuildJob], Signal]] = {
    **{f"{kind} frames": partial(frames.measure, kind) for kind in FRAMES},
    "windows": windows.measure,
    "topics": topics.measure,
    "passages": passages.measure,
}
# Features that see spelling. It finds related words, but of SQL and SQLite it should not make synonyms.
BY_SPELLING = "spelling:", "affixes: beginning", "affixes: ending", "affixes: nested", "neighbours: screened"
SPELT_ALIKE = 0.3  # the root of its cosine
LIKELIEST = 20  # of them are looked for in patterns, and can be its synonyms or opposites
LEAST_CONFIDENCE = 0.05  # of a relation that is kept
DISTANT_DIMENSIONS = 160
FLOOR = 0.002  # every listed pair scores more
_DISTANT = (4.0, -10.3)  # slope and intercept that keep the other pairs under it
# By each label: a pair's score, and its chances of being synonyms and opposites.
_WANTED = np.stack([GRADES, *np.eye(len(Label), dtype=np.float32)[[Label.SYNONYM, Label.OPPOSITE]]])


class Screened(NamedTuple):
    pairs: Pairs
    signals: dict[str, Signal]
    likeliest: NDArray[np.bool_]  # of the pairs
    distant: DenseScorer


def first_signals(
    indexed: IndexedText, spaces: Mapping[str, Space], judged: Judged | None = None
) -> tuple[Pairs, dict[str, Signal]]:
    pairs = propose(indexed, spaces.values(), *([(judged.first, judged.second[:, None])] if judged else []))
    signals = {name: space.measure(pairs, indexed.n_threads) for name, space in spaces.items()}
    return pairs, {"words": frequency.measure(indexed), **signals}


def screen(
    pairs: Pairs,
    signals: Signals,
    classes: Space | None,
    model: Perceptron,
    n_threads: int,
    judged: Judged | None = None,
) -> Screened:
    scores = model.expected(GRADES, signals, pairs, n_threads)
    is_judged = pairs.among(judged.first, judged.second) if judged else np.zeros(len(pairs), bool)
    kept = np.flatnonzero(pairs.best(scores, LISTED, n_threads) | is_judged)
    pairs, scores = pairs.take(kept), scores[kept]
    left = {name: signal.take(kept) for name, signal in signals.items()}
    release_freed()
    around = neighbours.surroundings(pairs, scores, n_threads)
    left["neighbours"] = neighbours.measure(around, pairs, scores, n_threads)
    likeliest = pairs.best(scores, LIKELIEST, n_threads) | is_judged[kept]
    return Screened(pairs, left, likeliest, _distant_vectors(around, classes, n_threads))


def all_signals(indexed: IndexedText, screened: Screened, job: BuildJob) -> dict[str, Signal]:
    release_freed()
    measures = {"affixes": affixes.measure, **(IN_TEXT if indexed.in_text.any() else {})}
    signals = dict(screened.signals)
    for name, measure in measures.items():
        signals[name] = measure(indexed, screened.pairs, job)
        release_freed()
    if indexed.in_text.any():
        signals["patterns"] = patterns.measure(indexed, screened.pairs, screened.likeliest)
    return signals


def rank(
    indexed: IndexedText, screened: Screened, model: Perceptron, job: BuildJob, judged: Judged | None
) -> tuple[ListedScorer, Relations]:
    pairs, signals = screened.pairs, all_signals(indexed, screened, job)
    if judged:
        # Variants are found by rule. That people accept them says nothing of the ranker.
        unadapted = _scorer(screened, model.expected(GRADES, signals, pairs, job.n_threads))
        variants = find_variants(indexed, Nouns(indexed), unadapted)
        model = adapted(model, signals, pairs, judged.without(variants, pairs), BY_SPELLING)
    scores, synonym, opposite = _estimates(model, signals, pairs, job.n_threads)
    # Whatever their use, NULL is not non-NULL; and CAP and cap were kept apart because they differ.
    synonym[signals["affixes"].of_pairs["negated"] | affixes.differ_in_case_only(indexed, pairs)] = 0
    is_judged = np.zeros(len(pairs), bool)
    if judged:
        is_listed, places = pairs.places(judged.first, judged.second)
        scores[places] = grades = judged.grades[is_listed]
        synonym[places] = judged.as_synonyms[is_listed]
        opposite[places] *= grades <= 0.5
        is_judged[places] = True
    release_freed()
    found = []
    for relation, confidence in (("synonym", synonym), ("opposite", opposite)):
        kept = np.flatnonzero((confidence >= LEAST_CONFIDENCE) & screened.likeliest)
        why = reasons(signals, kept, is_judged[kept])
        found.append(RelatedPairs(relation, pairs.first[kept], pairs.second[kept], confidence[kept], why))
    return _scorer(screened, scores), Relations.of(found)


def _estimates(model: Perceptron, signals: Signals, pairs: Pairs, n_threads: int) -> Floats:
    """The rows of _WANTED. Words that are spelt alike are synonyms only as far as they are used alike."""
    estimates = model.expected(_WANTED, signals, pairs, n_threads)
    alike = np.flatnonzero(signals["spelling"].of_pairs["cosine"] >= SPELT_ALIKE)
    of_alike = {name: signal.take(alike) for name, signal in signals.items()}
    by_use = model.without(BY_SPELLING).expected(_WANTED[1], of_alike, pairs.take(alike), n_threads)
    estimates[1, alike] = np.minimum(estimates[1, alike], by_use)
    return estimates


def _scorer(screened: Screened, scores: Floats) -> ListedScorer:
    lists = screened.pairs.matrix(np.minimum(scores + 1.01 * FLOOR, 1))
    floors = np.float32(FLOOR) * (np.diff(lists.indptr) > 0)
    return ListedScorer(lists, floors, screened.distant, _DISTANT)


def _distant_vectors(around: sparse.csr_array, classes: Space | None, n_threads: int) -> DenseScorer:
    """For the pairs that are not listed: each word's classes, with those of its nearest mixed in."""
    vectors = (
        classes.scorer.vectors()[:, :DISTANT_DIMENSIONS].copy()
        if classes
        else np.zeros((around.shape[0], 1), np.float32)
    )
    smoothed = product(around, vectors, n_threads)
    smoothed /= around.sum(axis=1)[:, None]
    smoothed -= smoothed.mean(axis=0)
    smoothed /= np.linalg.norm(smoothed, axis=1, keepdims=True) + 1e-3
    smoothed += vectors / 2
    return DenseScorer.of([smoothed])
