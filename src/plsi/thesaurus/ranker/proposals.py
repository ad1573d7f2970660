"""Find each word's likely neighbours, within its part of speech."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.scorer import Positions
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Spaces

CORE = 1000  # At least so many words of a part of speech count as common, or else a third of them.
# How many each space proposes: common words for a common one, common ones for a rare one, rare ones for any.
DEPTHS = {
    "contexts": (150, 25, 8),
    "classes": (90, 25, 10),
    "encoder": (100, 40, 15),
    "vectors": (100, 40, 15),
}


def propose(indexed: IndexedText, spaces: Spaces) -> Pairs:
    """Common words are searched apart, lest rare ones crowd them out, and deeper: they have more kin."""

    def found() -> Iterator[tuple[Positions, NDArray[Any]]]:
        for pos in np.unique(indexed.pos):
            everyone = np.flatnonzero(indexed.pos == pos)
            by_count = everyone[np.argsort(-indexed.headwords.counts[everyone], kind="stable")]
            common, rare = map(np.sort, np.split(by_count, [max(CORE, len(everyone) // 3)]))
            for name, depths in DEPTHS.items():
                for rows, among, n in zip(
                    (common, rare, everyone), (common, common, rare), depths, strict=True
                ):
                    if (space := spaces[name]) and len(rows) and len(among):
                        yield rows, space.search(rows, min(n, len(among)), among, indexed.n_threads).ids

    pairs = Pairs.of(found(), indexed.n_entries)
    return pairs.take(~_is_part(indexed, pairs))


def _is_part(indexed: IndexedText, pairs: Pairs) -> NDArray[np.bool_]:
    """A term's occurrences are also those of its words, so their likeness would prove nothing."""
    phrases = [tuple(filter(None, row)) for row in indexed.content_words.tolist()]
    nouns = {phrase: at for at, phrase in enumerate(phrases) if indexed.pos[at] == 0}
    nested = [
        (at, nouns[phrase[start:end]])
        for at, phrase in enumerate(phrases)
        if len(phrase) > 1
        for start in range(len(phrase))
        for end in range(start + 1, len(phrase) + 1)
        if phrase[start:end] in nouns
    ]
    return pairs.among(*np.reshape(nested, (-1, 2)).astype(np.int64).T)
