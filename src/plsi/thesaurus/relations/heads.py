"""A term is narrower than its head: a primary key is a key, and Fischereipolitik is Politik."""

from collections.abc import Iterator

import numpy as np

from plsi.corpus.annotation import Pos
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS, word_lists
from plsi.corpus.words.lemmas import COMPOUNDING
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.table import Row

# So many of each kind are right, in model-labelled samples.
OF_TERM, OF_COMPOUND = 0.95, 0.89
# German writes all nouns with a capital, so only this share of uses after an article tells one from a name.
WITH_ARTICLE = 0.15
LEAST_PART = 4  # With fewer letters in each part, many a word would split into two others by chance.
_LINKS = ("", "s", "es", "n", "en", "e")  # These may stand between the parts of a compound.


def by_heads(indexed: IndexedText, nouns: Nouns) -> Iterator[Row]:
    yield from _of_terms(indexed, nouns)
    if indexed.tokens.language in COMPOUNDING:
        yield from _of_compounds(indexed)


def _of_terms(indexed: IndexedText, nouns: Nouns) -> Iterator[Row]:
    headwords, words, language = indexed.headwords, indexed.headwords.words, indexed.tokens.language
    if language in NOUNS_IN_CAPITALS:
        is_name = words.share_after(words.tagged(Pos.DET, Pos.ADJ)) < WITH_ARTICLE
    else:
        is_name = (words.strings.have(Has.CAPITAL) & words.strings.have(Has.SMALL))[words.string]
    is_joint = (words.share(words.is_content | words.tagged(Pos.ADV)) < 0.5).tolist()
    titles = set(words.find(word_lists(language).passing).tolist())
    for phrase, term in zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True):
        spelling = headwords.spellings[term]
        if nouns.head_first:
            head, parts = phrase[0], [phrase[:end] for end in range(len(phrase) - 1, 0, -1)]
        else:
            head, parts = phrase[-1], [phrase[start:] for start in range(1, len(phrase))]
            if any(is_joint[word] for word in phrase):  # a point of view is no view, and no point either
                continue
        broader = next((entry for part in parts if (entry := nouns.of_phrase(part)) >= 0), -1)
        if broader in (-1, term) or not nouns.is_noun[broader] or is_name[head] or phrase[0] in titles:
            continue
        kind = headwords.spellings[broader]
        if kind.isupper() or not spelling.isupper():  # a command in capitals is no kind of its last word
            yield term, broader, OF_TERM, f'"{kind}" is the head of "{spelling}"'


def _of_compounds(indexed: IndexedText) -> Iterator[Row]:
    headwords, words = indexed.headwords, indexed.headwords.words
    is_noun = words.share(words.tagged(Pos.NOUN, Pos.PROPN)) > 0.5
    single = np.setdiff1d(np.flatnonzero((indexed.pos == 0) & is_noun[headwords.word]), headwords.of_term)
    entries = {headwords.spellings[at].lower(): at for at in single[::-1].tolist()}
    splits = [
        (at, entries[word[cut:]], word[:cut].rstrip("-"))
        for word, at in entries.items()
        for cut in range(LEAST_PART, len(word) - LEAST_PART + 1)
        if word[cut:] in entries
    ]
    modifiers = [words.find(first.removesuffix(link) for _, _, first in splits) for link in _LINKS]
    is_compound = np.any([is_noun[found] & (found > 0) for found in modifiers], axis=0)
    heads = {at: head for (at, head, _), fits in zip(splits[::-1], is_compound[::-1], strict=True) if fits}
    for at, head in heads.items():
        yield at, head, OF_COMPOUND, f'"{headwords.spellings[at]}" ends in "{headwords.spellings[head]}"'
