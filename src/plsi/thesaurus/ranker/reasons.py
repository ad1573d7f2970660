"""Put a pair's signals into words, for `explain`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.thesaurus.signals.signal import Signals

# Features that make a pair two forms of one name, if it means the same.
FORMS = {
    ("terms", "reordered"): "the same words",
    ("affixes", "derived"): "they differ in their endings",
    ("affixes", "respelt"): "they differ in a letter or two",
    ("affixes", "clipped"): "one is how the other begins",
}
FLAGS = FORMS | {
    ("terms", "substituted"): "they differ in one word",
    ("affixes", "negated"): "one negates the other",
}
# What each signal's cosine measures, and the least that is worth a mention.
COSINES = {
    "contexts": ("shared contexts", 0.02),
    "classes": ("latent classes", 0.1),
    "topics": ("topics", 0.25),
    "encoder": ("the encoder", 0.1),
    "vectors": ("the word vectors", 0.1),
    "spelling": ("spelling", 0.25),
}
COUNTS = {
    ("terms", "shared slots"): "in otherwise equal terms",
    ("patterns", "called"): '"x, also called y"',
    ("patterns", "bracket"): '"x (y)"',
    ("patterns", "and"): '"x and y"',
    ("patterns", "or"): '"x or y"',
    ("patterns", "comma"): '"x, y"',
    ("patterns", "slash"): '"x/y"',
    ("patterns", "contrast"): '"x, not y"',
    ("patterns", "parallel"): "in parallel phrases",
}


def _values(signals: Signals, feature: tuple[str, str], places: Integers) -> NDArray[np.float64]:
    signal = signals[feature[0]]
    return signal.of_pairs[feature[1]][places].astype(float) if signal else np.zeros(len(places))


def _notes(signals: Signals, places: Integers) -> Iterator[list[str]]:
    """For each kind of evidence, a note on each pair, which may be empty."""
    for feature, phrase in FLAGS.items():
        yield [phrase if holds else "" for holds in _values(signals, feature, places).tolist()]
    for name, (phrase, least) in COSINES.items():
        cosines = _values(signals, (name, "cosine"), places) ** 2
        yield [f"{phrase} {cosine:.2f}" if cosine >= least else "" for cosine in cosines.tolist()]
    for feature, phrase in COUNTS.items():
        counts = np.expm1(_values(signals, feature, places)).round()
        yield [f"{phrase} {count:.0f}×" if count else "" for count in counts.tolist()]


def reasons(signals: Signals, places: Integers) -> list[str]:
    """Such as 'shared contexts 0.21; latent classes 0.80; "x and y" 12×', for the pairs at `places`."""
    return ["; ".join(filter(None, notes)) for notes in zip(*_notes(signals, places), strict=True)]


def are_forms(signals: Signals, places: Integers) -> NDArray[np.bool_]:
    return np.sum([_values(signals, feature, places) for feature in FORMS], axis=0) > 0
