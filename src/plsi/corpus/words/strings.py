"""The distinct strings of a corpus, described and indexed without a step of Python for each."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.words import _shapes
from plsi.matrix.rows import Integers


class Strings:
    """`texts[0]` is the empty string, whose id also stands for a string that is not there."""

    def __init__(self, texts: list[str], lower: NDArray[Any]) -> None:
        self.texts, self.lower = texts, lower.astype(np.int64)
        self.hashes, self._has, self.lengths = _shapes.describe(texts)
        self._order = np.argsort(self.hashes)

    def __len__(self) -> int:
        return len(self.texts)

    def spell(self, ids: NDArray[Any]) -> list[str]:
        return list(map(self.texts.__getitem__, ids.tolist()))

    def have(self, kinds: int) -> NDArray[np.bool_]:
        """Which strings have any of these bits of `Has`."""
        return self._has & int(kinds) > 0

    def end_in(self, ids: Integers, *endings: str) -> NDArray[np.bool_]:
        last = _shapes.endings(self.texts, ids, max(map(len, endings), default=1))
        return np.any([np.char.endswith(last, one) for one in endings] or [last != last], axis=0)

    def find(self, texts: Iterable[str]) -> Integers:
        hashes = _shapes.describe(list(texts))[0]
        ids = self._order.take(np.searchsorted(self.hashes, hashes, sorter=self._order), mode="clip")
        return np.where(self.hashes[ids] == hashes, ids, 0)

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
        rising = np.argsort(hashes)
        places = np.searchsorted(self.hashes, hashes[rising], sorter=self._order)
        self._order = np.insert(self._order, places, ids[rising])
        self.texts = self.texts + new
        self.lower = np.append(self.lower, ids if lower is None else lower[list(place.values())])
        self.hashes, self._has = np.append(self.hashes, hashes), np.append(self._has, has)
        self.lengths = np.append(self.lengths, lengths)
        return self.find(texts)

    def commonest(self, counts: NDArray[Any], n: int | None = None) -> Integers:
        """The ids of the `n` largest positive counts. Ties go by hash, not by the order of reading."""
        least = np.partition(counts, -n)[-n] if n and n < len(counts) else 0
        is_kept = np.zeros(len(self), bool)
        is_kept[: len(counts)] = (counts >= least) & (counts > 0)
        ids = self._order[is_kept[self._order]]
        return ids[np.argsort(-counts[ids], kind="stable")][:n]
