"""The paper's score and discrimination rate, from people's judgements of neighbours."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from plsi.errors import InputError
from plsi.evaluation.metrics import TOP, discrimination_rate, paper_score
from plsi.evaluation.subject import RatedPair, Subject, as_subject, pair_similarities, positions
from plsi.io.files import StrPath
from plsi.io.tables import Column, Row, read_table
from plsi.lexicon import fold

if TYPE_CHECKING:
    from plsi.network import Network

COLUMNS = (
    Column("headword", ("word1", "word", "head", "first")),
    Column("neighbour", ("neighbor", "word2", "synonym", "candidate", "second")),
    Column("judgement", ("judgment", "decision", "grade", "label", "rating", "score")),
)
_VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "yes", "true"], 1.0),
    **dict.fromkeys(["near", "related"], 0.5),
    **dict.fromkeys(["reject", "rejected", "no", "false"], 0.0),
}


def _judgement(row: Row) -> float:
    cell = row["judgement"]
    value = _VERDICTS.get(cell.casefold(), -1.0) if cell[0].isalpha() else row.number("judgement")
    if not 0 <= value <= 1:
        raise row.error(
            f"the judgement must be a number from 0 to 1, or accept, near or reject, not {cell!r:.60}"
        )
    return value


def read_judgements(path: StrPath, encoding: str | None = None) -> list[RatedPair]:
    """The rows of a table of headword, neighbour and judgement, in order."""
    rows = [
        (row["headword"], row["neighbour"], _judgement(row)) for row in read_table(path, COLUMNS, encoding)
    ]
    if not rows:
        raise InputError(f"{path}: has a header, but no judgements")
    return rows


def score_judgements(subject: "Subject | Network", judgements: Iterable[RatedPair]) -> dict[str, float]:
    """Score the top 20 of each judged headword. Several judgements of one pair are averaged.

    `score` weighs only the judged neighbours, and `score_unjudged_as_0` all of them.
    `disc` sets the pairs judged above 0.5 against those judged below it.
    """
    subject = as_subject(subject)
    votes = defaultdict(list)
    for headword, neighbour, value in judgements:
        votes[fold(headword), fold(neighbour)].append(value)
    grades = np.array([fmean(values) for values in votes.values()])
    pairs = positions(subject, (word for pair in votes for word in pair)).reshape(-1, 2)
    covered = (pairs >= 0).all(axis=1)
    similarities = pair_similarities(subject, pairs)

    headwords = np.unique(pairs[pairs[:, 0] >= 0, 0])
    ids, scores = subject.neighbours(TOP, rows=headwords)
    grade_of = dict(zip(map(tuple, pairs[covered].tolist()), grades[covered], strict=True))
    found = np.array([grade_of.get(pair, np.nan) for pair in np.broadcast(headwords[:, None], ids)]).reshape(
        ids.shape
    )
    judged, found = ~np.isnan(found), np.nan_to_num(found)
    scored = judged.any(axis=1)
    return {
        "score": paper_score((scores * judged)[scored], found[scored]),
        "score_unjudged_as_0": paper_score(scores, found),
        "disc": discrimination_rate(
            similarities[covered & (grades > 0.5)], similarities[covered & (grades < 0.5)]
        ),
        "headwords": len({headword for headword, _ in votes}),
        "headwords_covered": len(headwords),
        "headwords_scored": int(scored.sum()),
        "neighbours": int((ids >= 0).sum()),
        "neighbours_judged": int(judged.sum()),
        "pairs": len(pairs),
        "pairs_covered": int(covered.sum()),
    }
