"""The cosine of PPMI over two tokens beside a word: "a little _", "the _s VERB"."""

from typing import Any

from scipy import sparse

from plsi.corpus.counting.cells import count_cells
from plsi.corpus.counting.positions import Pattern, frames
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals.signal import Signal, by_word, cosines, shared, weighted


def measure(kind: str, indexed: IndexedText, pairs: Pairs, job: BuildJob) -> Signal:
    occurrences = indexed.occurrences

    def count(pattern: Pattern) -> Any:
        return shared(count_cells(pattern, [occurrences], indexed.n_entries).matrix)

    counts = sparse.vstack(
        list(in_parallel(count, frames(indexed.headwords.words, kind), job.n_threads)), "csr"
    )
    scorer = weighted(by_word(counts, job.n_threads), job.n_threads)
    del counts
    return cosines(scorer, pairs, job.n_threads)._replace(known=indexed.in_text)
