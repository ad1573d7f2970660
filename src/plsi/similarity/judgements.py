"""People's judgements of pairs: read, matched to a vocabulary and averaged."""

import os
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, real_number
from plsi.io.files import StrPath
from plsi.io.tables import Column, Row, read_table
from plsi.lexicon import Lexicon, fold

RatedPair = tuple[str, str, float]
JudgementRows = StrPath | Iterable[RatedPair | tuple[str, str]]

COLUMNS = (
    Column("headword", ("word1", "word", "head", "first")),
    Column("neighbour", ("neighbor", "word2", "synonym", "candidate", "second")),
    Column("judgement", ("judgment", "decision", "grade", "label", "rating", "score"), optional=True),
)
_VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "yes", "true"], 1.0),
    **dict.fromkeys(["near", "related"], 0.5),
    **dict.fromkeys(["reject", "rejected", "no", "false"], 0.0),
}


def _judgement(row: Row) -> float:
    cell = row["judgement"]
    if not cell and row.n_columns == 2:
        return 1
    if not cell:
        raise row.error("no judgement; a row needs headword, neighbour, judgement")
    value = _VERDICTS.get(cell.casefold(), -1.0) if cell[0].isalpha() else row.number("judgement")
    if not 0 <= value <= 1:
        raise row.error(
            f"the judgement must be a number from 0 to 1, or accept, near or reject, not {cell!r:.60}"
        )
    return value


def read_judgements(path: StrPath, encoding: str | None = None) -> list[RatedPair]:
    """The rows of a table of headword, neighbour and judgement, in order.

    A table of two columns is a dictionary, all of whose pairs are accepted.
    """
    rows = [
        (row["headword"], row["neighbour"], _judgement(row)) for row in read_table(path, COLUMNS, encoding)
    ]
    if not rows:
        raise InputError(f"{path}: has a header, but no judgements")
    return rows


def _checked(row: object) -> RatedPair:
    if isinstance(row, tuple | list) and len(row) == 2 and all(isinstance(cell, str) for cell in row):
        return row[0], row[1], 1
    if not (isinstance(row, tuple | list) and [isinstance(cell, str) for cell in row] == [True, True, False]):
        raise InputError(f"a judgement is (headword, neighbour, 1 or 0.5 or 0), not {row!r}")
    grade = int(row[2]) if isinstance(row[2], bool) else row[2]
    return row[0], row[1], real_number("a judgement", grade, 0, 1)


def judgement_rows(rows: JudgementRows | None, encoding: str | None = None) -> list[RatedPair]:
    """From a file in `encoding`, or from its rows."""
    if isinstance(rows, str | os.PathLike):
        return read_judgements(rows, encoding)
    return [] if rows is None else [_checked(row) for row in rows]


class Judgements(NamedTuple):
    """Each ordered pair once, with the mean of its grades. Words are matched as any look-up matches them."""

    pairs: list[tuple[str, str]]  # as the vocabulary spells them, or else as they first came
    positions: NDArray[np.int64]  # (pairs, 2); -1 for a word that the vocabulary lacks
    grades: NDArray[np.float64]

    @classmethod
    def of(cls, rows: JudgementRows | None, lexicon: Lexicon, encoding: str | None = None) -> "Judgements":
        """From a file in `encoding`, or from its rows."""
        unknown: dict[str, str] = {}

        def spelt(word: str, aliases: bool) -> str:
            at = lexicon.find(word, aliases=aliases)
            return unknown.setdefault(fold(word), word) if at is None else lexicon.words[at]

        votes = defaultdict(list)
        for headword, neighbour, grade in judgement_rows(rows, encoding):
            # Two forms of one word, such as "index" and "indices", stay two.
            aliases = lexicon.find(headword) != lexicon.find(neighbour)
            votes[spelt(headword, aliases), spelt(neighbour, aliases)].append(grade)
        positions = lexicon.positions(word for pair in votes for word in pair).reshape(-1, 2)
        return cls(list(votes), positions, np.array([fmean(grades) for grades in votes.values()]))

    @property
    def known(self) -> NDArray[np.bool_]:
        """Which pairs are of two words of the vocabulary."""
        return (self.positions >= 0).all(axis=1) & (self.positions[:, 0] != self.positions[:, 1])

    def unknown_words(self) -> list[str]:
        words = (word for pair in self.pairs for word in pair)
        return list(
            dict.fromkeys(word for word, at in zip(words, self.positions.flat, strict=True) if at < 0)
        )
