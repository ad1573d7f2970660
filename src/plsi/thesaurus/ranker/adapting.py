"""Adapt the ranker to one corpus, by people's judgements of some of its pairs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from plsi.errors import InputError
from plsi.matrix.rows import Integers
from plsi.similarity.judgements import JudgementRows, Judgements
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.listing import listing
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.perceptron import Label, Perceptron, Signals, features
from plsi.thesaurus.relations.table import RelatedPairs

# The weight of the packaged ranker against the judgements, from most to least. Cross-validation chooses.
STIFFNESSES = 3000.0, 300.0, 100.0, 30.0, 10.0, 3.0
FOLDS = 5
LEAST_JUDGED = 30  # fewer pairs only keep their own verdicts
# Unjudged pairs for each judged one. Where all judgements accept, they stand in for rejections. Otherwise
# they keep their scores: people judge only likely pairs, and that says little of the rest.
RIVALS, ANCHORS = 20, 2

Grades = NDArray[np.float64]


class Judged(NamedTuple):
    """Pairs of entries, each once."""

    first: Integers
    second: Integers
    grades: Grades

    @property
    def as_synonyms(self) -> Grades:
        """A grade of 0.5 is for a word that is only near."""
        return (2 * self.grades - 1).clip(0)

    def without(self, found: RelatedPairs, pairs: Pairs) -> "Judged":
        kept = ~np.isin(pairs.keys_of(self.first, self.second), pairs.keys_of(found.first, found.second))
        return Judged(self.first[kept], self.second[kept], self.grades[kept])


def judged_pairs(rows: JudgementRows, indexed: IndexedText, encoding: str | None) -> Judged:
    """A judgement of two words holds in the part of speech that suits both best."""
    lexicon, entries, _ = listing(indexed.headwords, indexed.pos, {})
    judgements = Judgements.of(rows, lexicon, encoding)
    first, second = entries.shared(*judgements.positions[judgements.known].T)
    comparable = (entries.pos[first] == entries.pos[second]) & (first != second)
    if not comparable.any():
        raise InputError(
            f"none of the {len(judgements.pairs):,} judged pairs is of two headwords of this corpus"
        )
    pairs, which = np.unique(
        np.sort([first[comparable], second[comparable]], axis=0), axis=1, return_inverse=True
    )
    grades = np.bincount(which, judgements.grades[judgements.known][comparable]) / np.bincount(which)
    return Judged(pairs[0], pairs[1], grades)


def _correction(inputs: Floats, odds: Floats, grades: Grades, stiffness: float) -> NDArray[np.float64]:
    """Weights that add to the log-odds, by logistic regression. The last, an intercept, is nearly free."""
    penalty = np.append(np.full(len(inputs) - 1, stiffness), 1.0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        corrected = odds + weights @ inputs
        value = np.logaddexp(0, corrected).sum() - grades @ corrected + penalty @ weights**2 / 2
        return value, inputs @ (expit(corrected) - grades) + penalty * weights

    return minimize(loss, np.zeros(len(inputs)), jac=True, method="L-BFGS-B").x


def _held_out_loss(inputs: Floats, odds: Floats, grades: Grades, folds: Integers, stiffness: float) -> float:
    loss = 0.0
    for held in (folds == fold for fold in range(FOLDS)):
        corrected = (
            odds[held]
            + _correction(inputs[:, ~held], odds[~held], grades[~held], stiffness) @ inputs[:, held]
        )
        loss += np.logaddexp(0, corrected).sum() - grades[held] @ corrected
    return loss


def _rivals(pairs: Pairs, places: Integers, n: int) -> Integers:
    """About `n` for each of the pairs at `places`: other pairs of the same words."""
    words = pairs.first[places]
    rivals = np.setdiff1d(np.flatnonzero(np.isin(pairs.first, words) | np.isin(pairs.second, words)), places)
    return rivals[:: 1 + len(rivals) // (n * len(places))]


def adapted(
    model: Perceptron, signals: Signals, pairs: Pairs, judged: Judged, fixed: tuple[str, ...]
) -> Perceptron:
    """With a linear correction to the odds that a pair are synonyms, as far as the judgements bear one.

    The features that begin as one of `fixed` have no part in it.
    """
    found, places = pairs.places(judged.first, judged.second)
    grades = judged.as_synonyms[found]
    if len(places) < LEAST_JUDGED:
        return model
    is_dictionary = bool(grades.all())
    places = np.append(places, _rivals(pairs, places, RIVALS if is_dictionary else ANCHORS))
    measured = features(signals, pairs, places)
    expected = model.outputs(*model.inputs(measured))[Label.SYNONYM].clip(1e-5, 1 - 1e-5)
    odds, grades = logit(expected), np.append(grades, expected[len(grades) :] * (not is_dictionary))

    columns, inputs = model.without(fixed).inputs(measured)
    means = inputs.mean(axis=1)
    centred = np.vstack([inputs - means[:, None], np.ones(len(places), np.float32)])
    folds = pairs.first[places].astype(np.int64) % FOLDS
    stiffness = min(STIFFNESSES, key=lambda one: _held_out_loss(centred, odds, grades, folds, one))
    *weights, intercept = _correction(centred, odds, grades, stiffness)
    correction = np.zeros(len(model.names) + 1, np.float32)
    correction[columns] = weights
    # A dictionary shows which pairs are better, but not how many are good.
    correction[-1] = intercept * (not is_dictionary) - means @ weights
    return model._replace(correction=correction)
