"""The variants of a name are one concept, so that they pool their evidence and share their synonyms."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from plsi.matrix.rows import Integers, offsets, ranges


class Concepts(NamedTuple):
    """Concepts are numbered from 0, and most have a single entry."""

    of_entry: Integers

    @classmethod
    def joining(cls, first: NDArray[Any], second: NDArray[Any], n_entries: int) -> "Concepts":
        """The two entries of each pair are in one concept."""
        links = sparse.csr_matrix((np.ones(len(first), bool), (first, second)), (n_entries, n_entries))
        return cls(connected_components(links, directed=False)[1].astype(np.int64))

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.of_entry)

    def leaders(self, merits: NDArray[Any]) -> Integers:
        """The entry of each concept that has the highest merit."""
        return np.lexsort((-merits, self.of_entry))[offsets(self.sizes)[:-1]]

    def entry_pairs(self, first: NDArray[Any], second: NDArray[Any]) -> tuple[Integers, Integers, Integers]:
        """For pairs of concepts, each entry of one with each of the other; and which pair they come from."""
        sizes, entries = self.sizes, np.argsort(self.of_entry, kind="stable")
        starts = offsets(sizes)
        n_pairs = sizes[first] * sizes[second]
        source = np.arange(len(first)).repeat(n_pairs)
        one, other = np.divmod(ranges(np.zeros_like(n_pairs), n_pairs), sizes[second][source])
        return entries[starts[first][source] + one], entries[starts[second][source] + other], source
