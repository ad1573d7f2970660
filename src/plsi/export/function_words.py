"""The words that a search must never expand, or be expanded to."""

from collections.abc import Callable
from string import ascii_lowercase

from plsi.corpus.words.languages import word_lists
from plsi.scripts import lower_case


def function_word_test(language: str | None) -> Callable[[str], bool]:
    """Whether a word, in any letter case, is a function word or a lone letter; or a phrase has only those."""
    code = (language or "en").partition("-")[0].lower()
    listed = word_lists(code).closed | word_lists(code).ambiguous
    if not listed:
        from plsi.corpus.words.usage import stop_words  # it loads the kernels that count

        listed = stop_words(code)
    known = {*map(lower_case, listed), *ascii_lowercase}
    return lambda phrase: known.issuperset(lower_case(phrase).split())
