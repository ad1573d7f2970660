"""Put a pair's signals into words, for `explain`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.thesaurus.ranker.perceptron import Signals

# Signal: what its cosine measures, and the least that is worth a mention.
COSINES = {
    "contexts": ("shared contexts", 0.02),
    "classes": ("latent classes", 0.1),
    "encoder": ("the encoder", 0.1),
    "vectors": ("the word vectors", 0.1),
    "spelling": ("spelling", 0.25),
}
PATTERNS = {
    "and": '"x and y"',
    "or": '"x or y"',
    "comma": '"x, y"',
    "slash": '"x/y"',
    "bracket": '"x (y)"',
    "contrast": '"x, not y"',
    "parallel": "in parallel phrases",
}


def _notes(signals: Signals, places: Integers) -> Iterator[list[str]]:
    """For each kind of evidence, a note on each pair, which may be empty."""
    for name, (phrase, least) in COSINES.items():
        if name in signals:
            cosines = signals[name].of_pairs["cosine"][places].astype(float) ** 2
            yield [f"{phrase} {cosine:.2f}" if cosine >= least else "" for cosine in cosines.tolist()]
    for name, phrase in PATTERNS.items() if "patterns" in signals else ():
        counts = np.expm1(signals["patterns"].of_pairs[name][places].astype(float)).round()
        yield [f"{phrase} {count:.0f}×" if count else "" for count in counts.tolist()]
    yield [
        "one negates the other" * negated
        for negated in signals["affixes"].of_pairs["negated"][places].tolist()
    ]


def reasons(signals: Signals, places: Integers, is_judged: NDArray[np.bool_]) -> list[str]:
    """Such as 'shared contexts 0.21; latent classes 0.80; "x and y" 12×', for the pairs at `places`."""
    judged = ["judged" * one for one in is_judged.tolist()]
    return ["; ".join(filter(None, notes)) for notes in zip(judged, *_notes(signals, places), strict=True)]
