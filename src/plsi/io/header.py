"""Whether a row of a table is like the rows below it, or names their columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice, zip_longest

from plsi.scripts import UNSPACED

STRONG = 2  # the weight of a strong sign; a weak one has 1
_PROSE = 3  # words to a cell
_LONGEST_NAME = 10  # words, unless it is a question
_RARE = 0.05
_COLUMNS = 1000  # A survey has hundreds, but a table of counts has too many to look at.
_USUAL_NAME = re.compile(
    r"""([^\W_]+[ _])? (text|body|content|comment|review|message|abstract|sentence|tweet|document|description
    |feedback|answer|response|question|title|headline|summary|note) s?:?""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<!\S)\W?[^\W\d]\S*")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_NO_VALUE = re.compile(r"\W*|#.*|nan?|n/a|none|null|-?inf\w*", re.IGNORECASE)


def n_words(text: str) -> int:
    return len(_WORD.findall(text, 0, 10_000))


def is_prose(texts: Collection[str]) -> bool:
    return sum(map(n_words, texts)) >= _PROSE * len(texts) > 0


def is_usual_name(name: str) -> bool:
    """For a column of texts, as "Review" and "customer_comments" are."""
    return bool(_USUAL_NAME.fullmatch(name))


def _kind(cell: str) -> str:
    """A date is a number, or a code if its month is spelt out."""
    if len(cell) > 40 or not _DIGIT.search(cell):
        return "words"
    return "code" if _LETTER.search(cell) else "number"


def _shape(text: str) -> str:
    if text.endswith(("?", ":", "？")):
        return "question"
    length = n_words(text)
    if text.endswith((".", "!", "。", "！", "।")) or length > _LONGEST_NAME:
        return "sentence"
    return "phrase" if " " in text or length > 2 else "word"


class Sample:
    """The first cells of one column. The sign of a cell is positive for a name, and negative for data."""

    def __init__(self, column: Sequence[str]) -> None:
        counts = Counter(map(str.strip, column))
        self.cells = Counter({cell: n for cell, n in counts.items() if not _NO_VALUE.fullmatch(cell)})
        self.has_gaps = self.cells.total() < len(column)
        self.kinds = set(map(_kind, self.cells))
        self.is_typed = bool(self.kinds) and "words" not in self.kinds
        self.is_prose = not self.is_typed and is_prose(self.cells)

    def strong_sign(self, cell: str) -> int:
        """A word stands out above numbers or codes. A value that fits them, or comes again, is data."""
        if _NO_VALUE.fullmatch(cell):
            return 0
        if self.is_typed and _kind(cell) not in self.kinds:
            return 0 if " " in cell and _DIGIT.search(cell) else STRONG  # "about 7" is an answer.
        return -STRONG if self.is_typed or cell in self.cells else 0

    def weak_sign(self, cell: str) -> int:
        """A cell that has no strong sign may still be of a sort that is rare in its column, or common."""
        if not cell:
            return int(self.is_typed and not self.has_gaps)
        if not self.is_prose:
            # The share of labels that occur once is the chance of a new one (Good and Turing).
            return int(list(self.cells.values()).count(1) + 1 < _RARE * self.cells.total())
        shape = _shape(cell)
        n_alike = sum(n for text, n in self.cells.items() if _shape(text) == shape)
        if n_alike < _RARE * self.cells.total():
            return int(shape in ("word", "question"))
        return -int(shape == "sentence")


def samples_of(rows: Sequence[list[str]]) -> list[Sample]:
    return list(map(Sample, islice(zip_longest(*rows, fillvalue=""), _COLUMNS)))


def strong_signs(row: list[str], samples: list[Sample]) -> list[int]:
    return [sample.strong_sign(cell.strip()) for cell, sample in zip(row, samples, strict=False)]


def header_evidence(row: list[str], below: Sequence[list[str]], of_texts: bool) -> int:
    """Positive for a header, negative for a row of data, and 0 in doubt."""
    samples = samples_of(below or [[""] * len(row)])
    signs = strong_signs(row, samples)
    has_prose = any(sample.is_prose for sample in samples)
    for at, (cell, sample) in enumerate(zip(map(str.strip, row), samples, strict=False)):
        if of_texts and not signs[at]:
            signs[at] = STRONG if is_usual_name(cell) else has_prose * sample.weak_sign(cell)
    # Years may head numbers, so a row is surely data only if nothing in it looks like a name.
    return max(sum(signs), 0) if max(signs, default=0) > 0 else sum(signs)
