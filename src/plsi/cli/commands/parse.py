"""plsi parse: text to CoNLL-U shards."""

import argparse
import re

from plsi.cli.common import add_json, note, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from


def _shard(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)/(\d+)", text)):
        raise argparse.ArgumentTypeError(f"expected I/N, such as 3/16, not {text!r}")
    return int(match[1]), int(match[2])


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a rerun adds what is missing"
    )
    parser.add_argument(
        "--shard", type=_shard, default=(0, 1), metavar="I/N", help="be job I of N, counted from 0 or from 1"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from plsi.corpus import parse

    report = parse(corpus_from(args), args.output, shard=args.shard)
    if args.json:
        print_json(report._asdict())
    else:
        removed = f"; removed {report.removed:,} that were out of date" if report.removed else ""
        note(f"{args.output}: {len(report.shards):,} shards, {report.parsed:,} newly parsed{removed}")
