"""The words and terms that are counted, and where each of them stands in the stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.stream.tokens import lots
from plsi.corpus.words.phrases import PhraseFinder, Spans
from plsi.corpus.words.spelling import Terms
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers, commonest, winners
from plsi.runtime.threads import in_parallel


@dataclass(frozen=True)
class Headwords:
    """The columns of every matrix of counts. A word can be several, one for each part of speech."""

    words: Words
    spellings: list[str]
    counts: Integers  # how often each occurred
    of_type: NDArray[np.int32]  # the single word that each type is, or -1
    terms: Terms
    of_term: NDArray[np.int32]
    sampled: NDArray[np.float64] | None = None  # the share of each one's occurrences that is counted

    @classmethod
    def of(
        cls, words: Words, group_of_type: NDArray[Any], spellings: Sequence[str], terms: Terms
    ) -> "Headwords":
        """A headword for each of `spellings`, standing for the types of that group; then the terms."""
        grouped = group_of_type >= 0
        counts = np.bincount(group_of_type[grouped], words.tokens.count[grouped], len(spellings))
        return cls(
            words,
            [*spellings, *terms.spellings],
            np.append(counts.astype(np.int64), terms.counts),
            group_of_type.astype(np.int32),
            terms,
            np.arange(len(terms.phrases), dtype=np.int32) + len(spellings),
        )

    def __len__(self) -> int:
        return len(self.spellings)

    def take(self, order: Integers) -> "Headwords":
        """Only these, in this order."""
        place = np.full(len(self) + 1, -1, np.int32)
        place[order] = np.arange(len(order))
        kept = place[self.of_term] >= 0
        return Headwords(
            self.words,
            [self.spellings[at] for at in order.tolist()],
            self.counts[order],
            place[self.of_type],
            self.terms.take(kept),
            place[self.of_term[kept]],
            None if self.sampled is None else self.sampled[order],
        )

    def sample(self, most: int | None) -> "Headwords":
        """Count about `most` occurrences of each, or all, so that the rarer ones keep all of theirs."""
        return replace(self, sampled=most / self.counts.clip(most) if most else None)

    @cached_property
    def word(self) -> Integers:
        """The word of each; for a term, that of its head."""
        single = self.of_type >= 0
        of_singles = winners(
            self.of_type[single], self.words.of_type[single], self.words.tokens.count[single] + 1, len(self)
        )
        word = np.zeros(len(self), np.int64)
        word[self.of_term] = [phrase[self.words.head_of(phrase)] for phrase in self.terms.phrases]
        return np.where(of_singles >= 0, of_singles, word)

    @property
    def is_loose(self) -> NDArray[np.bool_]:
        """Which are doubtful terms with a joint, or with no technical word for their head."""
        words, is_loose = self.words, np.zeros(len(self), bool)
        for at in np.flatnonzero(self.terms.is_doubtful).tolist():
            term, phrase = self.of_term[at], list(self.terms.phrases[at])
            is_loose[term] = not (words.is_technical[self.word[term]] and words.is_content_word[phrase].all())
        return is_loose

    def left_out(self) -> dict[str, int]:
        """The content words that are no headwords, and how often each occurred."""
        words = self.words
        is_left = np.bincount(words.of_type, words.is_content & (words.tokens.count > 0)) > 0
        is_left[words.of_type[self.of_type >= 0]] = False
        return {words.spellings[word]: int(words.counts[word]) for word in np.flatnonzero(is_left).tolist()}

    def forms(self) -> list[list[str]]:
        """The forms that the text had for each, commonest first; one spelling of each."""
        tokens, types = self.words.tokens, np.flatnonzero((self.of_type >= 0) & (self.words.tokens.count > 0))
        size = len(tokens.strings)
        keys, which = np.unique(
            self.of_type[types].astype(np.int64) * size + tokens.form[types], return_inverse=True
        )
        headword, form = np.divmod(keys, size)
        written = [tokens.strings[one] for one in form.tolist()]
        order = commonest(np.bincount(which, tokens.count[types]), written)
        order = order[np.sort(np.unique((headword * size + tokens.lower[form])[order], return_index=True)[1])]
        found: list[list[str]] = [[] for _ in self.spellings]
        for own, at in zip(headword[order].tolist(), order.tolist(), strict=True):
            found[own].append(written[at])
        for own, forms in zip(self.of_term.tolist(), self.terms.forms, strict=True):
            first = {one.lower(): one for one in reversed(forms)}
            found[own] += [one for one in dict.fromkeys(forms) if first[one.lower()] == one]
        return found

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder(self.terms.phrases, len(self.words.spellings))

    def is_sampled(self, headwords: NDArray[np.int32], positions: Integers) -> NDArray[np.bool_]:
        """Whether each occurrence is counted. Headword -1 is not."""
        if self.sampled is None:
            return headwords >= 0
        return (lots(positions) < self.sampled.take(headwords)) & (headwords >= 0)

    def terms_in(self, start: int, end: int) -> Spans:
        """The counted occurrences of terms in a run of whole sentences."""
        spans = self._finder.find(self.words.of_type.take(self.words.tokens.stream[start : end + 1]), start)
        spans = spans._replace(ids=self.of_term[spans.ids])
        return spans.take(self.is_sampled(spans.ids, spans.starts))

    def occurrences_in(self, start: int, end: int) -> Spans:
        """Those of the single words, and then those of the terms."""
        headwords = self.of_type.take(self.words.tokens.stream[start:end])
        positions = np.flatnonzero(headwords >= 0)
        singles = Spans(headwords[positions], positions + start, positions + (start + 1))
        return Spans.joined(
            [singles.take(self.is_sampled(singles.ids, singles.starts)), self.terms_in(start, end)]
        )

    def occurrences(self, n_threads: int) -> Spans:
        chunks = self.words.tokens.chunks()
        return Spans.joined(list(in_parallel(lambda chunk: self.occurrences_in(*chunk), chunks, n_threads)))
