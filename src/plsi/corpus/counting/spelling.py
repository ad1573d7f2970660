"""How the text writes each term."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting import _stream
from plsi.corpus.counting.phrases import Phrase, PhraseFinder, Spans
from plsi.corpus.counting.terms import HEAD_FIRST
from plsi.corpus.counting.words import Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel
from plsi.scripts import UNSPACED

PLAIN_VOTES, LOWER_CASE_VOTES = 8, 4  # for a spelling whose head is not inflected, and one without capitals
_NO_BLANK = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])| (?=[-'’])|(?<=[-'’]) ")


def joined(forms: Sequence[str]) -> str:
    text = " ".join(forms)
    return text if "".join(forms).isalnum() and text.isascii() else _NO_BLANK.sub("", text)


class Terms(NamedTuple):
    phrases: list[Phrase]
    spellings: list[str]
    counts: Integers
    forms: list[list[str]]  # commonest first

    @classmethod
    def of(cls, words: Words, phrases: Sequence[Phrase], n_threads: int) -> "Terms":
        """A phrase that never occurs is spelt by its words."""
        tokens, (spans, counts) = words.tokens, _distinct_spellings(words, phrases, n_threads)
        form_of = np.array(tokens.strings, object)[tokens.form]
        written: list[list[tuple[int, list[str], list[int]]]] = [[] for _ in phrases]
        for term, start, end, count in zip(*(column.tolist() for column in (*spans, counts)), strict=True):
            types = tokens.stream[start:end]
            written[term].append((-count, form_of[types].tolist(), types.tolist()))
        for ways in written:
            ways.sort()
        spellings = [
            _usual(words, ways) if ways else joined([words.spellings[word] for word in phrase])
            for phrase, ways in zip(phrases, written, strict=True)
        ]
        totals = np.bincount(spans.ids, counts, len(phrases)).astype(np.int64)
        return cls(list(phrases), spellings, totals, [[joined(way[1]) for way in ways] for ways in written])

    def take(self, which: NDArray[Any]) -> "Terms":
        places: list[int] = np.arange(len(self.phrases))[which].tolist()
        phrases, spellings = [self.phrases[at] for at in places], [self.spellings[at] for at in places]
        return Terms(phrases, spellings, self.counts[which], [self.forms[at] for at in places])


def _distinct_spellings(words: Words, phrases: Sequence[Phrase], n_threads: int) -> tuple[Spans, Integers]:
    """One occurrence of each, and how many there are."""
    tokens, finder = words.tokens, PhraseFinder(phrases, len(words.spellings))

    def in_chunk(chunk: tuple[int, int]) -> tuple[Integers, Spans, Integers]:
        spans = finder.find(words.of_type.take(tokens.stream[chunk[0] : chunk[1] + 1]), chunk[0])
        hashes = _stream.hash_runs(tokens.stream, tokens.form, spans.starts, spans.ends) + spans.ids
        distinct, first, counts = np.unique(hashes, return_index=True, return_counts=True)
        return distinct, spans.take(first), counts

    chunks = tokens.chunks() if phrases else []
    hashes, spans, counts = zip(*in_parallel(in_chunk, chunks or [(0, 0)], n_threads), strict=True)
    _, first, which = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
    return Spans.joined(spans).take(first), np.bincount(which, np.concatenate(counts), len(first)).astype(
        np.int64
    )


def _usual(words: Words, ways: list[tuple[int, list[str], list[int]]]) -> str:
    """Of (minus the count, forms, types), the way that a dictionary would list."""
    tokens = words.tokens
    head = 0 if tokens.language in HEAD_FIRST else -1

    def votes(way: tuple[int, list[str], list[int]]) -> int:
        count, forms, types = way
        is_plain = tokens.lower[tokens.form[types[head]]] == tokens.word[types[head]]
        return (
            -count * (PLAIN_VOTES if is_plain else 1) * (LOWER_CASE_VOTES if "".join(forms).islower() else 1)
        )

    _, forms, types = max(ways, key=votes)
    first, last = (words.spellings[words.of_type[types[at]]] for at in (0, -1))
    forms = forms.copy()
    if first.islower() and forms[0].istitle() and forms[-1].islower():  # it began a sentence
        forms[0] = forms[0].lower()
    if tokens.language == "en" and forms[-1].islower() and forms[-1].endswith("s"):
        forms[-1] = last.lower()
    return joined(forms)
