"""Weigh the signals of each pair into one score, from 0 to 1."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from plsi.matrix.convert import as_csr
from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.scorer import Floats
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.default.ensemble import centred
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.signals import Signals, with_hubs

LISTED = 100  # neighbours stored for each word
_CIRCLE = 80  # neighbours by which two words are compared
_DISTANT = (4.0, -8.0)  # slope and intercept that keep the pairs not listed under 0.02


class Weights(NamedTuple):
    """Log-odds per unit of each signal; "base" is the intercept."""

    with_text: Mapping[str, float]
    without_text: Mapping[str, float]  # for terms, and for words known only from counts
    final: Mapping[str, float]


WEIGHTS = Weights(
    with_text={
        "classes": 3.544,
        "classes hubs": -4.11,
        "contexts": 4.477,
        "contexts hubs": -2.006,
        "spelling": 4.275,
        "breadth": 0.241,
        "breadth gap": 0.154,
        "frames": 7.112,
        "frames hubs": -2.69,
        "windows": 5.655,
        "windows hubs": -4.032,
        "topics": -0.494,
        "company": 0.095,
        "base": 0.892,
    },
    without_text={
        "classes": 4.525,
        "classes hubs": -4.504,
        "contexts": 8.807,
        "contexts hubs": -4.284,
        "spelling": 5.024,
        "breadth": 0.216,
        "breadth gap": 0.142,
        "base": 0.048,
    },
    final={
        "first pass": 0.614,
        "neighbours": 1.976,
        "neighbours hubs": -1.108,
        "breadth": 0.17,
        "breadth gap": -0.041,
        "base": -1.196,
    },
)


def log_odds(signals: Signals, weights: Mapping[str, float]) -> Floats:
    total = np.full(len(signals["breadth"]), weights["base"], np.float32)
    for name, weight in weights.items():
        if name != "base":
            total += weight * signals[name]
    return total


def first_pass(pairs: Pairs, signals: Signals, in_text: NDArray[np.bool_], weights: Weights) -> Floats:
    odds = log_odds(signals, weights.without_text)
    if in_text.any():
        np.copyto(odds, log_odds(signals, weights.with_text), where=pairs.sums(in_text) == 2)
    return odds


def circles(pairs: Pairs, odds: Floats) -> Any:
    """Words x words: each word's nearest, and itself, by the square of their lead over the last of them."""
    odds = odds - odds.min(initial=0)
    highest = pairs.highest(odds, _CIRCLE)
    best, last = highest[:, 0], highest[:, -1]
    leads = ((odds - last[side]).clip(0) ** 2 for side in (pairs.first, pairs.second))
    return pairs.matrix(*leads) + sparse.diags_array((best - last) ** 2 + 1e-6)


def second_pass(pairs: Pairs, signals: Signals, odds: Floats, around: Any, n_threads: int) -> Signals:
    """Words are alike if their neighbours are the same, which evens out the noise in any one pair."""
    shared = with_hubs("neighbours", pairs.scores(SparseScorer.of(around), n_threads), pairs)
    return {"first pass": odds, **shared, **{name: signals[name] for name in ("breadth", "breadth gap")}}


def blend(
    pairs: Pairs,
    signals: Signals,
    in_text: NDArray[np.bool_],
    vectors: Floats,
    weights: Weights,
    n_threads: int,
) -> ListedScorer:
    odds = first_pass(pairs, signals, in_text, weights)
    around = circles(pairs, odds)
    scores = expit(log_odds(second_pass(pairs, signals, odds, around, n_threads), weights.final))
    highest = pairs.highest(scores, LISTED)
    floors = np.nextafter(highest.min(axis=1, where=highest > 0, initial=1), np.float32(0))
    scores *= scores > np.minimum(floors[pairs.first], floors[pairs.second])
    # The blend reaches the other pairs too, as each word's vector takes in those of its neighbours.
    smoothed = centred((around @ vectors) / around.sum(axis=1)[:, None]) + vectors / 2
    return ListedScorer(as_csr(pairs.matrix(scores, scores)), floors, DenseScorer.of([smoothed]), _DISTANT)
