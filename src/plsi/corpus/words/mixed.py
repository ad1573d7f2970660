"""Tell which language each sentence is in, by its function words."""

from itertools import chain
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.language import SAMPLE, LanguageCheck
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.languages import function_word_hints, listed_languages
from plsi.corpus.words.strings import Strings
from plsi.matrix.rows import Integers

DENSE = 0.15  # of a sentence's tokens, at least, are function words of its language
LEAST_HINTS = 5  # distinct function words show that the corpus may have another language
LEAST_SHARE = 0.001  # of the tokens; less can lead no result, and is not worth loading the language model


def languages_of(
    sentences: Integers, types: Integers, tokens: Tokens, strings: Strings, is_function: NDArray[np.bool_]
) -> dict[str, NDArray[np.bool_]]:
    """Which of those tokens each language has. `is_function` marks the function words of the corpus's own."""
    form = strings.lower[tokens.form]
    is_function = is_function | strings.among(function_word_hints(tokens.language))[form]
    n_own = np.bincount(sentences, is_function[types])
    hints = _hints(types, tokens, strings)

    # A hint is new if it is neither of the corpus's language, nor a letter as in a formula.
    is_hint = np.isin(form, list(chain.from_iterable(hints.values()))) & ~tokens.is_name
    is_new = is_hint & ~is_function & ~strings.among(ascii_lowercase)[form]

    def votes(languages: list[str], at: Integers) -> Integers:
        """How many hints of each language each sentence has, among the tokens at those places."""
        forms = form[types[at]]
        counts = [np.bincount(sentences[at], np.isin(forms, hints[one]), len(n_own)) for one in languages]
        return np.array(counts)

    # The sentences that are plainly in another language show which languages there are.
    is_doubtful = np.bincount(sentences, is_new[types]) >= 2
    languages, places = list(hints), np.flatnonzero(is_doubtful[sentences] & is_hint[types])
    plain = votes(languages, places) * (votes(languages, places[is_new[types[places]]]) >= 2)
    winner = _winners(plain, np.maximum(n_own, DENSE * np.bincount(sentences)))[sentences]

    def is_borne_out(at: int) -> bool:
        """The language model has the last word, since "air", "bank" and "china" are stop words of Malay."""
        own = types[winner == at]
        n_hints = len(np.intersect1d(hints[languages[at]], form[own[is_new[own]]]))
        if n_hints < LEAST_HINTS or len(own) < LEAST_SHARE * len(types):
            return False
        text = " ".join(strings.spell(form[own[:SAMPLE]]))
        return bool(LanguageCheck(tokens.language, "").other_language(text, margin=0))

    found = [languages[at] for at in np.unique(winner[winner >= 0]).tolist() if is_borne_out(at)]
    if not found:
        return {tokens.language: np.ones(len(types), bool)}
    winner = _winners(votes(found, np.flatnonzero(is_hint[types])), n_own)[sentences]
    return {language: winner == at for at, language in enumerate([tokens.language, *found], -1)}


def _hints(types: Integers, tokens: Tokens, strings: Strings) -> dict[str, list[int]]:
    """For each other language, the strings of these types that are among its function words."""
    is_word = ~tokens.tagged(Pos.NUM, Pos.PUNCT, Pos.SYM) & ~tokens.is_name
    distinct = np.unique(strings.lower[tokens.form[types[is_word[types]]]])
    id_of = dict(zip(strings.spell(distinct), distinct.tolist(), strict=True))
    return {
        language: [id_of[hint] for hint in id_of.keys() & function_word_hints(language)]
        for language in listed_languages()
        if language != tokens.language
    }


def _winners(votes: Integers, needed: NDArray[np.number]) -> Integers:
    """The language with most votes in each sentence, or -1 if it has no more than are `needed`."""
    is_won = votes.max(axis=0) > needed
    # Close languages share function words. A tie goes to the one that more of the sentences are in.
    totals = votes[:, is_won].sum(axis=1, keepdims=True)
    return np.where(is_won, (votes + totals / (1 + totals.sum())).argmax(axis=0), -1)
