"""What the package needs to know of writing systems."""

import re

# Scripts that put no space between words, for a regular expression's [...]: Thai and Lao, Burmese, Khmer,
# kana, ideographs, and their punctuation and wide forms.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f"
    "\U00020000-\U0003ffff"
)
UNSPACED_LANGUAGES = ("ja", "km", "lo", "my", "th", "zh")
_TURKISH = re.compile("[ıİğĞşŞ\u0307]")
_DOTLESS = re.compile("I(?![aeiouAEIOU\u0307])")  # Turkish has no vowel after ı; the Romanian Iaşi has


def lower_case(word: str) -> str:
    """As `str.lower`, but İ gives i, and I gives ı in a word whose other letters show it to be Turkish."""
    if word.isascii() or not _TURKISH.search(word):
        return word.lower()
    return _DOTLESS.sub("ı", word).lower().replace("i\u0307", "i")
