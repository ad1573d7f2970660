"""From the chances of the relations to one similarity for each pair of concepts."""

import numpy as np
from scipy import sparse

from plsi.matrix.convert import as_csr
from plsi.model.linear import multiply
from plsi.similarity.lists import Floats
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.by_use import GRADES
from plsi.thesaurus.ranker.perceptron import Label
from plsi.thesaurus.signals.neighbours import surroundings
from plsi.thesaurus.signals.signal import Space

DISTANT_DIMENSIONS = 160
# A pair that its use did not propose is listed only if it has this chance of being synonyms.
LEAST_UNSCREENED = 0.003


def listed_scores(screened: Pairs, by_use: Floats, examined: Pairs, by_name: Floats) -> sparse.csr_array:
    """Concepts x concepts, the upper triangle. The later stage's word is final for the pairs that it saw."""
    scores = GRADES @ by_use
    found, places = screened.places(examined.first, examined.second)
    scores[places] = GRADES @ by_name[:, found]
    is_new = ~found & (by_name[Label.SYNONYM] >= LEAST_UNSCREENED)
    first = np.append(screened.first, examined.first[is_new])
    second = np.append(screened.second, examined.second[is_new])
    scores = np.append(scores, by_name[Label.SYNONYM, is_new])
    return sparse.csr_array((scores.clip(1e-9), (first, second)), (screened.n_words,) * 2)


def distant_vectors(screened: Pairs, by_use: Floats, classes: Space | None, n_threads: int) -> Floats:
    """For the pairs that are not listed: each word's classes, with those of its nearest mixed in."""
    if classes is None:
        return np.zeros((screened.n_words, 1), np.float32)
    vectors = classes.scorer.vectors()[:, :DISTANT_DIMENSIONS].copy()
    around = surroundings(screened, GRADES @ by_use, n_threads)
    smoothed = multiply(as_csr(around), vectors, n_threads)[:, : vectors.shape[1]]
    smoothed /= around.sum(axis=1)[:, None]
    smoothed -= smoothed.mean(axis=0)
    smoothed /= np.linalg.norm(smoothed, axis=1, keepdims=True) + 1e-3
    return smoothed + vectors / np.float32(2)
