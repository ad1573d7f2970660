"""plsi export FILE --format FORMAT -o OUT"""

import argparse
from dataclasses import asdict

from plsi.cli.common import add_json, note, print_json
from plsi.cli.outputs import add_force, check_outputs
from plsi.export import FORMATS, write
from plsi.export.filters import NEIGHBOURS, SYNONYM_CUT


def add_judgements(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument("--judgements", metavar="TABLE", help=f"decisions downloaded from a page: {purpose}")
    parser.add_argument("--encoding", help="of the text files that are read (default: UTF-8)")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus or network")
    parser.add_argument("--format", required=True, choices=FORMATS, help="the kind of file to write")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="mythes writes OUT.dat and OUT.idx or, to a name in .oxt, a LibreOffice extension",
    )
    parser.add_argument(
        "--forms", action="store_true", help="solr, skos: add the inflected forms that were seen"
    )
    parser.add_argument("--weights", action="store_true", help="solr: weight each synonym, as in boat|0.5")
    parser.add_argument("--base", metavar="IRI", help="skos: what the concepts' IRIs begin with")
    add_force(parser)
    parser.add_argument(
        "--since",
        metavar="FILE",
        help="solr: list the pairs that are new or gone since this file (default: OUT)",
    )
    add_json(parser)
    pairs = parser.add_argument_group("which pairs", "For every format but word2vec, which holds no pairs.")
    pairs.add_argument(
        "-n", type=int, help=f"neighbours per word (default: {NEIGHBOURS}; solr: all synonyms)"
    )
    pairs.add_argument(
        "--min-score",
        type=float,
        metavar="S",
        help=f"least similarity (default: 0); solr: least confidence in a synonym (default: {SYNONYM_CUT})",
    )
    pairs.add_argument(
        "--mutual", action=argparse.BooleanOptionalAction, help="only words that are in each other's top N"
    )
    pairs.add_argument(
        "--screen",
        action=argparse.BooleanOptionalAction,
        help="drop opposites and function words (default: for solr)",
    )
    add_judgements(pairs, "accepted pairs are always written, and rejected ones never")
    pairs.add_argument("--accepted-only", action="store_true", help="write no pair that was not accepted")


def run(args: argparse.Namespace) -> None:
    check_outputs(args, args.file, args.judgements)
    names = "n min_score mutual screen judgements accepted_only".split()
    names += "forms weights base since encoding force".split()
    report = write(args.file, args.output, args.format, **{name: getattr(args, name) for name in names})
    if args.json:
        print_json(asdict(report))
    else:
        for line in str(report).split("\n"):
            note(line)
