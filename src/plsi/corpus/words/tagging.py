"""Tag text that has no parser, by evidence from outside the corpus.

English has a packaged model. In some other languages the lemma dictionary tells verbs from the rest. Any word
of which nothing is known is a noun.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream.tokens import MARKERS, Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS, word_lists
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagger import is_common_english, tag_english

ENGLISH = 1 / 3  # of the tokens must be words that the packaged model knows, for its tags to be believed
NOMINAL = 1 / 3  # of a form's uses follow a determiner if it is a noun, whatever the dictionary says
CASED = 0.05  # of the tokens of a German text have a capital, unless it is written without them


def with_guessed_tags(tokens: Tokens, strings: Strings, n_threads: int) -> Tokens:
    """Tag the types that are X. There may be new types then, which come after the old ones."""
    is_untagged = tokens.tagged(Pos.X)
    is_untagged[:MARKERS] = False
    if tokens.language == "en":
        known = tokens.count @ (is_untagged & is_common_english(strings)[strings.lower[tokens.form]])
        if known > ENGLISH * (tokens.count @ is_untagged):
            return tag_english(tokens, strings, n_threads)

    form, lemma = strings.lower[tokens.form], tokens.lemma
    is_verb = is_untagged & _verbs(tokens, strings)[lemma]
    # "Rio" is a form of "rir" too, but is a word of its own where the text has "rios" or "o rio".
    is_inflected = is_untagged & (tokens.word != form)
    is_own = np.bincount(tokens.word, tokens.count * is_inflected, len(strings))[form] > 0
    if is_verb.any():
        is_own |= is_verb & follows_determiners(tokens, strings)
    lemma = np.where(is_own & is_inflected, form, lemma)
    is_verb &= ~(is_own & is_inflected)
    if tokens.language in NOUNS_IN_CAPITALS and tokens.count @ tokens.is_name > CASED * tokens.count.sum():
        has_capital = strings.have(Has.CAPITAL)
        tags = np.select([has_capital[form] | has_capital[lemma], is_verb], [Pos.NOUN, Pos.VERB], Pos.ADJ)
    else:
        tags = np.select([tokens.is_name, is_verb], [Pos.PROPN, Pos.VERB], Pos.NOUN)
    return replace(tokens, lemma=lemma, upos=np.where(is_untagged, tags, tokens.upos))


def follows_determiners(tokens: Tokens, strings: Strings) -> NDArray[np.bool_]:
    """Which types often do, in a language whose determiners are listed."""
    form = strings.lower[tokens.form]
    is_determiner = strings.among(word_lists(tokens.language).determiners)[form]
    after = np.bincount(form, tokens.count * tokens.share_beside(is_determiner, -1))
    return (after > NOMINAL * np.bincount(form, tokens.count))[form]


def _verbs(tokens: Tokens, strings: Strings) -> NDArray[np.bool_]:
    """Which strings are lemmas that the dictionary conjugates, as it does "manger" but not "fichier"."""
    is_verb, lemmas = np.zeros(len(strings), bool), np.unique(tokens.lemma)
    for conjugation in word_lists(tokens.language).conjugations:
        ending, replacement = conjugation.split(":")
        look_up, tried = dictionary(tokens.language), lemmas[strings.end_in(lemmas, ending)]
        is_verb[tried] |= np.array(
            [look_up(text.removesuffix(ending) + replacement) == text for text in strings.spell(tried)], bool
        )
    return is_verb
