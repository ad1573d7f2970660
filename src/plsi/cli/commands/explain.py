"""plsi explain FILE WORD WORD"""

import argparse

from plsi.cli.commands.similar import add_pos
from plsi.cli.common import add_json, print_json
from plsi.loading import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus")
    parser.add_argument("words", nargs=2, metavar="WORD", help="the two words or terms to compare")
    parser.add_argument("-n", type=int, default=5, help="contexts or classes per section (default: 5)")
    add_pos(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    explanation = load(args.file, mmap=True, kinds=("thesaurus",)).explain(
        *args.words, n=args.n, pos=args.pos
    )
    if args.json:
        print_json(explanation.to_dict())
    else:
        print(explanation)
