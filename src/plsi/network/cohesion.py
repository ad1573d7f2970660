"""Cohesion along a text: how alike the context vectors are on the two sides of each gap."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plsi.network.activation import Nodes, Rule

_GAPS_AT_ONCE = 256
_GAPS_PER_STRETCH = 8


class Cohesion(NamedTuple):
    """At each of `positions` in a text, the cosine of the roots of the context vectors on its two sides."""

    positions: NDArray[np.int64]
    scores: NDArray[np.float64]

    def depths(self) -> NDArray[np.float64]:
        """How far each score lies under the lower of the two highest within a stretch, one on each side."""
        reach = _GAPS_PER_STRETCH
        highest = sliding_window_view(np.pad(self.scores, reach, "edge"), reach + 1).max(1)
        before, after = highest[:-reach], highest[reach:]
        return np.minimum(before, after) - self.scores

    def boundaries(self, depth: float = 0.05) -> list[int]:
        """Where the topic changes: the lowest point of each valley that is at least `depth` deep."""
        reach = _GAPS_PER_STRETCH - 1
        around = sliding_window_view(np.pad(self.scores, reach, constant_values=np.inf), 2 * reach + 1)
        is_lowest = around.argmin(1) == reach
        return self.positions[is_lowest & (self.depths() >= depth)].tolist()


def cohesion(
    rule: Rule, nodes: Nodes, size: int, n_threads: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The steps before which the gaps lie, and their scores. Each side is fed as a text of its own."""
    size = min(size, len(nodes) // 2)
    stride = max(1, round(size / _GAPS_PER_STRETCH))
    margin = max(1, size // 4)  # a side shorter than this says too little
    gaps = np.arange(margin, len(nodes) - margin + 1, stride)
    scores = []
    for some in np.split(gaps, range(_GAPS_AT_ONCE, len(gaps), _GAPS_AT_ONCE)):
        # What follows one gap mostly precedes another.
        starts, which = np.unique(np.concatenate([some - size, some]), return_inverse=True)
        spans = np.stack([starts, starts, starts + size], 1).clip(0, len(nodes))
        vectors = np.concatenate(list(rule.means(nodes, spans, True, n_threads)))
        # Under the roots, what the links spread thinly counts beside the few words that were fed.
        vectors = np.sqrt(vectors / np.maximum(vectors.sum(1, keepdims=True), 1e-30))
        before, after = vectors[which].reshape(2, len(some), -1)
        cosines = np.einsum("ij,ij->i", before, after, dtype=np.float64)
        scores.append(np.minimum(cosines, 1))
    return gaps, np.concatenate(scores)
