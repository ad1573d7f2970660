"""Precision and recall of the triples from a parser, against those from a treebank's own trees.

    python -m benchmarks triple_accuracy en_ewt-ud-dev.conllu.xz --parser spacy

The parser gets the text of each sentence. Triples are compared sentence by sentence, in lower case.
"""

import argparse
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from benchmarks.common.tables import print_table
from plsi.corpus import UPOS, Corpus, _rules
from plsi.io.text import read_lines

Triple = tuple[str, str, str]


class Analysis(NamedTuple):
    triples: Counter[Triple]
    lemmas: defaultdict[str, set[str]]  # by UPOS


def analyses(corpus: Corpus, *, by_document: bool) -> list[Analysis]:
    """One for each sentence or each document."""
    found: list[Analysis] = []
    strings = corpus.vocabulary.strings
    for batch in corpus.batches(trees=True):
        starts = batch.document_starts if by_document else batch.sentence_starts[:-1]
        unit = len(found) - 1 + np.searchsorted(starts, np.arange(len(batch.form)), side="right")
        found += [Analysis(Counter(), defaultdict(set)) for _ in starts]
        for index, word, tag in zip(unit, batch.word, batch.upos, strict=True):
            found[index].lemmas[UPOS[tag]].add(strings[word])
        links = _rules.link(corpus.vocabulary, batch, 1 << _rules.Link.GOVERNING_VERB, False)
        for position, noun, _, verb, case, _ in links.T:
            found[unit[position]].triples[strings[verb], strings[case], strings[noun].lower()] += 1
    return found


def cause(triple: Triple, other: Analysis) -> str:
    """Why the other analysis of the sentence lacks this triple."""
    verb, case, noun = triple
    stem = verb.partition("_")[0]
    every = set().union(*other.lemmas.values())
    if stem not in every or noun not in every:
        return "another lemma or tokenisation"
    if stem not in other.lemmas["VERB"] or noun not in other.lemmas["NOUN"] | other.lemmas["PROPN"]:
        return "another part of speech"
    if any(one.partition("_")[0] == stem and its_noun == noun for one, _, its_noun in other.triples):
        return "another case or particle"
    names = other.lemmas["PROPN"]
    if noun in names and any((verb, case, name) in other.triples for name in names - {noun}):
        return "another proper noun in the same place"
    if case in ("subj", "obj", "iobj"):
        return "a subject or an object attached elsewhere"
    return "a prepositional phrase attached elsewhere"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("treebank")
    for option in "--parser", "--model", "--lang":
        parser.add_argument(option)
    options = vars(parser.parse_args())
    treebank = options.pop("treebank")
    texts = [f"{line[9:]}\n" for _, line in read_lines(treebank) if line.startswith("# text = ")]
    gold = analyses(Corpus(treebank), by_document=False)
    parsed = analyses(Corpus(texts, check_language=False, **options), by_document=True)
    pairs = list(zip(gold, parsed, strict=True))

    right = sum((a.triples & b.triples).total() for a, b in pairs)
    missed = Counter(cause(one, b) for a, b in pairs for one in (a.triples - b.triples).elements())
    wrong = Counter(cause(one, a) for a, b in pairs for one in (b.triples - a.triples).elements())
    n_gold, n_parsed = right + missed.total(), right + wrong.total()
    print_table(
        ["sentences", "gold triples", "precision", "recall"],
        [[f"{len(pairs):,}", f"{n_gold:,}", f"{right / n_parsed:.1%}", f"{right / n_gold:.1%}"]],
    )
    print_table(
        ["cause", "of the missed", "of the wrong"],
        (
            [name, f"{missed[name] / missed.total():.0%}", f"{wrong[name] / wrong.total():.0%}"]
            for name, _ in (missed + wrong).most_common()
        ),
    )


if __name__ == "__main__":
    main()
