"""The default recipe beside word2vec, PPMI and a pretrained model (docs/results.md).

    python -m benchmarks.default_recipe PARSED --only quality --half 1

PARSED is CoNLL-U. Settings are chosen on half 0 of the headwords; `--half` is the one reported.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from plsi.thesaurus.default import blend, signals

from benchmarks import word2vec
from benchmarks.default_weights import TEXT_SIGNALS, Lesson, candidates_of, fit_weights
from benchmarks.gold import simlex_nouns
from benchmarks.tables import print_table
from plsi import Thesaurus
from plsi.corpus import Corpus, count
from plsi.evaluation import WordNetTest, score_ratings
from plsi.lexicon import Lexicon, fold
from plsi.runtime.threads import resolve_threads
from plsi.similarity.dense import DenseScorer
from plsi.similarity.sparse import SparseScorer
from plsi.similarity.svd import project
from plsi.thesaurus.recipes.baselines import ppmi
from plsi.thesaurus.recipes.default import Default
from plsi.thesaurus.recipes.recipe import Job

MEASURES = {"disc": ".1f", "graded@20": ".2f", "P@1": ".1f", "hit@10": ".1f", "SimLex": ".3f"}
WORD2VEC = ["0-1-10", "0-2-10", "0-5-10", "1-1-10", "1-2-10", "0-3-30", "0-5-30"]
PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"


class Judge:
    def __init__(self, corpus: Path, half: int) -> None:
        self.words = candidates_of(corpus)
        self.tuning, self.test = (WordNetTest(self.words, half=one) for one in (0, half))
        # No weight is fitted to SimLex, and half of its pairs would be too few.
        self.simlex = [pair for pair in simlex_nouns() if set(pair[:2]) <= set(self.test.candidates)]

    def scores(self, thesaurus: Thesaurus) -> dict[str, float]:
        return self.test.score(thesaurus) | {"SimLex": score_ratings(thesaurus, self.simlex)["spearman"]}

    def row(self, name: str, thesaurus: Thesaurus) -> list[str]:
        scores = self.scores(thesaurus)
        return [name, *(format(scores[measure], style) for measure, style in MEASURES.items())]

    def best(self, family: dict[str, Thesaurus]) -> list[str]:
        """The row of the family's best, after a table of how each did on the tuning half."""
        tuned = {name: self.tuning.score(thesaurus)["graded@20"] for name, thesaurus in family.items()}
        print_table(["setting", "graded@20, half 0"], ([name, f"{x:.2f}"] for name, x in tuned.items()))
        name = max(tuned, key=tuned.get)
        return self.row(name, family[name])

    def by_cosine(self, words: list[str], vectors: np.ndarray) -> Thesaurus:
        wanted = set(self.test.candidates)
        kept = {fold(word): at for at, word in reversed(list(enumerate(words))) if fold(word) in wanted}
        return Thesaurus(Lexicon(list(kept)), DenseScorer.of([vectors[list(kept.values())]]))


def count_baselines(corpus: Path, judge: Judge) -> list[list[str]]:
    counts = count(corpus, terms=False)
    lexicon = Lexicon(counts.words)
    columns, totals = [lexicon.index(word) for word in judge.words], counts.matrix.sum(axis=1)
    weights = {
        (least, smoothing): ppmi(counts.matrix[totals >= least].T, smoothing)[columns]
        for least in (2, 3, 10)
        for smoothing in (0.5, 0.75, 1)
    }
    plain = {
        f"PPMI, contexts seen {least} times, smoothing {smoothing}": Thesaurus(
            Lexicon(judge.words), SparseScorer.of(matrix)
        )
        for (least, smoothing), matrix in weights.items()
    }
    matrix = weights[3, 0.75]
    unit_rows = matrix.multiply(1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-12)[:, None]).tocsr()
    vectors = project(unit_rows, 1000)
    values = np.linalg.norm(vectors, axis=0) + 1e-12
    reduced = {
        f"PPMI + SVD, {k} dimensions, singular values to the power {power}": judge.by_cosine(
            judge.words, (vectors * values ** (power - 1))[:, :k]
        )
        for k in (200, 500, 1000)
        for power in (0.5, 1)
    }
    return [judge.best(plain), judge.best(reduced)]


def quality(args: argparse.Namespace, judge: Judge) -> None:
    thesaurus = Thesaurus.build(args.corpus, examples=False)
    settings = [word2vec.Setting(*map(int, name.split("-"))) for name in args.word2vec]
    trained = {
        f"word2vec, {one}": judge.by_cosine(*word2vec.cached(args.corpus, one, args.cache))
        for one in settings
    }
    rows = [judge.row("default recipe", thesaurus), judge.best(trained), *count_baselines(args.corpus, judge)]
    if usual := trained.get(name := f"word2vec, {word2vec.USUAL}"):
        rows.append(judge.row(name, usual))
    if args.pretrained:
        from sentence_transformers import SentenceTransformer

        vectors = SentenceTransformer(PRETRAINED).encode(judge.test.candidates, batch_size=256)
        rows.append(judge.row(PRETRAINED, judge.by_cosine(judge.test.candidates, vectors)))
    print(f"{len(judge.words):,} words, {len(judge.test.headwords):,} headwords, {len(judge.simlex)} pairs\n")
    print_table(["method", *MEASURES], rows)
    calibration(thesaurus, judge.test)


