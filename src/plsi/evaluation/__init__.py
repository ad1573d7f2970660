"""Score a thesaurus against WordNet, judgements or rated pairs (docs/evaluation.md)."""

from plsi.evaluation.metrics import discrimination_rate, paper_score
from plsi.evaluation.protocol import WordNetTest, half_of
from plsi.evaluation.rated import score_ratings
from plsi.evaluation.subject import SimilarityMatrix, Subject

__all__ = [
    "SimilarityMatrix",
    "Subject",
    "WordNetTest",
    "discrimination_rate",
    "half_of",
    "paper_score",
    "score_ratings",
]
