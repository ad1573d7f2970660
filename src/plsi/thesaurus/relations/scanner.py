"""Find cues such as "also called" in the text, and read the noun phrases beside them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words.languages import with_both_apostrophes
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.relations.nouns import Nouns


class PhraseScanner:
    """Reads the noun phrases on either side of many places at once."""

    def __init__(self, indexed: IndexedText, nouns: Nouns, articles: str) -> None:
        words, self._nouns = indexed.headwords.words, nouns
        self.stream, self._words = words.tokens.stream, words
        self._is_marker = np.arange(len(words.of_type)) < MARKERS
        in_phrase = words.is_content & (~words.tagged(Pos.VERB) | nouns.head_first)
        self._phrase_ends = (~in_phrase).astype(np.uint8)
        self._is_slight = self.written(f'{articles} " “ ”')
        self.is_sign = words.tagged(Pos.PUNCT) | self._is_marker

    def written(self, texts: str) -> NDArray[np.bool_]:
        return self._words.written_as(with_both_apostrophes(texts.replace("|", " ").split()))

    def has(self, of_types: NDArray[np.bool_], at: Integers) -> NDArray[np.bool_]:
        return of_types[self.stream.take(at, mode="clip")]

    def past_articles(self, at: Integers, step: int) -> Integers:
        return _stream.nearest(self.stream, (~self._is_slight).view(np.uint8), at, step)

    def phrase(self, at: Integers, step: int) -> tuple[Integers, NDArray[np.bool_], Integers]:
        """From `at` on, by `step`: the entry, whether it is the whole phrase, and the place beyond."""
        is_word = self.has(self._words.is_content, at)
        beyond = _stream.nearest(self.stream, self._phrase_ends, at + step * is_word, step)
        starts, ends = (at, beyond) if step > 0 else (beyond + 1, at + 1)
        return *self._nouns.at(starts, np.where(is_word, ends, starts)), beyond


def places_of(indexed: IndexedText, cues: Sequence[list[NDArray[np.bool_]]]) -> Iterator[Integers]:
    """Where each cue begins. A cue is two tokens or more, each given by its types."""
    tokens = indexed.tokens
    may_be = [np.any([cue[at] for cue in cues], axis=0) for at in (0, 1)]

    def in_chunk(chunk: tuple[int, int]) -> Integers:
        types = tokens.stream[chunk[0] : chunk[1] + 1]
        return np.flatnonzero(may_be[0].take(types[:-1]) & may_be[1].take(types[1:])) + chunk[0]

    places = np.concatenate(
        [np.empty(0, np.int64), *in_parallel(in_chunk, tokens.chunks(), indexed.n_threads)]
    )
    for cue in cues:
        starts = places
        for offset, types in enumerate(cue):
            starts = starts[types[tokens.stream.take(starts + offset, mode="clip")]]
        yield starts
