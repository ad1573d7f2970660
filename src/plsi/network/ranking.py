"""The most active nodes, in an order that rounding cannot change. The page's activation.js does the same."""

import numpy as np

from plsi.similarity.lists import Floats, Lists

# Sums that are equal on paper differ by less than this share, whatever the order of their terms.
TIE = 1e-5


def most_active(vectors: Floats, n: int, n_threads: int = 1) -> Lists:
    """The `n` largest entries of each row. Those within TIE of each other go in the order of their nodes."""
    ids, scores = Lists.largest(vectors, n + 1, n_threads)
    has_tie = ((scores[:, 1:] > 0) & (scores[:, 1:] >= scores[:, :-1] * (1 - TIE))).any(1)
    for row in np.flatnonzero(has_tie):
        vector = vectors[row]
        nodes = np.flatnonzero((vector > 0) & (vector >= scores[row, n - 1] * (1 - TIE)))
        nodes = nodes[np.argsort(-vector[nodes])]
        is_lower = vector[nodes[1:]] < vector[nodes[:-1]] * (1 - TIE)
        ranks = np.concatenate([[0], np.cumsum(is_lower)])
        best = nodes[np.lexsort([nodes, ranks])][:n]
        ids[row, : len(best)] = best
    return Lists(ids[:, :n], scores[:, :n])
