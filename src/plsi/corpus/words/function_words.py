"""Tell the function words of a corpus, in each of its languages.

Some languages have a list of their closed classes. For the others there are lists of stop words, which also
hold such words as "money" and "water". Those are only a hint, which the spread of a word must bear out.
"""

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.languages import stop_words, word_lists
from plsi.corpus.words.mixed import languages_of
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagging import follows_determiners
from plsi.matrix.rows import Integers, ranges

SAMPLED = 10_000  # sentences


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

    is_function = among(lists.closed or stop_words(tokens.language))
    if lists.ambiguous:
        is_ambiguous, is_nominal = among(lists.ambiguous), follows_determiners(tokens, strings)
        is_tagged_noun = tokens.tagged(Pos.NOUN, Pos.PROPN) & (tokens.language == "en")
        is_function |= is_ambiguous & ~is_nominal & ~is_tagged_noun
        is_noun = is_ambiguous & is_nominal & tokens.tagged(Pos.AUX, Pos.PART, Pos.ADV)  # "the well"
    sentences, types = _sample(tokens)
    tokens_of = languages_of(sentences, types, tokens, strings, is_function)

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
    # Only in the corpus's own language is "c'est" cut into two tokens.
    elided = [one + other for one in listed if one.endswith(("'", "’")) for other in listed]
    is_listed = strings.among([*listed, *elided])
    # A dictionary takes up to two seconds to load, which a few stray sentences do not deserve.
    doubtful = np.flatnonzero(strings.among(stop_words(language)) & ~is_listed & (uses > 2))
    is_listed[doubtful] = [dictionary(language)(text) in listed for text in strings.spell(doubtful)]
    return is_listed


def _sample(tokens: Tokens) -> tuple[Integers, Integers]:
    """The sentence and the type of each token, in an even sample of the sentences."""
    bounds, step = tokens.sentence_starts, 1 + len(tokens.sentence_starts) // SAMPLED
    starts, lengths = bounds[:-1:step], bounds[1::step] - bounds[:-1:step]
    return np.arange(len(starts)).repeat(lengths), tokens.stream[ranges(starts, lengths)].astype(np.int64)
