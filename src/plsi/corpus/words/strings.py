"""The distinct strings of a corpus, described and indexed without a step of Python for each."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.words import _shapes
from plsi.matrix.rows import Integers


class Strings:
    """`texts[0]` is the empty string, whose id also stands for a string that is not there."""

    def __init__(self, texts: list[str], lower: NDArray[Any]) -> None:
        self.texts, self.lower = texts, lower.astype(np.int64)
        self.hashes, self.kinds, self.lengths = _shapes.describe(texts)
        self._ids = Counter()
        self._ids.number(self.hashes)

    def __len__(self) -> int:
        return len(self.texts)

    def spell(self, ids: NDArray[Any]) -> list[str]:
        return list(map(self.texts.__getitem__, ids.tolist()))

    def have(self, kinds: int) -> NDArray[np.bool_]:
        """Which strings have any of these bits of `Has`."""
        return self.kinds & int(kinds) > 0

    def end_in(self, ids: Integers, *endings: str) -> NDArray[np.bool_]:
        found = np.zeros(len(ids), bool)
        for size in set(map(len, endings)):
            wanted = _shapes.describe([one for one in endings if len(one) == size])[0]
            found |= np.isin(_shapes.hash_parts(self.texts, ids, -size), wanted)
        return found

    def begin_alike(self, ids: Integers, others: Integers, sizes: NDArray[Any] | int) -> NDArray[np.bool_]:
        """Whether the two strings of each pair have their first `sizes` characters in common."""
        pairs = zip(
            self.spell(ids), self.spell(others), np.broadcast_to(sizes, len(ids)).tolist(), strict=True
        )
        return np.array([one[:size] == other[:size] for one, other, size in pairs], bool)

    def find(self, texts: Iterable[str]) -> Integers:
        return self._ids.find(_shapes.describe(list(texts))[0]).clip(0)

    def among(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Which strings are one of `texts`."""
        is_listed = np.zeros(len(self), bool)
        is_listed[self.find(texts)] = True
        is_listed[0] = False
        return is_listed

    def add(self, texts: list[str], lower: Integers | None = None) -> Integers:
        """`find`, after adding what is missing. Without `lower`, a new string is its own lower case."""
        place = {texts[at]: at for at in np.flatnonzero(self.find(texts) == 0).tolist() if texts[at]}
        new = list(place)
        (hashes, has, lengths), ids = _shapes.describe(new), np.arange(len(new)) + len(self)
        self._ids.number(hashes)
        self.texts = self.texts + new
        self.lower = np.append(self.lower, ids if lower is None else lower[list(place.values())])
        self.hashes, self.kinds = np.append(self.hashes, hashes), np.append(self.kinds, has)
        self.lengths = np.append(self.lengths, lengths)
        return self.find(texts)

    def commonest(self, counts: NDArray[Any], n: int | None = None) -> Integers:
        """The ids of the `n` largest positive counts. Ties go by hash, not by the order of reading."""
        least = np.partition(counts, -n)[-n] if n and n < len(counts) else 0
        ids = np.flatnonzero((counts >= least) & (counts > 0))
        ids = ids[np.argsort(self.hashes[ids])]
        return ids[np.argsort(-counts[ids], kind="stable")][:n]
