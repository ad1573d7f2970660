"""Words that may be short for a term, though the text never says so: "gc", "reflog", "worktree"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from plsi.matrix.rows import Integers
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Features, Signal

_JOINT = re.compile("[ -]")
LEAST_PART = 2  # A blend takes so many letters from each word, or nearly any word would be one.


def _blends(one: str, other: str, beginnings: set[str]) -> Iterator[str]:
    """A beginning of each word, but not all of both. `beginnings` are those of the words to look for."""
    lefts = [one[:end] for end in range(LEAST_PART, len(one) + 1) if one[:end] + other[0] in beginnings]
    for left, end in product(lefts, range(LEAST_PART, len(other) + 1)):
        if left != one or end < len(other):
            yield left + other[:end]


def find_shortenings(spellings: Sequence[str]) -> dict[str, tuple[Integers, Integers]]:
    """For "initials" and for "blend", the entries of the short forms and those of their terms."""
    parts = [_JOINT.split(spelling.lower()) for spelling in spellings]
    singles = defaultdict(list)
    for entry, own in enumerate(parts):
        if len(own) == 1:
            singles[own[0]].append(entry)
    beginnings = {word[:end] for word in singles for end in range(len(word))}
    found: dict[str, list[tuple[int, int]]] = {"initials": [], "blend": []}
    for term, own in enumerate(parts):
        if len(own) > 1 and all(own):
            found["initials"] += [(entry, term) for entry in singles.get("".join(one[0] for one in own), ())]
        if len(own) == 2 and all(own):
            shorts = dict.fromkeys(_blends(own[0], own[1], beginnings))
            found["blend"] += [(entry, term) for short in shorts for entry in singles.get(short, ())]
    tables = {kind: np.array(pairs, np.int64).reshape(-1, 2) for kind, pairs in found.items()}
    return {kind: (table[:, 0], table[:, 1]) for kind, table in tables.items()}


def measure(shortenings: dict[str, tuple[Integers, Integers]], pairs: Pairs) -> Signal:
    """A word that fits several terms is shared among them."""
    features: Features = {}
    for kind, (shorts, terms) in shortenings.items():
        found, places = pairs.places(shorts, terms)
        features[kind] = np.zeros(len(pairs), np.float32)
        features[kind][places] = np.bincount(shorts)[shorts[found]] ** -0.5
    return Signal(features, {})
