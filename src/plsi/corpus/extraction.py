"""The paper's triples, one by one."""

import warnings
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from plsi.corpus import _rules
from plsi.corpus._rules import Link
from plsi.corpus.conllu import Batch
from plsi.corpus.stream import Corpus
from plsi.corpus.table import read_entries
from plsi.errors import InputError, PlsiWarning


def batches_with_trees(corpus: Corpus) -> Iterator[Batch]:
    """The batches of `corpus`; then an error if no sentence had a tree, and a warning if some had none."""
    n_sentences = n_trees = 0
    first = None
    for batch in corpus.batches(trees=True):
        n_sentences += len(batch.sentence_starts) - 1
        n_trees += batch.n_trees
        if n_trees < n_sentences:
            first = first or batch.file.name
        yield batch
    if first and not n_trees:
        raise InputError(f"{first}: has no trees (HEAD is all _), which triples need; parse its text instead")
    if first:
        missing = f"{n_sentences - n_trees:,} of the corpus's {n_sentences:,} sentences"
        warnings.warn(f"{first}: {missing} have no tree, and give no triples", PlsiWarning, stacklevel=2)


def _triples(corpus: Corpus, pronouns: bool) -> Iterator[tuple[str, str, str]]:
    spell = corpus.vocabulary.strings.__getitem__
    for batch in batches_with_trees(corpus):
        links, _ = _rules.link(corpus.vocabulary, batch, 1 << Link.GOVERNING_VERB, pronouns, False)
        _, nouns, _, verbs, cases = links.tolist()
        yield from zip(map(spell, verbs), map(spell, cases), map(spell, nouns), strict=True)
    for source in corpus.sources:
        if source.format == "triples":
            for verb, case, noun, count, link in read_entries(source.path, source.encoding):
                yield from repeat((verb, case, noun), count if link == Link.GOVERNING_VERB else 0)


def triples(corpus: Any, *, pronouns: bool = False, **options: Any) -> Iterator[tuple[str, str, str]]:
    """Each (verb, case, noun) of a corpus, as lemmas, in the order of the verbs in the text.

    The case is "subj", "obj", "iobj" or a preposition. `options` are those of `plsi.corpus.Corpus`:
    lang, parser, model, encoding and so on.
    """
    return _triples(Corpus(corpus, **options), pronouns)
