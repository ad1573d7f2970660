"""The content words near a word."""

from itertools import pairwise

import numpy as np

from plsi.corpus.counting.cells import Seen, count_cells
from plsi.corpus.counting.positions import window
from plsi.matrix.csr import Csr, divide
from plsi.matrix.rows import offsets
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.signals.signal import Space, ppmi_space

REACH = 3  # content words on each side
_AT_ONCE = 1 << 17  # occurrences


def count_windows(indexed: IndexedText, reach: int) -> Csr:
    """Headwords x words. A few headwords are counted at a time, so that only the result is large."""
    occurrences, words = indexed.occurrences, indexed.headwords.words
    order, pattern = np.argsort(occurrences.ids), window(words, reach)
    starts = offsets(np.bincount(occurrences.ids, minlength=indexed.n_entries))
    room = int(np.minimum(2 * reach * np.diff(starts), len(words.spellings)).sum())
    sizes, indices, counts = (
        np.zeros(indexed.n_entries, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
    )

    def around(part: slice) -> Seen:
        seen = pattern(occurrences.take(np.sort(order[part])))
        return Seen(seen.headwords.astype(np.int64), seen.keys, seen.positions)

    parts = [slice(*bounds) for bounds in pairwise(starts[divide(starts, 1 + len(order) // _AT_ONCE)])]
    done = 0
    for rows, block in in_parallel(
        lambda part: count_cells(around, [part], len(words.spellings)), parts, indexed.n_threads
    ):
        sizes[rows] = np.diff(block.indptr)
        indices[done : done + block.nnz], counts[done : done + block.nnz] = block.indices, block.data
        done += block.nnz
    return Csr(offsets(sizes), indices[:done], counts[:done], len(words.spellings))


def space(indexed: IndexedText) -> Space:
    return ppmi_space(count_windows(indexed, REACH), indexed.n_threads)
