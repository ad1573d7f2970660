"""How many of the terms that people marked in ACTER's texts are found, and how many found terms are marked.

    python -m benchmarks terms FILE... [--show]

Each FILE is JSON Lines, compressed with xz: every record has a `text`, and the first has the `terms` of all.
Recall is of the marked terms of several words that occur five times or more. Terms match by their stems, in
lower case. Beside the thesaurus stand all runs of two to four content words that occur four times.
"""

import argparse
import json
import lzma
import re
from functools import cache
from pathlib import Path

import snowballstemmer

import plsi
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.words.runs import frequent_runs
from plsi.corpus.words.spelling import Terms
from plsi.corpus.words.words import Words

STEMMERS = {"en": "english", "fr": "french", "nl": "dutch"}
COMMON = 5


def plain_runs(texts):
    words = Words.of(read_tokens(Corpus(texts)), 1)
    levels = frequent_runs(words, words.is_content, words.is_content, 4, 4, 1)[1:]
    return Terms.of(
        words, [tuple(phrase) for runs in levels for phrase in runs.phrases.tolist()], 1
    ).spellings


def row(path, show):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        records = list(map(json.loads, file))
    texts = [record["text"] for record in records]
    thesaurus = plsi.Thesaurus.build(texts)
    stem = cache(snowballstemmer.stemmer(STEMMERS[thesaurus.meta["corpus"]["lang"]]).stemWord)

    def key(term):
        return " ".join(map(stem, re.findall(r"\w+", term.lower())))

    text = f" {key(' '.join(texts))} "
    marked = {key(term) for term in records[0]["terms"]}
    several = {key(term) for term in records[0]["terms"] if " " in term}
    common = {term for term in several if text.count(f" {term} ") >= COMMON}

    def scores(headwords):
        found = {key(word) for word in headwords if " " in word}
        return len(found & common) / len(common), len(found & marked) / len(found)

    if show:
        print("missed:", ", ".join(sorted(common - set(map(key, thesaurus.words)))))
        print(
            "unmarked:",
            ", ".join(word for word in thesaurus.words if " " in word and key(word) not in marked),
        )
    return *scores(thesaurus.words), *scores(plain_runs(texts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true")
    args = parser.parse_args()
    rows = {path.name.partition(".")[0]: row(path, args.show) for path in args.files}
    rows["mean"] = [sum(column) / len(column) for column in zip(*rows.values(), strict=True)]
    header = "", "recall", "precision", "plain runs: recall", "plain runs: precision"
    print_table(header, [(name, *(f"{score:.3f}" for score in own)) for name, own in rows.items()])


if __name__ == "__main__":
    main()
