"""How the text writes each term."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.stream import _stream
from plsi.corpus.words.german import Declension
from plsi.corpus.words.phrases import Phrase, PhraseFinder, Spans
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers, offsets, ranges
from plsi.runtime.threads import in_parallel
from plsi.scripts import UNSPACED

PLAIN_VOTES, LOWER_CASE_VOTES = 8, 4  # for a spelling whose head is not inflected, and one without capitals
ONLY_PLURAL = 25  # uses, none of them singular, keep a term in the plural: "human rights"
_NO_BLANK = re.compile(
    f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])| (?=[-'’,/])|(?<=[-/]) |(?<=['’])(?<![sS]['’])(?<![sS] ['’]) "
)


def joined(forms: Sequence[str]) -> str:
    text = " ".join(forms)
    return text if text.isascii() and "".join(forms).isalnum() else _NO_BLANK.sub("", text)


class _Way(NamedTuple):
    """One spelling of a term. They sort commonest first."""

    minus_count: int
    forms: list[str]
    is_plain: list[bool]  # whether each form is its lemma


class Terms(NamedTuple):
    phrases: list[Phrase]
    spellings: list[str]
    counts: Integers
    forms: list[list[str]]  # commonest first
    is_doubtful: NDArray[np.bool_]

    @classmethod
    def of(cls, words: Words, phrases: Sequence[Phrase], n_threads: int) -> "Terms":
        """A phrase that never occurs is spelt by its words."""
        tokens, (spans, counts) = words.tokens, _distinct_spellings(words, phrases, n_threads)
        types = tokens.stream[ranges(spans.starts, spans.ends - spans.starts)]
        forms, bounds = words.strings.spell(tokens.form[types]), offsets(spans.ends - spans.starts).tolist()
        is_plain = words.is_as_shown[types].tolist()
        written: list[list[_Way]] = [[] for _ in phrases]
        for term, (start, end), count in zip(
            spans.ids.tolist(), pairwise(bounds), counts.tolist(), strict=True
        ):
            written[term].append(_Way(-count, forms[start:end], is_plain[start:end]))
        for ways in written:
            ways.sort()
        usual = [_usual(words, phrase, ways) for phrase, ways in zip(phrases, written, strict=True)]
        if tokens.language == "de" and phrases:
            declension = Declension(words, np.array([phrase[-1] for phrase in phrases]))
            usual = list(map(declension.nominative, usual, phrases))
        totals = np.bincount(spans.ids, counts, len(phrases)).astype(np.int64)
        all_forms = [[joined(way.forms) for way in ways] for ways in written]
        return cls(list(phrases), list(map(joined, usual)), totals, all_forms, np.zeros(len(phrases), bool))

    def take(self, which: NDArray[Any]) -> "Terms":
        places: list[int] = np.arange(len(self.phrases))[which].tolist()
        phrases, spellings = [self.phrases[at] for at in places], [self.spellings[at] for at in places]
        return Terms(
            phrases, spellings, self.counts[which], [self.forms[at] for at in places], self.is_doubtful[which]
        )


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
    totals = np.bincount(which, np.concatenate(counts), len(first)).astype(np.int64)
    return Spans.joined(spans).take(first), totals


def _usual(words: Words, phrase: Phrase, ways: list[_Way]) -> list[str]:
    """The forms that a dictionary would list."""
    lemmas, language = [words.spellings[word] for word in phrase], words.tokens.language
    if not ways:
        return lemmas
    head = words.head_of(phrase)

    def votes(way: _Way) -> int:
        is_lower_case = language != "de" and "".join(way.forms).islower()
        return -way.minus_count * PLAIN_VOTES ** way.is_plain[head] * LOWER_CASE_VOTES**is_lower_case

    forms = (max(ways, key=votes) if len(ways) > 1 else ways[0]).forms.copy()
    if lemmas[0].islower() and forms[0].istitle() and "".join(forms[1:]).islower():  # it began a sentence
        forms[0] = forms[0].lower()
    uses = -sum(way.minus_count for way in ways)
    is_plural = uses >= ONLY_PLURAL and not any(way.is_plain[head] for way in ways)
    if language == "en" and forms[head].islower() and forms[head].endswith("s") and not is_plural:
        forms[head] = lemmas[head].lower()
    return forms
