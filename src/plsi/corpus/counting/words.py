"""One word, one id: whatever its letter case, its inflection, or the brackets that stuck to it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus._strings import Vocabulary
from plsi.corpus.annotation import UPOS
from plsi.corpus.counting.lemmas import mended_lemmas
from plsi.corpus.counting.tagging import with_guessed_tags
from plsi.corpus.counting.tokens import MARKERS, Tokens
from plsi.corpus.counting.usage import Usage
from plsi.matrix.rows import Integers, commonest, winners
from plsi.scripts import lower_case

UNTAGGED, FUNCTION, DETERMINER, SYMBOL = map(UPOS.index, ("X", "PART", "DET", "SYM"))
CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "X")
MAX_LETTERS = 60
NOUNS_IN_CAPITALS = ("de", "lb")
SHOUTED = 5  # times as often as function words are written in capitals, for "US" to be another word than "us"
_WORDLIKE = re.compile(r"(?!['’])(?=.*[^\W\d_])[^\x00-\x1f!\"$%()*,:;<=>?\[\\\]^`{|}~“”‘]+")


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

    @classmethod
    def of(cls, tokens: Tokens, n_threads: int) -> "Words":
        tagged = tokens.count[np.isin(UPOS, CONTENT_TAGS[:-1])[tokens.upos]].sum()
        has_tags = bool(tagged > tokens.count[tokens.upos == UNTAGGED].sum())
        if tokens.language in NOUNS_IN_CAPITALS:
            tokens = _with_capital_nouns(tokens, has_tags)
        usage = None if has_tags else Usage.of(tokens, n_threads)
        vocabulary = Vocabulary(tokens.strings)
        lemma = mended_lemmas(tokens, usage, vocabulary)
        lower = np.append(tokens.lower, vocabulary.lower[len(tokens.lower) :])
        strings, word, upos = vocabulary.strings, lower[lemma].astype(np.int64), tokens.upos.copy()
        is_content = np.isin(UPOS, CONTENT_TAGS)[upos]
        odd = [at for at in np.unique(lemma[is_content]).tolist() if not _is_wordlike(strings[at])]
        upos[is_content & np.isin(lemma, odd)] = SYMBOL
        if usage:
            is_function = usage.function_words(word, tokens.lower[tokens.form], tokens.count)[word]
            is_function &= upos == UNTAGGED
            acronyms = _acronyms(tokens, is_function)
            upos[is_function & ~acronyms] = FUNCTION
            upos[usage.is_determiner[tokens.lower[tokens.form]] & (upos == FUNCTION)] = DETERMINER
            lemma[acronyms] = word[acronyms] = tokens.form[acronyms]

        # A word is spelt as the text has it within sentences, which a lemmatiser may have put in lower case.
        as_written = lower[tokens.form] == lower[lemma]
        votes = (tokens.count - 0.9 * tokens.sentence_initial) * np.where(as_written, 1, 0.5)
        votes *= np.where(np.isin(UPOS, CONTENT_TAGS)[upos], 1, 1e-6)
        words = cls._numbered(
            replace(tokens, upos=upos), strings, word, np.where(as_written, tokens.form, lemma), votes
        )
        if not usage:
            return words
        tokens, old_type = with_guessed_tags(words.tokens, words.of_type, usage, n_threads)
        return replace(words, tokens=tokens, of_type=words.of_type[old_type], guessed=True)

    @classmethod
    def plain(cls, tokens: Tokens) -> "Words":
        """Lemmas as the parser gave them, but for their letter case."""
        votes = tokens.linked[0] + 1e-9 * np.isin(UPOS, ("NOUN", "PROPN"))[tokens.upos]
        return cls._numbered(tokens, tokens.strings, tokens.word, tokens.lemma, votes)

    @classmethod
    def _numbered(
        cls,
        tokens: Tokens,
        strings: list[str],
        word: Integers,
        spelling: Integers,
        votes: NDArray[np.float64],
    ) -> "Words":
        """`word` and `spelling` are strings, and `votes` are for that spelling; all are by type."""
        counts = np.bincount(word, tokens.count, len(strings)).astype(np.int64)
        is_used = np.bincount(word[MARKERS:], minlength=len(strings)) > 0
        ordered = commonest(counts + is_used, strings)
        number = np.zeros(len(strings), np.int32)
        number[ordered] = np.arange(1, len(ordered) + 1)
        # On a tie the highest choice wins, which is made the one in lower case, or else the last by name.
        rank = np.zeros(len(strings), np.int64)
        others = np.array(
            sorted(np.unique(spelling[spelling != word]).tolist(), key=strings.__getitem__), np.int64
        )
        rank[others] = np.arange(len(others))
        won = winners(
            number[word], np.where(spelling == word, len(others), rank[spelling]), votes, len(ordered) + 1
        )
        spelt = np.where(won == len(others), np.append(0, ordered), np.append(others, 0)[won])
        return cls(
            tokens,
            [strings[one] for one in spelt.tolist()],
            np.append(0, counts[ordered]),
            number[word],
            False,
        )

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        """Which types have one of these tags."""
        return np.isin(UPOS, tags)[self.tokens.upos]

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """For each type."""
        is_content = self.tagged(*CONTENT_TAGS)
        is_content[:MARKERS] = False
        return is_content

    @cached_property
    def of_spelling(self) -> dict[str, int]:
        """The word that each form and each lemma mostly stands for, by its lower case."""
        tokens = self.tokens
        usual = winners(tokens.lower[tokens.form], self.of_type, tokens.count, len(tokens.strings))
        found = {lower_case(spelling): word for word, spelling in reversed(list(enumerate(self.spellings)))}
        return found | {tokens.strings[form]: int(usual[form]) for form in np.flatnonzero(usual > 0).tolist()}


def _with_capital_nouns(tokens: Tokens, has_tags: bool) -> Tokens:
    """In German, "Leben" and "leben" are two words: the capital of a noun is no matter of letter case."""
    within = tokens.count - tokens.sentence_initial
    is_noun = np.isin(UPOS, ("NOUN", "PROPN"))[tokens.upos] if has_tags else within > 0.3 * tokens.count
    nouns = np.unique([tokens.form[is_noun], tokens.lemma[is_noun]]).tolist()
    nouns = [one for one in nouns if tokens.strings[one][:1].isupper() and tokens.strings[one][1:].islower()]
    lower = tokens.lower.copy()
    lower[nouns] = nouns
    return replace(tokens, lower=lower)


def _is_wordlike(string: str) -> bool:
    if len(string) > MAX_LETTERS:
        return False
    return string.isalpha() or bool(_WORDLIKE.fullmatch(string) and not is_address(string))


def _acronyms(tokens: Tokens, is_function: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The types such as "US" and "IT", which are in capitals far more often than shouting explains."""
    types = np.flatnonzero(is_function)
    forms = [tokens.strings[form] for form in tokens.form[types].tolist()]
    in_capitals = np.array([len(form) > 1 and form.isupper() for form in forms], bool)
    form, counts = tokens.lower[tokens.form[types]], tokens.count[types]
    shouting = (counts @ in_capitals) / max(1, counts.sum())
    expected = shouting * np.bincount(form, counts)[form]
    acronyms = np.zeros(len(is_function), bool)
    acronyms[types] = in_capitals & (counts > 2 + min(SHOUTED, 0.5 / max(shouting, 1e-9)) * expected)
    return acronyms
