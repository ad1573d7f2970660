"""Which rare names become headwords, and what the text itself shows of which names are one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.thesaurus.concepts import Concepts
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.statements import Statements, find_statements
from plsi.thesaurus.relations.table import LIKELY, RelatedPairs
from plsi.thesaurus.relations.variants import find_variants

# Rare names that the text pairs with nothing are ranked too, as long as the entries are no more than this.
MOST_ON_TRIAL = 18_000
# A rare name stays a headword if it has this chance of being a variant or a synonym of another.
GOOD_EVIDENCE = 0.15


class Names(NamedTuple):
    """The entries, with the variants that rules find and the statements that the text makes."""

    indexed: IndexedText
    variants: RelatedPairs
    stated: Statements

    @classmethod
    def of(cls, indexed: IndexedText) -> "Names":
        """With only those of the provisional entries that are worth ranking."""
        nouns = Nouns(indexed)
        names = cls(indexed, find_variants(indexed, nouns), find_statements(indexed, nouns))
        is_kept = names._established_or_in(names.variants, *names.stated.values())
        counts = np.where(is_kept | (indexed.pos == 1), 0, indexed.headwords.counts)
        room = max(0, MOST_ON_TRIAL - np.count_nonzero(is_kept))
        is_kept |= counts > np.sort(counts)[::-1][room:].max(initial=0)
        return names.take(names._with_usual_entries(is_kept))

    def proven(self, likely: RelatedPairs) -> Integers:
        """The entries that stay headwords, given the variants and synonyms that the ranker found."""
        is_kept = self._established_or_in(self.variants, self.stated["called"])
        # Any two loose phrases, such as "small turbine" and "large turbine", are somewhat alike.
        is_loose = self.indexed.headwords.is_loose
        for own, other in (likely.first, likely.second), (likely.second, likely.first):
            is_vouched = (likely.confidence >= LIKELY) & ~self.indexed.is_provisional[other]
            is_kept[own[np.where(is_loose[own], is_vouched, likely.confidence >= GOOD_EVIDENCE)]] = True
        return self._with_usual_entries(is_kept)

    def _established_or_in(self, *tables: RelatedPairs) -> NDArray[np.bool_]:
        is_kept = ~self.indexed.is_provisional
        for table in tables:
            is_kept[table.first] = is_kept[table.second] = True
        return is_kept

    def _with_usual_entries(self, is_kept: NDArray[np.bool_]) -> Integers:
        """A word that keeps any entry must keep that of its commonest part of speech."""
        return np.union1d(np.flatnonzero(is_kept), self.indexed.word_of_entry[is_kept])

    def places_in(self, entries: Integers) -> Integers:
        """Where each entry is among `entries`, or -1."""
        places = np.full(self.indexed.n_entries, -1)
        places[entries] = np.arange(len(entries))
        return places

    def take(self, entries: Integers) -> "Names":
        places = self.places_in(entries)
        stated = {kind: pairs.renumbered(places) for kind, pairs in self.stated.items()}
        return Names(self.indexed.take(entries), self.variants.renumbered(places), stated)

    def concepts(self, rejected: RelatedPairs) -> Concepts:
        """Likely variants pool their evidence, if they are one part of speech."""
        sure, pos = self.variants.likely().without(rejected), self.indexed.pos
        sure = sure.take(pos[sure.first] == pos[sure.second])
        return Concepts.joining(sure.first, sure.second, len(pos))
