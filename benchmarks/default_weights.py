"""Fit the default recipe's weights to WordNet, on half 0 of the headwords.

    python -m benchmarks.default_weights PARSED PARSED/brown PARSED/reuters

prints the WEIGHTS of plsi/thesaurus/default/blend.py. The first corpus counts twice.
"""

import argparse
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from plsi.corpus import Corpus, count
from plsi.evaluation import WordNetTest
from plsi.lexicon import Lexicon
from plsi.runtime.threads import resolve_threads
from plsi.thesaurus.default import blend
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.recipe import Default
from plsi.thesaurus.dense import DenseScorer
from plsi.thesaurus.recipe import Job

TEXT_SIGNALS = ("frames", "windows", "company")


def candidates_of(corpus) -> list[str]:
    """The protocol's words: single nouns with 15 or more occurrences in verb-case contexts."""
    return count(corpus, kinds=["verb"], terms=False).threshold(15, 0).words


@dataclass
class Lesson:
    """One corpus: its signals, and WordNet's grades for the pairs of its headwords of half 0."""

    pairs: Pairs
    signals: dict
    in_text: np.ndarray
    vectors: np.ndarray
    graded: np.ndarray  # positions among the pairs, headword by headword
    sizes: np.ndarray  # of each headword's share of those
    grades: np.ndarray

    @classmethod
    def of(cls, material, comparison, test: WordNetTest) -> "Lesson":
        pairs, lexicon = comparison.pairs, Lexicon(material.counts.words)
        found = np.array([-1 if (at := lexicon.find(word)) is None else at for word in test.candidates])
        known = np.flatnonzero(found >= 0)
        headwords = np.intersect1d(test.headwords, known)
        numbers = np.arange(1, len(pairs) + 1)
        table = pairs.matrix(numbers, numbers)[found[headwords]][:, found[known]]
        sizes = np.diff(table.indptr)
        grades = test.gold.grades(headwords.repeat(sizes), known[table.indices])
        return cls(
            pairs, comparison.signals, material.in_text(), comparison.vectors, table.data - 1, sizes, grades
        )

    def columns(self, signals: dict, names: list[str]) -> np.ndarray:
        return np.column_stack([signals[name][self.graded] for name in names]).astype(np.float64)


def _ranking(lessons: list[Lesson], tables: list[np.ndarray]) -> np.ndarray:
    """Newton's method on a softmax over each headword's pairs, aimed at its synonyms and near words."""
    weights = np.zeros(tables[0].shape[1])
    ridge = np.diag(tables[0].var(axis=0))
    for _ in range(40):
        gradient, curvature = ridge @ weights, ridge.copy()
        for share, lesson, table in zip([2, *[1] * len(lessons)], lessons, tables, strict=False):
            rows, target = np.arange(len(lesson.sizes)).repeat(lesson.sizes), lesson.grades**1.5
            mass, p = np.bincount(rows, target), np.exp(table @ weights)
            p /= np.bincount(rows, p)[rows]
            means = sparse.csr_array((p, (rows, np.arange(len(p))))) @ table
            gradient += share * (p * mass[rows] - target) @ table
            curvature += share * ((table.T * p * mass[rows]) @ table - (means.T * mass) @ means)
        step = np.linalg.solve(curvature, gradient)
        weights -= step / max(1, np.abs(tables[0] @ step).max() / 3)
        if np.abs(tables[0] @ step).max() < 1e-3:
            break
    return weights


def _curve(x: np.ndarray, target: np.ndarray) -> tuple[float, float]:
    """The slope and intercept of a logistic regression."""
    table, weights = np.column_stack([x - x.mean(), np.ones(len(x))]), np.array([0.0, -3.0])
    for _ in range(30):
        p = expit(table @ weights)
        step = np.linalg.solve((table.T * p * (1 - p)) @ table, (p - target) @ table)
        weights -= step / max(1, np.abs(table @ step).max() / 3)
    return float(weights[0]), float(weights[1] - weights[0] * x.mean())


def _weigh(lessons: list[Lesson], signals: list[dict], names: list[str]) -> dict[str, float]:
    """Weights that rank well, scaled so that the logistic of their sum is the expected grade."""
    tables = [lesson.columns(one, names) for lesson, one in zip(lessons, signals, strict=True)]
    weights = _ranking(lessons, tables)
    slope, base = _curve(np.vstack(tables) @ weights, np.concatenate([lesson.grades for lesson in lessons]))
    return {
        name: round(float(w), 3) for name, w in zip([*names, "base"], [*slope * weights, base], strict=True)
    }


def fit_weights(lessons: list[Lesson], n_threads: int, without: tuple[str, ...] = ()) -> blend.Weights:
    """Signals whose names begin with one of `without` get no weight."""

    def weigh(signals: list[dict], *barred: str) -> dict[str, float]:
        return _weigh(
            lessons, signals, [name for name in signals[0] if not name.startswith(without + barred)]
        )

    first = [lesson.signals for lesson in lessons]
    weights = blend.WEIGHTS._replace(with_text=weigh(first), without_text=weigh(first, *TEXT_SIGNALS))
    second, cosines = [], []
    for lesson in lessons:
        odds = blend.first_pass(lesson.pairs, lesson.signals, lesson.in_text, weights)
        around = blend.circles(lesson.pairs, odds)
        second.append(blend.second_pass(lesson.pairs, lesson.signals, odds, around, n_threads))
        ends = lesson.pairs.first[lesson.graded], lesson.pairs.second[lesson.graded]
        cosines.append(DenseScorer.of([around @ lesson.vectors]).pairs(*ends, n_threads))
    curve = _curve(np.concatenate(cosines), np.concatenate([lesson.grades for lesson in lessons]))
    return weights._replace(final=weigh(second), distant=(round(curve[0], 3), round(curve[1], 3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    recipe, n_threads, lessons = Default(), resolve_threads(None), []
    for corpus in parser.parse_args().corpora:
        job = Job(Corpus(corpus), 0, n_threads, False)
        material = recipe.gather(job)
        test = WordNetTest(candidates_of(corpus), half=0)
        lessons.append(Lesson.of(material, recipe.compare(material, job), test))
    print(f"WEIGHTS = {fit_weights(lessons, n_threads)}")


if __name__ == "__main__":
    main()