def calibration(thesaurus: Thesaurus, test: WordNetTest) -> None:
    """The mean grade of neighbours by their score, for each third of the headwords by frequency."""
    where = np.array([thesaurus.index(word) for word in test.candidates])
    headwords = test.headwords[np.argsort(where[test.headwords])]
    ids, scores = thesaurus.neighbours(20, rows=where[headwords], among=where)
    candidate_at = np.full(len(thesaurus) + 1, -1)
    candidate_at[where] = np.arange(len(where))
    grades = test.gold.grades(headwords[:, None], candidate_at[ids])
    rows = []
    for low, high in [(0.05, 0.1), (0.1, 0.2), (0.2, 0.3), (0.3, 0.5), (0.5, 1)]:
        chosen = (low <= scores) & (scores < high)
        thirds = zip(np.array_split(grades, 3), np.array_split(chosen, 3), strict=True)
        means = (f"{part[mask].mean():.2f} ({mask.sum():,})" if mask.any() else "" for part, mask in thirds)
        rows.append([f"{low} to {high}", *means])
    print_table(["score", "common headwords", "middling", "rare"], rows)


def ablation(args: argparse.Namespace, judge: Judge) -> None:
    """Each variant gets weights of its own, fitted on half 0."""
    job = Job(Corpus(args.corpus), 0, resolve_threads(None), False)
    material = Default().gather(job)
    whole = Default().compare(material, job)

    def scores(comparison, *without: str) -> dict[str, float]:
        lesson = Lesson.of(material, comparison, judge.tuning)
        weights = fit_weights([lesson], job.n_threads, without)
        scorer = blend.blend(
            lesson.pairs, lesson.signals, lesson.in_text, lesson.vectors, weights, job.n_threads
        )
        return judge.scores(Thesaurus(Lexicon(material.counts.words), scorer))

    def without_plsi():
        """PPMI proposes all the pairs, and noise stands in for the class vectors."""
        contexts = signals.weighted(material.by_word, material.importance)
        letters = signals.spelling(material.spellings())
        pairs = signals.propose(contexts, contexts, letters, material.heads(), job.n_threads)
        found = signals.count_signals(material.by_word, contexts, letters, pairs, job.n_threads)
        found |= signals.text_signals(material.text, pairs, job)
        noise = np.random.default_rng(0).normal(0, 1 / 16, whole.vectors.shape).astype(np.float32)
        return whole._replace(pairs=pairs, signals=found, vectors=noise)

    results = {
        "nothing": scores(whole),
        "PLSI": scores(without_plsi(), "topics"),
        "all runs but one": scores(Default(runs=1).compare(material, job)),
        "the running text": scores(whole, *TEXT_SIGNALS),
    }
    for name in (
        "contexts",
        "frames",
        "windows",
        "topics",
        "company",
        "spelling",
        "breadth",
        "hubs",
        "neighbours",
    ):
        results[name] = scores(whole, name)
    full = results["nothing"]["graded@20"]
    print_table(
        ["without", "graded@20", "change", "P@1", "hit@10"],
        (
            [
                name,
                f"{x['graded@20']:.2f}",
                f"{x['graded@20'] / full - 1:+.1%}",
                f"{x['P@1']:.1f}",
                f"{x['hit@10']:.1f}",
            ]
            for name, x in results.items()
        ),
    )


def speed(args: argparse.Namespace) -> None:
    """From CoNLL-U files to a saved result."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        Thesaurus.build(args.corpus).save(Path(folder, "thesaurus.plsi"))
        middle = time.perf_counter()
        np.savez(
            Path(folder, "vectors.npz"), *word2vec.train(args.corpus, word2vec.USUAL, resolve_threads(None))
        )
        ours, theirs = middle - start, time.perf_counter() - middle
    print_table(
        ["default recipe", f"word2vec, {word2vec.USUAL}", "ratio"],
        [[f"{ours:.1f} s", f"{theirs:.1f} s", f"{ours / theirs:.2f}"]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=["quality", "ablation", "speed"], default="quality")
    parser.add_argument("--half", type=int, choices=[0, 1], default=1)
    parser.add_argument("--word2vec", nargs="+", default=WORD2VEC, metavar="SKIPGRAM-WINDOW-EPOCHS")
    parser.add_argument("--cache", type=Path, default=Path("word2vec"), help="keeps the trained vectors")
    parser.add_argument("--pretrained", action="store_true", help="needs sentence-transformers")
    args = parser.parse_args()
    if args.only == "speed":
        speed(args)
    else:
        {"quality": quality, "ablation": ablation}[args.only](args, Judge(args.corpus, args.half))


if __name__ == "__main__":
    main()
