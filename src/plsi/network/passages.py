"""Which nodes each passage of a corpus holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi import _windows
from plsi.corpus.counting.windows import BOUNDARY
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, offsets

# A document's first tokens say what it is about, and the words after so many no longer do.
OPENING = 20
# A longer document counts as several stories, or a corpus of a few books would have too few to compare.
STORY = 10_000
# Of a corpus with more tokens, an even sample of the passages is counted.
MAX_TOKENS = 1 << 26
_CHUNK = 1 << 24


class Passages(NamedTuple):
    """A story is a document, or about STORY tokens of a longer one."""

    counts: Csr  # passages x nodes, with the columns in order of appearance
    places: NDArray[np.uint8]  # where in its document each entry first occurs, up to OPENING
    documents: Integers  # the document of each passage, rising
    stories: Integers  # the story of each passage, rising

    @property
    def holding(self) -> Integers:
        """How many passages have each node."""
        return np.bincount(self.counts.indices, minlength=self.counts.n_columns)

    @property
    def rarity(self) -> NDArray[np.float64]:
        """Each node's inverse passage frequency, which is positive even if every passage has it."""
        return np.log((self.counts.shape[0] + 1) / self.holding.clip(1))


def count_passages(stream: NDArray[np.int32], n_nodes: int, length: int) -> Passages:
    """Each document is cut into equal passages of about `length` tokens. The nodes are the lowest ids."""
    chunks = range(0, len(stream), _CHUNK)
    boundaries = [np.flatnonzero(stream[at : at + _CHUNK] == BOUNDARY) + at for at in chunks]
    bounds = np.concatenate([[-1], *boundaries, [len(stream)]])
    lengths = np.diff(bounds) - 1
    n_parts = np.maximum(np.round(lengths / length).astype(np.int64), lengths > 0)
    firsts = offsets(n_parts)

    counted = np.arange(0, firsts[-1], -(-len(stream) // MAX_TOKENS))
    documents = np.searchsorted(firsts, counted, "right") - 1
    part = counted - firsts[documents]
    starts = part * lengths[documents] // n_parts[documents]
    ends = (part + 1) * lengths[documents] // n_parts[documents]
    origins = bounds[documents] + 1
    indptr, nodes, uses, places = _windows.bags(stream, n_nodes, origins, starts, ends, OPENING)

    n_stories = 1 + lengths // STORY
    stories = offsets(n_stories)[documents] + part * n_stories[documents] // n_parts[documents]
    return Passages(Csr(indptr, nodes, uses, n_nodes), places, documents, stories)
