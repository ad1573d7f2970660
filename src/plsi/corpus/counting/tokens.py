"""The whole corpus as one stream of integers, which every counter reads."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus._strings import Vocabulary
from plsi.corpus.conllu import Batch
from plsi.corpus.corpus import Corpus
from plsi.matrix.csr import allocate
from plsi.matrix.rows import Integers

DOCUMENT = 0  # the type that stands before each document; its strings are empty
BOUNDARY, SKIPPED = -1, -2  # in a table for `Tokens.translated`

_ID_BITS, _TAG_BITS = 29, 5
_CHUNK = 1 << 22  # tokens
_IN_MEMORY = 1 << 25  # tokens; a longer stream is mapped from a temporary file


@dataclass(frozen=True)
class Tokens:
    """The stream holds *types*: each distinct (form, word, tag) of the corpus is one.

    Forms and words (lemmas) are in lower case, and are given as positions in `strings`.
    """

    strings: list[str]
    stream: NDArray[np.int32]
    form: Integers
    word: Integers
    upos: Integers
    count: Integers  # 0 for DOCUMENT

    @property
    def n_words(self) -> int:
        return int(self.count.sum())

    def totals(self, where: NDArray[np.bool_] | bool = True) -> Integers:
        """How often each string is the word of a token, among the types `where`."""
        return np.bincount(self.word, self.count * where, len(self.strings)).astype(np.int64)

    def translated(self, table: NDArray[Any]) -> NDArray[np.int32]:
        """The stream with table[type] for each token, less those that are SKIPPED."""
        table = table.astype(np.int32)
        table[DOCUMENT] = BOUNDARY
        size = len(self.stream) - int(self.count[table == SKIPPED].sum())
        stream, done = allocate(size, np.int32, size > _IN_MEMORY), 0
        for start in range(0, len(self.stream), _CHUNK):
            values = table.take(self.stream[start : start + _CHUNK])
            values = values[values != SKIPPED] if size < len(self.stream) else values
            stream[done : done + len(values)] = values
            done += len(values)
        return stream

    @cached_property
    def words(self) -> NDArray[np.int32]:
        """The word of each token, with a BOUNDARY before each document."""
        return self.translated(self.word)


class TokenWriter:
    """Takes a corpus's batches in order."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._types = Counter()
        self._types.number(np.zeros(1, np.int64))  # DOCUMENT
        self._file = tempfile.TemporaryFile(prefix="plsi-")  # noqa: SIM115 (closed by `finish`)

    def add(self, batch: Batch) -> None:
        forms = self._vocabulary.lower.take(batch.form).astype(np.int64)
        types = self._types.number((forms << _ID_BITS | batch.word) << _TAG_BITS | batch.upos)
        self._file.write(np.insert(types.astype(np.int32), batch.document_starts, DOCUMENT).data)

    def finish(self) -> Tokens:
        keys, counts, numbers = self._types.items()
        order = np.argsort(numbers)
        strings, upos = np.divmod(keys[order], 1 << _TAG_BITS)
        form, word = np.divmod(strings, 1 << _ID_BITS)
        counts = counts[order]
        counts[DOCUMENT] = 0
        with self._file as file:
            file.flush()
            stream = np.memmap(file, np.int32, "r") if file.tell() else np.empty(0, np.int32)
        return Tokens(list(self._vocabulary.strings), stream, form, word, upos, counts)


def read_tokens(corpus: Corpus) -> Tokens:
    writer = TokenWriter(corpus.vocabulary)
    for batch in corpus.batches():
        writer.add(batch)
    return writer.finish()
