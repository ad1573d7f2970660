"""The words that a search must never expand, or be expanded to."""

from collections.abc import Callable
from string import ascii_lowercase

from plsi.corpus.words.languages import stop_words, word_lists
from plsi.scripts import is_short, lower_case


def function_word_test(language: str | None) -> Callable[[str], bool]:
    """Whether a word, in any letter case, is a function word or a lone letter; or a phrase has only those."""
    code = (language or "en").partition("-")[0].lower()
    closed = {*map(lower_case, word_lists(code).closed | word_lists(code).ambiguous), *ascii_lowercase}
    hinted = set() if word_lists(code).closed else set(map(lower_case, stop_words(code)))

    def is_function_word(word: str) -> bool:
        # Lists of stop words hold content words too, but hardly short ones. Keywords are written in capitals.
        return lower_case(word) in closed or (
            lower_case(word) in hinted and (is_short(word) or word.isupper())
        )

    return lambda phrase: all(map(is_function_word, phrase.split()))
