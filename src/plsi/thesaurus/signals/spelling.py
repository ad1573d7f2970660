"""Shared runs of 3 and 4 letters, by their rarity: centre and center."""

import numpy as np
from scipy import sparse

from plsi.corpus.counting.cells import Seen, count_cells
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.signals.signal import Space

_LETTER_BITS = 10  # of a letter's rank; four of them and a word make one cell


def space(words: list[str]) -> Space:
    marked = [f" {word.lower().replace('-', ' ')} " for word in words]
    codes = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), np.uint32)
    letters = np.unique(codes, return_inverse=True)[1] % (2**_LETTER_BITS - 1) + 1
    owners = np.arange(len(words)).repeat(list(map(len, marked)))

    def runs(size: int) -> Seen:
        starts = np.flatnonzero(owners[: max(0, len(owners) - size + 1)] == owners[size - 1 :])
        keys = sum(letters[starts + at] << _LETTER_BITS * at for at in range(size))
        return Seen(np.asarray(keys), owners[starts], starts)

    has_run = count_cells(runs, (3, 4), len(words)).matrix > 0
    rarity = np.log(len(words) / np.diff(has_run.indptr))
    return Space.sparse(SparseScorer.of((sparse.diags_array(rarity) @ has_run).T))
