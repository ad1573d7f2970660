"""Score a method against people's ratings of word pairs."""

from collections.abc import Sequence

import numpy as np

from plsi.evaluation.metrics import rank_correlation
from plsi.evaluation.subject import Subject, pair_similarities, positions

RatedPair = tuple[str, str, float]


def score_ratings(subject: Subject, pairs: Sequence[RatedPair]) -> dict[str, float]:
    """Spearman's correlation between ratings and similarities, over the pairs that the subject covers."""
    where = positions(subject, (word for pair in pairs for word in pair[:2])).reshape(-1, 2)
    covered = (where >= 0).all(axis=1)
    ratings = np.array([pair[2] for pair in pairs])
    return {
        "spearman": rank_correlation(ratings[covered], pair_similarities(subject, where[covered])),
        "pairs": len(pairs),
        "pairs_covered": int(covered.sum()),
    }
