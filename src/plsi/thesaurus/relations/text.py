"""The relations that the text itself shows, and how they overrule those that the ranker gave."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.similarity.scorer import Scorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.cues import by_cues
from plsi.thesaurus.relations.heads import by_heads
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import RELATIONS, RelatedPairs, Relations, Row
from plsi.thesaurus.relations.variants import find_variants


def find_broader(indexed: IndexedText, nouns: Nouns) -> RelatedPairs:
    """Each pair once, with its surest evidence."""
    rows: dict[frozenset[int], Row] = {}
    for row in sorted([*by_heads(indexed, nouns), *by_cues(indexed, nouns)], key=lambda row: -row[2]):
        rows.setdefault(frozenset(row[:2]), row)
    return RelatedPairs.of_rows("broader", rows.values())


def with_text_relations(ranked: Relations, indexed: IndexedText, scorer: Scorer) -> Relations:
    nouns = Nouns(indexed)
    found = Relations.of([find_variants(indexed, nouns, scorer), find_broader(indexed, nouns)])
    return settled(ranked, found, indexed.headwords.spellings)


def settled(ranked: Relations, found: Relations, spellings: list[str]) -> Relations:
    """Both tables as one. Variants have no other relation; a broader term is a synonym if that is surer."""
    tables: list[tuple[Any, ...]] = [ranked[:5], found[:5]]
    columns = [np.concatenate(both) for both in zip(*tables, strict=True)]
    first, second, relation, confidence, reason = columns
    reason[len(ranked.reason) :] += len(ranked.reasons)
    usual: dict[str, int] = {}
    word = np.fromiter(map(usual.setdefault, spellings, range(len(spellings))), np.int64)
    pair: Integers = np.unique(word[first] * len(word) + word[second], return_inverse=True)[1]

    def among(*names: str) -> NDArray[np.bool_]:
        return np.isin(RELATIONS, names)[relation]

    def surest(*names: str) -> NDArray[np.float32]:
        """For each row, the confidence of its two words in those relations."""
        most = np.zeros(len(pair), np.float32)
        np.maximum.at(most, pair, confidence * among(*names))
        return most[pair]

    is_overruled = (surest("variant") > 0) & ~among("variant")
    is_overruled |= among("synonym") & (confidence <= surest("broader", "narrower"))
    order = np.lexsort((second, -confidence, relation, first))
    order = order[~is_overruled[order]]
    return Relations._make([*(column[order] for column in columns), ranked.reasons + found.reasons])
