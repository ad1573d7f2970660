"""From proposed pairs to each word's list of neighbours, in two stages."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.lists import Floats
from plsi.thesaurus.material import Material
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.proposals import propose
from plsi.thesaurus.ranker.perceptron import GRADES, Label, Perceptron, Signals
from plsi.thesaurus.recipes.recipe import Job
from plsi.thesaurus.relations.table import Found, Relations
from plsi.thesaurus.signals import affixes, frames, frequency, neighbours, passages, patterns, windows
from plsi.thesaurus.signals.signal import Signal, Space

LISTED = 80  # neighbours of each word pass the screen
IN_TEXT = {
    "frames": frames.measure,
    "windows": windows.measure,
    "passages": passages.measure,
    "patterns": patterns.measure,
}
LEAST_CONFIDENCE = 0.05  # of a relation that is kept
FLOOR = 0.002  # every listed pair scores more
_DISTANT = (4.0, -10.3)  # slope and intercept that keep the other pairs under it


class Screened(NamedTuple):
    pairs: Pairs
    signals: dict[str, Signal]
    around: sparse.csr_array  # each word's nearest


def first_signals(material: Material, spaces: Mapping[str, Space]) -> tuple[Pairs, dict[str, Signal]]:
    pairs = propose(material, spaces.values())
    signals = {name: space.measure(pairs, material.n_threads) for name, space in spaces.items()}
    return pairs, {"words": frequency.measure(material), **signals}


def screen(pairs: Pairs, signals: Signals, model: Perceptron, n_threads: int) -> Screened:
    scores = model.expected(GRADES, signals, pairs, n_threads)
    kept = pairs.best(scores, LISTED, n_threads)
    pairs, scores = pairs.take(kept), scores[kept]
    around = neighbours.surroundings(pairs, scores, n_threads)
    left = {name: signal.take(kept) for name, signal in signals.items()}
    return Screened(
        pairs, left | {"neighbours": neighbours.measure(around, pairs, scores, n_threads)}, around
    )


def all_signals(material: Material, screened: Screened, job: Job) -> dict[str, Signal]:
    measures = {"affixes": affixes.measure, **(IN_TEXT if material.in_text.any() else {})}
    return screened.signals | {
        name: measure(material, screened.pairs, job) for name, measure in measures.items()
    }


def rank(
    material: Material, screened: Screened, classes: Space | None, model: Perceptron, job: Job
) -> tuple[ListedScorer, Relations]:
    pairs, signals = screened.pairs, all_signals(material, screened, job)
    wanted = np.stack([GRADES, *np.eye(len(Label), dtype=np.float32)[[Label.SYNONYM, Label.OPPOSITE]]])
    scores, synonym, opposite = model.expected(wanted, signals, pairs, job.n_threads)
    found = []
    for relation, confidence in (("synonym", synonym), ("opposite", opposite)):
        kept = np.flatnonzero(confidence >= LEAST_CONFIDENCE)
        found.append(
            Found(relation, pairs.first[kept], pairs.second[kept], confidence[kept], [""] * len(kept))
        )
    return _scorer(pairs, scores, screened.around, classes), Relations.of(found)


def _scorer(pairs: Pairs, scores: Floats, around: sparse.csr_array, classes: Space | None) -> ListedScorer:
    lists = pairs.matrix(np.minimum(scores + 1.01 * FLOOR, 1))
    floors = np.float32(FLOOR) * (np.diff(lists.indptr) > 0)
    # The ranking reaches the other pairs too, as each word's vector takes in those of its neighbours.
    vectors = classes.scorer.vectors() if classes else np.zeros((pairs.n_words, 1), np.float32)
    smoothed = (around @ vectors).astype(np.float32)
    smoothed /= around.sum(axis=1)[:, None]
    smoothed -= smoothed.mean(axis=0)
    smoothed /= np.linalg.norm(smoothed, axis=1, keepdims=True) + 1e-3
    smoothed += vectors / 2
    return ListedScorer(lists, floors, DenseScorer.of([smoothed]), _DISTANT)
