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
from plsi.thesaurus.listing import listing
from plsi.thesaurus.material import Material
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.perceptron import GRADES, Perceptron, Signals, features

# The weight of the packaged ranker against the judgements, from most to least. Cross-validation chooses.
STIFFNESSES = 300.0, 100.0, 30.0, 10.0, 3.0
FOLDS = 5
RIVALS = 20  # where all judgements accept, so many unjudged pairs of each judged word stand in for rejections


class Judged(NamedTuple):
    """Pairs of entries, each once."""

    first: Integers
    second: Integers
    grades: NDArray[np.float64]


def judged_pairs(rows: JudgementRows, material: Material, encoding: str | None) -> Judged:
    """A judgement of two words holds in the part of speech that suits both best."""
    lexicon, entries, _ = listing(material.headwords, material.pos, {})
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


def _correction(
    inputs: Floats, odds: Floats, grades: NDArray[np.float64], stiffness: float
) -> NDArray[np.float64]:
    """Weights that add to the log-odds, by logistic regression. The last, an intercept, is nearly free."""
    penalty = np.append(np.full(len(inputs) - 1, stiffness), 1.0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        corrected = odds + weights @ inputs
        value = np.logaddexp(0, corrected).sum() - grades @ corrected + penalty @ weights**2 / 2
        return value, inputs @ (expit(corrected) - grades) + penalty * weights

    return minimize(loss, np.zeros(len(inputs)), jac=True, method="L-BFGS-B").x


def _held_out_loss(
    inputs: Floats, odds: Floats, grades: NDArray[np.float64], folds: Integers, stiffness: float
) -> float:
    loss = 0.0
    for held in (folds == fold for fold in range(FOLDS)):
        corrected = (
            odds[held]
            + _correction(inputs[:, ~held], odds[~held], grades[~held], stiffness) @ inputs[:, held]
        )
        loss += np.logaddexp(0, corrected).sum() - grades[held] @ corrected
    return loss


def adapted(model: Perceptron, signals: Signals, pairs: Pairs, judged: Judged) -> Perceptron:
    """With a linear correction to the odds that a pair is related, as far as the judgements bear one."""
    found, places = pairs.places(judged.first, judged.second)
    grades = judged.grades[found]
    is_dictionary = bool((grades > 0.5).all())
    if is_dictionary:
        near = np.flatnonzero(np.isin(pairs.first, judged.first) | np.isin(pairs.second, judged.first))
        rivals = np.setdiff1d(near, places)
        rivals = rivals[:: 1 + len(rivals) // (RIVALS * len(places) + 1)]
        places, grades = np.append(places, rivals), np.append(grades, np.zeros(len(rivals)))

    columns, inputs = model.inputs(features(signals, pairs, places))
    odds = logit((GRADES @ model.outputs(columns, inputs)).clip(1e-5, 1 - 1e-5))
    inputs = np.vstack(
        [inputs - inputs.mean(axis=1, keepdims=True) * is_dictionary, np.ones(len(places), np.float32)]
    )
    folds = pairs.first[places].astype(np.int64) % FOLDS
    stiffness = min(STIFFNESSES, key=lambda one: _held_out_loss(inputs, odds, grades, folds, one))
    weights = _correction(inputs, odds, grades, stiffness)
    correction = np.zeros(len(model.names) + 1, np.float32)
    correction[columns] = weights[:-1]
    # A dictionary shows which pairs are better, but not how many are good.
    correction[-1] = (
        -(weights[:-1] @ model.inputs(features(signals, pairs, places))[1]).mean()
        if is_dictionary
        else weights[-1]
    )
    return model._replace(correction=correction)
