"""How well the headwords, the variants and the broader terms fit a technical manual.

    python -m benchmarks vocabulary MANUAL [--parser none|spacy] [--unlabelled]

MANUAL is the HTML folder of PostgreSQL 15's manual, or the reST sources of Python 3.11's, on which the
constants were chosen. The tables in labels/ are model-labelled: the abbreviations that each defines in
brackets, read off the text, and whether sampled pairs are right (of Python's, only abbreviations).
--unlabelled prints the sampled pairs that have no label yet.
"""

import argparse
import csv
import hashlib
import re
from collections import defaultdict
from html import unescape
from pathlib import Path

import plsi
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.lexicon import fold
from plsi.thesaurus.relations.table import RELATIONS

LABELS = Path(__file__).parents[1] / "labels"
LEAST_USES, SAMPLE = 10, 100


def labels(manual, name):
    subject = "postgresql" if (manual / "glossary.html").exists() else "python"
    with open(LABELS / f"{subject}-{name}.tsv", encoding="utf-8") as table:
        return list(csv.reader(table, delimiter="\t"))[1:]


def glossary_of(manual):
    """Its terms, without what follows in brackets."""
    (path,) = manual.glob("glossary.*")
    pattern = r'<dt id="GLOSSARY[^>]*>(.*?)</dt>' if path.suffix == ".html" else r"(?m)^   (\S.*)$"
    terms = (re.sub(r"<[^>]*>|`| \(.*", "", term) for term in re.findall(pattern, path.read_text("utf-8")))
    return sorted({unescape(term).strip() for term in terms if re.search("[A-Za-z]", term)})


def glossary_row(manual, thesaurus):
    documents = Corpus(manual, parser="none").documents()
    text = "\n".join(paragraph for one in documents for paragraph in one.paragraphs).lower()
    frequent = [
        term
        for term in glossary_of(manual)
        if len(re.findall(rf"{re.escape(term.lower())}(?<![\w-].{{{len(term)}}})s?(?![\w-])", text))
        >= LEAST_USES
    ]
    missing = [term for term in frequent if term not in thesaurus]
    return (
        "glossary terms that are headwords",
        len(frequent) - len(missing),
        len(frequent),
        ", ".join(missing),
    )


def abbreviations_row(manual, thesaurus):
    def stem(text):
        return re.sub(r"(?:ies|s|y)\b|[\W_]", "", text.lower())

    def is_paired(short, long):
        return short in thesaurus and any(
            stem(one) == stem(long) for one, _ in thesaurus.related(short, "variant")
        )

    defined = labels(manual, "abbreviations")
    missing = [short for short, long in defined if not is_paired(short, long)]
    return (
        "defined abbreviations that are paired",
        len(defined) - len(missing),
        len(defined),
        ", ".join(missing),
    )


def samples(thesaurus):
    """Pairs in the order of a hash, so that a sample outlasts small changes."""
    table, found = thesaurus.relations, defaultdict(dict)
    words = [fold(thesaurus.lexicon.words[at]) for at in thesaurus.entries.word]
    for first, second, number, _, why in zip(*table[:5], strict=True):
        relation, reason = RELATIONS[number], table.reasons[why]
        pair = relation, words[first], words[second]
        if relation == "broader" or (relation == "variant" and pair[1] <= pair[2]):
            name = "abbreviation" if "defines" in reason else relation
            found[name][pair] = None
    for name, own in sorted(found.items()):
        yield (
            name,
            len(own),
            sorted(own, key=lambda pair: hashlib.sha256(repr(pair).encode()).digest())[:SAMPLE],
        )


def precision_rows(manual, thesaurus, show_unlabelled):
    is_right = {tuple(row[:3]): row[3] == "1" for row in labels(manual, "pairs")}
    unlabelled = {}
    for name, size, sample in samples(thesaurus):
        known = [is_right[pair] for pair in sample if pair in is_right]
        unlabelled |= {pair: None for pair in sample if pair not in is_right}
        yield name, sum(known), len(known), f"of {size:,} pairs; {len(sample) - len(known)} unlabelled"
    if show_unlabelled:
        print(*map("\t".join, unlabelled), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path)
    parser.add_argument("--parser", default="none")
    parser.add_argument("--unlabelled", action="store_true")
    args = parser.parse_args()
    thesaurus = plsi.Thesaurus.build(args.manual, parser=args.parser)
    rows = [glossary_row(args.manual, thesaurus), abbreviations_row(args.manual, thesaurus)]
    rows += precision_rows(args.manual, thesaurus, args.unlabelled)
    print_table(("", "right", "of", "notes"), rows)


if __name__ == "__main__":
    main()
