"""Mend lemmas by what the whole corpus shows: a parser or a dictionary sees one form at a time."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import UPOS
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.usage import NOMINAL, Usage
from plsi.matrix.rows import Integers, winners

NAMED = 0.6  # of a name's uses within a sentence have a capital
LEMMATISED = 0.2  # of a form's uses, for the others to follow
COMMON_ENDING = 0.03  # of the inflected forms, for an ending to be tried on unknown words
STEM_SHARE = 0.1  # a stem is at least so frequent beside its supposed inflection
UNUSED = 0.05  # and a parser's irregular lemma is doubted if its other forms are rarer than this
COMPOUNDING = ("da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv")
LEAST_PART = 5  # letters in the last part of a compound, and 3 before it
_ENDINGS_FROM = 1000  # commonest inflected forms
_MENDED = 50_000  # commonest unknown forms
_WORD = r"\w\u0300-\u1fff'’"  # with the accents and vowel signs, which \w lacks
_STRAY = re.compile(rf"\((?:e?s)?\)?$|^[^{_WORD}@]+|(?<=\w)[^{_WORD}.+#]+$|(?<![A-Za-z]\.[A-Za-z])\.+$")


def mended_lemmas(tokens: Tokens, usage: Usage | None, strings: Strings) -> Integers:
    """The lemma of each type, in `strings`, which may grow. Tagged text has no `usage`."""
    lemma, form, size = tokens.lemma.copy(), tokens.lower[tokens.form].astype(np.int64), len(tokens.strings)
    has_capital, left_alone = tokens.form != form, tokens.word == form
    within = tokens.count - tokens.sentence_initial
    names = np.bincount(form, within * has_capital, size) > NAMED * np.bincount(form, within, size)
    is_noun = np.isin(UPOS, ("X",) if usage else ("NOUN", "PROPN"))[tokens.upos]
    uses = np.bincount(form, tokens.count * is_noun, size)

    # A name is no plural, though "XIDs" is.
    is_name = names[form] & ~(strings.have(Has.INNER_CAPITAL) & strings.have(Has.SMALL))[tokens.form]
    may_be_plural = is_noun & left_alone & ~is_name
    unknown = np.zeros(size, bool)
    unknown[strings.commonest(uses * (np.bincount(form, may_be_plural, size) > 0) * (uses > 1), _MENDED)] = 1
    inflected = is_noun & ~left_alone
    is_doubtful = may_be_plural & unknown[form]
    if not usage:  # a tagger makes "taxis" of "taxes", in a text that has no taxis
        is_irregular = inflected & ~is_name & (strings.lengths[tokens.word] >= strings.lengths[form])
        in_all_forms = np.bincount(tokens.word, tokens.count * is_noun)[tokens.word]
        is_doubtful |= is_irregular & (in_all_forms < (1 + UNUSED) * uses[form])
    _by_ending(tokens, lemma, np.flatnonzero(is_doubtful), inflected, strings, uses)

    # "Functions" in a heading goes where "functions" went.
    voters = np.flatnonzero(inflected)
    usual = winners(form[voters], lemma[voters], tokens.count[voters], size)
    is_lemmatised = np.bincount(form[voters], tokens.count[voters], size) > LEMMATISED * uses
    follows = is_noun & left_alone & ~is_name & is_lemmatised[form] & (has_capital | (usage is None))
    lemma[follows] = usual[form[follows]]

    if usage:
        # Mr Bates is no bate, but "États" goes with "État".
        as_written = np.flatnonzero(is_name & has_capital & (lemma == tokens.word))
        plural = as_written[(names & (strings.lengths > 3))[lemma[as_written]] & ~left_alone[as_written]]
        singular = strings.find(map(str.capitalize, strings.spell(lemma[plural])))
        lemma[as_written] = tokens.form[as_written]
        lemma[plural] = np.where(singular > 0, singular, lemma[plural])
        is_expanded = (strings.lengths[lemma] > strings.lengths[form]) & ~strings.have(Has.SMALL)[tokens.form]
        lemma[is_expanded] = tokens.form[is_expanded]  # SE is not always the southeast
        if tokens.language == "en":
            _mend_english(tokens, lemma, usage, strings)
        if tokens.language in COMPOUNDING:
            is_left = may_be_plural & unknown[form] & (lemma == tokens.lemma)
            _by_last_part(tokens, lemma, np.flatnonzero(is_left), usage, strings)
    return _without_strays(lemma, strings)


def _common_endings(tokens: Tokens, inflected: NDArray[np.bool_], strings: Strings) -> list[tuple[str, str]]:
    """Such as ("ies", "y"): what the inflected forms often end in, and what their lemmas have instead."""
    form = tokens.lower[tokens.form]
    sample = strings.commonest(np.bincount(form, tokens.count * inflected), _ENDINGS_FROM)
    types = inflected & np.isin(form, sample)
    endings: Counter[tuple[str, str]] = Counter()
    for longer, shorter in set(
        zip(strings.spell(form[types]), strings.spell(tokens.word[types]), strict=True)
    ):
        stem = next((at for at, letter in enumerate(shorter) if longer[at : at + 1] != letter), len(shorter))
        endings[longer[stem:], shorter[stem:]] += 1
    common = {pair for pair, n in endings.items() if pair[0] and n > COMMON_ENDING * endings.total()}
    return sorted(common | ({("s", ""), ("es", ""), ("ies", "y")} if tokens.language == "en" else set()))


def _by_ending(
    tokens: Tokens,
    lemma: Integers,
    unknown: Integers,
    inflected: NDArray[np.bool_],
    strings: Strings,
    uses: NDArray[Any],
) -> None:
    """Take "subqueries" for a form of "subquery" if the corpus has both, and often shows that ending."""
    look_up = dictionary(tokens.language)
    for ending, replacement in _common_endings(tokens, inflected, strings):
        written = tokens.form[unknown]
        is_acronym = strings.have(Has.INNER_CAPITAL)[written]
        is_long = strings.lengths[written] >= len(ending) + 3 - is_acronym
        types = unknown[is_long & strings.end_in(written, ending)]
        texts = strings.spell(tokens.form[types])
        stems = strings.find(text.removesuffix(ending) + replacement for text in texts)
        is_used = uses[tokens.lower[stems]] >= STEM_SHARE * uses[tokens.lower[tokens.form[types]]]
        for at in np.flatnonzero(is_used & (stems > 0)).tolist():
            if look_up(texts[at]) != texts[at]:  # "news" is a word of its own
                lemma[types[at]] = stems[at]


def _by_last_part(tokens: Tokens, lemma: Integers, unknown: Integers, usage: Usage, strings: Strings) -> None:
    """A compound that the dictionary lacks is inflected as its last part is: "Ausgleichs|maßnahmen"."""
    look_up, mended = dictionary(tokens.language), {}
    unknown = unknown[strings.lengths[tokens.form[unknown]] >= LEAST_PART + 3]
    unknown = unknown[usage.nominal[tokens.word[unknown]] + (usage.uses[tokens.word[unknown]] > 2) > 0]
    for at, text in zip(unknown.tolist(), strings.spell(tokens.word[unknown]), strict=True):
        for cut in range(0 if look_up(text) else 3, len(text) - LEAST_PART + 1):
            if last := look_up(text[cut:].capitalize() if text[0].isupper() else text[cut:]):
                mended[at] = text[:cut] + (last if text[cut].isupper() else last.lower())
                break
    lemma[list(mended)] = strings.add(list(mended.values()))


def _mend_english(tokens: Tokens, lemma: Integers, usage: Usage, strings: Strings) -> None:
    """The dictionary takes "meeting" for a verb, and gives old spellings such as "growe" and "labell"."""
    form, word = tokens.lower[tokens.form].astype(np.int64), strings.lower[lemma]
    in_plural = np.bincount(word, tokens.count * (form != word), len(tokens.strings))
    is_noun = (usage.nominal > NOMINAL / 2) | (in_plural > 0.02 * usage.uses)
    types = np.flatnonzero((form != word) & (usage.uses[form] >= 5))

    unused = types[50 * usage.uses[word[types]] < usage.uses[form[types]]]
    unused = unused[strings.end_in(word[unused], "e", "ll") & strings.end_in(form[unused], "ed", "es", "ing")]
    stems = strings.find(text[:-1] for text in strings.spell(word[unused]))
    lemma[unused] = np.where(usage.uses[stems] > usage.uses[word[unused]], stems, lemma[unused])
    is_rare = 20 * usage.uses[strings.lower[lemma[types]]] < usage.uses[form[types]]
    is_own = (usage.nominal[form[types]] > NOMINAL) & is_rare & ~strings.end_in(form[types], "s")  # weed, wee
    nouns = types[is_own | is_noun[form[types]] & strings.end_in(form[types], "ing")]
    lemma[nouns] = form[nouns]


def _without_strays(lemma: Integers, strings: Strings) -> Integers:
    """Make "function" of "function(s"."""
    signed = np.flatnonzero((strings.have(Has.LETTER) & strings.have(Has.SIGN | Has.LOOSE_END))[lemma])
    signed = signed[strings.have(Has.LOOSE_END)[lemma[signed]] | strings.end_in(lemma[signed], "(s", "(es")]
    # A path must keep its first slash, by which it is known as an address.
    signed = signed[~np.fromiter(map(is_address, strings.spell(lemma[signed])), bool)]
    lower, as_written = (
        [_STRAY.sub("", text) for text in strings.spell(ids)]
        for ids in (strings.lower[lemma[signed]], lemma[signed])
    )
    lemma[signed] = strings.add(as_written, strings.add(lower))
    return lemma
