"""Weigh the signals of each pair into one score, from 0 to 1."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from plsi.matrix.convert import as_csr
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.scorer import ListedScorer
from plsi.thesaurus.default.signals import Signals
from plsi.thesaurus.dense import DenseScorer
from plsi.thesaurus.scorer import Floats
from plsi.thesaurus.sparse import SparseScorer

LISTED = 100  # neighbours stored for each word
_CIRCLE = 80  # neighbours by which two words are compared


class Weights(NamedTuple):
    """Log-odds per unit of each signal; "base" is the intercept."""

    with_text: Mapping[str, float]
    without_text: Mapping[str, float]  # for terms, and for words known only from counts
    final: Mapping[str, float]
    distant: tuple[float, float]  # slope and intercept on the cosine of a pair that is not listed


WEIGHTS = Weights(
    with_text={
        "classes": 2.662,
        "classes hubs": -2.747,
        "contexts": 2.985,
        "contexts hubs": -3.287,
        "spelling": 3.072,
        "breadth": 0.286,
        "frames": 6.015,
        "frames hubs": -2.387,
        "windows": 2.227,
        "windows hubs": -3.33,
        "company": 0.164,
        "base": 0.889,
    },
    without_text={
        "classes": 3.532,
        "classes hubs": -3.521,
        "contexts": 6.457,
        "contexts hubs": -4.494,
        "spelling": 3.421,
        "breadth": 0.269,
        "base": -0.009,
    },
    final={"first pass": 0.564, "neighbours": 2.152, "breadth": 0.101, "base": -2.444},
    distant=(2.862, -4.74),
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
    shared = np.sqrt(pairs.scores(SparseScorer.of(around), n_threads))
    return {"first pass": odds, "neighbours": shared, "breadth": signals["breadth"]}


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
    floors = pairs.highest(scores, LISTED + 1)[:, -1].copy()
    scores *= scores > np.minimum(floors[pairs.first], floors[pairs.second])
    distant = DenseScorer.of([around @ vectors])
    return ListedScorer(as_csr(pairs.matrix(scores, scores)), floors, distant, weights.distant)
