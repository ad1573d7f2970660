"""Contexts that people can read: a relation, a word and a case, such as "look for _"."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.contexts import ALL_RELATIONS
from plsi.errors import InputError
from plsi.matrix.rows import Integers


class Contexts(NamedTuple):
    strings: list[str]
    relation: Integers  # in ALL_RELATIONS
    word: Integers  # in `strings`
    case: Integers

    def take(self, rows: NDArray[Any]) -> "Contexts":
        return Contexts(self.strings, self.relation[rows], self.word[rows], self.case[rows])

    def spell(self, ids: Integers) -> list[str]:
        return [self.strings[one] for one in ids.tolist()]

    def labels(self) -> list[str]:
        formats = [relation.label.format for relation in ALL_RELATIONS]
        parts = zip(self.relation.tolist(), self.spell(self.word), self.spell(self.case), strict=True)
        return [formats[relation](word, case).replace("  ", " ") for relation, word, case in parts]

    def by_name(self) -> Integers:
        """Their order by relation, word and case, in which the order of reading leaves no trace."""
        used = np.flatnonzero(np.bincount(np.append(self.word, self.case))).tolist()
        rank = np.zeros(len(self.strings), np.int64)
        rank[sorted(used, key=self.strings.__getitem__)] = np.arange(len(used))
        return np.argsort((self.relation * len(used) + rank[self.word]) * len(used) + rank[self.case])


class ContextKeys:
    """Makes one integer of a context, and back. `cases` are the strings that can be a case, rising."""

    def __init__(self, strings: list[str], cases: NDArray[Any], n_headwords: int) -> None:
        self._strings, self._cases = strings, cases
        self._number_of_case = np.zeros(len(strings), np.int64)
        self._number_of_case[cases] = np.arange(len(cases))
        if len(ALL_RELATIONS) * len(cases) * len(strings) * n_headwords >> 63:
            raise InputError(
                f"{n_headwords:,} words in contexts with {len(cases):,} cases are too many to count"
            )

    def of(self, relation: NDArray[Any] | int, word: NDArray[Any], case: NDArray[Any]) -> Integers:
        return (self._number_of_case.take(case) * len(ALL_RELATIONS) + relation) * len(self._strings) + word

    def contexts(self, keys: Integers) -> Contexts:
        rest, word = np.divmod(keys, len(self._strings))
        case, relation = np.divmod(rest, len(ALL_RELATIONS))
        return Contexts(self._strings, relation, word, self._cases[case])
