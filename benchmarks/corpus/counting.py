"""From texts in memory to counts of words by document, beside scikit-learn's CountVectorizer and spaCy.

    python -m benchmarks counting CORPUS

Everything runs on one core. plsi also tags, lemmatises and finds terms. CountVectorizer does none of that,
and is timed with and without pairs of words. spaCy only tags and lemmatises, and its time is scaled from a
sample.
"""

import argparse
import time
from pathlib import Path

import spacy
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.corpus.counting.documents import ByDocument, document_bounds
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.words.vocabulary import choose_headwords
from plsi.corpus.words.words import Words

LEAST = 5
SAMPLED = 50  # one paragraph in so many goes through spaCy


def with_plsi(texts):
    words = Words.of(read_tokens(Corpus({"text": texts}, n_processes=1)), 1)
    headwords, _ = choose_headwords(words, LEAST, 1, join=True)
    return ByDocument.of(headwords).count(words.tokens, document_bounds(words.tokens), 1)


def seconds(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    documents = [list(one.paragraphs) for one in Corpus(parser.parse_args().corpus).documents()]
    texts = ["\n\n".join(paragraphs) for paragraphs in documents]
    sample = [paragraph for paragraphs in documents for paragraph in paragraphs][::SAMPLED]
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    scale = sum(map(len, texts)) / sum(map(len, sample))
    rows = {
        "plsi": seconds(with_plsi, texts),
        "CountVectorizer": seconds(CountVectorizer(min_df=LEAST).fit_transform, texts),
        "CountVectorizer, with pairs": seconds(
            CountVectorizer(min_df=LEAST, ngram_range=(1, 2)).fit_transform, texts
        ),
        "spaCy": scale * seconds(list, nlp.pipe(sample)),
    }
    print(f"{len(texts):,} texts, {sum(len(text.split()) for text in texts):,} words")
    print_table(("", "seconds"), [(name, f"{took:.1f}") for name, took in rows.items()])


if __name__ == "__main__":
    main()
