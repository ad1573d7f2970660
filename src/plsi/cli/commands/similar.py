"""plsi similar FILE WORD..."""

import argparse
from collections.abc import Iterable
from typing import Any

from plsi.cli.common import add_json, note, print_json
from plsi.lexicon import UnknownWord
from plsi.loading import load
from plsi.similarity.entries import PARTS_OF_SPEECH
from plsi.thesaurus.relations.table import RELATIONS

Found = dict[str, list[tuple[str, float]]]


def add_count(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("-n", type=int, default=default, help=f"neighbours per word (default: {default})")


def add_pos(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pos", type=str.upper, choices=PARTS_OF_SPEECH, help="default: the word's commonest"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus or network")
    parser.add_argument("words", nargs="+", metavar="WORD")
    add_count(parser, 10)
    add_pos(parser)
    parser.add_argument(
        "--relation",
        type=str.lower,
        choices=RELATIONS,
        help="only words in this relation, with its confidence",
    )
    add_json(parser)


def look_up(
    source: Any, words: Iterable[str], n: int, pos: str | None = None, relation: str | None = None
) -> tuple[Found, int]:
    """The neighbours of each word, and the exit status. An unknown word is reported and stops no other."""
    found, status = {}, 0
    for word in words:
        try:
            found[word] = (
                source.related(word, relation, pos)[:n] if relation else source.similar(word, n, pos)
            )
        except UnknownWord as error:
            note(f"plsi: {error}")
            status = 1
        else:
            if n and not found[word]:
                lack = (
                    f"no {relation} word that is known"
                    if relation
                    else "nothing in common with any other word"
                )
                note(f"plsi: {word!r} has {lack}")
    return found, status


def print_as_json(found: Found) -> None:
    print_json(
        {word: [{"word": other, "similarity": score} for other, score in found[word]] for word in found}
    )


def run(args: argparse.Namespace) -> int:
    source = load(args.file, mmap=True, kinds=("thesaurus",) if args.relation else ("thesaurus", "network"))
    found, status = look_up(source, args.words, args.n, args.pos, args.relation)
    if args.json:
        print_as_json(found)
        return status
    for word, neighbours in found.items():
        for other, score in neighbours:
            print(f"{word}\t{other}\t{score:#.4g}")
    return status
