"""The terms "renal failure" and "kidney failure" support the words "renal" and "kidney", and the reverse.

A term is taken as the set of its content words, in any order. What is left of it without one word is that
word's *slot*, so "renal" and "kidney" both fill the slot "failure".
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.matrix.rows import Integers, ranges, winners
from plsi.similarity.lists import Floats
from plsi.similarity.sparse import SparseScorer
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Features, Signal, Space, with_rivals

_EntryPairs = tuple[Integers, Integers]


class Wording:
    """The words of every entry. A word is known by its own entry, or by a higher number if it has none."""

    def __init__(self, indexed: IndexedText) -> None:
        headwords, words, n = indexed.headwords, indexed.headwords.words, indexed.n_entries
        single = headwords.of_type >= 0
        entry = winners(
            words.of_type[single], headwords.of_type[single], words.tokens.count[single], len(words.counts)
        )
        number = np.where(entry >= 0, entry, n + np.arange(len(entry)))
        self._indexed = indexed
        self._words = np.where(indexed.content_words > 0, number[indexed.content_words], -1)
        self._sizes = (self._words >= 0).sum(axis=1)

        # The key of a set of words is the sum of a random key for each, so a word can be taken out of it.
        self._keys = np.append(np.random.default_rng(0).integers(1 << 56, size=n + len(entry)), 0)
        self._set_keys = self._keys[self._words].sum(axis=1)
        self._by_key = np.argsort(self._set_keys, kind="stable")
        term, column = np.nonzero((self._words >= 0) & (self._sizes > 1)[:, None])
        self._term, self._filler = term, self._words[term, column]
        self._slot = self._set_keys[term] - self._keys[self._filler]

        is_entry = self._filler < n
        slots, slot = np.unique(self._slot[is_entry], return_inverse=True)
        fills = (
            sparse.csr_array((np.ones(len(slot)), (self._filler[is_entry], slot)), (n, len(slots) + 1)) > 0
        )
        self._n_slots = np.diff(fills.indptr)
        self.slots = Space.sparse(SparseScorer.of(fills))

    def _having(self, entries: Integers, keys: Integers) -> _EntryPairs:
        """Each of `entries`, paired with the first entry whose words have that key, if there is one."""
        places = np.searchsorted(self._set_keys[self._by_key], keys)
        found = self._by_key.take(places, mode="clip")
        is_found = self._set_keys[found] == keys
        return entries[is_found], found[is_found]

    def reordered(self) -> _EntryPairs:
        """Such as "cell layer" and "layer of cells"."""
        terms = np.flatnonzero(self._sizes > 1)
        return self._having(terms, self._set_keys[terms])

    def shortened(self) -> _EntryPairs:
        """Such as "skin rash" and "rash"."""
        return self._having(self._term, self._slot)

    def substituted(self, alike: Pairs) -> _EntryPairs:
        """The terms that differ in one word, where those two words are a pair of `alike`."""
        partners = alike.matrix(np.ones(len(alike), np.float32))
        own = np.flatnonzero(self._filler < alike.n_words)
        starts, sizes = partners.indptr[self._filler[own]], np.diff(partners.indptr)[self._filler[own]]
        keys = self._slot[own].repeat(sizes) + self._keys[partners.indices[ranges(starts, sizes)]]
        return self._having(self._term[own].repeat(sizes), keys)

    def shared_slots(self, pairs: Pairs) -> Features:
        cosines = pairs.scores(self.slots.scorer, self._indexed.n_threads)
        counts = cosines * np.sqrt(self._n_slots.take(pairs.first) * self._n_slots.take(pairs.second))
        return {"shared slots": np.log1p(counts), **with_rivals("slots", np.sqrt(cosines), pairs)}

    def measure(self, pairs: Pairs, likeness: Floats, borrowed: Features) -> Signal:
        """`likeness` is how alike each pair is in use.

        Two terms borrow the features in `borrowed` from the words in which they differ.
        """
        one, other = self._words[pairs.first], self._words[pairs.second]
        is_own, is_others = _lacking(one, other), _lacking(other, one)
        n_own, n_others = is_own.sum(axis=1), is_others.sum(axis=1)
        fewer, more = np.minimum(n_own, n_others), np.maximum(n_own, n_others)
        shared = self._sizes.take(pairs.first) - n_own
        heads = self._words[np.arange(pairs.n_words), self._sizes - 1]
        is_nested = (shared > 0) & (fewer == 0) & (more > 0)
        is_substituted = (shared > 0) & (fewer == 1) & (more == 1)

        uses = np.sort(self._indexed.headwords.counts[np.stack([pairs.first, pairs.second])], axis=0)
        added = np.maximum((one * is_own).max(axis=1), (other * is_others).max(axis=1))
        features = {
            "shared words": np.minimum(shared, 3),
            "fewer own words": fewer,
            "more own words": more,
            "same first word": one[:, 0] == other[:, 0],
            "same last word": heads.take(pairs.first) == heads.take(pairs.second),
            "reordered": (shared > 1) & (more == 0),
            "substituted": is_substituted,
            "nested": is_nested,
            "nested share": is_nested * uses[0] / (uses[1] + 1),
            "slots of the added word": is_nested
            * np.log1p(np.append(self._n_slots, [0]).take(added, mode="clip")),
            **self.shared_slots(pairs),
        }

        # The first words that differ are compared, and so are the last. A place past the end means no pair.
        differ = np.flatnonzero((fewer > 0) & (shared + more > 1))
        places = np.full((2, len(pairs)), len(pairs))
        for row, step in zip(places, (1, -1), strict=True):
            own = _first_of(one[differ, ::step], is_own[differ, ::step])
            others = _first_of(other[differ, ::step], is_others[differ, ::step])
            are_entries = np.maximum(own, others) < pairs.n_words
            found, at = pairs.places(own[are_entries], others[are_entries])
            row[differ[are_entries][found]] = at

        # Two words are supported by the likeness of the terms that differ only in them.
        of_words = places[0, is_substituted]
        totals = np.bincount(of_words, likeness[is_substituted], len(pairs) + 1)
        features["support"] = (totals / (np.bincount(of_words, minlength=len(totals)) + 1))[:-1]
        lent = borrowed | {name: features[name] for name in ("support", "shared slots", "slots")}
        for name, values in lent.items():
            features[f"words' {name}"] = np.append(values, [0])[places].min(axis=0)
        return Signal(features, {})


def _lacking(words: Integers, others: Integers) -> NDArray[np.bool_]:
    """Which of each row's words are not in that row of `others`."""
    lacking = words >= 0
    for column in others.T:
        lacking &= words != column[:, None]
    return lacking


def _first_of(words: Integers, wanted: NDArray[np.bool_]) -> Integers:
    return words[np.arange(len(words)), wanted.argmax(axis=1)]
