"""The paper's score and discrimination rate, from people's judgements of neighbours."""

import numpy as np

from plsi.evaluation.metrics import TOP, discrimination_rate, paper_score
from plsi.evaluation.subject import Subject, lexicon_of, pair_similarities
from plsi.similarity.judgements import JudgementRows, Judgements


def score_judgements(subject: Subject, judgements: JudgementRows) -> dict[str, float]:
    """Score the top 20 of each judged headword. Several judgements of one pair are averaged.

    `score` weighs only the judged neighbours, and `score_unjudged_as_0` all of them.
    `disc` sets the pairs judged above 0.5 against those judged below it.
    """
    judged_pairs = Judgements.of(judgements, lexicon_of(subject))
    pairs, grades, covered = judged_pairs.positions, judged_pairs.grades, judged_pairs.known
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
        "headwords": len({headword for headword, _ in judged_pairs.pairs}),
        "headwords_covered": len(headwords),
        "headwords_scored": int(scored.sum()),
        "neighbours": int((ids >= 0).sum()),
        "neighbours_judged": int(judged.sum()),
        "pairs": len(pairs),
        "pairs_covered": int(covered.sum()),
    }
