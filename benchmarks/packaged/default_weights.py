"""Fit the weights of the default recipe's ranker, and write them to src/plsi/thesaurus/ranker.

    python -m benchmarks default_weights REFERENCE CDR POSTGRESQL PYTHON HANDBOOK VECTORS [--stages name]

REFERENCE holds text/ and parsed/ (see prepare_reference). CDR has names linked to concepts (see
benchmarks/common/named_concepts.py). POSTGRESQL, PYTHON and HANDBOOK are the folders of those two manuals and
of the Debian handbook in English, and VECTORS is any file of English word vectors. It needs the encoder
extra. NOTICE lists the sources and their terms.

Each stage is fitted to the pairs that the packaged weights of the earlier stages let through. The labelled
pairs are kept in the cache, so that a change to the fitting alone builds no corpus again.
"""

import argparse
import hashlib
import pickle
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import numpy as np

import plsi
from benchmarks.common.named_concepts import NamedConcepts
from benchmarks.packaged.labelling import by_concepts, by_table, by_wordnet, in_manual
from benchmarks.packaged.perceptron_fitting import Examples, fit_perceptron, save
from plsi.corpus import Corpus
from plsi.errors import PlsiWarning
from plsi.model.series import FitSeries
from plsi.thesaurus.building import Build
from plsi.thesaurus.indexing import count_contexts
from plsi.thesaurus.judged import judged_pairs
from plsi.thesaurus.ranker.by_name import examined
from plsi.thesaurus.ranker.by_use import Measured, proposed, screened
from plsi.thesaurus.ranker.perceptron import Label, Perceptron, feature_names, feature_table
from plsi.thesaurus.recipes.default import Default

PACKAGE = Path(plsi.__file__).parent
WEIGHTS = PACKAGE / "thesaurus" / "ranker"
LABELS = Path(__file__).parents[1] / "labels"
# A table of triples has none of these signals.
OF_TEXT = "frames", "windows", "topics", "passages", "patterns"
STAGES = {
    "screen": {"widths": (16,), "steps": 4000},
    "use": {"widths": (32, 16), "steps": 8000, "members": 4, "decay": 0.1, "hidden": OF_TEXT},
    "name": {"widths": (32,), "steps": 4000, "members": 6, "decay": 0.3, "hidden": OF_TEXT},
}
# The default encoder is ten times slower, and serves only for the commonest words of the parsed corpus.
QUICK_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Most users give raw text, and this is the only large corpus of it.
IMPORTANCE = {"reference": 3}
# So many of the unrelated pairs are kept, times their trust, and they weigh more to make up for the rest.
UNRELATED_KEPT = {"screen": 0.15, "use": 0.3, "name": 1}


class Source:
    """A corpus with a way to label its pairs. It is built once, when it is first needed."""

    def __init__(self, corpus: object, label: Callable, **options) -> None:
        self.corpus, self.label, self.options = corpus, label, options

    @cached_property
    def built(self) -> tuple:
        corpus = Corpus(self.corpus, parser="none")
        _, recipe, job = Build.of(corpus, "default", self.options, 0, None, False, FitSeries())
        named = recipe.names(job, [])
        concepts = named.concepts(judged_pairs([], named.indexed))
        pooled = named.indexed.pooled(concepts)
        spaces = recipe.spaces(pooled, concepts, count_contexts(named.indexed, recipe.kinds, None), job)[0]
        stated = {kind: pairs.renumbered(concepts.of_entry)[1:3] for kind, pairs in named.stated.items()}
        return pooled, spaces, stated, job


