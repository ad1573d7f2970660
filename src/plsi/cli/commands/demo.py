"""plsi demo [WORD...]"""

import argparse
import time
from collections.abc import Sequence

from plsi import demo
from plsi.cli.commands.similar import add_count, look_up
from plsi.cli.common import add_json, add_threads, note, print_json
from plsi.cli.outputs import add_force, check_outputs, outputs_of
from plsi.demo import network as demo_network
from plsi.errors import InputError
from plsi.io.storage import check_savable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help=f"default: {' '.join(demo.WORDS)}")
    add_count(parser, 8)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="also save the thesaurus, for the other commands"
    )
    parser.add_argument(
        "--network", dest="save_network", metavar="FILE", help="also save the semantic network"
    )
    parser.add_argument(
        "--files",
        metavar="FOLDER",
        help="only write the files that the manual's examples read: a table of texts, a corpus and counts",
    )
    add_force(parser)
    parser.add_argument(
        "--sentence", default=demo_network.SENTENCE, help="find the context words of this one"
    )
    add_threads(parser)
    add_json(parser)


def _network_half(args: argparse.Namespace, words: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The associates of those of `words` that the network has, and the context words of the sentence."""
    network = demo_network.build(args.threads)
    if args.save_network:
        network.save(args.save_network, force=args.force)
    associates = {word: list(dict(network.associates(word, args.n))) for word in words if word in network}
    return associates, list(dict(network.context(args.sentence, args.n, absent=True)))


def _write_files(args: argparse.Namespace) -> int:
    if args.words or outputs_of(args):
        raise InputError(
            "--files only writes the example files; give words, -o or --network in another command"
        )
    paths = [str(path) for path in demo.write_files(args.files, force=args.force)]
    if args.json:
        print_json({"files": paths})
    else:
        print("\n".join(paths))
    return 0


def run(args: argparse.Namespace) -> int:
    if args.files:
        return _write_files(args)
    check_outputs(args)
    for path in outputs_of(args):
        check_savable(path, args.force)
    start = time.perf_counter()
    thesaurus = demo.build(args.threads)
    note(f"Learnt from public-domain prose in {time.perf_counter() - start:.1f} s: {thesaurus.describe()}")
    if args.output:
        thesaurus.save(args.output, force=args.force)
    found, status = look_up(thesaurus, args.words or demo.WORDS, args.n)
    associates, context = _network_half(args, args.words or demo.WORDS[:1])
    if args.json:
        print_json(
            {
                "similar": {word: dict(found[word]) for word in found},
                "associates": associates,
                "context": context,
            }
        )
        return status
    width = max(map(len, found), default=0)
    for word, neighbours in found.items():
        print(f"{word:{width}}  " + ", ".join(f"{other} {score:.2f}" for other, score in neighbours))
    print()
    for word, others in associates.items():
        print(f"Associates of {word}: {', '.join(others)}")
    print(f"Context words that this sentence lacks: {args.sentence}\n  {', '.join(context)}")
    return status
