"""Make one table of the relations that the text shows, that the ranker estimates, and that people judged."""

from collections.abc import Sequence

import numpy as np

from plsi.matrix.rows import Integers
from plsi.thesaurus.concepts import Concepts
from plsi.thesaurus.relations.table import LIKELY, RelatedPairs, Relations


def of_entries(pairs: RelatedPairs, concepts: Concepts) -> RelatedPairs:
    """From pairs of concepts."""
    first, second, source = concepts.entry_pairs(pairs.first, pairs.second)
    return pairs.take(source)._replace(first=first, second=second)


def _all_variants(variants: RelatedPairs, concepts: Concepts) -> RelatedPairs:
    """Any two entries of a concept are variants, as surely as the weakest link in it."""
    sure = variants.likely()
    weakest = np.ones(len(concepts.sizes))
    np.minimum.at(weakest, concepts.of_entry[sure.first], sure.confidence)
    several = np.flatnonzero(concepts.sizes > 1)
    reasons = ["both are variants of one name"] * len(several)
    within = of_entries(RelatedPairs("variant", several, several, weakest[several], reasons), concepts)
    return variants.joined(within.take(within.first < within.second)).surest()


def _shared_by_variants(synonyms: RelatedPairs, concepts: Concepts, spellings: Sequence[str]) -> RelatedPairs:
    """A synonym of one variant is a synonym of all."""
    best = synonyms.surest(concepts.of_entry)
    first, second, source = concepts.entry_pairs(
        concepts.of_entry[best.first], concepts.of_entry[best.second]
    )
    shared = best.take(source)
    reasons = list(shared.reasons)
    for at in np.flatnonzero((first != shared.first) | (second != shared.second)).tolist():
        reasons[at] = (
            f'as "{spellings[shared.first[at]]}" and "{spellings[shared.second[at]]}": {reasons[at]}'
        )
    return RelatedPairs("synonym", first, second, shared.confidence, reasons)


def _doubted(pairs: RelatedPairs, ambiguous: Integers) -> RelatedPairs:
    """An abbreviation with several meanings is likely to mean none of them."""
    touches = np.isin(pairs.first, ambiguous) | np.isin(pairs.second, ambiguous)
    return pairs._replace(confidence=np.where(touches, pairs.confidence.clip(max=0.49), pairs.confidence))


def settled(
    found: Sequence[RelatedPairs], judged: RelatedPairs, spellings: Sequence[str], word_of_entry: Integers
) -> Relations:
    """`judged` are synonyms with the confidence that people gave them, which may be 0.

    Variants have no other relation, and likely synonyms are not broader, narrower or opposite.
    """

    def all_of(relation: str) -> RelatedPairs:
        tables = [table for table in found if table.relation == relation]
        return tables[0].joined(*tables[1:]).surest()

    # Only a rule gives a variant that is not likely, and it puts the abbreviation first.
    ambiguous = np.concatenate(
        [one.first[one.confidence < LIKELY] for one in found if one.relation == "variant"]
    )

    rejected = judged.take(judged.confidence < LIKELY)
    variants = _doubted(all_of("variant"), ambiguous).without(rejected, word_of_entry)
    concepts = Concepts.joining(variants.likely().first, variants.likely().second, len(word_of_entry))
    variants = _all_variants(variants, concepts).without(rejected, word_of_entry)

    synonyms = (
        _doubted(all_of("synonym"), ambiguous).without(judged, concepts.of_entry).joined(judged.likely())
    )
    synonyms = _shared_by_variants(synonyms, concepts, spellings).without(rejected, word_of_entry)
    synonyms = synonyms.joined(rejected.take(rejected.confidence > 0)).without(variants, word_of_entry)
    stronger = variants.joined(synonyms.likely())
    opposites = all_of("opposite").without(stronger, word_of_entry)
    broader = all_of("broader").without(stronger, word_of_entry)
    unlikely = synonyms.take(synonyms.confidence < LIKELY).without(broader, concepts.of_entry)
    tables = [variants, synonyms.likely().joined(unlikely), opposites, broader]
    return Relations.of(one.take(word_of_entry[one.first] != word_of_entry[one.second]) for one in tables)
