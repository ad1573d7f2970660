"""Read a corpus so that every input document keeps its row, with its id."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from plsi.corpus import Corpus
from plsi.corpus.counting.documents import document_bounds
from plsi.corpus.sources.joining import columns_of
from plsi.corpus.sources.repeats import to_read
from plsi.corpus.sources.source import RAW, Source
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.stream.writing import TokenWriter
from plsi.errors import InputError
from plsi.matrix.rows import Integers, offsets
from plsi.topics.trends.groups import Groups, groups_of

_RAW = None  # in place of a CoNLL-U file: the documents of all raw text are numbered through


@dataclass(frozen=True)
class Reading:
    tokens: Tokens
    ids: list[str]  # in the input's order
    rows: Integers  # of the stream's documents, which lack those that a parser found no words in
    sizes: dict[Source, int]  # how many documents each file has

    @classmethod
    def of(cls, corpus: Corpus) -> "Reading":
        sources = [source for source in to_read(corpus.sources) if source.format != "triples"]
        if not sources:
            raise InputError(f"{corpus.sources[0].name}: is empty or holds triples, but topics need texts")
        for source in sources:
            if source.rows and source.format != "spooled":
                source.rows.keeps = True  # its ids and columns are asked for afterwards
        parsed = {source.name: source for source in sources if source.format == "conllu"}
        seen: dict[Source | None, list[str]] = {source: [] for source in (_RAW, *parsed.values())}
        runs: list[tuple[Source | None, Sequence[int]]] = []
        writer = TokenWriter(corpus.vocabulary)
        for batch in corpus.batches():
            writer.add_batch(batch)
            file = parsed.get(batch.file.name, _RAW)
            first = len(seen[file])
            seen[file] += batch.document_ids
            runs.append((file, batch.document_positions or range(first, len(seen[file]))))

        ids = {}
        for source in sources:
            if table := source.rows:
                ids[source] = list(chain.from_iterable(map(table.ids, table.blocks())))
            elif source.format in RAW:
                ids[source] = [source.short_name]
            else:  # a document without an id has the file's path for one
                names = seen[source] or [source.name]
                ids[source] = [source.short_name if name == source.name else name for name in names]
        sizes = {source: len(own) for source, own in ids.items()}
        starts = dict(zip(sources, offsets(list(sizes.values())).tolist(), strict=False))
        raw_rows = np.flatnonzero(np.repeat([one.format in RAW for one in sources], list(sizes.values())))
        rows = [np.empty(0, np.int64)]
        for file, run in runs:
            numbers = np.array(run, np.int64)
            rows.append(raw_rows[numbers] if file is _RAW else starts[file] + numbers)
        tokens = writer.finish_corpus(corpus)
        return cls(tokens, list(chain.from_iterable(ids.values())), np.concatenate(rows), sizes)

    @property
    def name(self) -> str:
        """For messages."""
        return next(iter(self.sizes)).root

    def in_order(self, counts: sparse.csr_array) -> sparse.csr_array:
        """From a row for each document of the stream to one for each of the input."""
        if np.array_equal(self.rows, np.arange(len(self.ids))):
            return counts
        places = np.full(len(self.ids), len(self.rows))
        places[self.rows] = np.arange(len(self.rows))
        empty_row = sparse.csr_array((1, counts.shape[1]), dtype=counts.dtype)
        return sparse.vstack([counts, empty_row], "csr")[places]

    def groups(
        self, by: str | Sequence[str], period: str | None, date_order: str | None
    ) -> dict[str, Groups]:
        """By columns of the input. Where it has none of that name, there are "file" and "folder"."""
        names = [by] if isinstance(by, str) else [str(name) for name in by or ()]
        cells = columns_of(self.sizes, names) if names else {}
        return groups_of(cells, self.name, period, date_order, self.tokens.language)

    def stretches(self, rows: Integers) -> list[list[int]]:
        """Where each of these documents, which must have words, begins and ends in the stream."""
        documents = self._order[np.searchsorted(self.rows, rows, sorter=self._order)]
        return np.column_stack([self.bounds[documents], self.bounds[documents + 1]]).tolist()

    @cached_property
    def _order(self) -> Integers:
        return np.argsort(self.rows)

    @cached_property
    def bounds(self) -> Integers:
        return document_bounds(self.tokens)
