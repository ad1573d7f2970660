"""The documents of files, as texts for a network: raw, or lemmatised as the network's own corpus was."""

from collections.abc import Iterator
from itertools import pairwise

from plsi.corpus import Corpus
from plsi.corpus.sources.documents import texts
from plsi.corpus.sources.source import RAW, ROWS
from plsi.errors import InputError


def documents(corpus: Corpus, *, parse: bool) -> Iterator[tuple[str, str | list[str]]]:
    """The name and the text of each document. With `parse` it is lemmas; without, all must be raw text."""
    for source in corpus.sources:
        if source.format not in (*RAW, "conllu"):
            raise InputError(f"{source.name}: is taken for a table; if it is a text, say --input-format text")
    if not parse:
        for source in corpus.sources:
            for name, text in texts(source):
                yield name if source.format in ROWS else source.name, text
        return
    name, lemmas = "", list[str]()
    for batch in corpus.batches(trees=False):
        words = list(map(corpus.vocabulary.strings.__getitem__, batch.word.tolist()))
        bounds = [*batch.document_starts.tolist(), len(words)]
        lemmas += words[: bounds[0]]
        for next_name, (start, end) in zip(batch.document_ids, pairwise(bounds), strict=True):
            if lemmas:
                yield name, lemmas
            name, lemmas = next_name, words[start:end]
    if lemmas:
        yield name, lemmas
