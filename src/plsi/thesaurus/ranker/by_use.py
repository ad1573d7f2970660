"""The first two stages: screen the proposed pairs by cheap signals, and rank those that pass by their use."""

from typing import NamedTuple

import numpy as np

from plsi.runtime.memory import release_freed
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.perceptron import Perceptron
from plsi.thesaurus.ranker.proposals import DEPTHS, propose
from plsi.thesaurus.signals import neighbours, passages, words
from plsi.thesaurus.signals.signal import Signal, Spaces

# A word keeps two neighbours for each of its uses, within these limits. A rare word has few good ones.
LEAST_LISTED, MOST_LISTED = 20, 80
# What each label adds to a pair's score: a synonym 1, a sibling a quarter, a broader or narrower term half.
GRADES = np.array([0, 1, 0.25, 0.5, 0], np.float32)


class Measured(NamedTuple):
    pairs: Pairs
    signals: dict[str, Signal | None]

    def chances(self, model: Perceptron, n_threads: int) -> Floats:
        return model.chances(self.signals, self.pairs, n_threads)


def _measured(spaces: Spaces, pairs: Pairs, n_threads: int) -> dict[str, Signal | None]:
    return {name: space.measure(pairs, n_threads) if space else None for name, space in spaces.items()}


def proposed(indexed: IndexedText, spaces: Spaces) -> Measured:
    """Each word's likely neighbours, with the signals of the spaces that proposed them."""
    pairs = propose(indexed, spaces)
    signals = _measured({name: spaces[name] for name in DEPTHS}, pairs, indexed.n_threads)
    return Measured(pairs, {"words": words.measure(indexed), **signals})


def screened(indexed: IndexedText, spaces: Spaces, proposed: Measured, screen: Perceptron) -> Measured:
    """The pairs that pass the screen, with all the signals of their use."""
    n_threads = indexed.n_threads
    scores = GRADES @ proposed.chances(screen, n_threads)
    listed = (2 * indexed.headwords.counts).clip(LEAST_LISTED, MOST_LISTED)
    kept = np.flatnonzero(proposed.pairs.best(scores, listed, n_threads))
    pairs = proposed.pairs.take(kept)
    signals = {name: signal.take(kept) if signal else None for name, signal in proposed.signals.items()}
    release_freed()
    signals |= _measured({name: spaces[name] for name in spaces if name not in DEPTHS}, pairs, n_threads)
    signals["neighbours"] = neighbours.measure(pairs, scores[kept], n_threads)
    signals["passages"] = passages.measure(indexed, pairs) if indexed.in_text.any() else None
    return Measured(pairs, signals)
