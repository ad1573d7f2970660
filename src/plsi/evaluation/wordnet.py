"""Which nouns are synonyms, or nearly so, by WordNet."""

import os
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from plsi.errors import InputError, import_extra
from plsi.lexicon import fold


@cache
def _reader() -> Any:
    """NLTK's reader on its English WordNet, without the other languages that it would otherwise index."""
    nltk = import_extra("nltk", "wordnet")

    class English(nltk.corpus.reader.WordNetCorpusReader):  # type: ignore[name-defined]
        def map_wn(self, version: str = "wordnet") -> None:
            """The map to other languages' synsets takes seconds to build, and is never used."""

    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            root = nltk.data.find(name)
        except LookupError:
            continue
        with warnings.catch_warnings(action="ignore"):
            return English(root, None)
    raise InputError(
        "WordNet is not installed: run `python -m nltk.downloader wordnet`, "
        f"or set NLTK_DATA to the folder that holds {os.path.join('corpora', 'wordnet')}"
    )


@cache
def _senses(word: str) -> tuple[list[int], list[int]]:
    """The noun synsets that list `word`, commonest first, and their direct hypernyms."""
    synsets = [lemma.synset() for lemma in _reader().lemmas(fold(word), "n")]
    return [one.offset() for one in synsets], [up.offset() for one in synsets for up in one.hypernyms()]


def _incidence(lists: Iterable[Sequence[int]], columns: dict[int, int]) -> sparse.csr_array:
    rows = [[columns[synset] for synset in synsets] for synsets in lists]
    indptr = np.cumsum([0, *map(len, rows)])
    indices = np.array([column for row in rows for column in row], np.int64)
    return sparse.csr_array((np.ones(len(indices), bool), indices, indptr), (len(rows), len(columns)))


class WordNetGold:
    """WordNet's relations among `words`, which its methods take as positions."""

    def __init__(self, words: Sequence[str]) -> None:
        senses = [_senses(word) for word in words]
        columns = {synset: i for i, synset in enumerate({s for own, up in senses for s in own + up})}
        self._synsets = _incidence((own for own, _ in senses), columns)
        self._family = self._synsets + _incidence((up for _, up in senses), columns)
        first = _incidence((own[:1] for own, _ in senses), columns)
        in_first = first @ self._synsets.T

        self.known: NDArray[np.bool_] = np.diff(self._synsets.indptr) > 0
        self.has_synonym: NDArray[np.bool_] = np.diff((self._synsets @ self._synsets.T).indptr) > 1
        #: Pairs, lower position first, where each word is in the other's first synset.
        self.closest_pairs: NDArray[np.int64] = np.unique(
            np.column_stack(sparse.triu(in_first.multiply(in_first.T), 1).nonzero()), axis=0
        ).astype(np.int64)

    def grades(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
        """1 for synonyms, 0.5 for a direct hypernym, hyponym or sister, else 0. Position -1 gets 0."""
        first, second = np.broadcast_arrays(first, second)

        def meet(sets: sparse.csr_array) -> NDArray[np.bool_]:
            return (sets[first.ravel()].multiply(sets[second.ravel()]).sum(axis=1) > 0).reshape(first.shape)

        return (0.5 * meet(self._synsets) + 0.5 * meet(self._family)) * ((first >= 0) & (second >= 0))
