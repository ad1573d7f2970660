"""What the package needs to know of writing systems."""

import re
import unicodedata
from collections.abc import Iterable

# Scripts that put no space between words, for a regular expression's [...]: Thai and Lao, Burmese, Khmer,
# kana, ideographs, and their punctuation and wide forms.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f"
    "\U00020000-\U0003ffff"
)
UNSPACED_LANGUAGES = ("ja", "km", "lo", "my", "th", "zh")
# Runs that are longer than nearly any word: of ideographs and kana, or of the alphabets of UNSPACED.
CLAUSE = re.compile("[\u3040-\u30ff\u3400-\u9fff]{6}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{16}")
UNSPACED_LETTER = re.compile(f"(?=\\w)[{UNSPACED}]")
_ORNAMENTS = re.compile("[\u0640\u064b-\u0652]")  # of Arabic: stretching, and the optional vowel signs
_SHAPED = re.compile("[\ufb00-\uffef]")  # ligatures, Arabic letters by their place, wide forms
_TURKISH = re.compile("[ıİğĞşŞ\u0307]")
_DOTLESS = re.compile("I(?![aeiouAEIOU\u0307])")  # Turkish has no vowel after ı; the Romanian Iaşi has


def lower_case(word: str) -> str:
    """As `str.lower`, but İ gives i, and I gives ı in a word whose other letters show it to be Turkish."""
    if word.isascii() or not _TURKISH.search(word):
        return word.lower()
    return _DOTLESS.sub("ı", word).lower().replace("i\u0307", "i")


def plain_form(word: str) -> str:
    """One spelling for all that differ only in how their letters are drawn or encoded."""
    normal = unicodedata.normalize("NFKC" if _SHAPED.search(word) else "NFC", word)
    return _ORNAMENTS.sub("", normal).strip() or word


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(one for one in unicodedata.normalize("NFD", text) if not unicodedata.combining(one))


def is_uncut(runs: Iterable[tuple[str, int]]) -> bool:
    """Whether text in an unspaced script has yet to be cut into words. Each run comes with its uses."""
    in_clauses = in_all = 0
    for run, uses in runs:
        if UNSPACED_LETTER.search(run):
            in_all += uses * len(run)
            in_clauses += uses * len(run) * bool(CLAUSE.search(run))
    return 3 * in_clauses > in_all


def is_short(word: str) -> bool:
    """Whether it has at most three letters, or one sign of a script such as Chinese or Korean."""
    return len(word) <= (1 if word >= "\u3000" else 3)
