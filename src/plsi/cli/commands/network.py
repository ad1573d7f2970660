"""plsi network CORPUS... -o network.plsi"""

import argparse
import os
from typing import Any

from plsi.cli.batch import add_reports, batch_job
from plsi.cli.common import add_json, add_threads, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from, repeats_note
from plsi.cli.outputs import add_force
from plsi.errors import InputError
from plsi.io.storage import check_savable, is_archive
from plsi.loading import load
from plsi.network import Network
from plsi.network.options import MEASURES, WEIGHTS


def gain(text: str) -> float | str | None:
    return {"auto": "auto", "raw": None}[text] if text in ("auto", "raw") else float(text)


def links(text: str) -> int | None:
    return None if text == "all" else int(text)


def tags(text: str) -> list[str]:
    return text.upper().replace(",", " ").split()


ACTIVATION: dict[str, dict[str, Any]] = {
    "alpha": {"type": float, "help": "the share of its activation that a node keeps at each step [0.5]"},
    "gain": {
        "type": gain,
        "help": "the spectral radius of the links, or raw for no scaling [0.7 (1 - alpha)]",
    },
}
OPTIONS: dict[str, dict[str, Any]] = {
    "nodes": {"type": int, "metavar": "N", "help": "keep the N commonest words [3000, or all of --words]"},
    "pos": {"type": tags, "metavar": "A,B", "help": "the tags of content words [NOUN,PROPN,VERB,ADJ]"},
    "terms": {
        "action": argparse.BooleanOptionalAction,
        "help": "find terms of several words [not for sim and csim]",
    },
    "term_list": {"metavar": "FILE", "help": "words and terms that are always nodes, one a line"},
    "words": {"metavar": "FILE", "help": "the only nodes, one lemma or term a line"},
    "mapping": {"metavar": "FILE", "help": "a table of word and node, to fold words into one node"},
    "repeats": {
        "action": argparse.BooleanOptionalAction,
        "help": "count a repeated sentence each time [only for sim and csim]",
    },
    "measure": {
        "choices": MEASURES,
        "help": "sim and csim follow the paper: windows, no terms, and all repeats [cosine, or sim with "
        "--weights sim]",
    },
    "window": {
        "type": int,
        "metavar": "W",
        "help": "for sim and csim: count a word with the W - 1 tokens after it [41]",
    },
    "cutoff": {
        "type": int,
        "metavar": "F",
        "help": "for sim and csim: use pairs seen more than F times [follows the corpus]",
    },
    "neighbours": {"type": int, "metavar": "N", "help": "similar words to keep for each [all; for sim 50]"},
    "weights": {"choices": WEIGHTS, "help": "sim: the paper's links, similarity alone [mixed]"},
    "links": {"type": links, "metavar": "N|all", "help": "for each word [80; from a thesaurus 20]"},
    **ACTIVATION,
}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_options(parser: argparse.ArgumentParser, title: str, options: dict[str, dict[str, Any]]) -> None:
    """An option that is not given is left out of the arguments, since None is a value of some."""
    group = parser.add_argument_group(title, "In brackets, the defaults.")
    for name, settings in options.items():
        group.add_argument(_flag(name), default=argparse.SUPPRESS, **settings)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "CORPUS may also be a saved thesaurus, or with --labels a square matrix of links."
    add_corpus(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="where to save the network")
    add_force(parser)
    parser.add_argument("--labels", metavar="FILE", help="the words of a matrix of links, one a line")
    add_threads(parser)
    add_json(parser)
    add_reports(parser)
    add_options(parser, "the network", OPTIONS)


def _from_links(args: argparse.Namespace, options: dict[str, Any]) -> Network:
    path, *others = args.corpus
    unused = options.keys() - ACTIVATION.keys() - (set() if args.labels else {"links"})
    if others or unused:
        needless = others[0] if others else _flag(min(unused))
        raise InputError(f"{path}: holds links already, so {needless} has no use")
    if args.labels:
        from plsi.matrix.files import read_counts
        from plsi.matrix.label_files import read_labels

        matrix = read_counts(path)
        labels = read_labels(args.labels, matrix.shape[0], "row", args.encoding)
        return Network.from_matrix(matrix, labels, **options)
    thesaurus = load(path, kinds=("thesaurus",))
    if "links" in options:
        n = options.pop("links")
        options["n"] = len(thesaurus) if n is None else n
    return Network.from_thesaurus(thesaurus, **options)


def run(args: argparse.Namespace) -> None:
    options = {name: value for name, value in vars(args).items() if name in OPTIONS}
    lists = [args.labels, *map(options.get, ("words", "term_list", "mapping"))]
    with batch_job(args, *args.corpus, *filter(None, lists)) as job:
        check_savable(args.output, args.force)
        with job.stage("build"):
            if args.labels or (os.path.isfile(args.corpus[0]) and is_archive(args.corpus[0])):
                network = _from_links(args, options)
            else:
                corpus = corpus_from(args, progress=job.progress)
                network = Network.build(corpus, n_threads=args.threads, progress=job.progress, **options)
        with job.stage("write"):
            network.save(args.output, force=args.force)
        job.result = {"file": args.output, "words": len(network), "links": network.n_links, **network.meta}
        if args.json:
            return print_json(job.result)
        repeats = repeats_note(network.meta["corpus"]) if network.meta["source"] == "corpus" else ""
        job.say(f"{args.output}: {network.describe()}{repeats}")
