"""One word, one id: whatever its letter case, its inflection, or the brackets that stuck to it."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import Pos
from plsi.corpus.stream.tokens import MARKERS, Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.function_words import function_types
from plsi.corpus.words.languages import HEAD_FIRST, NOUNS_IN_CAPITALS, word_lists
from plsi.corpus.words.lemmas import is_attested, mended_lemmas
from plsi.corpus.words.letter_case import acronyms, with_noun_capitals, without_needless_capitals
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagger import is_common_english
from plsi.corpus.words.tagging import with_guessed_tags
from plsi.errors import PlsiWarning
from plsi.matrix.rows import Integers, winners
from plsi.scripts import lower_case

CONTENT_TAGS = (Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ, Pos.X)
MAX_LETTERS = 60
PARADIGM = 3  # forms of the text bear out a lemma that it lacks
_LONGEST_SCRAP = 6
_SCRAP = re.compile(r"[a-z]\.?|[A-Z]\.|\.[A-Za-z]|\d{1,4}[a-z]{1,2}")
_WORDLIKE = re.compile(r"(?!['’])[^\x00-\x1f!\"$%()*,:;<=>?\[\\\]^`{|}~“”‘]+")


@dataclass(frozen=True)
class Words:
    """Words are numbered commonest first, from 1. Word 0 is the markers'.

    An address, or what is no word, gets the tag SYM. A function word never has one of CONTENT_TAGS.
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
        """The words of any text, with or without a parser's tags."""
        n_untagged, n_content = (tokens.count @ tokens.tagged(*tags) for tags in ([Pos.X], CONTENT_TAGS))
        guessed = bool(2 * n_untagged >= n_content)
        strings = Strings(tokens.strings, tokens.lower)
        if guessed and tokens.n_unread:
            tokens = _without_unread(tokens)
        if guessed:
            tokens = without_needless_capitals(tokens, strings)
        if tokens.language in NOUNS_IN_CAPITALS:
            tokens = with_noun_capitals(tokens, strings, guessed)
        if guessed:
            tokens = with_guessed_tags(tokens, strings, n_threads)
        lemma = mended_lemmas(tokens, strings, guessed)
        form, word = strings.lower[tokens.form], strings.lower[lemma]

        # "According" is no form of "accord", nor "US" of "us".
        is_function, is_noun = function_types(tokens, strings, word, guessed)
        is_apart = is_function & (np.bincount(word, tokens.count * ~is_function) > 0)[word]
        lemma[is_apart] = word[is_apart] = form[is_apart]
        is_acronym = acronyms(tokens, strings, is_function) & tokens.tagged(*CONTENT_TAGS)
        lemma[is_acronym] = word[is_acronym] = tokens.form[is_acronym]

        upos = _final_tags(tokens, strings, lemma, is_function & ~is_acronym, is_noun)
        tokens = replace(tokens, upos=upos)
        spelling, votes = _spellings(tokens, strings, lemma, guessed)
        return replace(cls._numbered(tokens, strings, word, spelling, votes), guessed=guessed)

    @classmethod
    def plain(cls, tokens: Tokens) -> "Words":
        """Lemmas as the parser gave them, but for their letter case."""
        votes = tokens.linked[0] + 1e-9 * tokens.tagged(Pos.NOUN, Pos.PROPN)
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
        return self.content_words(*CONTENT_TAGS)

    def content_words(self, *tags: Pos) -> NDArray[np.bool_]:
        """Which words mostly have one of these tags, and are no scraps."""
        return (self.share(self.tagged(*tags)) > 0.5) & ~self.is_scrap

    @cached_property
    def is_scrap(self) -> NDArray[np.bool_]:
        """Which words are such as "J.", "x" or "4th"."""
        is_scrap = np.zeros(len(self.counts), bool)
        brief = np.flatnonzero(self.strings.lengths[self.string] <= _LONGEST_SCRAP)
        is_scrap[brief] = [bool(_SCRAP.fullmatch(self.spellings[word])) for word in brief.tolist()]
        is_letter = self.strings.among(ascii_uppercase)[self.string]
        if is_letter.any():  # the language C is a word, but an initial is not
            has_stop = self.tokens.share_beside(self.written_as("."), 1)
            has_stop[self.strings.end_in(self.tokens.form, ".")] = 1
            is_scrap |= is_letter & (self.share(has_stop) > 0.5)
        return is_scrap

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """For each type."""
        is_content = self.tagged(*CONTENT_TAGS)
        is_content[:MARKERS] = False
        return is_content

    @cached_property
    def is_technical(self) -> NDArray[np.bool_]:
        """Which words of an English text are not common English."""
        if self.tokens.language != "en":
            return np.zeros(len(self.counts), bool)
        return ~is_common_english(self.strings)[self.strings.lower[self.string]]

    @cached_property
    def is_as_shown(self) -> NDArray[np.bool_]:
        """Which types are spelt as their word is, but for letter case."""
        return self.strings.lower[self.tokens.form] == self.strings.lower[self.string][self.of_type]

    def share(self, of_types: NDArray[Any]) -> NDArray[np.float64]:
        """The share of each word's uses that these types have."""
        return np.bincount(self.of_type, self.tokens.count * of_types) / self.counts.clip(1)

    def share_after(self, of_types: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The share of each word's uses that follow one of these types."""
        return self.share(self.tokens.share_beside(of_types, -1))

    def head_of(self, phrase: Sequence[int]) -> int:
        """The place of a term's head: first or last, or before a preposition, as in "fight against fraud"."""
        if self.tokens.language in HEAD_FIRST:
            return 0
        before = (at - 1 for at in range(1, len(phrase)) if phrase[at] in self._prepositions)
        return next(before, len(phrase) - 1)

    @cached_property
    def _prepositions(self) -> set[int]:
        is_other_joint = self.written_as(["'s", "’s", "'", "’", "-", "and", "or"])
        is_preposition = self.tagged(Pos.ADP, Pos.PART) & ~is_other_joint
        return set(np.flatnonzero(self.share(is_preposition) > 0.5).tolist())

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


def _without_unread(tokens: Tokens) -> Tokens:
    message = (
        f"{tokens.n_unread:,} of {len(tokens.sentence_codes):,} sentences cannot be read: their script has "
        "no spaces between words. Cut them into words, or read them apart with a parser for their language"
    )
    warnings.warn(message, PlsiWarning, stacklevel=2)
    return replace(tokens, upos=np.where(tokens.is_unread, Pos.SYM, tokens.upos))


def _final_tags(
    tokens: Tokens,
    strings: Strings,
    lemma: Integers,
    is_function: NDArray[np.bool_],
    is_noun: NDArray[np.bool_],
) -> Integers:
    """With CONTENT_TAGS only for content words."""
    upos = np.where(is_noun & ~tokens.tagged(Pos.NUM, Pos.PUNCT, Pos.SYM), Pos.NOUN, tokens.upos)
    is_content = np.isin(upos, CONTENT_TAGS)
    is_determiner = strings.among(word_lists(tokens.language).determiners)[strings.lower[tokens.form]]
    upos[is_content & is_function] = np.where(is_determiner, Pos.DET, Pos.PART)[is_content & is_function]
    upos[is_content & ~_wordlike(strings, lemma, is_content)] = Pos.SYM
    return upos


def _spellings(
    tokens: Tokens, strings: Strings, lemma: Integers, guessed: bool
) -> tuple[Integers, NDArray[np.float64]]:
    """How each type would spell its word, and its votes for that.

    A dictionary's lemma is shown only if the text bears it out, or if it is a noun without its ending. A
    word has the letter case that it has within sentences.
    """
    form, word = strings.lower[tokens.form], strings.lower[lemma]
    as_written = form == word
    if guessed:
        n_forms = np.bincount(word[np.unique(form, return_index=True)[1]], minlength=len(strings))
        is_shown = is_attested(tokens, strings) | (n_forms >= PARADIGM)
        types = np.flatnonzero(~as_written & ~is_shown[word])
        is_stem = strings.begin_alike(form[types], word[types], strings.lengths[word[types]])
        types = types[~(is_stem & tokens.tagged(Pos.NOUN, Pos.PROPN)[types])]
        lemma = lemma.copy()
        lemma[types], as_written[types] = form[types], True
    votes = (tokens.count - 0.9 * tokens.sentence_initial) * np.where(as_written, 1, 0.5)
    votes *= np.where(tokens.tagged(*CONTENT_TAGS), 1, 1e-6)
    return np.where(as_written & (tokens.count > tokens.sentence_initial), tokens.form, lemma), votes


def _wordlike(strings: Strings, lemma: Integers, wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each of the `wanted` types."""
    is_wordlike = (strings.have(Has.LETTER) & (strings.lengths <= MAX_LETTERS))[lemma]
    doubtful = np.flatnonzero(wanted & is_wordlike & strings.have(Has.SIGN | Has.DIGIT)[lemma])
    texts = strings.spell(lemma[doubtful])
    is_wordlike[doubtful] = [bool(_WORDLIKE.fullmatch(text)) and not is_address(text) for text in texts]
    return is_wordlike
