"""The packaged tagger of English: a linear model of each token's letters, neighbours and the tags before it.

benchmarks/packaged/tagger.py fits it.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.annotation import Pos
from plsi.corpus.stream.tokens import MARKERS, Tokens
from plsi.corpus.words import _shapes, _tagger
from plsi.corpus.words.strings import Strings
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

PATH = Path(__file__).with_suffix(".npz")
# PART stands for every other function word, and for signs.
CLASSES = np.array([Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ, Pos.ADV, Pos.AUX, Pos.DET, Pos.PART])
_PARTS = (-1, -2, -3, -4, 5)  # so many last letters, or first letters, are a feature


class Tagger(NamedTuple):
    features: Counter  # numbers the features that have weights
    weights: NDArray[np.int16]  # (features, offsets, classes); the last row is that of an unknown feature
    history: NDArray[np.int16]  # (has a capital, class before last, last class, classes)


@cache
def _packaged() -> Tagger:
    with np.load(PATH) as saved:
        features = Counter()
        features.number(saved["features"].astype(np.int64))
        weights = np.pad(saved["weights"].T, ((0, 1), (0, 0), (0, 0)))
        return Tagger(features, np.ascontiguousarray(weights, np.int16), saved["history"])


def _feature(kind: int, values: Integers) -> Integers:
    return (values + kind) * 8 + kind & 0xFFFFFFFF


def features_of(tokens: Tokens, strings: Strings) -> list[Integers]:
    """For each type: its form in lower case, the kinds of characters that it has, and its first and last."""
    lower = strings.lower[tokens.form]
    shape = strings.kinds[tokens.form].astype(np.int64) * 2 + tokens.is_name
    parts = [_shapes.hash_parts(strings.texts, lower, size) for size in _PARTS]
    return [_feature(kind, values) for kind, values in enumerate([strings.hashes[lower], shape, *parts])]


def is_common_english(strings: Strings) -> NDArray[np.bool_]:
    """Which strings the tagger knows as words."""
    return _packaged().features.find(_feature(0, strings.hashes)) >= 0


def tag_english(tokens: Tokens, strings: Strings, n_threads: int) -> Tokens:
    """Tag the types that are X. One with several tags is split, and keeps its number for the commonest."""
    tagger, chunks = _packaged(), tokens.chunks()
    scores = np.zeros((len(tokens.form), *tagger.weights.shape[1:]), np.int16)
    for features in features_of(tokens, strings):
        scores += tagger.weights.take(tagger.features.find(features), axis=0)
    classes, has_capital = tokens.blank(np.uint8), tokens.form != tokens.lower[tokens.form]

    classes[:] = 0  # for the markers

    def tag(chunk: tuple[int, int]) -> None:
        _tagger.tag(tokens.stream, *chunk, MARKERS, scores, has_capital, tagger.history, classes)

    list(in_parallel(tag, chunks, n_threads))
    counts = np.zeros((len(scores), len(CLASSES)), np.int64)
    _tagger.tally(tokens.stream, classes, counts)

    is_untagged, own = tokens.tagged(Pos.X), np.arange(len(scores))
    is_untagged[:MARKERS] = False
    usual = counts.argmax(axis=1)
    counts[own, usual] = counts[~is_untagged] = 0
    split, other = np.nonzero(counts)
    new_type = own.astype(np.int32)[:, None].repeat(len(CLASSES), axis=1)
    new_type[split, other] = len(own) + np.arange(len(split))
    stream = tokens.blank(np.int32)
    _tagger.translate(tokens.stream, classes, new_type, stream)
    return replace(
        tokens,
        stream=stream,
        form=np.append(tokens.form, tokens.form[split]),
        lemma=np.append(tokens.lemma, tokens.lemma[split]),
        upos=np.append(np.where(is_untagged, CLASSES[usual], tokens.upos), CLASSES[other]),
        count=np.append(tokens.count - counts.sum(axis=1), counts[split, other]),
    )
