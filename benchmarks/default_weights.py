"""Fit the default recipe's weights to WordNet, on half 0 of the headwords.

    python -m benchmarks.default_weights PARSED PARSED/brown PARSED/reuters

prints the WEIGHTS of plsi/thesaurus.ranker.py. The first corpus counts twice.
"""

import argparse
from dataclasses import dataclass

import numpy as np
from plsi.thesaurus.default import blend
from scipy.optimize import minimize
from scipy.special import expit

from plsi.corpus import Corpus, count
from plsi.evaluation import WordNetTest
from plsi.evaluation.metrics import TOP
from plsi.lexicon import Lexicon
from plsi.runtime.threads import resolve_threads
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.recipes.default import Default
from plsi.thesaurus.recipes.recipe import Job

TEXT_SIGNALS = ("frames", "windows", "topics", "company")
RIDGE = 5e-5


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
            pairs,
            comparison.signals,
            material.in_text(),
            comparison.vectors,
            table.data - 1,
            sizes[sizes > 0],
            grades,
        )

    def columns(self, signals: dict, names: list[str]) -> np.ndarray:
        return np.column_stack([signals[name][self.graded] for name in names]).astype(np.float64)


def _ranking(lessons: list[Lesson], tables: list[np.ndarray]) -> np.ndarray:
    """Maximise graded@20, smoothed: a pair is in a headword's top 20 by logistic(score - cut)."""
    scale = tables[0].std(axis=0) + 1e-9
    shares = np.array([2.0, *[1] * (len(lessons) - 1)])
    sizes = np.concatenate([lesson.sizes for lesson in lessons])
    rows = np.arange(len(sizes)).repeat(sizes)
    table = np.vstack([(one - one.mean(axis=0)) / scale for one in tables])
    gains = np.concatenate(
        [
            lesson.grades**1.25 * share / len(lesson.sizes)  # synonyms count a little more than in graded@20
            for share, lesson in zip(shares / shares.sum(), lessons, strict=True)
        ]
    )
    cuts = np.zeros(len(sizes))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        for _ in range(50):  # Newton's steps to the cuts that let 20 pairs in
            p = expit(scores - cuts[rows])
            slopes = p * (1 - p) + 1e-9
            steps = (np.bincount(rows, p) - np.minimum(TOP, sizes / 2)) / np.bincount(rows, slopes)
            cuts[:] += steps.clip(-1, 1)
            if np.abs(steps).max() < 1e-3:
                break
        rivals = np.bincount(rows, slopes * gains) / np.bincount(rows, slopes)
        gradient = (slopes * (gains - rivals[rows])) @ table
        return RIDGE * weights @ weights - p @ gains, 2 * RIDGE * weights - gradient

    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"ftol": 1e-8})
    return found.x / scale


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
    """Signals with one of `without` in their names get no weight."""

    def weigh(signals: list[dict], *barred: str) -> dict[str, float]:
        return _weigh(
            lessons,
            signals,
            [name for name in signals[0] if not any(part in name for part in without + barred)],
        )

    first = [lesson.signals for lesson in lessons]
    weights = blend.Weights(weigh(first), weigh(first, *TEXT_SIGNALS), final={})
    second = []
    for lesson in lessons:
        odds = blend.first_pass(lesson.pairs, lesson.signals, lesson.in_text, weights)
        around = blend.circles(lesson.pairs, odds)
        second.append(blend.second_pass(lesson.pairs, lesson.signals, odds, around, n_threads))
    return weights._replace(final=weigh(second))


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
