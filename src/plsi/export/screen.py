"""Pairs that are alike in use, but that a search should not take for synonyms."""

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.scorer import Positions
from plsi.similarity.words import SimilarWords

# A calibrated score overrates words that were seen a few times, which are most of a small corpus's.
_LEAST_COUNT = 12


def suspect(source: SimilarWords, heads: Positions, tails: Positions) -> NDArray[np.bool_]:
    """Which pairs the corpus joins ("north and south"), are a term and a part of it, or have a rare word."""
    words = [f" {word.lower()} " for word in source.lexicon.words]
    pairs = zip(heads.tolist(), tails.tolist(), strict=True)
    doubtful = np.array([words[a] in words[b] or words[b] in words[a] for a, b in pairs], bool)
    if source.scorer.calibrated and source.frequencies is not None:
        doubtful |= np.minimum(source.frequencies[heads], source.frequencies[tails]) < _LEAST_COUNT
    return doubtful | source.coordinated(heads, tails)
