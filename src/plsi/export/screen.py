"""Pairs that are alike in use, but that a search should not take for synonyms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.contexts import RELATIONS

_JOINED_SHARE = 0.002  # of the rarer word's counts: common synonyms are joined now and then too
# The default recipe overrates words that were seen a few times, which are most of a small corpus's.
_LEAST_COUNT = 12
_BEFORE, _AFTER = next(one.label for one in RELATIONS.values() if one.kind == "conjunct").split("{0}")


def suspect(source: Any, heads: NDArray[np.int64], tails: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which pairs the corpus joins ("north and south"), are a term and a part of it, or have a rare word."""
    words = [f" {word.lower()} " for word in source.lexicon.words]
    pairs = zip(heads.tolist(), tails.tolist(), strict=True)
    doubtful = np.array([words[a] in words[b] or words[b] in words[a] for a, b in pairs], bool)
    evidence = getattr(source, "evidence", None)
    if evidence is None:
        return doubtful
    if source.meta.get("recipe") == "default":
        doubtful |= np.minimum(evidence.frequencies[heads], evidence.frequencies[tails]) < _LEAST_COUNT
    word_of_label = {f"{_BEFORE}{word[1:-1]}{_AFTER}": i for i, word in enumerate(words)}
    conjunct = np.array([word_of_label.get(label.lower(), -1) for label in evidence.contexts])
    others = conjunct[evidence.counts.indices]
    entries = np.flatnonzero(others >= 0)
    both = np.stack([evidence.word_of_entry()[entries], others[entries]])
    often = evidence.counts.data[entries] > _JOINED_SHARE * evidence.frequencies[both].min(axis=0)
    joined = (both[0] * len(words) + both[1])[often]
    return doubtful | np.isin([heads * len(words) + tails, tails * len(words) + heads], joined).any(axis=0)
