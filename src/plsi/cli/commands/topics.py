"""plsi topics CORPUS... -o topics.plsi"""

import argparse
import os
from dataclasses import replace
from typing import Any

import numpy as np

from plsi.cli.batch import add_reports, batch_job
from plsi.cli.commands.fit import classes
from plsi.cli.common import add_json, add_seed, add_threads, beta, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from
from plsi.cli.outputs import add_force
from plsi.errors import InputError, whole_number
from plsi.io.outputs import check_output
from plsi.io.storage import check_savable, is_archive
from plsi.loading import load
from plsi.topics import Topics
from plsi.topics.building import reading_options
from plsi.topics.dates import ORDERS
from plsi.topics.groups import NO_PERIOD, PERIODS

_FITTING = ("k", "seeds", "init", "stop_words", "term_list", "terms", "min_documents", "weighting", "beta")
_PRINTED_GROUPS, _PRINTED_TOPICS = 100, 3


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser, default_parser="none")
    add = parser.add_argument
    add("-k", type=classes, help="the number of topics (default: auto)")
    add("-o", "--output", metavar="FILE", help="save them; as CORPUS, the file is printed or tabled again")
    add("--table", metavar="FILE", help="write each document's mixture, as .csv or .tsv")
    add("--names", metavar="FILE", help="the topics' names, as the page downloads them")
    add("--top", type=int, default=10, metavar="N", help="words to print for each topic (default: 10)")
    add("--no-examples", action="store_true", help="keep no text of the typical documents in the file")
    add_force(parser)
    add_seed(parser)
    add_threads(parser)
    add_json(parser)

    add = parser.add_argument_group("shares by category or over time").add_argument
    add("--by", action="append", default=[], metavar="COLUMN", help="or file, or folder; may be repeated")
    add(
        "--period", choices=(*PERIODS, NO_PERIOD), help="default: by the dates; none makes categories of them"
    )
    add("--date-order", choices=ORDERS, help="for dates such as 01/02/2024")
    add("--shares", metavar="FILE", help="write them, as .csv or .tsv")

    add = parser.add_argument_group("steering the topics").add_argument
    add("--seeds", metavar="FILE", help="a topic a line, such as 'billing: invoice, refund, credit card'")
    add("--init", metavar="TOPICS", help="refit these, which keep their numbers and take in new words")
    add("--apply", metavar="TOPICS", help="fit nothing, and find these in the corpus")
    add("--stop-words", metavar="FILE", help="more words to leave out, one a line")
    add("--term-list", metavar="FILE", help="words and terms to keep, one a line")
    add("--no-terms", dest="terms", action="store_false", default=None, help="look for no terms")
    add("--min-documents", type=int, metavar="N", help="that a word must be in (default: 5; fewer if few)")
    add("--no-weighting", dest="weighting", action="store_false", default=None, help="fit the plain counts")
    add("--beta", type=beta, help="as for plsi fit")
    add_reports(parser)


def _topics(args: argparse.Namespace, progress: bool | None) -> Topics:
    fitting = {name: getattr(args, name) for name in _FITTING if getattr(args, name) is not None}
    saved = next((path for path in args.corpus if os.path.isfile(path) and is_archive(path)), None)
    if saved and (fitting or args.by or args.apply or args.corpus[1:]):
        raise InputError(f"{saved}: is no corpus; give the texts, and these topics as --init or --apply")
    if saved:
        topics = load(saved, kinds=("topics",))
        if args.no_examples:
            topics.documents = replace(topics.documents, excerpts=())
        return topics
    if args.shares and not args.by:
        raise InputError("--shares needs groups; name a column (--by)")
    if args.apply and fitting:
        raise InputError("--apply keeps the topics as they are; to change them say --init")
    earlier = load(path, kinds=("topics",)) if (path := args.apply or args.init) else None
    vars(args).update(reading_options(earlier, vars(args)))
    corpus = corpus_from(args, progress=progress)
    options = {"by": args.by, "period": args.period, "date_order": args.date_order, "n_threads": args.threads}
    options["examples"] = not args.no_examples
    if earlier and args.apply:
        return earlier.apply(corpus, **options)
    return Topics.build(corpus, **options | fitting | {"init": earlier}, seed=args.seed, progress=progress)


def _described(topics: Topics, n: int) -> dict[str, Any]:
    by = {}
    for name in topics.documents.groups:
        labels, sizes, shares, period = topics.shares_by(name)
        rows = [row if size else None for size, row in zip(sizes, shares.tolist(), strict=True)]
        by[name] = {"period": period, "labels": labels, "documents": sizes, "shares": rows}
    listed = [
        {
            "topic": z,
            "name": name,
            "share": topics.shares[z],
            "coherence": topics.coherence[z],
            "words": topics.top_words(z, n),
            "documents": topics.top_documents(z),
        }
        for z, name in enumerate(topics.names)
    ]
    return {"topics": listed, "by": by, "k_search": topics.model.k_search}


def _print_shares(topics: Topics, column: str) -> None:
    labels, sizes, shares, period = topics.shares_by(column)
    names, shown = topics.names, np.flatnonzero(sizes)[:_PRINTED_GROUPS].tolist()
    print(f"\nBy {column}{f' ({period})' if period else ''}: the documents, and the topics that stand out")
    width = max((len(labels[at]) for at in shown), default=0)
    for at in shown:
        best = np.argsort(topics.shares - shares[at], kind="stable")[:_PRINTED_TOPICS].tolist()
        above = (f"{shares[at, z]:.0%} [{z}] {names[z]}" for z in best if shares[at, z] >= topics.shares[z])
        print(f"{labels[at]:{min(width, 30)}} {sizes[at]:>{len(f'{sizes.max():,}')},}  {' | '.join(above)}")
    if rest := np.count_nonzero(sizes) - len(shown):
        print(f"and {rest:,} more, which --shares writes too")


def run(args: argparse.Namespace) -> None:
    lists = args.seeds, args.stop_words, args.term_list, args.names
    with batch_job(args, *args.corpus, args.init, args.apply, *lists) as job:
        whole_number("--top", args.top, 1)
        if args.output:
            check_savable(args.output, args.force)
        for path in filter(None, (args.table, args.shares)):
            check_output(path, force=args.force)
        with job.stage("build"):
            topics = _topics(args, job.progress)
        if args.names:
            topics.rename(args.names, encoding=args.encoding)
        with job.stage("write"):
            for path, write in (
                (args.output, topics.save),
                (args.table, topics.write_table),
                (args.shares, topics.write_shares),
            ):
                if path:
                    write(path, force=args.force)
        lengths, n_copies = topics.documents.lengths, int(topics.documents.is_copy.sum())
        n_empty = int((lengths == 0).sum())
        sizes = {"documents": len(lengths), "empty": n_empty, "copies": n_copies, "words": len(topics.words)}
        job.result = {"file": args.output, "k": topics.k, **sizes}
        if args.json:
            return print_json(job.result | _described(topics, args.top))
        print(topics.listing(args.top))
        for column in topics.documents.groups:
            _print_shares(topics, column)
        job.say(
            (f"{args.output}: " if args.output else "")
            + topics.describe()
            + (f"; {n_empty:,} without a counted word" if n_empty else "")
            + (f"; {n_copies:,} repeated" if n_copies else "")
            + (
                "; quotes the corpus, unless --no-examples"
                if args.output and topics.documents.excerpts
                else ""
            )
        )
