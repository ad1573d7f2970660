"""What the default Solr export adds to BM25's mean average precision on Medline and Cranfield.

    python -m benchmarks search [--parser none|spacy] [--encoder [NAME]] [--keep FOLDER]

PLSI_DATA is the folder of med-documents.jsonl.xz and cran-documents.jsonl.xz (id, text), and of
med-queries.jsonl.xz and cran-queries.jsonl.xz (id, text, relevant). Both collections are as distributed for
SMART, with their makers' judgements. To score any other expansion:

    medline = Collection.load("med")
    mean_average_precision(medline, synonyms={"cancer": {"carcinoma": 0.5}})
    mean_average_precision(medline, extra=lambda query: {"tumor": 0.3} if "cancer" in query else {})
"""

import argparse
import json
import lzma
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import plsi
from benchmarks.common.tables import print_table
from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.errors import PlsiWarning

COLLECTIONS = {"med": "Medline", "cran": "Cranfield"}
K1, B = 1.2, 0.75

Phrase = tuple[str, ...]  # of stems
Weights = Mapping[str, float]  # of words or phrases, as they are written

_stem = cache(snowballstemmer.stemmer("english").stemWord)


def analysed(text: str) -> Phrase:
    """Snowball stems of the words of two letters or more, without stop words."""
    return tuple(
        _stem(word) for word in re.findall(r"[a-z]{2,}", text.lower()) if word not in ENGLISH_STOP_WORDS
    )


class Query(NamedTuple):
    text: str
    relevant: np.ndarray  # whether each document is


class Collection:
    def __init__(self, texts: list[str], queries: list[Query]) -> None:
        self.texts, self.queries = texts, queries
        self._stems = [analysed(text) for text in texts]
        self._places = defaultdict(list)
        for document, stems in enumerate(self._stems):
            for at, stem in enumerate(stems):
                self._places[stem].append((document, at))
        lengths = np.array([len(stems) for stems in self._stems])
        self._saturation = K1 * (1 - B + B * lengths / lengths.mean())
        self.counts = cache(self._counts)

    @classmethod
    def load(cls, name: str) -> "Collection":
        """One of `COLLECTIONS`."""

        def records(part: str) -> list[dict]:
            with lzma.open(Path(os.environ.get("PLSI_DATA", "data"), f"{name}-{part}.jsonl.xz")) as file:
                return [json.loads(line) for line in file]

        documents = records("documents")
        ids = [document["id"] for document in documents]
        queries = [Query(query["text"], np.isin(ids, query["relevant"])) for query in records("queries")]
        return cls([document["text"] for document in documents], queries)

    def _counts(self, phrase: Phrase) -> np.ndarray:
        """In each document."""
        places = self._places.get(phrase[0], ())
        found = [
            document for document, at in places if self._stems[document][at : at + len(phrase)] == phrase
        ]
        return np.bincount(np.array(found, int), minlength=len(self.texts))

    def bm25(self, term: Mapping[Phrase, float]) -> np.ndarray:
        """Weighted phrases as one term. As in Lucene's SynonymQuery, its idf is that of the commonest."""
        tf = sum(weight * self.counts(phrase) for phrase, weight in term.items())
        df = max(np.count_nonzero(self.counts(phrase)) for phrase in term)
        idf = np.log1p((len(self.texts) - df + 0.5) / (df + 0.5))
        return idf * tf / (tf + self._saturation)


def _by_stems(synonyms: Mapping[str, Weights]) -> dict[Phrase, dict[Phrase, float]]:
    """Where rules meet in their stems, the largest weight holds."""
    rules = defaultdict(dict)
    for word, others in synonyms.items():
        for other, weight in others.items():
            left, right = analysed(word), analysed(other)
            if left and right and left != right:
                rules[left][right] = max(weight, rules[left].get(right, 0))
    return dict(rules)


def _terms(stems: Phrase, rules: Mapping[Phrase, Mapping[Phrase, float]]) -> Iterator[dict[Phrase, float]]:
    """The longest rule that matches wins. The synonyms of a phrase stand in for each of its words."""
    start = 0
    while start < len(stems):
        spans = (stems[start:end] for end in range(len(stems), start, -1))
        span = next((span for span in spans if span in rules), stems[start : start + 1])
        yield from ({**rules.get(span, {}), (stem,): 1.0} for stem in span)
        start += len(span)


def average_precisions(
    collection: Collection,
    synonyms: Mapping[str, Weights] | None = None,
    extra: Callable[[str], Weights] | None = None,
) -> np.ndarray:
    """Of each query, in percent, over the ranking of all documents. Ties go to the earlier document.

    A word of a query counts as one term with its `synonyms`. `extra` gives, for a query's text, words that
    are terms of their own, with their scores weighted; one that the query has too is weighted up.
    """
    rules, precisions = _by_stems(synonyms or {}), []
    for text, relevant in collection.queries:
        scores = sum(map(collection.bm25, _terms(analysed(text), rules)), np.zeros(len(relevant)))
        for word, weight in extra(text).items() if extra else ():
            if phrase := analysed(word):
                scores += weight * collection.bm25({phrase: 1})
        ranks = 1 + np.flatnonzero(relevant[np.argsort(-scores, kind="stable")])
        precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
    return 100 * np.array(precisions)


def mean_average_precision(
    collection: Collection,
    synonyms: Mapping[str, Weights] | None = None,
    extra: Callable[[str], Weights] | None = None,
) -> float:
    return float(average_precisions(collection, synonyms, extra).mean())


def _thesaurus(name: str, collection: Collection, args: argparse.Namespace) -> plsi.Thesaurus:
    path = args.keep and args.keep / f"{name}.plsi"
    if path and path.exists():
        return plsi.load(path)
    thesaurus = plsi.Thesaurus.build(collection.texts, parser=args.parser, lang="en", encoder=args.encoder)
    if path:
        args.keep.mkdir(parents=True, exist_ok=True)
        thesaurus.save(path)
    return thesaurus


def rows(args: argparse.Namespace) -> Iterator[tuple]:
    for name, title in COLLECTIONS.items():
        collection = Collection.load(name)
        rules = exported_rules(_thesaurus(name, collection, args))
        plain, expanded = average_precisions(collection), average_precisions(collection, rules)
        gains = expanded - plain
        error = gains.std(ddof=1) / len(gains) ** 0.5
        figures = f"{plain.mean():.1f}", f"{expanded.mean():.1f}", f"{gains.mean():+.2f} ± {error:.2f}"
        yield title, len(rules), *figures, f"{(gains > 0).sum()} / {(gains < 0).sum()}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--parser", choices=("none", "spacy"), default="none")
    parser.add_argument("--encoder", nargs="?", const=True, metavar="NAME")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="save med.plsi and cran.plsi, or use them"
    )
    warnings.simplefilter("ignore", PlsiWarning)
    header = (
        "collection",
        "rules",
        "no synonyms",
        "with them",
        "gain, standard error",
        "queries better / worse",
    )
    print_table(header, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
