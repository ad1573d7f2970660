"""How often a word's commonest guessed tag is spaCy's.

    python -m benchmarks tags MANUAL... --work FOLDER

For the 1,000 commonest content words of each manual: in the whole, and in each part of 50,000 words. spaCy
tags the same tokens of the distinct sentences, and FOLDER keeps those tags. A name counts as a noun.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.common.spacy_tags import write_tagged
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.corpus.annotation import Pos
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words.words import Words
from plsi.matrix.rows import winners

WORDS, PART = 1000, 50_000
CONTENT = Pos.NOUN, Pos.VERB, Pos.ADJ


def usual_tags(tokens, counts, lemma_of):
    """The commonest tag of each of spaCy's lemmas, and its uses."""
    lemmas = [lemma_of.get(tokens.strings[form], "") for form in tokens.lower[tokens.form].tolist()]
    names, lemma = np.unique(lemmas, return_inverse=True)
    tags = winners(lemma, np.where(tokens.upos == Pos.PROPN, Pos.NOUN, tokens.upos), counts, len(names))
    return dict(zip(names, tags, strict=True)), dict(zip(names, np.bincount(lemma, counts), strict=True))


def agreement(gold, first, last):
    """In those sentences, when they are all the text there is."""
    types = gold.stream[gold.sentence_starts[first] : gold.sentence_starts[last]]
    counts = np.bincount(types[types >= MARKERS], minlength=len(gold.form))
    lemmas = winners(gold.lower[gold.form], gold.word, counts, len(gold.strings))
    lemma_of = {gold.strings[form]: gold.strings[lemmas[form]] for form in np.flatnonzero(lemmas > 0)}
    expected, uses = usual_tags(gold, counts, lemma_of)
    content = [word for word, tag in expected.items() if tag in CONTENT and word.isalpha()]
    commonest = sorted(content, key=uses.get, reverse=True)[:WORDS]

    text = "\n\n".join(gold.examples.texts(gold.sentence_codes[first:last]))
    tokens = Words.of(read_tokens(Corpus([text], parser="none")), 2).tokens
    guessed, _ = usual_tags(tokens, tokens.count, lemma_of)
    return np.mean([guessed.get(word) == expected[word] for word in commonest])


def row(manual, work):
    gold = read_tokens(Corpus(write_tagged(manual, work / f"{manual.name}.conllu"), lang="en"))
    cuts = np.searchsorted(gold.sentence_starts, np.arange(0, len(gold.stream), PART))
    parts = [agreement(gold, *bounds) for bounds in pairwise(cuts)]
    whole = agreement(gold, 0, len(gold.sentence_codes))
    return manual.name, *(f"{share:.1%}" for share in (whole, np.mean(parts), min(parts))), len(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path, nargs="+")
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    rows = [row(manual, args.work) for manual in args.manuals]
    print_table(("manual", "whole", "mean of parts", "worst part", "parts"), rows)


if __name__ == "__main__":
    main()
