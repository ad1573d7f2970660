"""Score a method against people's ratings of word pairs."""

from collections.abc import Sequence

import numpy as np

from plsi.errors import InputError
from plsi.evaluation.metrics import rank_correlation
from plsi.evaluation.subject import Subject, as_pos, pair_similarities, positions
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table
from plsi.similarity.judgements import RatedPair

COLUMNS = (
    Column("word1", ("w1", "term1", "first", "headword")),
    Column("word2", ("w2", "term2", "second", "neighbour", "neighbor")),
    Column("rating", ("SimLex999", "Human (mean)", "judgement", "score", "similarity", "sim"), numeric=True),
)


def read_ratings(path: StrPath, encoding: str | None = None) -> list[RatedPair]:
    """The rows of a table of two words and a rating, such as SimLex-999 or WordSim-353."""
    rows = [(row["word1"], row["word2"], row.number("rating")) for row in read_table(path, COLUMNS, encoding)]
    if not rows:
        raise InputError(f"{path}: has a header, but no pairs")
    return rows


def score_ratings(subject: Subject, pairs: Sequence[RatedPair], pos: str | None = None) -> dict[str, float]:
    """Spearman's correlation between ratings and similarities, over the pairs that the subject covers."""
    subject = as_pos(subject, pos) if pos else subject
    where = positions(subject, (word for pair in pairs for word in pair[:2])).reshape(-1, 2)
    covered = (where >= 0).all(axis=1)
    ratings = np.array([pair[2] for pair in pairs])
    return {
        "spearman": rank_correlation(ratings[covered], pair_similarities(subject, where[covered])),
        "pairs": len(pairs),
        "pairs_covered": int(covered.sum()),
    }
