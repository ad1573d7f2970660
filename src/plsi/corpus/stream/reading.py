"""Read a corpus into one stream of tokens, on all cores and all ranks."""

import os
import pickle
from collections.abc import Iterable
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from plsi.corpus.conllu import ConlluFile, Reader
from plsi.corpus.corpus import Corpus, Part
from plsi.corpus.sources.triples import read_entries
from plsi.corpus.stream.tokens import CHUNK, DOCUMENT, Tokens
from plsi.corpus.stream.writing import Share, TokenWriter
from plsi.matrix.csr import divide
from plsi.matrix.rows import offsets
from plsi.runtime.group import Group
from plsi.runtime.processes import possible_workers, process_pool

_WORTH_SHARING, _RUN_BYTES = 20 << 20, 200 << 20  # of CoNLL-U: in all, and for one process at a time


def read_tokens(
    corpus: Corpus,
    links: Iterable[int] = (),
    *,
    pronouns: bool = False,
    need_trees: bool = False,
    group: Group | None = None,
) -> Tokens:
    """The tokens of a corpus and, where it has trees or triples, those `links` of its nouns.

    The ranks of a `group` each read some of the files, and rank 0 gets the whole.
    """
    group = group or Group()
    if need_trees:
        corpus.require_trees()
    writer = TokenWriter(corpus.vocabulary, sum(1 << link for link in links), pronouns)
    parts = corpus.parts(trees=bool(writer.wanted_links))
    _read(writer, corpus, _divided(parts, group.size)[group.rank])
    if group.size > 1:
        own = pickle.dumps(writer.share()) if group.rank else b""
        for pickled in group.relay(np.frombuffer(own, np.uint8)):
            if len(pickled) and not group.rank:
                writer.add_share(pickle.loads(pickled.data))
    if not group.rank:
        corpus.report_empty(parts, writer.empty)
        writer.trees.report(need_trees)
        for source in corpus.sources:
            if writer.wanted_links and source.format == "triples":
                blocks = read_entries(source.path, source.encoding)
                while some := list(islice(blocks, 32)):
                    writer.add_entries([list(chain(*column)) for column in zip(*some, strict=True)])
    tokens = writer.finish_corpus(corpus)
    chunks = (tokens.stream[at : at + CHUNK] for at in range(0, len(tokens.stream), CHUNK))
    corpus.n_streamed = sum(int(np.count_nonzero(chunk == DOCUMENT)) for chunk in chunks)
    return tokens


def _divided(parts: list[Part], n: int) -> list[list[Part]]:
    """In `n` runs of about equal size."""
    if n == 1:
        return [parts]
    bounds = divide(offsets([os.path.getsize(part.path) + 1 for part in parts]), n)
    return [parts[start:end] for start, end in pairwise(bounds)]


def _read(writer: TokenWriter, corpus: Corpus, parts: list[Part]) -> None:
    """Scanning CoNLL-U holds the interpreter, so many files are shared out among processes, in rounds."""
    n = possible_workers(corpus.n_processes)
    can_share = len(parts) > 1 < n and all(isinstance(part, ConlluFile) and not part.owner for part in parts)
    size = sum(os.path.getsize(part.path) for part in parts) if can_share else 0
    if size < _WORTH_SHARING:
        return writer.add_batches(corpus.read(parts, writer.empty))
    runs = _divided(parts, n * -(-size // (n * _RUN_BYTES)))
    with process_pool(n - 1, "reading") as pool:
        for at in range(0, len(runs), n):
            others = [
                pool.submit(_read_share, run, writer.wanted_links, writer.pronouns)
                for run in runs[at + 1 : at + n]
            ]
            writer.add_batches(corpus.read(runs[at], writer.empty))
            while others:
                writer.add_share(others.pop(0).result())


def _read_share(files: list[Any], wanted_links: int, pronouns: bool) -> Share:
    reader = Reader()
    writer = TokenWriter(reader.vocabulary, wanted_links, pronouns)
    for file in files:
        writer.add_batches(reader.batches(file, writer.empty))
    return writer.share()
