"""The paper's triples, one by one."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from plsi.corpus import _rules
from plsi.corpus._rules import Link
from plsi.corpus.annotation import NOT_UD, OTHER_SCHEMES
from plsi.corpus.conllu import Batch
from plsi.corpus.corpus import Corpus, as_corpus
from plsi.corpus.parsers.choice import INSTALL
from plsi.corpus.sources.triples import read_entries
from plsi.errors import InputError, PlsiWarning

_MANY_WORDS = 100  # fewer may all be tagged X in earnest


def refuse_other_schemes(batch: Batch) -> None:
    """The rules would find few of the triples in such trees, and nobody would notice."""
    if batch.relation.max(initial=0) == NOT_UD:
        sentence = np.searchsorted(batch.sentence_starts, batch.relation.argmax(), "right") - 1
        (text,) = batch.file.sentences([int(batch.offsets[sentence])])
        raise InputError(
            f"{batch.file.name}, sentence {text[:60]!r}: its relations are not those of Universal "
            f"Dependencies 2, which has no {', '.join(OTHER_SCHEMES[:3])}; parse the text instead"
        )
    if batch.n_trees and batch.offsets[0] == 0 and len(batch.upos) > _MANY_WORDS and not batch.upos.any():
        raise InputError(
            f"{batch.file.name}: its UPOS column has no tags such as NOUN and VERB; parse the text instead"
        )


@dataclass
class TreeCount:
    """How many sentences had trees, and where the first stood that had none."""

    n_sentences: int = 0
    n_trees: int = 0
    first_without: str | None = None

    def add(self, n_sentences: int, n_trees: int, name: str | None) -> None:
        self.n_sentences += n_sentences
        self.n_trees += n_trees
        self.first_without = self.first_without or (name if n_trees < n_sentences else None)

    def report(self, need_trees: bool) -> None:
        if self.first_without and self.n_trees:
            missing = f"{self.n_sentences - self.n_trees:,} of the corpus's {self.n_sentences:,} sentences"
            warnings.warn(
                f"{self.first_without}: {missing} have no tree, and give no triples",
                PlsiWarning,
                stacklevel=2,
            )
        elif self.first_without and need_trees:
            cause = "has no trees (HEAD is all _), which triples need; parse its text"
            raise InputError(f"{self.first_without}: {cause} again ({INSTALL})")


def _triples(corpus: Corpus, pronouns: bool) -> Iterator[tuple[str, str, str]]:
    spell = corpus.vocabulary.strings.__getitem__
    corpus.require_trees()
    trees = TreeCount()
    for batch in corpus.batches(trees=True):
        refuse_other_schemes(batch)
        trees.add(len(batch.sentence_starts) - 1, batch.n_trees, batch.file.name)
        links = _rules.link(corpus.vocabulary, batch, 1 << Link.GOVERNING_VERB, pronouns)
        _, nouns, _, verbs, cases, _ = links.tolist()
        yield from zip(map(spell, verbs), map(spell, cases), map(spell, nouns), strict=True)
    trees.report(need_trees=True)
    for source in corpus.sources:
        if source.format == "triples":
            for block in read_entries(source.path, source.encoding):
                for verb, case, noun, count, link in zip(*block, strict=True):
                    yield from repeat((verb, case, noun), count if link == Link.GOVERNING_VERB else 0)


def triples(corpus: Any, *, pronouns: bool = False, **options: Any) -> Iterator[tuple[str, str, str]]:
    """Each (verb, case, noun) of a corpus, as lemmas, in the order of the verbs in the text.

    The case is "subj", "obj", "iobj" or a preposition. `options` are those of `plsi.corpus.Corpus`:
    lang, parser, model, encoding and so on.
    """
    return _triples(as_corpus(corpus, **options), pronouns)
