"""plsi similar FILE WORD..."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any, TypeVar

from plsi.cli.common import add_json, note, print_json
from plsi.errors import whole_number
from plsi.lexicon import UnknownWord
from plsi.loading import load
from plsi.similarity.entries import PARTS_OF_SPEECH
from plsi.thesaurus.relations.table import RELATIONS

T = TypeVar("T")
Found = dict[str, list[tuple[str, float]]]
_NO_NEIGHBOURS = "nothing in common with any other word"
_NOUNS = {"broader": "broader term", "narrower": "narrower term"}


def add_count(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("-n", type=int, default=default, help=f"neighbours per word (default: {default})")


def add_pos(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pos", type=str.upper, choices=PARTS_OF_SPEECH, help="default: the word's commonest"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus or network")
    parser.add_argument("words", nargs="+", metavar="WORD", help="a headword, or a term in quotes")
    add_count(parser, 10)
    add_pos(parser)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--relation",
        type=str.lower,
        choices=RELATIONS,
        help="only words in this relation, with its confidence",
    )
    kind.add_argument(
        "--senses", action="store_true", help="in groups, each with its contexts and a sentence"
    )
    add_json(parser)


def _answers(
    ask: Callable[[str], list[T]], words: Iterable[str], lack: str | None
) -> tuple[dict[str, list[T]], int]:
    """And the exit status. An unknown word is reported and stops no other."""
    found, status = {}, 0
    for word in words:
        try:
            found[word] = ask(word)
        except UnknownWord as error:
            note(f"plsi: {error}")
            status = 1
        else:
            if lack and not found[word]:
                note(f"plsi: {word!r} has {lack}")
    return found, status


def look_up(source: Any, words: Iterable[str], n: int, pos: str | None = None) -> tuple[Found, int]:
    """The neighbours of each word, and the exit status."""
    return _answers(lambda word: source.similar(word, n, pos), words, _NO_NEIGHBOURS if n else None)


def print_as_json(found: Found, measure: str = "similarity") -> None:
    print_json({word: [{"word": other, measure: score} for other, score in found[word]] for word in found})


def _print_senses(source: Any, args: argparse.Namespace) -> int:
    found, status = _answers(lambda word: source.senses(word, args.n, args.pos), args.words, _NO_NEIGHBOURS)
    if args.json:
        print_json({word: list(map(asdict, senses)) for word, senses in found.items()})
        return status
    for word, senses in found.items():
        for number, sense in enumerate(senses, 1):
            print(f"{word} {number}: {', '.join(sense.words)}")
            for line in filter(None, ["; ".join(sense.contexts), sense.sentence]):
                print(f"    {line}")
    return status


def run(args: argparse.Namespace) -> int:
    kinds = ("thesaurus",) if args.relation or args.senses else ("thesaurus", "network")
    source = load(args.file, mmap=True, kinds=kinds)
    if args.senses:
        return _print_senses(source, args)
    if args.relation:
        n, lack = whole_number("n", args.n, 0), f"no known {_NOUNS.get(args.relation, args.relation)}"
        found, status = _answers(
            lambda word: source.related(word, args.relation, args.pos)[:n], args.words, lack if n else None
        )
    else:
        found, status = look_up(source, args.words, args.n, args.pos)
    if args.json:
        print_as_json(found, "confidence" if args.relation else "similarity")
        return status
    for word, neighbours in found.items():
        for other, score in neighbours:
            print(f"{word}\t{other}\t{score:#.4g}")
    return status
