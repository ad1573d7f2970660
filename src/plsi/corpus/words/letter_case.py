"""Where letter case tells one word from another."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import word_lists
from plsi.corpus.words.strings import Strings

CAPITALS_RATIO = 5  # an acronym is in capitals so many times as often as the function words are


def without_needless_capitals(tokens: Tokens, strings: Strings) -> Tokens:
    """A text that is all in capitals is put in lower case, or every word would pass for a name."""
    has_small = strings.have(Has.SMALL)[tokens.form]
    in_capitals = strings.have(Has.INNER_CAPITAL)[tokens.form] & ~has_small
    if tokens.count @ in_capitals <= tokens.count @ has_small:
        return tokens
    lemma = np.where(tokens.lemma == tokens.form, tokens.word, tokens.lemma)
    return replace(tokens, form=strings.lower[tokens.form], lemma=lemma)


def with_noun_capitals(tokens: Tokens, strings: Strings, guessed: bool) -> Tokens:
    """In German, "Leben" and "leben" are two words: the capital of a noun is no matter of letter case.

    The nouns of `strings` become their own lower case, as those of the tokens that are returned.
    """
    within = tokens.count - tokens.sentence_initial
    is_noun = within > 0.3 * tokens.count if guessed else tokens.tagged(Pos.NOUN, Pos.PROPN)
    if guessed:  # "Wir", after a colon
        is_closed = strings.among(word_lists(tokens.language).closed)
        is_noun &= ~is_closed[tokens.lemma] | (tokens.lemma != tokens.word)
    nouns = np.append(tokens.form[is_noun], tokens.lemma[is_noun])
    is_title = strings.have(Has.CAPITAL) & strings.have(Has.SMALL)
    is_title &= ~strings.have(Has.INNER_CAPITAL) | strings.have(Has.HYPHEN)
    strings.lower[nouns[is_title[nouns]]] = nouns[is_title[nouns]]
    return replace(tokens, lower=strings.lower.astype(np.int32))


def acronyms(tokens: Tokens, strings: Strings, is_function: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The types such as "US" and "IT", which are in capitals far more often than headings explain."""
    types = np.flatnonzero(is_function)
    in_capitals = (strings.have(Has.INNER_CAPITAL) & ~strings.have(Has.SMALL))[tokens.form[types]]
    form, counts = tokens.lower[tokens.form[types]], tokens.count[types]
    uses, capitalised = (np.bincount(form, weights)[form] for weights in (counts, counts * in_capitals))
    usual = (counts @ in_capitals - capitalised) / (counts.sum() - uses).clip(1)  # in the other words
    is_acronym = np.zeros(len(is_function), bool)
    is_acronym[types] = in_capitals & (counts > 2 + np.minimum(CAPITALS_RATIO * usual, 0.5) * uses)
    return is_acronym
