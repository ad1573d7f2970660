"""Read a corpus once into a stream of word ids, and a table of the forms that each word took."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import UPOS, Corpus
from plsi.errors import InputError

Integers = NDArray[np.int64]
_CHUNK = 1 << 22  # tokens


@dataclass
class Tokens:
    """Words are lower-cased lemmas. They and the forms are given as positions in `strings`."""

    strings: list[str]
    stream: NDArray[np.int32]  # with -1 before each document; mapped from a temporary file
    # The distinct (form, word, is it a content word there?) of the corpus, and how often each was seen.
    form: Integers
    word: Integers
    content: NDArray[np.bool_]
    count: Integers

    def totals(self, where: NDArray[np.bool_] | bool = True) -> Integers:
        return np.bincount(self.word, self.count * where, len(self.strings)).astype(np.int64)

    def rename(self, new_id: Integers) -> None:
        self.word = new_id[self.word]
        table = np.append(new_id, -1)
        for start in range(0, len(self.stream), _CHUNK):
            self.stream[start : start + _CHUNK] = table[self.stream[start : start + _CHUNK]]


def summed(keys: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """The distinct keys, in order, and the total count of each."""
    distinct, index = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(index, counts, len(distinct)).astype(np.int64)


def read_tokens(corpus: Corpus, content_tags: Sequence[str]) -> Tokens:
    is_content = np.isin(UPOS, content_tags)
    keys, counts = np.empty(0, np.int64), np.empty(0, np.int64)
    pending: list[Integers] = []
    waiting = 0

    def tally() -> tuple[Integers, Integers]:
        new_keys, new_counts = np.unique(np.concatenate([keys[:0], *pending]), return_counts=True)
        pending.clear()
        return summed(np.append(keys, new_keys), np.append(counts, new_counts))

    with tempfile.TemporaryFile(prefix="plsi-") as file:
        for batch in corpus.batches(trees=False):
            file.write(np.insert(batch.word, batch.document_starts, -1).data)
            pending.append(
                batch.form.astype(np.int64) << 32 | batch.word.astype(np.int64) << 1 | is_content[batch.upos]
            )
            if (waiting := waiting + len(batch.word)) > max(_CHUNK, len(keys)):
                (keys, counts), waiting = tally(), 0
        keys, counts = tally()
        if not len(keys):
            raise InputError(f"{corpus.sources[0].name}: holds no running text, which a network needs")
        file.flush()
        stream = np.memmap(file, np.int32, "r+")
    forms = corpus.vocabulary.lower[keys >> 32].astype(np.int64)
    return Tokens(
        list(corpus.vocabulary.strings), stream, forms, (keys & 0xFFFFFFFF) >> 1, keys & 1 == 1, counts
    )
