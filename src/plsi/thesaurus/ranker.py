"""Weigh the signals of each pair into one score, from 0 to 1."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from plsi.matrix.convert import as_csr
from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.scorer import Floats
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.ensemble import centred
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Features, Signal, with_hubs

LISTED = 100  # neighbours stored for each word
_CIRCLE = 80  # neighbours by which two words are compared
_DISTANT = (4.0, -8.0)  # slope and intercept that keep the pairs not listed under 0.02


class Weights(NamedTuple):
    """Log-odds per unit of each feature; "base" is the intercept."""

    first: Mapping[str, float]
    absent: Mapping[str, Mapping[str, float]]  # for each signal, what is added to `first` where it is missing
    second: Mapping[str, float]

    @classmethod
    def packaged(cls) -> "Weights":
        return cls(**json.loads(files(__package__).joinpath("ranker.json").read_bytes()))


def log_odds(features: Features, weights: Mapping[str, float], n_pairs: int) -> Floats:
    total = np.full(n_pairs, weights["base"], np.float32)
    for name in filter(features.__contains__, weights):
        total += weights[name] * features[name]
    return total


def first_pass(pairs: Pairs, signals: Mapping[str, Signal], weights: Weights) -> Floats:
    features = {name: values for signal in signals.values() for name, values in signal.features.items()}
    odds = log_odds(features, weights.first, len(pairs))
    for name, change in weights.absent.items():
        known = signals[name].known if name in signals else np.zeros(pairs.n_words, bool)
        if known is not None:
            odds += (pairs.sums(known) < 2) * log_odds(features, change, len(pairs))
    return odds


def circles(pairs: Pairs, odds: Floats) -> Any:
    """Words x words: each word's nearest, and itself, by the square of their lead over the last of them."""
    odds = odds - odds.min(initial=0)
    highest = pairs.highest(odds, _CIRCLE)
    best, last = highest[:, 0], highest[:, -1]
    leads = ((odds - last[side]).clip(0) ** 2 for side in (pairs.first, pairs.second))
    return pairs.matrix(*leads) + sparse.diags_array((best - last) ** 2 + 1e-6)


def second_pass(pairs: Pairs, breadth: Features, odds: Floats, around: Any, n_threads: int) -> Features:
    """Words are alike if their neighbours are the same, which evens out the noise in any one pair."""
    shared = with_hubs("neighbours", pairs.scores(SparseScorer.of(around), n_threads), pairs)
    return {"first pass": odds, **shared, **breadth}


def blend(
    pairs: Pairs,
    signals: Mapping[str, Signal],
    vectors: Floats,
    weights: Weights,
    n_threads: int,
) -> ListedScorer:
    odds = first_pass(pairs, signals, weights)
    around = circles(pairs, odds)
    scores = expit(
        log_odds(
            second_pass(pairs, signals["contexts"].features, odds, around, n_threads),
            weights.second,
            len(pairs),
        )
    )
    highest = pairs.highest(scores, LISTED)
    floors = np.nextafter(highest.min(axis=1, where=highest > 0, initial=1), np.float32(0))
    scores *= scores > np.minimum(floors[pairs.first], floors[pairs.second])
    # The blend reaches the other pairs too, as each word's vector takes in those of its neighbours.
    smoothed = centred((around @ vectors) / around.sum(axis=1)[:, None]) + vectors / 2
    return ListedScorer(as_csr(pairs.matrix(scores, scores)), floors, DenseScorer.of([smoothed]), _DISTANT)
