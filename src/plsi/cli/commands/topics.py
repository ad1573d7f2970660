"""plsi topics CORPUS... -o topics.plsi"""

import argparse
import os
from typing import Any

from plsi.cli import topic_report
from plsi.cli.batch import add_reports, batch_job
from plsi.cli.commands.fit import classes
from plsi.cli.common import add_device, add_json, add_seed, add_threads, beta, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from
from plsi.cli.outputs import add_force
from plsi.errors import InputError, whole_number
from plsi.io.storage import check_savable, is_archive
from plsi.io.text import format_suffix
from plsi.loading import load
from plsi.topics import Topics
from plsi.topics.building import reading_options
from plsi.topics.describing import without_texts
from plsi.topics.editing import completed, with_subtopics
from plsi.topics.report.tables import check_table
from plsi.topics.report.themes import MOST_UNGROUPED
from plsi.topics.topics import quotes_texts
from plsi.topics.trends.dates import ORDERS
from plsi.topics.trends.groups import NO_PERIOD, PERIODS

_FITTING = (
    "k",
    "seeds",
    "init",
    "stop_words",
    "term_list",
    "terms",
    "min_documents",
    "weighting",
    "beta",
    "encoder",
    "device",
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    add = parser.add_argument
    add("-k", type=classes, help="the number of topics (default: auto)")
    add("-o", "--output", metavar="FILE", help="save them; as CORPUS, the file is printed or tabled again")
    add("--subtopics", action="store_true", help="also divide each topic into subtopics")
    add(
        "--table",
        metavar="FILE",
        help="write the input's rows, each with its topic, as .csv, .tsv, .xlsx or .parquet",
    )
    add(
        "--edits",
        "--names",
        metavar="FILE",
        help="apply the names, merges, splits and drops that the page downloads, or a table of names",
    )
    add("--top", type=int, default=10, metavar="N", help="words to print for each topic (default: 10)")
    add("--no-examples", action="store_true", help="keep no excerpt of any document")
    add_force(parser)
    add_seed(parser)
    add_threads(parser)
    add_json(parser)

    add = parser.add_argument_group("trends over time, and differences between categories").add_argument
    add("--by", action="append", default=[], metavar="COLUMN", help="or file, or folder; may be repeated")
    add(
        "--period", choices=(*PERIODS, NO_PERIOD), help="default: by the dates; none makes categories of them"
    )
    add("--date-order", choices=ORDERS, help="for dates such as 01/02/2024")
    add("--shares", metavar="FILE", help="write the shares in each period and category, as for --table")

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
    add(
        "--encoder",
        nargs="?",
        const=True,
        metavar="NAME",
        help="add a sentence-transformers model's evidence: its name or folder, or the default",
    )
    add_device(parser, default=None)
    add_reports(parser)


def _edited(topics: Topics, args: argparse.Namespace) -> Topics:
    if not args.edits:
        return topics
    # The page writes UTF-8, whatever the corpus is in.
    encoding = None if format_suffix(args.edits) == ".json" else args.encoding
    return topics.edit(args.edits, encoding=encoding, seed=args.seed, n_threads=args.threads)


def _opened(path: str, args: argparse.Namespace) -> Topics:
    topics = _edited(load(path, kinds=("topics",)), args)
    if args.subtopics and not topics.subtopics and not args.init:  # A refit makes its own.
        topics = completed(with_subtopics(topics, args.seed, args.threads))
    return topics


def _check_nothing_is_fitted(topics: Topics, fitting: dict[str, Any]) -> None:
    """Next week's command may repeat the encoder and the device of this week's."""
    encoder = topics.solution.features.encoder if topics.solution.features else None
    harmless = {"device", "encoder"} if encoder and fitting.get("encoder") in (True, encoder) else {"device"}
    if given := sorted(fitting.keys() - harmless):
        raise InputError(
            f"--apply keeps the topics as they are; {given[0]!r} is an option of a fit, or of --init"
        )


def _topics(args: argparse.Namespace, earlier: Topics | None, progress: bool | None) -> Topics:
    """`earlier` are those of --apply or --init."""
    fitting = {name: getattr(args, name) for name in _FITTING if getattr(args, name) is not None}
    saved = next((path for path in args.corpus if os.path.isfile(path) and is_archive(path)), None)
    if saved and (fitting or args.by or args.apply or args.corpus[1:]):
        raise InputError(f"{saved}: is no corpus; give the texts, and these topics as --init or --apply")
    if saved:
        topics = _opened(saved, args)
        return without_texts(topics) if args.no_examples else topics
    if args.shares and not args.by:
        raise InputError("--shares needs groups; name a column (--by)")
    if earlier and args.apply:
        _check_nothing_is_fitted(earlier, fitting)
    vars(args).update(reading_options(earlier, vars(args)))
    corpus = corpus_from(args, progress=progress)
    options = {"by": args.by, "period": args.period, "date_order": args.date_order, "n_threads": args.threads}
    options["examples"] = not args.no_examples
    if earlier and args.apply:
        return earlier.apply(corpus, **options)
    options |= fitting | {"init": earlier, "subtopics": args.subtopics}
    topics = Topics.build(corpus, **options, seed=args.seed, progress=progress)
    return topics if earlier else _edited(topics, args)


def _print(topics: Topics, earlier: Topics | None, args: argparse.Namespace) -> None:
    print(topics.listing(args.top))
    sections = [topic_report.changes_by(topics, column) for column in topics.documents.groups]
    if earlier and args.apply:
        sections.append(topic_report.news(topics, earlier))
    for lines in sections:
        print("", *lines, sep="\n")


def _closing_line(topics: Topics, args: argparse.Namespace, sizes: dict[str, int]) -> str:
    kinds = {"empty": "without a counted word", "unassigned": "without a topic", "copies": "repeated"}
    parts = [f"{args.output}: {topics.describe()}" if args.output else topics.describe()]
    parts += [f"{sizes[kind]:,} {said}" for kind, said in kinds.items() if sizes[kind]]
    if args.output and quotes_texts(topics):
        parts.append("quotes the corpus, unless --no-examples")
    if topics.k > MOST_UNGROUPED and not args.apply:
        parts.append("plsi view lists them all, and -k 10 --subtopics gives a few to report")
    if args.table and not topics.input:
        parts.append("for a table with the input's own columns, give the texts, and these topics as --apply")
    return "; ".join(parts)


def run(args: argparse.Namespace) -> None:
    lists = args.seeds, args.stop_words, args.term_list, args.edits
    with batch_job(args, *args.corpus, args.init, args.apply, *lists) as job:
        whole_number("--top", args.top, 1)
        if args.output:
            check_savable(args.output, args.force)
        for path in filter(None, (args.table, args.shares)):
            check_table(path, args.force)
        with job.stage("build"):
            earlier = _opened(saved, args) if (saved := args.apply or args.init) else None
            topics = _topics(args, earlier, job.progress)
        with job.stage("write"):
            if args.output:
                topics.save(args.output, force=args.force)
            if args.table:
                topics.write_table(args.table, force=args.force)
            if args.shares:
                topics.write_shares(args.shares, force=args.force)
        sizes = {
            "documents": len(topics.ids),
            "empty": int((topics.documents.lengths == 0).sum()),
            "unassigned": int((topics.solution.topic < 0).sum()),
            "copies": int(topics.documents.is_copy.sum()),
            "words": len(topics.words),
        }
        job.result = {"file": args.output, "k": topics.k, **sizes}
        if args.json:
            return print_json(job.result | topic_report.as_json(topics, args.top))
        _print(topics, earlier, args)
        job.say(_closing_line(topics, args, sizes))
