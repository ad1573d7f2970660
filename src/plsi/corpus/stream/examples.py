"""Where an example of each pair can be found: one integer that names a sentence of the corpus."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.conllu import Batch, SentenceFile

NO_EXAMPLE = np.iinfo(np.int64).max
READABLE = (7, 22)  # the lengths, in words, of a good example
_PLACE_BITS = 56


class Examples:
    """A sentence's code is its unfitness as an example, then its place in all the files end to end.

    So the least code among a pair's sentences is its best example.
    """

    def __init__(self) -> None:
        self._files: list[SentenceFile] = []
        self._starts = [0]  # of each file, and the end of the last

    def codes(self, batch: Batch) -> NDArray[np.int64]:
        """The code of each sentence."""
        if not self._files or batch.file is not self._files[-1]:
            self._files.append(batch.file)
            self._starts.append(0)
        self._starts[-1] = self._starts[-2] + int(batch.offsets[-1])
        lengths = np.diff(batch.sentence_starts).astype(np.int64)
        unfitness = np.clip(np.maximum(4 * (READABLE[0] - lengths), lengths - READABLE[1]), 0, 126)
        return (unfitness << _PLACE_BITS) + batch.offsets[:-1] + self._starts[-2]

    def merge(self, other: "Examples", codes: NDArray[np.int64]) -> NDArray[np.int64]:
        """Take in the files of `other`, and return what its `codes` are here."""
        end = self._starts[-1]
        self._files += other._files
        self._starts += [end + start for start in other._starts[1:]]
        return codes + end

    def texts(self, codes: NDArray[np.int64]) -> list[str | None]:
        if not len(codes):
            return []
        places, which = np.unique(codes & ((1 << _PLACE_BITS) - 1), return_inverse=True)
        texts: list[str | None] = []
        bounds = pairwise(np.searchsorted(places, self._starts))
        for file, start, (first, last) in zip(self._files, self._starts, bounds, strict=False):
            if first < last:
                texts += file.sentences((places[first:last] - start).tolist())
        texts.append(None)  # the place of NO_EXAMPLE lies beyond every file
        return [texts[index] for index in which.tolist()]
