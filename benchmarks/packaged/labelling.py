"""Labels for the pairs of a build: from WordNet, from names linked to concepts, and from a table of pairs.

WordNet and the concepts are used only for half 0, so that half 1 can be reported.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nltk.corpus import wordnet

from benchmarks.common.named_concepts import NamedConcepts, key_of
from plsi.evaluation import half_of, read_judgements
from plsi.evaluation.wordnet import WordNetGold
from plsi.similarity.entries import PARTS_OF_SPEECH
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.perceptron import Label

# That nobody paired two words says little against them, since a field's own words are missing from any list.
UNLISTED_TRUST = 0.2
# People's labels for a field are few, and they are what the last stage is for.
FIELD_TRUST = 3.0


class Labels(NamedTuple):
    labels: np.ndarray
    trust: np.ndarray  # 0 for a pair that is not used


@cache
def _derived(word: str) -> set[str]:
    """The other parts of speech that WordNet makes of a word, as "ischemic" is made of "ischemia"."""
    lemmas = wordnet.lemmas(word)
    forms = (form for one in lemmas for form in (*one.derivationally_related_forms(), *one.pertainyms()))
    return {form.name() for form in forms if form.name()[:3] == word[:3]}


def by_wordnet(indexed: IndexedText, pairs: Pairs) -> Labels:
    words, pos = indexed.headwords.spellings, indexed.pos
    in_half = np.array([half_of(word) == 0 for word in words])
    is_used = in_half[pairs.first] & in_half[pairs.second]
    found, is_known = np.zeros((len(Label), len(pairs)), bool), np.zeros(len(words), bool)
    for group, name in enumerate(PARTS_OF_SPEECH):
        members = np.flatnonzero(in_half & (pos == group))
        own = np.flatnonzero(is_used & (pos[pairs.first] == group) & (pos[pairs.second] == group))
        if not len(own):
            continue
        gold = WordNetGold([words[at] for at in members], name)
        is_known[members] = gold.known
        one, other = np.searchsorted(members, pairs.first[own]), np.searchsorted(members, pairs.second[own])
        grades = gold.grades(one, other)
        found[Label.SYNONYM, own] = grades == 1
        found[Label.SIBLING, own] = grades == 0.5
        found[Label.BROADER_OR_NARROWER, own] = gold.broader(one, other) | gold.broader(other, one)
        found[Label.OPPOSITE, own] = gold.opposites(one, other)
    order = [Label.OPPOSITE, Label.SYNONYM, Label.BROADER_OR_NARROWER, Label.SIBLING]
    labels = np.select(found[order], order, Label.UNRELATED)
    is_name = np.array([not word.islower() and " " not in word for word in words])
    is_settled = is_known[pairs.first] & is_known[pairs.second] & (pos[pairs.first] == pos[pairs.second])
    is_settled |= is_name[pairs.first] | is_name[pairs.second]
    across = np.flatnonzero(is_used & (pos[pairs.first] != pos[pairs.second]))
    both = zip(pairs.first[across].tolist(), pairs.second[across].tolist(), strict=True)
    are_forms = [words[b] in _derived(words[a]) or words[a] in _derived(words[b]) for a, b in both]
    labels[across[are_forms]] = Label.SYNONYM
    return Labels(labels, is_used * np.where(is_settled, 1, UNLISTED_TRUST))


def by_concepts(gold: NamedConcepts, indexed: IndexedText, pairs: Pairs) -> Labels:
    """The pairs that have no name of half 1."""
    concepts = [gold.concept_of.get(key_of(word)) for word in indexed.headwords.spellings]
    half = np.array([-1 if concept is None else half_of(concept) for concept in concepts])
    number = np.unique([concept or "" for concept in concepts], return_inverse=True)[1]
    lower, higher = np.sort([half[pairs.first], half[pairs.second]], axis=0)
    are_synonyms = (number[pairs.first] == number[pairs.second]) & (lower == 0)
    # Half 0 has half of all the pairs of synonyms, but a quarter of the other pairs of names.
    trust = np.select([are_synonyms, lower == 0], [FIELD_TRUST, 2 * FIELD_TRUST], 2 * UNLISTED_TRUST)
    trust = np.where(higher < 0, UNLISTED_TRUST / 2, trust) * (higher < 1)
    return Labels(np.where(are_synonyms, Label.SYNONYM, Label.UNRELATED), trust)


def in_manual(indexed: IndexedText, pairs: Pairs) -> Labels:
    """WordNet's synonyms need not be a manual's, so they are left out."""
    labels, trust = by_wordnet(indexed, pairs)
    is_synonym = labels == Label.SYNONYM
    labels[is_synonym] = Label.UNRELATED
    return Labels(labels, ~is_synonym * np.where(trust > 0, 2, 1) * UNLISTED_TRUST)


def by_table(path: Path, others: Callable[..., Labels], indexed: IndexedText, pairs: Pairs) -> Labels:
    """The table has the likeliest pairs of a corpus, and `others` labels the rest."""
    labels, trust = others(indexed, pairs)
    numbers: dict[str, int] = {}
    word = np.array([numbers.setdefault(key_of(one), len(numbers)) for one in indexed.headwords.spellings])
    keys = pairs.keys_of(word[pairs.first], word[pairs.second])
    rows = [
        (numbers.get(key_of(a), -1), numbers.get(key_of(b), -1), grade)
        for a, b, grade in read_judgements(path)
    ]
    first, second, grades = np.array(rows).T
    listed = pairs.keys_of(first.astype(np.int64), second.astype(np.int64))
    labels[np.isin(keys, listed[grades > 0.5])] = Label.SYNONYM
    trust[np.isin(keys, listed)] = FIELD_TRUST / 2
    return Labels(labels, trust)
