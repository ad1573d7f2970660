"""Notice text that is plainly not in the chosen language."""

import math
from collections.abc import Iterator
from statistics import mode
from unicodedata import category

from plsi.errors import import_extra

LONG_ENOUGH = 200  # bytes for a paragraph to be judged alone; shorter ones are judged together
SAMPLE = 2000  # characters
# The lead in log-likelihood that another language needs, over the square root of the bytes in the distinct
# words. English names and figures reach 4; one short German sentence, 6; a paragraph, 15 and more.
MARGIN = 5.0
# Text is plainly English if this share of its words are of those, which no other language has.
PLAINLY_ENGLISH, _ONLY_ENGLISH = 0.06, {"the", "and", "with", "from", "that", "how", "what", "why", "you"}
VOTES = 9
NO_LANGUAGE = "zxx"
_CODES = {"nb": "no"}
# The model takes much standard Chinese and Arabic for one of their spoken varieties.
_WRITTEN_AS = {"yue": "zh", "wuu": "zh", "ary": "ar", "arz": "ar"}


class LanguageCheck:
    def __init__(self, lang: str, extra: str) -> None:
        self._rank = import_extra("py3langid", extra).rank
        self._lang = _CODES.get(lang, lang.partition("-")[0])
        self._known = self._lang in dict(self._rank("the first call loads the model"))

    def other_language(self, text: str, margin: float = MARGIN) -> str | None:
        """The code of the language of `text`, if it is plainly another one."""
        sample = text[:SAMPLE].lower()
        letters = sum(category(one)[0] in "LM" for one in sample)  # with vowel signs, which are marks
        if not self._known or 2 * letters < len(sample):  # tables have no language
            return None
        ranking = self._rank(sample)
        best, score = ranking[0]
        best = best if self._lang in _WRITTEN_AS else _WRITTEN_AS.get(best, best)
        lead = score - dict(ranking)[self._lang]
        size = len(" ".join(set(sample.split())).encode())
        return best if lead > margin * math.sqrt(size) and best not in (NO_LANGUAGE, self._lang) else None

    def foreign(self, paragraphs: list[str]) -> Iterator[str | None]:
        """For each paragraph of a document, the other language that it is in, or None."""
        short = " ".join(one for one in paragraphs if len(one.encode()) < LONG_ENOUGH)
        of_short = self.other_language(short) if short else None
        for paragraph in paragraphs:
            if len(paragraph.encode()) >= LONG_ENOUGH:
                yield self.other_language(paragraph)
            else:  # its neighbours may tip the scales, but do not take a paragraph of our language with them
                yield of_short if of_short and self.other_language(paragraph, 0) else None


def language_of(text: str) -> str:
    """English, unless most of the text is plainly in another language."""
    words = text.lower().split()
    if sum(word in _ONLY_ENGLISH for word in words) > PLAINLY_ENGLISH * len(
        words
    ):  # the model is slow to load
        return "en"
    check = LanguageCheck("en", "")
    step = max(SAMPLE, len(text) // VOTES)
    return mode(check.other_language(text[at : at + SAMPLE]) or "en" for at in range(0, len(text) or 1, step))
