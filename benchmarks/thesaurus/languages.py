"""Nouns of other languages, with no parser, against the Open Multilingual Wordnet.

    python -m benchmarks languages EUROPARL [--languages french spanish] [--keep FOLDER]

EUROPARL is NLTK's europarl_raw, a folder for each language. No weight was fitted to these languages.
NLTK's wordnet and omw-1.4 must be installed, unzipped.
word2vec gets the same lemmas, and its row is the best of its settings on the very words that are reported.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus import wordnet

from benchmarks.common import word2vec
from benchmarks.common.tables import print_table
from benchmarks.thesaurus.default_recipe import LEAST_USES, by_cosine, likeliest_pairs
from plsi import Thesaurus
from plsi.corpus import Corpus
from plsi.corpus.stream.reading import read_tokens
from plsi.evaluation import Subject, half_of
from plsi.evaluation.metrics import TOP
from plsi.evaluation.subject import positions
from plsi.lexicon import fold

CODES = {
    "french": ("fr", "fra"),
    "spanish": ("es", "spa"),
    "italian": ("it", "ita"),
    "finnish": ("fi", "fin"),
}
WORD2VEC = [word2vec.Setting(*one) for one in [(0, 5, 10), (0, 2, 30), (0, 2, 60)]]


def read_wordnet(language: str) -> dict[str, set[str]]:
    """Each lemma's synsets, as offsets in the English WordNet with a part of speech: 00001740-n."""
    synsets = defaultdict(set)
    table = next(Path(nltk.data.find("corpora/omw-1.4")).glob(f"*/wn-data-{language}.tab"))
    for line in table.read_text("utf-8").splitlines():
        synset, kind, lemma, *_ = *line.split("\t"), "", ""
        if kind.endswith("lemma"):
            synsets[fold(lemma)].add(synset)
    return synsets


def graded_nouns(corpus: Corpus, language: str) -> tuple[list[str], np.ndarray]:
    """The common lemmas that are mostly nouns to the wordnet, and each pair's grade, as for English."""
    tokens = read_tokens(corpus)
    common = np.flatnonzero(np.bincount(tokens.word, tokens.count) >= LEAST_USES)
    nouns, synsets = {}, read_wordnet(language)
    for word in sorted({fold(tokens.strings[at]) for at in common}):
        own = {wordnet.of2ss(one) for one in synsets[word] if one.endswith("n")}
        if 2 * len(own) > len(synsets[word]):
            nouns[word] = own, own.union(*(one.hypernyms() for one in own))
    grades = [
        [sum(not a.isdisjoint(b) for a, b in zip(x, y, strict=True)) / 2 for y in nouns.values()]
        for x in nouns.values()
    ]
    return list(nouns), np.array(grades)


def scores(subject: Subject, nouns: list[str], grades: np.ndarray) -> tuple[float, float]:
    """graded@20 and P@1 of the nouns of half 1 that have a synonym. One that the subject lacks scores 0."""
    where = positions(subject, nouns, aliases=False)
    headwords = np.flatnonzero(((grades == 1).sum(axis=1) > 1) & np.array(list(map(half_of, nouns)), bool))
    noun_at = {position: at for at, position in enumerate(where.tolist()) if position >= 0}
    asked = headwords[where[headwords] >= 0]
    ids = subject.neighbours(TOP, rows=where[asked], among=list(noun_at))[0]
    found = np.zeros((len(headwords), TOP))
    for row, (head, own) in enumerate(zip(asked, ids, strict=True)):
        listed = [noun_at[one] for one in own.tolist() if one >= 0]
        found[row, : len(listed)] = grades[head, listed]
    return 100 * found.mean(), 100 * (found[:, 0] == 1).mean()


def rows(args: argparse.Namespace) -> Iterator[list[str]]:
    for name in args.languages:
        folder, (lang, language) = args.europarl / name, CODES[name]
        options = {"parser": "none", "lang": lang, "input_format": "text"}
        nouns, grades = graded_nouns(Corpus(folder, **options), language)
        plain = Thesaurus.build(folder, **options)
        judged = [(nouns[a], nouns[b], float(grades[a, b] == 1)) for a, b in likeliest_pairs(plain, nouns)]
        ours = [
            scores(one, nouns, grades)
            for one in (plain, Thesaurus.build(folder, judgements=judged, **options))
        ]
        trained = (word2vec.cached(folder, setting, args.keep, **options) for setting in WORD2VEC)
        theirs = max(scores(by_cosine(*one, nouns), nouns, grades) for one in trained)
        yield [name.title(), f"{len(nouns):,}", *(f"{x:.2f}, {y:.1f}" for x, y in (*ours, theirs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--languages", nargs="+", choices=CODES, default=["french", "spanish"])
    parser.add_argument("--keep", type=Path, default=Path("default-recipe"), metavar="FOLDER")
    print_table(
        ["", "nouns", "graded@20, P@1", "with decisions on half 0", "word2vec's"], rows(parser.parse_args())
    )


if __name__ == "__main__":
    main()
