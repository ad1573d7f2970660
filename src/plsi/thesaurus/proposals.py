"""Find each word's likely neighbours, within its part of speech."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.scorer import Positions
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Space

CORE = 1000  # at least this many words of a part of speech count as common, or else a third of them


def propose(indexed: IndexedText, spaces: Iterable[Space], *given: tuple[Positions, NDArray[Any]]) -> Pairs:
    """Common words are searched apart, lest rare ones crowd them out, and deeper: they have more kin."""

    def found() -> Iterator[tuple[Positions, NDArray[Any]]]:
        yield from given
        for pos in np.unique(indexed.pos):
            everyone = np.flatnonzero(indexed.pos == pos)
            by_count = everyone[np.argsort(-indexed.headwords.counts[everyone], kind="stable")]
            common, rare = map(np.sort, np.split(by_count, [max(CORE, len(everyone) // 3)]))
            for space in spaces:
                searches = zip((common, rare, everyone), (common, common, rare), space.depths, strict=True)
                for rows, among, n in searches:
                    if len(rows) and len(among) and n:
                        yield rows, space.search(rows, min(n, len(among)), among, indexed.n_threads).ids

    pairs = Pairs.of(found(), indexed.n_entries)
    return pairs.take(~_is_part(indexed, pairs))


def _is_part(indexed: IndexedText, pairs: Pairs) -> NDArray[np.bool_]:
    """A term's occurrences are also those of its words, so their likeness would prove nothing."""
    headwords = indexed.headwords
    term_of = dict(zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True))
    single = np.setdiff1d(np.flatnonzero(indexed.pos == 0), headwords.of_term)
    term_of |= {
        (word,): at for word, at in zip(headwords.word[single].tolist(), single.tolist(), strict=True)
    }
    nested = [
        (term_of[phrase], term_of[phrase[start:end]])
        for phrase in headwords.terms.phrases
        for start in range(len(phrase))
        for end in range(start + 1, len(phrase) + 1)
        if phrase[start:end] in term_of
    ]
    return pairs.among(*np.reshape(nested, (-1, 2)).astype(np.int64).T)
