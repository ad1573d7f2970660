"""The corpus's tokens as the network counts them: by their lemmas in lower case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.tokens import Tokens
from plsi.matrix.rows import Integers


@dataclass(frozen=True)
class Lemmas:
    tokens: Tokens
    strings: list[str]
    word: Integers  # of each type

    def totals(self, where: NDArray[np.bool_] | bool = True) -> Integers:
        return np.bincount(self.word, self.tokens.count * where, len(self.strings)).astype(np.int64)

    @cached_property
    def words(self) -> NDArray[np.int32]:
        return self.tokens.translated(self.word)