class Stages:
    """The pairs of each stage, for a source with some kind of outside evidence or none."""

    def __init__(self, source: Source, **outside) -> None:
        self.source, self.outside = source, outside

    @cached_property
    def spaces(self) -> dict:
        pooled, spaces, _, job = self.source.built
        return spaces | Default(**self.outside).outside(pooled, job)

    @cached_property
    def screen(self) -> Measured:
        return proposed(self.source.built[0], self.spaces)

    @cached_property
    def use(self) -> Measured:
        return screened(self.source.built[0], self.spaces, self.screen, Perceptron.packaged("screen"))

    @property
    def name(self) -> Measured:
        pooled, _, stated, job = self.source.built
        by_use = self.use.chances(Perceptron.packaged("use"), job.n_threads)
        return examined(pooled, self.spaces, self.use, by_use, stated)

    def examples(self, stage: str) -> Examples:
        pairs, signals = getattr(self, stage)
        labels, trust = self.source.label(self.source.built[0], pairs)
        chance = np.where(labels == Label.UNRELATED, np.minimum(UNRELATED_KEPT[stage] * trust, 1), trust > 0)
        kept = np.flatnonzero(np.random.default_rng(0).random(len(pairs)) < chance)
        table = feature_table(signals, pairs, kept).astype(np.float16)
        return Examples(feature_names(signals), table, labels[kept], trust[kept] / chance[kept])


def all_builds(args: argparse.Namespace) -> dict[str, Stages]:
    """Corpora of several sizes and fields, with a parser and without, so that the weights suit any."""
    gold, text, parsed = NamedConcepts.read(args.cdr), args.reference / "text", args.reference / "parsed"
    cdr = Source(gold.texts, partial(by_table, LABELS / "cdr-synonyms.tsv", partial(by_concepts, gold)))
    postgresql = Source(args.postgresql, partial(by_table, LABELS / "postgresql-synonyms.tsv", in_manual))
    handbook = Source(args.handbook, partial(by_table, LABELS / "debian-synonyms.tsv", in_manual))
    addresses = Source(text / "state_union.jsonl", by_wordnet)
    common = Source(parsed, by_wordnet, threshold=60)
    return {
        "reference": Stages(Source(text, by_wordnet)),
        "prose parsed": Stages(Source([parsed / "gutenberg", parsed / "state_union"], by_wordnet)),
        "common parsed": Stages(common),
        "common parsed encoder": Stages(common, encoder=True),
        "common parsed vectors": Stages(common, vectors=args.vectors),
        "addresses": Stages(addresses),
        "addresses encoder": Stages(addresses, encoder=QUICK_ENCODER),
        "addresses vectors": Stages(addresses, vectors=args.vectors),
        "few addresses": Stages(Source(sorted((parsed / "state_union").glob("*.conllu"))[-3:], by_wordnet)),
        "table of triples": Stages(Source(PACKAGE / "demo" / "triples.tsv.xz", by_wordnet)),
        "cdr": Stages(cdr),
        "cdr encoder": Stages(cdr, encoder=QUICK_ENCODER),
        "cdr vectors": Stages(cdr, vectors=args.vectors),
        "postgresql": Stages(postgresql),
        "handbook encoder": Stages(handbook, encoder=QUICK_ENCODER),
        "handbook": Stages(handbook),
        "python": Stages(Source(args.python, partial(by_table, LABELS / "python-synonyms.tsv", in_manual))),
    }


def _digest(stage: str) -> str:
    """Of all that a stage's labelled pairs depend on."""
    earlier = [WEIGHTS / f"{one}.npz" for one in list(STAGES)[: list(STAGES).index(stage)]]
    code = [path for part in ("thesaurus", "corpus") for path in sorted((PACKAGE / part).rglob("*.py"))]
    files = [
        *earlier,
        *code,
        Path(__file__).with_name("labelling.py"),
        *sorted(LABELS.glob("*-synonyms.tsv")),
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def cached_examples(build: Stages, stage: str, path: Path) -> Examples:
    if not path.exists():
        path.write_bytes(pickle.dumps(build.examples(stage)))
    return pickle.loads(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("reference", "cdr", "postgresql", "python", "handbook", "vectors"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=list(STAGES))
    parser.add_argument("--cache", type=Path, default=Path("default-weights"), metavar="FOLDER")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", PlsiWarning)
    builds = all_builds(args)
    for stage in args.stages:
        digest = _digest(stage)
        examples = []
        for name, build in builds.items():
            own = cached_examples(build, stage, args.cache / f"{stage} {name} {digest}.pickle")
            examples.append(own._replace(weights=own.weights * IMPORTANCE.get(name, 1)))
        save(fit_perceptron(examples, **STAGES[stage]), WEIGHTS / f"{stage}.npz")
        print(f"{stage}: fitted to {sum(len(one.weights) for one in examples):,} pairs", flush=True)


if __name__ == "__main__":
    main()
