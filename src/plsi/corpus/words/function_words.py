"""Tell the function words of a corpus, in each of its languages.

Some languages have a list of their closed classes. For the others there are lists of stop words, which also
hold such words as "money" and "water". Those are only a hint, which the spread of a word must bear out.
"""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.languages import function_word_hints, listed_languages, stop_words, word_lists
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagging import follows_determiners
from plsi.matrix.rows import Integers, ranges
from plsi.scripts import without_accents

SAMPLED = 10_000  # sentences
_ACCENTED = 500  # commonest forms
DENSE = 0.15  # of a sentence's tokens, at least, are function words of its language
LEAST_HINTS = 5  # distinct stop words show that the corpus has another language


def function_types(
    tokens: Tokens, strings: Strings, word: Integers, guessed: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which types are function words; and which others count as nouns, whatever their tags.

    Those are the words of other languages, and some that look like function words. `word` has the lemmas.
    """
    lists, form = word_lists(tokens.language), strings.lower[tokens.form]

    def among(texts: frozenset[str]) -> NDArray[np.bool_]:
        is_listed = strings.among(texts)
        return is_listed[form] | is_listed[word]

    is_noun = np.zeros(len(form), bool)
    if not guessed:
        as_noun = np.bincount(form, tokens.count * tokens.tagged(Pos.NOUN, Pos.PROPN))
        return among(lists.closed) & (2 * as_noun <= np.bincount(form, tokens.count))[form], is_noun

    is_function = among(lists.closed or _with_accents(stop_words(tokens.language), tokens, strings))
    if lists.ambiguous:
        is_ambiguous, is_nominal = among(lists.ambiguous), follows_determiners(tokens, strings)
        is_tagged_noun = tokens.tagged(Pos.NOUN, Pos.PROPN) & (tokens.language == "en")
        is_function |= is_ambiguous & ~is_nominal & ~is_tagged_noun
        is_noun = is_ambiguous & is_nominal & tokens.tagged(Pos.AUX, Pos.PART, Pos.ADV)  # "the well"
    sentences, types = _sample(tokens)
    tokens_of = _languages(sentences, types, tokens, strings, is_function)

    def by_spread(language: str, word: Integers, is_listed: NDArray[np.bool_]) -> NDArray[np.bool_]:
        from plsi.corpus.words.spread import borne_out  # most corpora are spared the loading of SciPy

        own = tokens_of[language]
        return borne_out(sentences[own], types[own], strings, form, word, is_listed)

    if not lists.closed:
        is_function = by_spread(tokens.language, word, is_function)
    if len(tokens_of) == 1:
        return is_function, is_noun

    # A form goes by most of its uses, each in its own language: "die" may be English or German.
    as_function = is_function[types] & tokens_of[tokens.language]
    for language in sorted(tokens_of.keys() - {tokens.language}):
        if word_lists(language).closed:
            uses = np.bincount(form[types], tokens_of[language], len(strings))
            is_listed = _in_closed_classes(language, uses, strings)[form]
        else:
            is_listed = by_spread(language, form, strings.among(stop_words(language))[form])
        as_function |= is_listed[types] & tokens_of[language]

    def mostly(of_tokens: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(form[types], of_tokens - 0.5, len(strings))[form] > 0

    return is_function | mostly(as_function), is_noun | mostly(~tokens_of[tokens.language])


def _in_closed_classes(language: str, uses: NDArray[np.number], strings: Strings) -> NDArray[np.bool_]:
    """Which strings are listed for that language, themselves or by their lemmas."""
    listed = word_lists(language).closed | word_lists(language).ambiguous
    is_listed = strings.among(listed)
    # A dictionary takes up to two seconds to load, which a few stray sentences do not deserve.
    doubtful = np.flatnonzero(strings.among(stop_words(language)) & ~is_listed & (uses > 2))
    is_listed[doubtful] = [dictionary(language)(text) in listed for text in strings.spell(doubtful)]
    return is_listed


def _with_accents(listed: frozenset[str], tokens: Tokens, strings: Strings) -> frozenset[str]:
    """And the common forms that are listed without their accents, as most Greek stop words are."""
    forms = strings.commonest(np.bincount(strings.lower[tokens.form], tokens.count), _ACCENTED)
    return listed | {form for form in strings.spell(forms) if without_accents(form) in listed}


def _sample(tokens: Tokens) -> tuple[Integers, Integers]:
    """The sentence and the type of each token, in an even sample of the sentences."""
    bounds, step = tokens.sentence_starts, 1 + len(tokens.sentence_starts) // SAMPLED
    starts, lengths = bounds[:-1:step], bounds[1::step] - bounds[:-1:step]
    return np.arange(len(starts)).repeat(lengths), tokens.stream[ranges(starts, lengths)].astype(np.int64)


def _languages(
    sentences: Integers, types: Integers, tokens: Tokens, strings: Strings, is_function: NDArray[np.bool_]
) -> dict[str, NDArray[np.bool_]]:
    """Which of those tokens each language has: a sentence goes to that with most function words in it."""
    languages = [language for language in listed_languages() if language != tokens.language]
    is_word = ~tokens.tagged(Pos.NUM, Pos.PUNCT, Pos.SYM) & ~tokens.is_name
    form = strings.lower[tokens.form]
    is_function = is_function | strings.among(function_word_hints(tokens.language))[form]
    distinct = np.unique(form[np.flatnonzero(np.bincount(types, is_word[types]))])
    id_of = dict(zip(strings.spell(distinct), distinct.tolist(), strict=True))
    hints = [[id_of[hint] for hint in id_of.keys() & function_word_hints(one)] for one in languages]

    # Only a sentence with two hints that are not of the corpus's language can be in another.
    is_hint = np.isin(form, list(chain.from_iterable(hints))) & is_word
    is_doubtful = np.bincount(sentences, (is_hint & ~is_function)[types]) >= 2
    places = np.flatnonzero(is_doubtful[sentences] & is_hint[types])
    forms, is_new = form[types[places]], ~is_function[types[places]]

    def count(matches: NDArray[np.bool_]) -> Integers:
        return np.bincount(sentences[places], matches, len(is_doubtful))

    matches = [np.isin(forms, own) for own in hints]
    votes = np.array([count(own) * (count(own & is_new) >= 2) for own in matches])
    needed = np.maximum(np.bincount(sentences, is_function[types]), DENSE * np.bincount(sentences))
    is_foreign = votes.max(axis=0, initial=0) > needed
    # Close languages share stop words. A tie goes to the one that more of the sentences are in.
    totals = votes[:, is_foreign].sum(axis=1, keepdims=True)
    winner = np.where(is_foreign, (votes + totals / (1 + totals.sum())).argmax(axis=0), -1)[sentences]
    found = {
        languages[at]: winner == at
        for at in np.unique(winner[winner >= 0]).tolist()
        if len(np.intersect1d(hints[at], forms[(winner[places] == at) & is_new])) >= LEAST_HINTS
    }
    return found | {tokens.language: ~np.any([np.zeros(len(types), bool), *found.values()], axis=0)}
