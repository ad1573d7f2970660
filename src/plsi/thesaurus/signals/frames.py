"""The two tokens beside a word, function words included: "a little _", "to _ the"."""

from typing import Any

import numpy as np
from scipy import sparse

from plsi.corpus.counting.cells import count_cells
from plsi.corpus.counting.positions import Pattern, frames
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.signals.signal import Space, by_word, ppmi_space


def space(indexed: IndexedText) -> Space:
    occurrences, n_threads = indexed.occurrences, indexed.n_threads

    def count(pattern: Pattern) -> Any:
        """A frame that only one word has can make no two words alike."""
        counts = count_cells(pattern, [occurrences], indexed.n_entries).matrix
        return counts.astype(np.float32)[np.diff(counts.indptr) > 1]

    parts = list(in_parallel(count, frames(indexed.headwords.words, "form"), n_threads))
    return ppmi_space(by_word(sparse.vstack(parts, "csr"), n_threads), n_threads)
