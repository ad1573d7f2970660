"""The documents of files, as texts for a network: raw, or lemmatised as the network's own corpus was."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from plsi.corpus import UPOS, Corpus
from plsi.corpus.conllu import Batch
from plsi.corpus.sources.documents import texts
from plsi.corpus.sources.source import RAW, ROWS
from plsi.errors import InputError
from plsi.network.reading import NodeFinder

_UNTAGGED = UPOS.index("X")


def _lemmatiser(corpus: Corpus, finder: NodeFinder) -> Callable[[Batch], list[str]]:
    @cache
    def lemma_of(form: int, lemma: int, upos: int) -> str:
        """Without a tagger a lemma is a dictionary's guess, and the network's corpus knows better."""
        strings = corpus.vocabulary.strings
        if upos == _UNTAGGED:
            nodes, starts, ends = finder.locate(strings[form])
            if len(nodes) and ends[0] - starts[0] == len(strings[form]):
                return finder.lexicon.words[nodes[0]]
        return strings[lemma]

    return lambda batch: list(map(lemma_of, batch.form.tolist(), batch.lemma.tolist(), batch.upos.tolist()))


def _lemmatised(corpus: Corpus, finder: NodeFinder) -> Iterator[tuple[str, list[str]]]:
    lemmatise = _lemmatiser(corpus, finder)
    name, lemmas = None, list[str]()
    for batch in corpus.batches(trees=False):
        words = lemmatise(batch)
        bounds = [*batch.document_starts.tolist(), len(words)]
        lemmas += words[: bounds[0]]
        for next_name, (start, end) in zip(batch.document_ids, pairwise(bounds), strict=True):
            if name is not None:
                yield name, lemmas
            name, lemmas = next_name, words[start:end]
    if name is not None:
        yield name, lemmas


def documents(corpus: Corpus, finder: NodeFinder, *, parse: bool) -> Iterator[tuple[str, str | list[str]]]:
    """The name and the text of each document. With `parse` it is lemmas; without, all must be raw text."""
    for source in corpus.sources:
        if source.format not in (*RAW, "conllu"):
            raise InputError(f"{source.name}: is taken for a table; if it is a text, say --input-format text")
    if parse:
        yield from _lemmatised(corpus, finder)
        return
    for source in corpus.sources:
        for name, text in texts(source):
            yield name if source.format in ROWS else source.name, text
