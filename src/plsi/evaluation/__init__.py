"""Score a thesaurus against WordNet, judgements or rated pairs."""

from plsi.evaluation.judged import score_judgements
from plsi.evaluation.metrics import discrimination_rate, paper_score
from plsi.evaluation.protocol import WordNetTest, half_of
from plsi.evaluation.rated import read_ratings, score_ratings
from plsi.evaluation.subject import SimilarityMatrix, Subject
from plsi.similarity.judgements import read_judgements

__all__ = [
    "SimilarityMatrix",
    "Subject",
    "WordNetTest",
    "discrimination_rate",
    "half_of",
    "paper_score",
    "read_judgements",
    "read_ratings",
    "score_judgements",
    "score_ratings",
]
