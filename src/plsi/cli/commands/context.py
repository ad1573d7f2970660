"""plsi context NETWORK TEXT..."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from plsi.cli.commands.network import ACTIVATION, add_options
from plsi.cli.common import add_json, add_threads, note, print_json
from plsi.cli.corpus_options import TABLE_OPTIONS, add_tables
from plsi.corpus import Corpus
from plsi.corpus.parsers.choice import BUILT_IN
from plsi.corpus.sources.source import FORMATS, RAW
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.tables import escaped_cell
from plsi.loading import load
from plsi.network import Network
from plsi.network.documents import documents

Text = str | list[str]
Rows = list[dict[str, Any]]
_PARSING = "parser", "lang", "model"
_TEXTS_AT_ONCE = 512
_LEAST_SHARE = 0.001
_QUOTED = 8  # words of the text that are shown at a topic change


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", metavar="NETWORK", help="a file that plsi network saved")
    add(
        "texts",
        nargs="*",
        metavar="TEXT",
        help="files or folders, as for plsi network, or quoted sentences; default: standard input",
    )
    add("-n", type=int, default=10, help="words for each text (default: 10)")
    add("--absent", action="store_true", help="only words that the text lacks")
    add("--why", action="store_true", help="also the words of the text that led to each")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--trace", action="store_true", help="the most active words after each step")
    instead("--cohesion", action="store_true", help="cohesion along the text, and where its topic changes")
    add(
        "--size", type=int, default=40, help="known words on each side of a gap, for --cohesion (default: 40)"
    )
    add_threads(parser)
    add_json(parser)
    reading = parser.add_argument_group("reading the texts")
    add = reading.add_argument
    add("--encoding", help="default: UTF-8")
    add_tables(reading)
    add("--input-format", choices=FORMATS[:-1], help="default: by each file's suffix")
    add("--parse", action="store_true", help="lemmatise with the network's parser, not by the forms it saw")
    add("--parser", choices=("none", "stanza", "spacy"), help="parse with this one instead")
    add("--lang", help="parse as this language instead")
    add("--model", metavar="NAME_OR_DIR", help="parse with this model instead")
    add_options(parser, "activation, if not as the network was built", ACTIVATION)


def _documents(network: Network, args: argparse.Namespace) -> Iterator[tuple[str, Text]]:
    for name in args.texts:
        if name.isalpha() and name in network and not os.path.exists(name):
            raise InputError(f"{name}: no such file or folder; to ask about that word, say '{name} '")
    recorded = network.meta.get("corpus", {})
    given = {name: getattr(args, name) for name in _PARSING if getattr(args, name)}
    choice = {name: recorded.get(name) for name in _PARSING}
    if any(given.get(name, choice[name]) != choice[name] for name in ("parser", "lang")):
        choice["model"] = None  # it belongs to the parser and the language that were recorded
    if "model" in given and choice["parser"] == BUILT_IN:
        choice["parser"] = None
    choice |= given
    corpus = Corpus(
        args.texts or "-",
        **choice,
        encoding=args.encoding,
        **{name: getattr(args, name) for name in TABLE_OPTIONS},
        input_format=args.input_format,
        n_processes=args.threads,
    )
    raw = [source.format in RAW for source in corpus.sources]
    parse = args.parse or bool(given) or not all(raw)
    knows_language = choice["lang"] or choice["model"] or choice["parser"] == BUILT_IN
    if parse and any(raw) and not knows_language:
        raise InputError(
            f"{args.network}: does not record its language; give --lang or --model to parse with"
        )
    if corpus.sources[0].format != "spooled":  # texts that were typed as arguments need no report
        args.report = corpus.report if parse else lambda: corpus.report(parser=BUILT_IN)
    return documents(corpus, network.finder, parse=parse)


def _words(network: Network, texts: list[Text], args: argparse.Namespace) -> Iterator[Rows]:
    with warnings.catch_warnings(action="ignore", category=PlsiWarning):  # `run` names each such text
        rankings = network.contexts(texts, args.n, absent=args.absent, n_threads=args.threads)
    cases = [(text, dict(ranking)) for text, ranking in zip(texts, rankings, strict=True) if ranking]
    sources = iter(network.sources_in(cases, n_threads=args.threads) if args.why and cases else ())
    for ranking in rankings:
        rows: Rows = [{"word": word, "activation": activation} for word, activation in ranking]
        if args.why and rows:
            for row, shares in zip(rows, next(sources).values(), strict=True):
                row["sources"] = {word: share for word, share in shares if share >= _LEAST_SHARE}
        yield rows


def _trace(network: Network, text: Text, args: argparse.Namespace) -> Rows:
    reading, rankings = network.read(text), network.most_active(text, args.n, n_threads=args.threads)
    steps = zip(reading.positions.tolist(), reading.words, rankings, strict=False)  # a trace may stop early
    return [{"position": position, "word": word, "active": dict(active)} for position, word, active in steps]


def _cohesion(network: Network, text: Text, args: argparse.Namespace) -> Rows:
    cohesion = network.cohesion(text, args.size, n_threads=args.threads)
    changes = np.isin(cohesion.positions, cohesion.boundaries())
    rows = []
    gaps = zip(cohesion.positions.tolist(), cohesion.scores.tolist(), changes.tolist(), strict=True)
    for position, score, change in gaps:
        following = text[position : position + 20 * _QUOTED] if change else []
        quoted = (following.split() if isinstance(following, str) else following)[:_QUOTED]
        rows.append({"position": position, "cohesion": score, "new_topic": " ".join(quoted) or None})
    return rows


def _one_by_one(view: Callable[..., Rows]) -> Callable[..., Iterator[Rows]]:
    def each(network: Network, texts: list[Text], args: argparse.Namespace) -> Iterator[Rows]:
        needed = 2 if args.cohesion else 1  # known words
        for text in texts:
            yield view(network, text, args) if len(network.read(text).words) >= needed else []

    return each


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return escaped_cell(", ".join(f"{word} {number:.3g}" for word, number in value.items()))
    return f"{value:#.4g}" if isinstance(value, float) else escaped_cell("" if value is None else value)


def _why_nothing(network: Network, text: Text, args: argparse.Namespace) -> str:
    if not (text.strip() if isinstance(text, str) else text):
        return "the text is empty"
    if not network.read(text).words:
        return "the text has no word that the network knows"
    if args.cohesion:
        return "the text has only one word that the network knows"
    return "its words lead to no others"


def run(args: argparse.Namespace) -> int:
    whole_number("-n", args.n, 1)
    if (args.trace or args.cohesion) and (args.absent or args.why):
        raise InputError(
            "--absent and --why are about context words, so they go with neither --trace nor --cohesion"
        )
    if not args.texts and sys.stdin.isatty():
        raise InputError("no text: name a file, give a sentence in quotes, or pipe one in")
    network = load(args.network, mmap=True, kinds=("network",))
    if changes := {name: value for name, value in vars(args).items() if name in ACTIVATION}:
        network = network.with_activation(**changes)
    key = "trace" if args.trace else "cohesion" if args.cohesion else "words"
    view = {"words": _words, "trace": _one_by_one(_trace), "cohesion": _one_by_one(_cohesion)}[key]
    stream, results, status = _documents(network, args), [], 0
    while some := list(islice(stream, _TEXTS_AT_ONCE)):
        tables = view(network, [text for _, text in some], args)
        for (name, text), rows in zip(some, tables, strict=True):
            name = "stdin" if name == "-" else name  # a table would escape the dash
            if not rows:
                note(f"plsi: {name}: {_why_nothing(network, text, args)}")
                status = 1
            if args.json:
                results.append({"text": name, key: rows})
            else:
                sys.stdout.writelines("\t".join(map(_cell, (name, *row.values()))) + "\n" for row in rows)
    if args.json:
        print_json(results)
    return status
