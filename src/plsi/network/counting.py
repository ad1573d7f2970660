"""All that a network needs to know of a corpus: counts in windows, and counts in passages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi import _windows
from plsi.corpus.counting.windows import Counted, count_in_windows
from plsi.lexicon import Lexicon
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, offsets
from plsi.network.stream import Lemmas

NARROW_WINDOW = 3  # words that are alike in so small a window can stand in for each other
PASSAGE = 250  # tokens: a document is cut into equal passages of about this length
OPENING = 64  # tokens: places in a document are told apart up to here
MAX_PASSAGE_TOKENS = 1 << 26  # beyond this, an even sample of the passages is counted
_CHUNK = 1 << 24


class Windows(NamedTuple):
    window: int
    cutoff: int
    after: Counted  # f(node, word)
    before: Counted  # f(word, node)


class Passages(NamedTuple):
    counts: Csr  # passages x nodes, columns in order of appearance
    places: NDArray[np.uint8]  # of each entry: where in its document it first occurs, up to OPENING


@dataclass
class NetworkCounts:
    lexicon: Lexicon
    nodes: Integers  # among all the words of the corpus
    frequencies: Integers  # of all those words
    wide: Windows
    narrow: Windows
    passages: Passages


def suitable_cutoff(node_frequencies: Integers) -> int:
    """A cut-off that leaves the median node enough entries: 2 if it is seen 64 times, and 40 at 25,600."""
    return round(np.sqrt(np.median(node_frequencies)) / 4 - 0.01)


def count_passages(tokens: Lemmas, nodes: Integers, length: int = PASSAGE) -> Passages:
    stream = tokens.words
    marks = [np.flatnonzero(stream[at : at + _CHUNK] < 0) + at for at in range(0, len(stream), _CHUNK)]
    bounds = np.concatenate([[-1], *marks, [len(stream)]])
    lengths = np.diff(bounds) - 1
    parts = np.maximum(np.round(lengths / length).astype(np.int64), lengths > 0)
    chosen = np.arange(0, parts.sum(), -(-len(stream) // MAX_PASSAGE_TOKENS))
    document = np.searchsorted(np.cumsum(parts), chosen, "right")
    origins = bounds[document] + 1
    part = (chosen - offsets(parts)[document])[:, None] + np.arange(2)
    spans = origins[:, None] + part * lengths[document, None] // parts[document, None]

    node_of = np.full(len(tokens.strings), -1, np.int32)
    node_of[nodes] = np.arange(len(nodes))
    room = int(np.diff(spans).sum())
    indptr, first_at = np.empty(len(spans) + 1, np.int64), np.empty(room, np.int64)
    indices, counts = np.empty(room, np.int32), np.empty(room, np.float32)
    _windows.bags(
        stream, node_of, spans, np.full(len(nodes), -1, np.int64), indptr, indices, counts, first_at
    )
    size = indptr[-1]
    places = np.minimum(first_at[:size] - np.repeat(origins, np.diff(indptr)), OPENING).astype(np.uint8)
    return Passages(Csr(indptr, indices[:size], counts[:size], len(nodes)), places)


def count_network(
    tokens: Lemmas, nodes: Integers, lexicon: Lexicon, window: int, cutoff: int | None, n_threads: int
) -> NetworkCounts:
    frequencies = tokens.totals()
    suitable = suitable_cutoff(frequencies[nodes])

    sizes = [(window, suitable if cutoff is None else cutoff), (NARROW_WINDOW, suitable * 2 // 3)]
    sides = [side for size, cut in sizes for side in ((0, size - 1, cut), (size - 1, 0, cut))]
    counted = iter(count_in_windows(tokens.words, len(frequencies), nodes, sides, n_threads))
    wide, narrow = (Windows(size, cut, next(counted), next(counted)) for size, cut in sizes)
    return NetworkCounts(lexicon, nodes, frequencies, wide, narrow, count_passages(tokens, nodes))
