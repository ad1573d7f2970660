"""One word, one id: whatever its letter case, its inflection, or the brackets that stuck to it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import UPOS, Pos
from plsi.corpus.stream.tokens import MARKERS, Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS, word_lists
from plsi.corpus.words.lemmas import mended_lemmas
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagging import with_guessed_tags
from plsi.corpus.words.usage import Usage
from plsi.matrix.rows import Integers, winners
from plsi.scripts import lower_case

UNTAGGED, FUNCTION, DETERMINER, SYMBOL = map(UPOS.index, ("X", "PART", "DET", "SYM"))
CONTENT_TAGS = (Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ, Pos.X)
MAX_LETTERS = 60
SHOUTED = 5  # times as often as function words are written in capitals, for "US" to be another word than "us"
_WORDLIKE = re.compile(r"(?!['’])[^\x00-\x1f!\"$%()*,:;<=>?\[\\\]^`{|}~“”‘]+")


@dataclass(frozen=True)
class Words:
    """Words are numbered commonest first, from 1. Word 0 is the markers'.

    An address, or what is no word, gets the tag SYM. Without a tagger, a function word gets PART or DET.
    """

    tokens: Tokens
    spellings: list[str]  # the commonest of each word
    counts: Integers
    of_type: NDArray[np.int32]
    guessed: bool  # whether the tags are guesses, for want of a tagger
    strings: Strings  # those of the tokens, and the lemmas that were mended
    string: Integers  # each word's spelling, in `strings`

    @classmethod
    def of(cls, tokens: Tokens, n_threads: int) -> "Words":
        tagged = tokens.count[tokens.tagged(*CONTENT_TAGS[:-1])].sum()
        has_tags = bool(tagged > tokens.count[tokens.upos == UNTAGGED].sum())
        strings = Strings(tokens.strings, tokens.lower)
        if tokens.language in NOUNS_IN_CAPITALS:
            _keep_capitals(tokens, strings, has_tags)
            tokens = replace(tokens, lower=strings.lower.astype(np.int32))
        usage = None if has_tags else Usage.of(tokens, strings, n_threads)
        lemma, upos = mended_lemmas(tokens, usage, strings), tokens.upos.copy()
        form, is_content = strings.lower[tokens.form], np.isin(upos, CONTENT_TAGS)
        upos[is_content & ~_wordlike(strings, lemma, is_content)] = SYMBOL

        if usage and not word_lists(tokens.language).closed:
            is_function = usage.function_words(tokens, strings, strings.lower[lemma], n_threads)
        else:
            is_function, is_other_word = _listed(tokens, strings, strings.lower[lemma], has_tags)
            lemma = np.where(is_other_word & is_content, form, lemma)
        word, acronyms = strings.lower[lemma], _acronyms(tokens, strings, is_function)
        acronyms &= np.isin(upos, CONTENT_TAGS)
        lemma[acronyms] = word[acronyms] = tokens.form[acronyms]
        upos[is_function & ~acronyms & np.isin(upos, CONTENT_TAGS)] = FUNCTION
        if usage:
            upos[usage.is_determiner[form] & (upos == FUNCTION)] = DETERMINER

        # A word is spelt as the text has it within sentences, which a lemmatiser may have put in lower case.
        as_written = form == strings.lower[lemma]
        votes = (tokens.count - 0.9 * tokens.sentence_initial) * np.where(as_written, 1, 0.5)
        votes *= np.where(np.isin(upos, CONTENT_TAGS), 1, 1e-6)
        spelling = np.where(as_written & (tokens.count > tokens.sentence_initial), tokens.form, lemma)
        words = cls._numbered(replace(tokens, upos=upos), strings, word, spelling, votes)
        if not usage:
            return words
        tokens, old_type = with_guessed_tags(words.tokens, words.of_type, usage, n_threads)
        return replace(words, tokens=tokens, of_type=words.of_type[old_type], guessed=True)

    @classmethod
    def plain(cls, tokens: Tokens) -> "Words":
        """Lemmas as the parser gave them, but for their letter case."""
        votes = tokens.linked[0] + 1e-9 * np.isin(UPOS, ("NOUN", "PROPN"))[tokens.upos]
        return cls._numbered(tokens, Strings(tokens.strings, tokens.lower), tokens.word, tokens.lemma, votes)

    @classmethod
    def _numbered(
        cls, tokens: Tokens, strings: Strings, word: Integers, spelling: Integers, votes: NDArray[np.float64]
    ) -> "Words":
        """`word` and `spelling` are strings, and `votes` are for that spelling; all are by type."""
        counts = np.bincount(word, tokens.count, len(strings)).astype(np.int64)
        is_used = np.bincount(word[MARKERS:], minlength=len(strings)) > 0
        is_used[0] = False
        ordered = np.append(0, strings.commonest((counts + 1) * is_used))
        number = np.zeros(len(strings), np.int32)
        number[ordered] = np.arange(len(ordered))
        of_type, spelt = number[word], np.zeros(len(ordered), np.int64)
        spelt[of_type] = spelling
        rivals = np.flatnonzero((np.bincount(of_type, spelling != spelt[of_type]) > 0)[of_type])
        # On a tie the highest choice wins, which is made the one with the fewest capitals.
        choices, choice = np.unique(spelling[rivals], return_inverse=True)
        capitals = (strings.have(kind)[choices] for kind in (Has.INNER_CAPITAL, Has.CAPITAL))
        order = np.lexsort((strings.hashes[choices], *(~has for has in capitals)))
        won = winners(of_type[rivals], np.argsort(order)[choice], votes[rivals], len(ordered))
        spelt[won >= 0] = choices[order][won[won >= 0]]
        return cls(tokens, strings.spell(spelt), counts[ordered], of_type, False, strings, spelt)

    def tagged(self, *tags: Pos) -> NDArray[np.bool_]:
        """Which types have one of these tags."""
        return self.tokens.tagged(*tags)

    @cached_property
    def is_content_word(self) -> NDArray[np.bool_]:
        """For each word."""
        return self.share(self.is_content) > 0.5

    @cached_property
    def is_emoji(self) -> NDArray[np.bool_]:
        """For each word."""
        return np.array([len(one) == 1 and category(one) == "So" for one in self.spellings])

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """For each type."""
        is_content = self.tagged(*CONTENT_TAGS)
        is_content[:MARKERS] = False
        return is_content

    def share(self, of_types: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The share of each word's uses that these types have."""
        return np.bincount(self.of_type, self.tokens.count * of_types) / self.counts.clip(1)

    def written_as(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Which types have one of these forms, once in lower case."""
        return self.strings.among(texts)[self.tokens.lower[self.tokens.form]]

    @cached_property
    def _of_string(self) -> Integers:
        usual = winners(
            self.strings.lower[self.tokens.form], self.of_type, self.tokens.count, len(self.strings)
        )
        by_lemma = np.zeros(len(self.strings), np.int64)
        by_lemma[self.strings.lower[self.string[::-1]]] = np.arange(len(self.string))[::-1]
        return np.where(usual > 0, usual, by_lemma)

    def find(self, texts: Iterable[str]) -> Integers:
        """The word that each form or lemma mostly stands for, whatever its letter case; or 0."""
        texts = list(texts)
        found = np.zeros(len(texts), np.int64)
        for cased in (map(str.capitalize, texts), map(lower_case, texts), texts):
            words = self._of_string[self.strings.lower[self.strings.find(cased)]]
            found = np.where(words > 0, words, found)
        return found


def _keep_capitals(tokens: Tokens, strings: Strings, has_tags: bool) -> None:
    """In German, "Leben" and "leben" are two words: the capital of a noun is no matter of letter case."""
    within = tokens.count - tokens.sentence_initial
    is_noun = np.isin(UPOS, ("NOUN", "PROPN"))[tokens.upos] if has_tags else within > 0.3 * tokens.count
    if not has_tags:  # "Wir", after a colon
        is_closed = strings.among(word_lists(tokens.language).closed)
        is_noun &= ~is_closed[tokens.lemma] | (tokens.lemma != tokens.word)
    nouns = np.append(tokens.form[is_noun], tokens.lemma[is_noun])
    is_title = strings.have(Has.CAPITAL) & strings.have(Has.SMALL)
    is_title &= ~strings.have(Has.INNER_CAPITAL) | strings.have(Has.HYPHEN)
    strings.lower[nouns[is_title[nouns]]] = nouns[is_title[nouns]]


def _listed(
    tokens: Tokens, strings: Strings, word: Integers, has_tags: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which types are function words by the language's list; and those whose lemma is none: "according"."""
    lists, form = word_lists(tokens.language), strings.lower[tokens.form]
    is_listed = strings.among(lists.closed if has_tags else lists.closed | lists.ambiguous)
    as_noun = np.bincount(form, tokens.count * np.isin(UPOS, ("NOUN", "PROPN"))[tokens.upos])
    is_function = (is_listed[form] | is_listed[word]) & (2 * as_noun <= np.bincount(form, tokens.count))[form]
    return is_function, is_function & ~is_listed[word]


def _wordlike(strings: Strings, lemma: Integers, wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each of the `wanted` types."""
    is_wordlike = (strings.have(Has.LETTER) & (strings.lengths <= MAX_LETTERS))[lemma]
    doubtful = np.flatnonzero(wanted & is_wordlike & strings.have(Has.SIGN | Has.DIGIT)[lemma])
    texts = strings.spell(lemma[doubtful])
    is_wordlike[doubtful] = [bool(_WORDLIKE.fullmatch(text)) and not is_address(text) for text in texts]
    return is_wordlike


def _acronyms(tokens: Tokens, strings: Strings, is_function: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The types such as "US" and "IT", which are in capitals far more often than shouting explains."""
    types = np.flatnonzero(is_function)
    in_capitals = (strings.have(Has.INNER_CAPITAL) & ~strings.have(Has.SMALL))[tokens.form[types]]
    form, counts = tokens.lower[tokens.form[types]], tokens.count[types]
    uses, shouted = (np.bincount(form, weights)[form] for weights in (counts, counts * in_capitals))
    shouting = (counts @ in_capitals - shouted) / (counts.sum() - uses).clip(1)  # in the other words
    acronyms = np.zeros(len(is_function), bool)
    acronyms[types] = in_capitals & (counts > 2 + np.minimum(SHOUTED * shouting, 0.5) * uses)
    return acronyms
