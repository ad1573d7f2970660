"""plsi evaluate FILE"""

import argparse
import math
from typing import Any

from plsi.cli.common import add_json, print_json
from plsi.errors import InputError
from plsi.evaluation import WordNetTest, read_judgements, read_ratings, score_judgements, score_ratings
from plsi.io.word_lists import read_words
from plsi.loading import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved thesaurus or network")
    parser.add_argument("--judgements", metavar="TABLE", help="headword, neighbour, and 1, 0.5 or 0")
    parser.add_argument(
        "--pairs", metavar="TABLE", action="append", default=[], help="word, word, rating; may be repeated"
    )
    parser.add_argument("--encoding", help="of the tables (default: UTF-8)")
    add_json(parser)
    group = parser.add_argument_group("WordNet", "Used unless --judgements or --pairs is given.")
    group.add_argument("--wordnet", action="store_true", help="use it beside those too")
    group.add_argument(
        "--candidates", metavar="LIST", help="the words to score, to compare thesauri on equal terms"
    )
    group.add_argument(
        "--pos", type=str.upper, choices=("NOUN", "VERB", "ADJ"), default="NOUN", help="default: NOUN"
    )
    group.add_argument("--half", type=int, choices=(0, 1), help="only this half of the headwords")
    group.add_argument("--seed", type=int, default=0, help="of the random pairs (default: 0)")


def _against_wordnet(subject: Any, args: argparse.Namespace) -> dict[str, float]:
    candidates = (
        read_words(args.candidates, args.encoding)
        if args.candidates
        else subject.words_of(args.pos) or subject.words
    )
    test = WordNetTest(candidates, pos=args.pos, half=args.half, seed=args.seed)
    if not len(test.headwords):
        raise InputError(
            f"{args.candidates or args.file}: the English WordNet knows {test.gold.known.sum():,} of the "
            f"{len(candidates):,} words and no synonyms among them; give --judgements or --pairs"
        )
    return test.score(subject)


def _print(title: str, report: dict[str, float]) -> None:
    print(title)
    for name, value in report.items():
        digits = 0 if isinstance(value, int) else 3 if name == "spearman" else 2
        shown = "n/a" if math.isnan(value) else f"{value:,.{digits}f}"
        print(f"  {name.replace('_', ' '):22}{shown:>9}")


def _for_json(report: dict[str, float]) -> dict[str, float | None]:
    return {name: None if math.isnan(value) else value for name, value in report.items()}


def run(args: argparse.Namespace) -> None:
    subject = load(args.file, mmap=True, kinds=("thesaurus", "network"))
    pairs = {path: score_ratings(subject, read_ratings(path, args.encoding)) for path in args.pairs}
    reports = {}
    if args.judgements:
        reports["judgements"] = score_judgements(subject, read_judgements(args.judgements, args.encoding))
    if args.wordnet or args.candidates or args.half is not None or not (pairs or reports):
        reports["wordnet"] = _against_wordnet(subject, args)
    if args.json:
        rated = {"pairs": {path: _for_json(report) for path, report in pairs.items()}} if pairs else {}
        print_json({name: _for_json(report) for name, report in reports.items()} | rated)
        return
    for name, report in reports.items():
        _print("WordNet" if name == "wordnet" else args.judgements, report)
    for path, report in pairs.items():
        _print(path, report)
