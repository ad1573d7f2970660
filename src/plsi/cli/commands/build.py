"""plsi build CORPUS... -o thesaurus.plsi"""

import argparse
from typing import Any

from plsi.cli.batch import Job, add_batch, batch_job
from plsi.cli.common import add_device, add_json, add_seed, add_threads, beta, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from, repeats_note
from plsi.cli.outputs import add_force, check_outputs
from plsi.corpus import KINDS, Corpus
from plsi.export.filters import first_synonyms
from plsi.io.storage import check_savable
from plsi.model.series import FitSeries
from plsi.runtime.memory import format_bytes
from plsi.similarity.measures import MEASURES, MERGES
from plsi.thesaurus.building import Build
from plsi.thesaurus.recipes.recipe import RECIPES, recipe_named
from plsi.thesaurus.thesaurus import Thesaurus

_SHOWN = 10  # pairs, at the end of a build


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


# An option that is not given is left to the recipe. The values in brackets are the paper recipe's.
RECIPE_OPTIONS: dict[str, dict[str, Any]] = {
    "k": {"type": int, "help": "latent classes, or dimensions of LSI [100]"},
    "beta": {"type": beta, "help": "inverse temperature, or auto [0.86]"},
    "runs": {"type": int, "metavar": "N", "help": "fits in the ensemble [5]"},
    "threshold": {"type": int, "metavar": "T", "help": "drop words and contexts seen fewer times [15]"},
    "context_threshold": {"type": int, "metavar": "T", "help": "another threshold for contexts"},
    "kinds": {"type": _names, "metavar": "A,B", "help": f"of context, from {', '.join(KINDS)} [verb]"},
    "pronouns": {"action": argparse.BooleanOptionalAction, "help": "count pronouns as nouns [no]"},
    "terms": {"action": argparse.BooleanOptionalAction, "help": "add terms of several words [no]"},
    "term_list": {"metavar": "FILE", "help": "words and terms that are always headwords, one a line"},
    "encoder": {
        "nargs": "?",
        "const": True,
        "metavar": "NAME",
        "help": "add a sentence-transformers model's evidence: its name or folder, or the default",
    },
    "vectors": {"metavar": "FILE", "help": "add that of word2vec, fastText or GloVe vectors"},
    "judgements": {"metavar": "TABLE", "help": "adapt to a review's decisions, or to any pairs of synonyms"},
    "repeats": {"action": "store_true", "default": None, "help": "count a repeated sentence each time"},
    "measure": {"choices": MEASURES, "help": "[skew]"},
    "alpha": {"type": float, "help": "of skew [0.99]"},
    "merge": {"choices": MERGES, "help": "of the runs' similarities [mean]"},
    "rate": {"type": float, "metavar": "LAMBDA", "help": "in exp(-lambda distance) [calibrated]"},
    "max_iter": {"type": int, "metavar": "N", "help": "as for plsi fit"},
    "tol": {"type": float, "help": "as for plsi fit"},
    "accelerate": {"action": argparse.BooleanOptionalAction, "help": "as for plsi fit"},
    "smoothing": {"type": float, "help": "PPMI's power on the contexts' totals"},
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="where to save the thesaurus")
    add_force(parser)
    parser.add_argument(
        "--recipe", choices=RECIPES, default="default", help="those after paper are baselines"
    )
    parser.add_argument(
        "--no-examples",
        action="store_true",
        help="keep no sentences of the corpus in the file (explain shows them)",
    )
    add_seed(parser)
    add_threads(parser)
    add_device(parser)
    add_json(parser)
    add_batch(parser, "FOLDER").add_argument(
        "--dry-run", action="store_true", help="read the corpus, and print the memory that the rest needs"
    )
    group = parser.add_argument_group(
        "parameters of the recipe",
        "In brackets, the values of --recipe paper. The default's follow the corpus.",
    )
    for name, settings in RECIPE_OPTIONS.items():
        group.add_argument("-k" if name == "k" else f"--{name.replace('_', '-')}", **settings)


def _read(
    args: argparse.Namespace,
    job: Job,
    corpus: Corpus,
    options: dict[str, Any],
    fits: FitSeries,
    n_threads: int,
) -> Build:
    if job.group.size > 1:
        job.group.collect(None)  # no rank starts on work that could not be saved
        if recipe_named(args.recipe).needs_trees:
            corpus.require_trees()
        with job.stage("parse"):
            corpus.parse_share(job.group.rank, job.group.size)
            job.group.collect(None)
    with job.stage("read"):
        return Build.of(
            corpus, args.recipe, options, args.seed, n_threads, job.progress, fits, job.group, args.device
        )


def _print_estimate(build: Build, as_json: bool) -> None:
    tokens, estimate = build.job.tally.n_tokens, build.recipe.estimate(build.job)
    if as_json:
        return print_json({"tokens": tokens, **estimate._asdict()})
    print(f"{tokens:,} tokens, {estimate.words:,} headwords\nmemory: {format_bytes(estimate.memory_bytes)}")


def _print_first_pairs(thesaurus: Thesaurus) -> None:
    pairs, words = first_synonyms(thesaurus, _SHOWN), thesaurus.lexicon.words
    for head, tail, relation, confidence in zip(
        pairs.heads, pairs.tails, pairs.relation, pairs.confidence, strict=True
    ):
        print(f"{confidence:.2f}  {relation}  {words[head]}, {words[tail]}")


def run(args: argparse.Namespace) -> None:
    with batch_job(args, *args.corpus) as job:
        n_threads = job.group.threads(args.threads)
        corpus = corpus_from(args, n_threads, job.progress)
        if job.leads:
            check_outputs(args, args.term_list, args.vectors, args.judgements)
            check_savable(args.output, args.force)
        fits = FitSeries(args.checkpoint, args.checkpoint_interval, job.comm)
        options = {name: getattr(args, name) for name in RECIPE_OPTIONS if getattr(args, name) is not None}
        with fits.alone():
            build = _read(args, job, corpus, options, fits, n_threads)
            if args.dry_run:
                return _print_estimate(build, args.json) if job.leads else None
            if not job.leads:
                return fits.serve(n_threads)
            with job.stage("build"):
                thesaurus = build.run(not args.no_examples)
            fits.dismiss()
        with job.stage("write"):
            thesaurus.save(args.output, force=args.force)
        job.result = {"file": args.output, "words": len(thesaurus), **thesaurus.meta}
        if args.json:
            return print_json(job.result)
        quotes = thesaurus.evidence and thesaurus.evidence.examples and len(thesaurus.evidence.examples.text)
        job.say(
            f"{args.output}: {thesaurus.describe()}"
            + repeats_note(thesaurus.meta["corpus"])
            + ("; quotes the corpus, unless --no-examples" if quotes else "")
        )
        if thesaurus.relations is not None and not args.log:
            _print_first_pairs(thesaurus)
