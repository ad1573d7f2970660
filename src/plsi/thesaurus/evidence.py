"""The counts and sentences behind a thesaurus."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import masked
from plsi.io.storage import Archive
from plsi.lexicon import Lexicon
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, column_totals, only, row_of_entries
from plsi.matrix.saved import csr_members, load_csr

_JOINED_SHARE = 0.002  # of the rarer word's counts: common synonyms are joined now and then too


class Examples(NamedTuple):
    """Distinct sentences as UTF-8, end to end, and the one that goes with each count (-1 for none)."""

    text: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    chosen: NDArray[np.int32]

    @classmethod
    def of(cls, sentences: Iterable[str | None], chosen: NDArray[np.int32]) -> "Examples":
        text, offsets = bytearray(), [0]
        for sentence in sentences:
            text += masked(sentence or "").encode(errors="replace")
            offsets.append(len(text))
        return cls(np.frombuffer(text, np.uint8), np.array(offsets, np.int64), chosen)

    def sentence(self, entry: int) -> str | None:
        i = self.chosen[entry]
        return (
            None
            if i < 0
            else self.text[self.offsets[i] : self.offsets[i + 1]].tobytes().decode(errors="replace")
        )


class Evidence:
    """How often each word (a row of `counts`) was seen in each of the `contexts`."""

    def __init__(
        self,
        counts: Csr,
        contexts: Sequence[str],
        examples: Examples | None = None,
        conjuncts: Mapping[int, str] | None = None,
    ) -> None:
        """`conjuncts` has the other word of each context such as "_ and south"."""
        self.counts, self.contexts, self.examples = counts, list(contexts), examples
        self.conjuncts = dict(conjuncts or {})

    @cached_property
    def frequencies(self) -> NDArray[np.float64]:
        """Each word's total."""
        return self.counts.row_totals(1)

    @cached_property
    def _context_shares(self) -> NDArray[np.float64]:
        totals = column_totals(self.counts)
        return totals / (totals.sum() or 1)

    def coordinated(self, lexicon: Lexicon, first: Integers, second: Integers) -> NDArray[np.bool_]:
        other_word = np.full(len(self.contexts), -1)
        other_word[list(self.conjuncts)] = lexicon.positions(self.conjuncts.values(), aliases=False)
        joined = only(self.counts, other_word[self.counts.indices] >= 0)
        both = np.stack([row_of_entries(joined), other_word[joined.indices]])
        often = joined.data > _JOINED_SHARE * self.frequencies[both].min(axis=0)
        keys = (both[0] * len(lexicon) + both[1])[often & (both[0] < len(lexicon))]
        return np.isin(first * len(lexicon) + second, keys) | np.isin(second * len(lexicon) + first, keys)

    def profile(self, word: int) -> tuple[NDArray[np.int32], NDArray[np.float64], NDArray[np.float64]]:
        """A word's contexts in rising order, with their counts and how telling each is.

        A context is telling when it is both frequent and more frequent than chance would have it.
        """
        span = slice(*self.counts.indptr[word : word + 2])
        contexts, counts = self.counts.indices[span], self.counts.data[span].astype(np.float64)
        expected = counts.sum() * self._context_shares[contexts]
        return contexts, counts, _strength(counts, expected)

    def strengths(self) -> NDArray[np.float32]:
        """How telling every count is."""
        expected = self._context_shares.astype(np.float32).take(self.counts.indices)
        expected *= self.frequencies.astype(np.float32).repeat(np.diff(self.counts.indptr))
        return _strength(self.counts.data, expected)

    def example(self, word: int, context: int) -> str | None:
        """A sentence with the word in that context, if the corpus gave one."""
        span = slice(*self.counts.indptr[word : word + 2])
        entry = span.start + np.searchsorted(self.counts.indices[span], context)
        if self.examples is None or entry == span.stop or self.counts.indices[entry] != context:
            return None
        return self.examples.sentence(entry)

    def members(self) -> dict[str, Any]:
        examples = self.examples._asdict() if self.examples else {}
        return {
            "contexts": self.contexts,
            "conjuncts": self.conjuncts,
            **csr_members(self.counts, "counts"),
            **{f"examples/{field}": array for field, array in examples.items()},
        }

    @classmethod
    def from_archive(cls, archive: Archive, n_words: int) -> "Evidence":
        contexts = archive.json("contexts", list[str])
        counts = load_csr(archive, "counts", len(contexts))
        if counts.shape[0] != n_words or not counts.is_canonical():
            raise ValueError("the counts do not match the words")
        conjuncts = _saved_conjuncts(archive, contexts)
        if "examples/text" not in archive:
            return cls(counts, contexts, None, conjuncts)
        types = zip(Examples._fields, (np.uint8, np.int64, np.int32), strict=True)
        examples = Examples(*(archive.array(f"examples/{field}", dtype) for field, dtype in types))
        if not (
            examples.chosen.shape == counts.data.shape
            and examples.text.ndim == examples.offsets.ndim == 1
            and examples.chosen.min(initial=0) >= -1
            and examples.chosen.max(initial=-1) < len(examples.offsets) - 1
            and (np.diff(examples.offsets, prepend=0, append=len(examples.text)) >= 0).all()
        ):
            raise ValueError("the examples do not match the counts")
        return cls(counts, contexts, examples, conjuncts)


def _strength(counts: NDArray[Any], expected: NDArray[Any]) -> NDArray[Any]:
    return np.log1p(counts) * np.log1p(counts / expected)


def _saved_conjuncts(archive: Archive, contexts: list[str]) -> dict[int, str]:
    if "conjuncts" not in archive:  # files of 0.1.0 have only the labels
        found = (re.fullmatch(r"_ and (.*) \(conjunct\)", label) for label in contexts)
        return {at: match[1] for at, match in enumerate(found) if match}
    saved = archive.json("conjuncts", dict[str, str])
    return {range(len(contexts))[int(at)]: word for at, word in saved.items()}
