"""Whether a row of a table is like the rows below it, or names their columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from plsi.scripts import UNSPACED

PROSE = 3  # words to a cell
SURE = 2  # the evidence that settles a doubt; one weak sign gives 1
_COLUMNS = 64  # more would add no evidence, and a table of counts has thousands
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<!\S)\W?[^\W\d]\S*")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_NO_VALUE = re.compile(r"\W*|#.*|nan?|n/a|none|null|-?inf\w*", re.IGNORECASE)
_SENTENCE_ENDS = (".", "!", "。", "！", "।")


def n_words(text: str) -> int:
    return len(_WORD.findall(text, 0, 10_000))


def is_prose(texts: Collection[str]) -> bool:
    return sum(map(n_words, texts)) >= PROSE * len(texts) > 0


def _kind(cell: str) -> str:
    """A date is a number, or a code if its month is spelt out."""
    if len(cell) > 40 or not _DIGIT.search(cell):
        return "words"
    return "code" if _LETTER.search(cell) else "number"


class Sample(NamedTuple):
    """The first filled cells of one column."""

    cells: Counter[str]
    kinds: set[str]
    has_gaps: bool

    @property
    def is_typed(self) -> bool:
        """Whether it holds numbers or codes, among which a name stands out."""
        return bool(self.kinds) and "words" not in self.kinds

    def fit(self, cell: str) -> int:
        """1 if the cell plainly belongs in this column, -1 if it plainly does not, and 0 otherwise."""
        if _NO_VALUE.fullmatch(cell):
            return 0
        if self.is_typed and _kind(cell) not in self.kinds:
            return 0 if " " in cell and _DIGIT.search(cell) else -1  # "about 7" is an answer
        return int(self.is_typed or cell in self.cells)

    def names_prose(self, cell: str) -> int:
        """The evidence that `cell` is the name of this column of prose; negative if it is a text."""

        def share(ends: tuple[str, ...]) -> float:
            return sum(text.endswith(ends) for text in self.cells) / len(self.cells)

        if cell.endswith(_SENTENCE_ENDS):
            return -SURE if share(_SENTENCE_ENDS) > 0.5 else 0
        if cell.endswith(("?", ":")):  # a survey's columns are named by its questions
            return 0 if share(("?", ":")) else SURE
        length = n_words(cell)
        return 1 if 20 * sum(n_words(text) <= length for text in self.cells) < len(self.cells) else -1


def samples_of(rows: Sequence[list[str]]) -> list[Sample]:
    samples = []
    for column in islice(zip_longest(*rows, fillvalue=""), _COLUMNS):
        cells = Counter(cell for cell in map(str.strip, column) if not _NO_VALUE.fullmatch(cell))
        samples.append(Sample(cells, set(map(_kind, cells)), cells.total() < len(column)))
    return samples


def fits(row: list[str], samples: list[Sample]) -> list[int]:
    return [sample.fit(cell.strip()) for cell, sample in zip(row, samples, strict=False)]


def header_evidence(row: list[str], below: Sequence[list[str]], usual_names: Collection[str] = ()) -> int:
    """`SURE` or more for a header, `-SURE` or less for a row of data, and between them a doubt."""
    samples = samples_of(below or [[""] * len(row)])
    prose = [is_prose(sample.cells) and not sample.is_typed for sample in samples]
    signs = []
    for at, (cell, sample) in enumerate(zip(map(str.strip, row), samples, strict=False)):
        if fit := sample.fit(cell):
            signs.append(-SURE * fit)
        elif not cell:  # pandas leaves its index unnamed
            signs.append(2 * SURE * (at == 0 and sample.is_typed and not sample.has_gaps))
        elif cell.casefold().rpartition("_")[2].removesuffix("s") in usual_names:
            signs.append(SURE)
        elif prose[at]:
            signs.append(sample.names_prose(cell))
        elif any(prose) and 1 not in sample.cells.values():  # a label would recur
            signs.append(1)
    # Years may head numbers, so a row is surely data only if nothing in it looks like a name.
    return max(sum(signs), 0) if max(signs, default=0) > 0 else sum(signs)


def is_further_header(row: list[str], samples: list[Sample]) -> bool:
    """Whether a row under the header has words above numbers, or gaps where no other row has one."""
    found = fits(row, samples)
    pairs = zip(row, samples, strict=False)
    gaps = sum(not cell and sample.is_typed and not sample.has_gaps for cell, sample in pairs)
    return any(row) and 1 not in found and found.count(-1) + gaps >= 2
