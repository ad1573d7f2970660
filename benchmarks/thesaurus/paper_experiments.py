"""Rerun the experiments of Hagiwara, Ogawa and Toyama on a parsed corpus (docs/papers.md).

python -m benchmarks paper_experiments PARSED [--plots docs/img]
"""

import argparse
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

import plsi
from benchmarks.common.gold import simlex
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus, count
from plsi.evaluation import WordNetTest, score_ratings
from plsi.lexicon import Lexicon
from plsi.similarity.dense import DenseScorer
from plsi.similarity.measures import MEASURES, MERGES
from plsi.similarity.svd import project
from plsi.thesaurus import Thesaurus
from plsi.thesaurus.recipes.baselines import tf_idf
from plsi.thesaurus.recipes.paper import Paper

REPEATS = range(3)
CLASSES = range(50, 1001, 50)
THRESHOLDS = (1, 3, 5, 10, 15, 25, 50)
SIZES = range(2, 11)
PAPERS_MEASURES = ("disc", "score")
ALL_MEASURES = (*PAPERS_MEASURES, "graded@20", "P@1", "hit@10", "SimLex")

Report = Mapping[str, float]
Curves = Mapping[str, Mapping[int, Report]]  # name: {x: report}


def mean(reports: Iterable[Report], combine=np.mean) -> Report:
    reports = list(reports)
    return {name: combine([report[name] for report in reports]) for name in ALL_MEASURES}


class Experiments:
    def __init__(self, corpus: Path) -> None:
        self.all_counts = count(Corpus(corpus), kinds=["verb"], terms=False)
        self.counts = cache(self.all_counts.threshold)
        self.test = cache(lambda threshold: WordNetTest(self.counts(threshold).words))
        self.simlex = simlex()
        self.runs = [self.fit(Paper.k, seed) for seed in range(max(SIZES))]

    def fit(self, k: int, seed: int, threshold: int = Paper.threshold) -> np.ndarray:
        return plsi.fit(self.counts(threshold).matrix, k, Paper.beta, seed=seed, init="random").p_z_given_col

    def score(self, thesaurus: Thesaurus, candidates_at: int = Paper.threshold) -> Report:
        report = self.test(candidates_at).score(thesaurus)
        return report | {"SimLex": score_ratings(thesaurus, self.simlex)["spearman"]}

    def compare(
        self, runs: list, measure: str = "skew", threshold: int = Paper.threshold, **options
    ) -> Thesaurus:
        return Thesaurus(Lexicon(self.counts(threshold).words), DenseScorer.of(runs, measure, **options))

    def recipe(self, name: str, **options) -> Report:
        return self.score(Thesaurus.build(self.all_counts, name, examples=False, **options))

    def measures(self) -> dict[str, Report]:
        return {
            name: mean(self.score(self.compare([self.runs[i]], name)) for i in REPEATS) for name in MEASURES
        }

    def classes(self) -> Curves:
        curves = {
            "single PLSI": {
                k: mean(self.score(self.compare([self.fit(k, i)])) for i in REPEATS) for k in CLASSES
            }
        }
        counts = self.counts(Paper.threshold).matrix.T
        for name, weights in {"tf-lsi": counts, "tf-idf-lsi": tf_idf(counts)}.items():
            vectors = project(weights, max(CLASSES))  # its first k columns are the projection at k
            curves[name] = {k: self.score(self.compare([vectors[:, :k]], "cosine")) for k in CLASSES}
        for name in ("tf", "tf-idf", "hindle", "ppmi"):
            curves[name] = dict.fromkeys(CLASSES, self.recipe(name))
        return curves

    def thresholds(self) -> Curves:
        """Scored on the nouns that every threshold keeps, so that the task stays the same."""

        def one(k: int, t: int, seed: int) -> Report:
            return self.score(self.compare([self.fit(k, seed, t)], threshold=t), max(THRESHOLDS))

        return {
            f"k={k}": {t: mean(one(k, t, i) for i in REPEATS) for t in THRESHOLDS} for k in (100, 200, 300)
        }

    def merges(self) -> dict[str, Report]:
        single = mean(self.score(self.compare([run])) for run in self.runs[:3])
        return {"single runs": single} | {
            how: self.score(self.compare(self.runs[:3], merge=how)) for how in MERGES
        }

    def sizes(self) -> Curves:
        singles = [self.score(self.compare([run])) for run in self.runs]
        return {
            "merged": {n: self.score(self.compare(self.runs[:n])) for n in SIZES},
            "best single run": {n: mean(singles[:n], np.max) for n in SIZES},
            "mean single run": {n: mean(singles[:n]) for n in SIZES},
        }


def cell(report: Report, name: str) -> str:
    return f"{report[name]:.{3 if name == 'SimLex' else 2 if name in ('score', 'graded@20') else 1}f}"


def print_reports(title: str, reports: Mapping[str, Report]) -> None:
    rows = ([label, *(cell(report, name) for name in ALL_MEASURES)] for label, report in reports.items())
    print(f"## {title}\n")
    print_table(["", *ALL_MEASURES], rows)


def print_curves(title: str, axis: str, curves: Curves) -> None:
    """Level curves are left out: they are in the table of methods."""
    curves = {label: curve for label, curve in curves.items() if len({*map(id, curve.values())}) > 1}
    columns = [(name, label) for name in PAPERS_MEASURES for label in curves]
    rows = (
        [x, *(cell(curves[label][x], name) for name, label in columns)] for x in next(iter(curves.values()))
    )
    print(f"## {title}\n")
    print_table([axis, *(f"{name}, {label}" for name, label in columns)], rows)


def plot(path: Path, axis: str, curves: Curves) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for panel, name in zip(figure.subplots(1, 2), PAPERS_MEASURES, strict=True):
        for label, curve in curves.items():
            values = [report[name] for report in curve.values()]
            panel.plot(list(curve), values, ".-" if len(set(values)) > 1 else "--", label=label)
        panel.set(xlabel=axis, ylabel="discrimination rate" if name == "disc" else name)
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the parsed reference corpus")
    parser.add_argument("--plots", type=Path, help="a folder for the plots")
    args = parser.parse_args()
    experiments = Experiments(args.corpus)

    seeds = [experiments.recipe("paper", seed=seed) for seed in REPEATS]
    counts = experiments.counts(Paper.threshold)
    print(
        f"{counts.n_tokens:,} tokens; {counts.matrix.shape} contexts x nouns; {counts.matrix.nnz:,} non-zeros"
    )
    print({name: value for name, value in seeds[0].items() if name not in ALL_MEASURES})
    classes = experiments.classes()
    methods = {f"paper, seed {seed}": report for seed, report in enumerate(seeds)}
    print_reports(
        "The methods, at k=100", methods | {name: curve[Paper.k] for name, curve in classes.items()}
    )
    print_reports("The seven measures", experiments.measures())
    print_reports("The four merges of 3 runs", experiments.merges())
    for name, axis, curves in [
        ("classes", "k", classes),
        ("threshold", "t", experiments.thresholds()),
        ("runs", "N", experiments.sizes()),
    ]:
        print_curves(f"The {name}", axis, curves)
        if args.plots:
            args.plots.mkdir(parents=True, exist_ok=True)
            plot(args.plots / f"paper-{name}.png", axis, curves)
    print(f"The thresholds are scored on {len(experiments.counts(max(THRESHOLDS)).words):,} nouns.")


if __name__ == "__main__":
    main()
