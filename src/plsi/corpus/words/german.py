"""Put a German term in the nominative, as a dictionary lists it: "europäischen Rat" is "europäischer Rat"."""

import re
from collections.abc import Sequence

import numpy as np

from plsi.corpus.annotation import Pos
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers

# The articles that tell a gender, before a noun in the singular or before its adjective.
_FEMININE, _OTHER = "eine einer zur", "ein einem eines dem des im am beim vom zum"
_MASCULINE, _NEUTER = "einen den diesen", "das dieses ins"
_ENDING, _SUFFIX = re.compile(r"e[mnrs]?$"), re.compile(r"(?:lich|isch)e[mnrs]?$")


class Declension:
    """The strong ending of an adjective before each word, from the articles that the text gives that word."""

    def __init__(self, words: Words, nouns: Integers) -> None:
        tokens, self._words = words.tokens, words
        is_wanted = np.isin(words.of_type, nouns) & words.is_as_shown
        has_capital = words.strings.have(Has.CAPITAL)[tokens.form]
        is_adjective = (words.is_content & ~has_capital) | words.tagged(Pos.ADJ, Pos.ADV)
        kinds = [words.written_as(one.split()) for one in (_FEMININE, _OTHER, _MASCULINE, _NEUTER)]
        votes = np.zeros((len(kinds), len(words.counts)))
        for start, end in tokens.chunks():
            at = np.flatnonzero(is_wanted.take(tokens.stream[start:end])) + start
            articles = tokens.stream[at - 1 - is_adjective[tokens.stream[at - 1]]]
            for own, is_article in zip(votes, kinds, strict=True):
                np.add.at(own, words.of_type[tokens.stream[at[is_article[articles]]]], 1)
        self._is_form = np.bincount(tokens.form, tokens.count, len(words.strings)) > 0
        feminine, other, masculine, neuter = votes
        self._endings = np.select(
            [feminine >= other + masculine + neuter, neuter > masculine, masculine > 0], ["e", "es", "er"], ""
        )

    def nominative(self, forms: Sequence[str], phrase: Sequence[int]) -> list[str]:
        """Of adjectives and a noun; any other term stays as it is, and so does one of unknown gender."""
        *modifiers, noun = forms
        lemmas = [self._words.spellings[word] for word in phrase]
        is_singular = noun in (lemmas[-1], f"{lemmas[-1]}s", f"{lemmas[-1]}es")
        ending = str(self._endings[phrase[-1]]) if is_singular else "e"
        if not ending or not all(map(self._is_adjective, modifiers)):
            return list(forms)
        if is_singular:
            noun = lemmas[-1]
        elif (
            noun.endswith("n") and self._words.find([noun[:-1]])[0] == phrase[-1] and noun[:-1] != lemmas[-1]
        ):
            noun = noun[:-1]  # the dative: "Ländern"
        return [*(_ENDING.sub(ending, one) for one in modifiers), noun]

    def _is_adjective(self, form: str) -> bool:
        """With a capital, it must also be known without: "Genfer" and "Kommissar" are not declined."""
        is_known = _SUFFIX.search(form) or self._is_form[self._words.strings.find([form.lower()])[0]]
        return bool(_ENDING.search(form) and is_known)
