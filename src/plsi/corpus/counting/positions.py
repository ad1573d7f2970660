"""What the running text adds to the trees: the frames that a noun fills, and the words around it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus import UPOS
from plsi.corpus.counting.tokens import Tokens
from plsi.corpus.counting.windows import window_counts
from plsi.matrix.rows import offsets
from plsi.scripts import lower_case

_ID_BITS = 20  # two ids and a row share a 64-bit key; rarer words than fit count as one
_REACH = 2

_NOUN = np.isin(UPOS, ("NOUN", "PROPN"))
_CONTENT = _NOUN | np.isin(UPOS, ("ADJ", "VERB"))
_OPEN_CLASS = _CONTENT | np.isin(UPOS, ("ADV", "NUM"))


class Text:
    """The tokens with ids that count from the headwords, in their order; -1 parts the documents."""

    def __init__(self, tokens: Tokens, headwords: Sequence[str]) -> None:
        strings, self.n_rows = tokens.strings, len(headwords)
        word, form, self.upos = (
            np.pad(column.take(tokens.stream), _REACH) for column in (tokens.word, tokens.form, tokens.upos)
        )
        id_of = {string: at for at, string in enumerate(strings)}
        own = np.array([id_of.get(lower_case(word), 0) for word in headwords])
        frequencies = np.bincount(word, minlength=len(strings)) + np.bincount(form, minlength=len(strings))
        frequencies[own] = frequencies[0] = 0
        # By frequency and spelling, so that the order of the files leaves no trace.
        others = np.array(sorted(np.flatnonzero(frequencies).tolist(), key=strings.__getitem__), np.int64)
        others = others[np.argsort(-frequencies[others], kind="stable")]
        ids = np.zeros(len(strings), np.int32)
        ids[np.append(own, others)] = np.arange(len(own) + len(others))
        ids[0] = -1
        self.n_ids = len(own) + len(others)
        self.word, self.form = ids.take(word), ids.take(form)
        self._nouns = np.flatnonzero((self.word >= 0) & (self.word < self.n_rows) & _NOUN.take(self.upos))

    def covers(self) -> NDArray[np.bool_]:
        """Which headwords are tokens of the text. Terms are not, nor are words known only from a table."""
        return np.bincount(self.word[self._nouns], minlength=self.n_rows) > 0

    def _frame_keys(self) -> Iterator[NDArray[np.int64]]:
        """For each pattern, a number per noun token that says what stands around it."""

        def at(ids: NDArray[np.int32], offset: int) -> NDArray[np.int64]:
            return np.minimum(ids.take(self._nouns + offset) + 1, (1 << _ID_BITS) - 1).astype(np.int64)

        def shape(offset: int) -> NDArray[np.int64]:
            upos = self.upos.take(self._nouns + offset)
            return np.where(
                _OPEN_CLASS.take(upos), (1 << _ID_BITS) - 2 - upos.astype(int), at(self.word, offset)
            )

        for offset in (-2, -1, 1):
            yield at(self.word, offset)
        inflected = at(self.word, 0) != at(self.form, 0)
        for one, other in ((-2, -1), (-1, 1), (1, 2)):
            yield at(self.form, one) << _ID_BITS | at(self.form, other)
            yield (shape(one) << _ID_BITS | shape(other)) << 1 | inflected

    def frames(self) -> Any:
        """Headwords x frames, such as "_ of", "a little _" and "the _s VERB", with two fillers or more."""
        rows, row_bits, parts = self.word[self._nouns], 62 - 2 * _ID_BITS, []
        for keys in self._frame_keys():
            cells, counts = np.unique(keys << row_bits | rows, return_counts=True)
            sizes = np.unique(cells >> row_bits, return_counts=True)[1]
            shared = (sizes > 1).repeat(sizes)
            indptr = offsets(sizes[sizes > 1])
            arrays = counts[shared].astype(np.float32), cells[shared] & ((1 << row_bits) - 1), indptr
            parts.append(sparse.csr_array(arrays, (len(indptr) - 1, self.n_rows)))
        return sparse.vstack(parts).T.tocsr()

    def windows(self, reach: int, n_threads: int) -> Any:
        """Headwords x the content words within `reach` content words of them. The headwords come first."""
        stream = self.word[_CONTENT.take(self.upos) | (self.word < 0)]
        indptr, columns, counts = window_counts(
            stream, self.n_ids, np.arange(self.n_rows), before=reach, after=reach, n_threads=n_threads
        )
        matrix = sparse.csr_array((counts.astype(np.float32), columns, indptr), (self.n_rows, self.n_ids))
        matrix.sort_indices()
        return matrix
