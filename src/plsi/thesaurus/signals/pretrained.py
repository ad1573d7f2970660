"""Vectors from outside the corpus: a sentence encoder's, or those of a word2vec, fastText or GloVe file."""

import numpy as np

from plsi.similarity.lists import Floats
from plsi.thesaurus.signals.signal import Space, principal

DIMENSIONS, SEARCHED = 384, 160
WHITENING = 0.25  # each axis is divided by this power of its variance


def space(vectors: Floats) -> Space:
    """Less their mean, and partly whitened. A word that the source lacks has a zero vector."""
    known = vectors.any(axis=1)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    vectors[known] -= vectors[known].sum(axis=0) / (known.sum() + 10)  # a few words have no mean to speak of
    vectors = principal(vectors, DIMENSIONS)
    variances = np.einsum("wd,wd->d", vectors, vectors)
    whitened = vectors / (variances + 0.3 * variances.mean() + 1e-12) ** WHITENING
    return Space.dense(whitened, SEARCHED)
