"""The result of a sweep over k."""

from collections.abc import Iterable
from typing import Any, NamedTuple

# What each score answers, as the command line and the page say it.
QUESTIONS = {
    "perplexity": "How well are held-out tokens predicted? Lower is better, and on text a larger k wins.",
    "coherence": "Do the ten likeliest columns of a class occur in the same rows? It runs from -1 to 1.",
    "stability": "Does another seed find the same classes? It runs from 0 to 1.",
}


class Score(NamedTuple):
    """How the fits with one number of classes did, on average over their seeds.

    Attributes:
        k: the number of classes.
        perplexity: that of the held-out tokens. Lower is better. Go by it if the model is to predict or
            to smooth. On real text it keeps falling up to a k far beyond what anybody would read.
        coherence: how often the ten likeliest columns of a class occur in the same rows, as normalised
            pointwise mutual information: -1 is never, 0 is by chance, and 1 is always. Go by it if people
            are to read the classes.
        stability: the probability that a class has in common with its partner under another seed, from 0
            to 1. Go by it if you draw conclusions from single classes. It is None after a single run.
        seconds: the time of one fit.
        beta: the inverse temperature that was given or chosen.
        distinct: how many of the classes are no copies of others, in the run that had the fewest.
    """

    k: int
    perplexity: float
    coherence: float
    stability: float | None
    seconds: float
    beta: float
    distinct: int


class Sweep(list[Score]):
    """What `plsi.sweep` returns: a list with a `Score` for each k, which prints as a table."""

    kind = "sweep"

    @classmethod
    def from_json(cls, rows: Iterable[list[Any]]) -> "Sweep":
        sweep = cls(Score(*row) for row in rows)
        sweep.table()  # This fails unless all the values are numbers of the right kind.
        if not all(abs(value) < 1e30 for score in sweep for value in score if value is not None):
            raise ValueError("a score of the sweep is out of range")
        return sweep

    def table(self) -> list[list[str]]:
        """The cells that are printed, with the header as the first row."""
        formats = "d", ".2f", ".3f", ".3f", ".2f", ".3f", "d"
        cells = [
            [
                "-" if value is None else format(value, spec)
                for value, spec in zip(score, formats, strict=True)
            ]
            for score in self
        ]
        return [list(Score._fields), *cells]

    def __repr__(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in table)
