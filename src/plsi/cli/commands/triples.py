"""plsi triples: the table of (verb, case, noun) counts."""

import argparse
import sys

from plsi.cli.common import add_json, note, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from
from plsi.cli.outputs import add_force
from plsi.errors import InputError
from plsi.io.outputs import check_output, write_text


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help=".tsv, or .tsv.gz (default: standard output)")
    add_force(parser)
    parser.add_argument(
        "--kinds",
        default="verb",
        metavar="KIND,...",
        help="contexts to count: verb (the default), adjective, compound, possessive, conjunct, apposition, "
        "preposition, predicate, or all",
    )
    parser.add_argument("--pronouns", action="store_true", help="count pronouns as nouns, as the paper does")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from plsi.corpus import KINDS, Tally
    from plsi.corpus.sources.triples import as_rows
    from plsi.io.tables import write_table

    corpus = corpus_from(args)
    if args.output:
        check_output(args.output, force=args.force)
    kinds = KINDS if args.kinds == "all" else args.kinds.replace(",", " ").split()
    tally = Tally(corpus, kinds=kinds, terms=False, pronouns=args.pronouns)
    entries = tally.entries()
    if not entries:
        raise InputError(f"{args.corpus[0]}: no triples were found in {tally.n_tokens:,} words")
    header, rows = as_rows(entries, relations=set(kinds) != {"verb"})
    total = sum(entry[3] for entry in entries)
    if args.output:
        with write_text(args.output) as file:
            write_table(file, header, rows)
        if args.json:
            print_json({"triples": total, "distinct": len(entries), "tokens": tally.n_tokens})
        else:
            note(f"{args.output}: {total:,} triples, {len(entries):,} of them distinct")
    elif args.json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        write_table(sys.stdout, header, rows)
