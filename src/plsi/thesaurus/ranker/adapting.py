"""Adapt the ranker to one corpus, by people's judgements of some of its pairs."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from plsi.matrix.rows import Integers
from plsi.similarity.lists import Floats
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.perceptron import Label, Perceptron, feature_table
from plsi.thesaurus.signals.signal import Signals

# The penalties on a correction, from which cross-validation chooses.
PENALTIES = 3000.0, 300.0, 100.0, 30.0, 10.0, 3.0
FOLDS = 5
LEAST_JUDGED = 30  # Fewer pairs than this only keep their own verdicts.
# So many unjudged pairs go with each judged one. Where all judgements accept, they stand in for rejections.
# Otherwise they keep their scores: people judge only likely pairs, and that says little of the rest.
RIVALS, ANCHORS = 20, 2

Grades = NDArray[np.float64]


def _correction(inputs: Floats, odds: Floats, grades: Grades, penalty: float) -> NDArray[np.float64]:
    """Weights that add to the log-odds, by logistic regression. The last, an intercept, is nearly free."""
    penalties = np.append(np.full(len(inputs) - 1, penalty), 1.0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        corrected = odds + weights @ inputs
        value = np.logaddexp(0, corrected).sum() - grades @ corrected + penalties @ weights**2 / 2
        return value, inputs @ (expit(corrected) - grades) + penalties * weights

    return minimize(loss, np.zeros(len(inputs)), jac=True, method="L-BFGS-B").x


def _held_out_loss(inputs: Floats, odds: Floats, grades: Grades, folds: Integers, penalty: float) -> float:
    loss = 0.0
    for held in (folds == fold for fold in range(FOLDS)):
        corrected = (
            odds[held] + _correction(inputs[:, ~held], odds[~held], grades[~held], penalty) @ inputs[:, held]
        )
        loss += np.logaddexp(0, corrected).sum() - grades[held] @ corrected
    return loss


def _rivals(pairs: Pairs, places: Integers, n: int) -> Integers:
    """About `n` for each of the pairs at `places`: other pairs of the same words."""
    words = pairs.first[places]
    rivals = np.setdiff1d(np.flatnonzero(np.isin(pairs.first, words) | np.isin(pairs.second, words)), places)
    return rivals[:: 1 + len(rivals) // (n * len(places))]


def adapted(
    model: Perceptron, signals: Signals, pairs: Pairs, first: Integers, second: Integers, grades: Grades
) -> Perceptron:
    """With a linear correction to the odds that a pair are synonyms, as far as the judgements bear one.

    `grades` say how far `first` and `second` were judged to be synonyms.
    """
    found, places = pairs.places(first, second)
    grades = grades[found]
    if len(places) < LEAST_JUDGED:
        return model
    is_dictionary = bool(grades.all())
    places = np.append(places, _rivals(pairs, places, RIVALS if is_dictionary else ANCHORS))
    columns = model.places_of(signals)
    inputs = model.standardised(columns, feature_table(signals, pairs, places))
    expected = model.activations(columns, inputs)[-1].mean(axis=0)[Label.SYNONYM].clip(1e-5, 1 - 1e-5)
    odds, grades = logit(expected), np.append(grades, expected[len(grades) :] * (not is_dictionary))

    means = inputs.mean(axis=1)
    centred = np.vstack([inputs - means[:, None], np.ones(len(places), np.float32)])
    folds = pairs.first[places].astype(np.int64) % FOLDS
    penalty = min(PENALTIES, key=lambda one: _held_out_loss(centred, odds, grades, folds, one))
    *weights, intercept = _correction(centred, odds, grades, penalty)
    correction = np.zeros(len(model.names) + 1, np.float32)
    correction[columns] = weights
    # A dictionary shows which pairs are better, but not how many are good.
    correction[-1] = intercept * (not is_dictionary) - means @ weights
    return model._replace(correction=correction)
