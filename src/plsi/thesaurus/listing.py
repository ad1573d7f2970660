"""How a thesaurus lists its headwords: each spelling once, with an entry for each part of speech."""

from collections.abc import Mapping

import numpy as np

from plsi.addresses import listable
from plsi.corpus.words.headwords import Headwords
from plsi.lexicon import Lexicon
from plsi.matrix.rows import Integers
from plsi.similarity.entries import Entries


def listing(
    headwords: Headwords, pos: Integers | None, rare: Mapping[str, int]
) -> tuple[Lexicon, Entries, dict[str, list[str]]]:
    """The lexicon, the entries, and each word's forms. Without `pos`, all are nouns."""
    forms: dict[str, list[str]] = {}
    for spelling, own in zip(headwords.spellings, headwords.forms(), strict=True):
        forms[spelling] = list(dict.fromkeys(forms[spelling] + own)) if spelling in forms else own
    # A form of two words, such as "leaves", goes to the commoner.
    aliases = {form: word for word in reversed(forms) for form in forms[word] if form not in forms}
    lexicon = Lexicon(forms, rare=listable(rare), aliases=aliases)
    word = lexicon.positions(headwords.spellings).astype(np.int32)
    if pos is None:
        return lexicon, Entries(word, np.zeros(len(word), np.uint8), headwords.counts, "nouns"), forms
    tagging = "guessed" if headwords.words.guessed and not (pos == 2).any() else "tagged"
    return lexicon, Entries(word, pos.astype(np.uint8), headwords.counts, tagging), forms
