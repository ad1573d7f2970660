"""plsi demo [WORD...]"""

import argparse
import time

from plsi import demo
from plsi.cli.commands.similar import add_count, look_up, print_as_json
from plsi.cli.common import add_json, add_threads, note
from plsi.io.files import check_writable
from plsi.thesaurus.summary import describe


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help=f"default: {' '.join(demo.WORDS)}")
    add_count(parser, 8)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="also save the thesaurus, for the other commands"
    )
    add_threads(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.output:
        check_writable(args.output)
    start = time.perf_counter()
    thesaurus = demo.build(args.threads)
    note(f"Learnt from public-domain prose in {time.perf_counter() - start:.1f} s: {describe(thesaurus)}")
    if args.output:
        thesaurus.save(args.output)
    found, status = look_up(thesaurus, args.words or demo.WORDS, args.n)
    if args.json:
        print_as_json(found)
        return status
    width = max(map(len, found), default=0)
    for word, neighbours in found.items():
        print(f"{word:{width}}  " + ", ".join(f"{other} {score:.2f}" for other, score in neighbours))
    return status
