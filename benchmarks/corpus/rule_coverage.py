"""The share of a treebank's nominal arguments and modifiers that give a context.

    python -m benchmarks rule_coverage *.conllu.xz

Counted is every NOUN and PROPN whose relation is one of those below, with any subtype and under any head,
as the `conllu` package reads the file. It gives a context if the rules link it to its own head: a link to
an adjective or a conjunct of its own does not count.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import conllu

from benchmarks.common.tables import print_table
from plsi.corpus import Corpus, _rules
from plsi.io.text import read_blocks

RELATIONS = ("nsubj", "obj", "iobj", "obl", "dislocated", "nmod", "appos")
ALL_LINKS = -1


def linked_to_head(path: str) -> Iterator[bool]:
    """For each word of the file."""
    corpus = Corpus(path)
    strings = corpus.vocabulary.strings
    for batch in corpus.batches(trees=True):
        links = _rules.link(corpus.vocabulary, batch, ALL_LINKS, False)
        context_words = defaultdict(list)
        for position, word in links[[0, 3]].T.tolist():
            context_words[position].append(strings[word])
        for position, head in enumerate(batch.head.tolist()):
            # The word of a context can be longer than the head's lemma: pick_up, teilnehmen.
            yield head >= 0 and any(strings[batch.word[head]] in word for word in context_words[position])


def coverage(path: str) -> tuple[Counter[str], Counter[str]]:
    """By relation, how many nouns there are and how many of them give a context."""
    sentences = conllu.parse("".join(read_blocks(path)))
    words = [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]
    nouns, linked = Counter[str](), Counter[str]()
    for word, has_link in zip(words, linked_to_head(path), strict=True):
        relation = word["deprel"].partition(":")[0]
        if word["upos"] in ("NOUN", "PROPN") and relation in RELATIONS:
            nouns[relation] += 1
            linked[relation] += has_link
    return nouns, linked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("treebanks", nargs="+")
    rows = []
    for path in parser.parse_args().treebanks:
        nouns, linked = coverage(path)
        share = f"{linked.total() / nouns.total():.1%}"
        parts = [f"{linked[relation]}/{nouns[relation]}" for relation in RELATIONS]
        rows.append([Path(path).name.partition(".")[0], f"{nouns.total():,}", share, *parts])
    print_table(["treebank", "nouns", "give a context", *RELATIONS], rows)


if __name__ == "__main__":
    main()
