"""A word has an entry for each of its parts of speech. Scorers, evidence and classes go by entry."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.storage import Archive

PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ")
TAGGINGS = ("nouns", "tagged", "guessed")


@dataclass(frozen=True)
class Entries:
    """Entry i is word i in its commonest part of speech; the other entries follow those."""

    word: NDArray[np.int32]
    pos: NDArray[np.uint8]  # in PARTS_OF_SPEECH
    counts: NDArray[np.int64] | None  # how often each occurred, if that is known
    tagging: str  # "guessed" tells only verbs from the other words, which count as nouns

    @classmethod
    def of_nouns(cls, n_words: int) -> "Entries":
        return cls(np.arange(n_words, dtype=np.int32), np.zeros(n_words, np.uint8), None, "nouns")

    @cached_property
    def table(self) -> NDArray[np.int64]:
        """(words, parts of speech): the entry, or -1."""
        table = np.full((self.word.max() + 1, len(PARTS_OF_SPEECH)), -1)
        table[self.word, self.pos] = np.arange(len(self.word))
        return table

    @cached_property
    def frequencies(self) -> NDArray[np.int64] | None:
        return None if self.counts is None else np.bincount(self.word, self.counts).astype(np.int64)

    def number_of(self, pos: str) -> int:
        if not isinstance(pos, str) or pos.upper() not in PARTS_OF_SPEECH:
            raise InputError(f"pos must be one of {', '.join(PARTS_OF_SPEECH)}, not {pos!r}")
        return 0 if self.tagging == "guessed" and pos.upper() == "ADJ" else PARTS_OF_SPEECH.index(pos.upper())

    def of(self, words: NDArray[np.int64], pos: str | None) -> NDArray[np.int64]:
        """-1 for a word that is no such part of speech."""
        return words if pos is None else self.table[words, self.number_of(pos)]

    def nearest(self, words: NDArray[np.int64], pos: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each word's entry in the part of speech of that number, or else its commonest."""
        own = self.table[words, pos]
        return np.where(own >= 0, own, words)

    def shared(
        self, first: NDArray[np.int64], second: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The entries of each pair in the part of speech that suits both words best, or else their own."""
        if self.counts is None:
            return first, second
        uses = np.append(self.counts + 1.0, 0)
        fit = uses[self.table[first]] * uses[self.table[second]]
        best, is_shared = fit.argmax(axis=1), fit.any(axis=1)
        one, other = (np.where(is_shared, self.table[words, best], words) for words in (first, second))
        return one, other

    def members(self) -> dict[str, Any]:
        if self.counts is None:
            return {}
        return {f"entries/{name}": getattr(self, name) for name in ("word", "pos", "counts", "tagging")}

    @classmethod
    def from_archive(cls, archive: Archive, n_words: int) -> "Entries":
        if "entries/word" not in archive:
            return cls.of_nouns(n_words)
        word, pos = archive.array("entries/word", np.int32), archive.array("entries/pos", np.uint8)
        counts, tagging = archive.array("entries/counts", np.int64), archive.json("entries/tagging", str)
        if not (
            word.shape == pos.shape == counts.shape == (word.size,)
            and np.array_equal(word[:n_words], np.arange(n_words))
            and 0 <= word.min() <= word.max() < n_words
            and pos.max() < len(PARTS_OF_SPEECH)
            and 0 <= counts.min() <= counts.max() < 2**53
            and tagging in TAGGINGS
        ):
            raise ValueError("the entries do not match the words")
        return cls(word, pos, counts, tagging)
