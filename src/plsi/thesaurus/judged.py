"""People's judgements of pairs, matched to the entries of a build."""

from collections.abc import Sequence

import numpy as np

from plsi.errors import InputError
from plsi.similarity.judgements import Judgements, RatedPair
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.listing import listing
from plsi.thesaurus.relations.table import RelatedPairs

NEAR = 0.5  # This grade is for words that are related but no synonyms. A higher one accepts a pair.


def lacking_words(rows: Sequence[RatedPair], indexed: IndexedText) -> list[str]:
    """The words of accepted pairs that are not yet sure to be headwords, nor forms of one."""
    accepted = dict.fromkeys(
        word for first, second, grade in rows if grade > NEAR for word in (first, second)
    )
    if not accepted:
        return []
    established = indexed.take(np.flatnonzero(~indexed.is_provisional))
    lexicon = listing(established.headwords, established.pos, {})[0]
    # A form that the text lacks would only respell the headword that it matches.
    find = indexed.headwords.words.find
    return [word for word in accepted if word not in lexicon and find(word.split()).all()]


def judged_pairs(rows: Sequence[RatedPair], indexed: IndexedText) -> RelatedPairs:
    """Each pair once, in the part of speech that suits both words best. Its confidence is its mean grade."""
    if not rows:
        return RelatedPairs.of_rows("synonym", [])
    lexicon, entries, _ = listing(indexed.headwords, indexed.pos, {})
    judgements = Judgements.of(rows, lexicon)
    if not judgements.known.any():
        raise InputError(
            f"none of the {len(judgements.pairs):,} judged pairs is of two headwords of this corpus"
        )
    both = np.sort(entries.shared(*judgements.positions[judgements.known].T), axis=0)
    (first, second), which = np.unique(both, axis=1, return_inverse=True)
    grades = np.bincount(which.ravel(), judgements.grades[judgements.known]) / np.bincount(which.ravel())
    return RelatedPairs("synonym", first, second, grades, ["judged"] * len(grades))


def as_synonyms(judged: RelatedPairs) -> RelatedPairs:
    """With the confidence that each pair are synonyms, in place of its grade."""
    return judged._replace(confidence=((judged.confidence - NEAR) / (1 - NEAR)).clip(0))
