"""Mend lemmas by what the whole corpus shows: a parser or a dictionary sees one form at a time."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._strings import Vocabulary
from plsi.corpus.annotation import UPOS
from plsi.corpus.counting.tokens import Tokens
from plsi.corpus.counting.usage import NOMINAL, Usage
from plsi.corpus.parsers.none import dictionary
from plsi.matrix.rows import Integers, commonest, winners

NAMED = 0.6  # of a name's uses within a sentence have a capital
LEMMATISED = 0.2  # of a form's uses, for the others to follow
COMMON_ENDING = 0.03  # of the inflected forms, for an ending to be tried on unknown words
_ENDINGS_FROM = 3000  # commonest inflected forms
_STRAY = re.compile(r"\((?:e?s)?\)?$|^[^\w'’]+|(?<=\w)[^\w.+#'’]+$|(?<![A-Za-z]\.[A-Za-z])\.+$")


def mended_lemmas(tokens: Tokens, usage: Usage | None, vocabulary: Vocabulary) -> Integers:
    """The lemma of each type, in `vocabulary`, which has the tokens' strings. Tagged text has no `usage`."""
    lemma, form, size = tokens.lemma.copy(), tokens.lower[tokens.form], len(tokens.strings)
    has_capital, left_alone = tokens.form != form, tokens.word == form
    within = tokens.count - tokens.sentence_initial
    is_name = (np.bincount(form, within * has_capital) > NAMED * np.bincount(form, within))[form]
    is_noun = np.isin(UPOS, ("X",) if usage else ("NOUN", "PROPN"))[tokens.upos]
    doubtful = is_noun & left_alone & ~is_name

    if usage:
        look_up = dictionary(tokens.language)
        repeated = np.flatnonzero(is_noun & left_alone & (usage.uses[form] > 1)).tolist()
        unknown = [at for at in repeated if not look_up(tokens.strings[form[at]])]
        doubtful &= has_capital
    else:
        as_noun = np.bincount(form, tokens.count * (tokens.upos == UPOS.index("NOUN")), size)
        unknown = np.flatnonzero(is_noun & left_alone & (as_noun[form] == 0)).tolist()
    # A name is no plural, though "XIDs" is.
    unknown = [at for at in unknown if not is_name[at] or tokens.strings[tokens.form[at]][:2].isupper()]
    _by_ending(tokens, lemma, unknown, is_noun, vocabulary)

    # "Functions" in a heading goes where "functions" went.
    voters = np.flatnonzero(is_noun & ~left_alone)
    usual = winners(form[voters], tokens.lemma[voters], tokens.count[voters], size)
    lemmatised = np.bincount(form[voters], tokens.count[voters], size)
    follows = doubtful & (lemmatised > LEMMATISED * np.bincount(form, tokens.count * is_noun, size))[form]
    lemma[follows] = usual[form[follows]]

    if usage:
        as_written = is_name & has_capital & (tokens.lemma == tokens.word)  # Mr Bates is no bate
        lemma[as_written] = tokens.form[as_written]
        if tokens.language == "en":
            _mend_english(tokens, lemma, usage, vocabulary)
    return _without_strays(lemma, vocabulary)


def _by_ending(
    tokens: Tokens, lemma: Integers, unknown: list[int], is_noun: NDArray[np.bool_], vocabulary: Vocabulary
) -> None:
    """Take "subqueries" for a form of "subquery" if the corpus has both, and often shows that ending."""
    strings, lower, form = tokens.strings, tokens.lower, tokens.lower[tokens.form]
    inflected = is_noun & (form != tokens.word)
    sample = commonest(np.bincount(form, tokens.count * inflected, len(strings)), strings, _ENDINGS_FROM)
    inflected &= np.isin(form, sample)
    endings: Counter[tuple[str, str]] = Counter()
    for pair in set(zip(form[inflected].tolist(), tokens.word[inflected].tolist(), strict=True)):
        longer, shorter = (strings[one] for one in pair)
        stem = next((at for at, letter in enumerate(shorter) if longer[at : at + 1] != letter), len(shorter))
        endings[longer[stem:], shorter[stem:]] += 1
    common = sorted(pair for pair, n in endings.items() if pair[0] and n > COMMON_ENDING * endings.total())
    any_of_them = tuple(ending for ending, _ in common)
    totals = np.bincount(tokens.word, tokens.count * is_noun, len(strings))
    for at in unknown:
        written = strings[tokens.form[at]]
        for ending, replacement in common if written.endswith(any_of_them) else ():
            if written.endswith(ending) and len(written) >= len(ending) + 3:
                stem = vocabulary.ids.get(written.removesuffix(ending) + replacement, 0)
                if stem and 4 * totals[lower[stem]] >= totals[tokens.word[at]]:
                    lemma[at] = stem


def _mend_english(tokens: Tokens, lemma: Integers, usage: Usage, vocabulary: Vocabulary) -> None:
    """The dictionary takes "meeting" for a verb, and gives old spellings such as "growe" for "growing"."""
    form, word = tokens.lower[tokens.form], tokens.lower[lemma]
    in_plural = np.bincount(word, tokens.count * (form != word), len(tokens.strings))
    is_noun = (usage.nominal > NOMINAL / 2) | (in_plural > 0.02 * usage.uses)
    for at in np.flatnonzero((form != word) & (usage.uses[form] >= 5)).tolist():
        written, given = tokens.strings[form[at]], tokens.strings[word[at]]
        if written.endswith("ing") and is_noun[form[at]]:
            lemma[at] = form[at]
        elif (
            given.endswith("e")
            and written.endswith(("ed", "ing"))
            and 50 * usage.uses[word[at]] < usage.uses[form[at]]
        ):
            stem = vocabulary.ids.get(given[:-1], 0)
            lemma[at] = stem if usage.uses[stem] > usage.uses[word[at]] else lemma[at]


def _without_strays(lemma: Integers, vocabulary: Vocabulary) -> Integers:
    """ "function(s" is "function"."""
    bare = np.arange(len(vocabulary))
    for at, string in enumerate(list(vocabulary.strings)):
        if not string.isalnum() and (stripped := _STRAY.sub("", string)):
            bare[at] = vocabulary.add(stripped)
    return bare[lemma]
