"""Which words are synonyms, or nearly so, by WordNet."""

import os
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from plsi.errors import InputError, import_extra
from plsi.lexicon import fold

_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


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


class _Senses(NamedTuple):
    own: list[int]  # the synsets that list the word, commonest first
    above: list[int]  # their direct hypernyms; for an adjective, the heads of its clusters
    opposite: list[int]


@cache
def _senses(word: str, pos: str) -> _Senses:
    lemmas = _reader().lemmas(fold(word), _TAGS[pos])
    synsets = [lemma.synset() for lemma in lemmas]
    above = [up for one in synsets for up in (one.similar_tos() if one.pos() == "s" else one.hypernyms())]
    # Only some words of a synset have antonyms, and of a cluster only the head's.
    heads = synsets + above * (pos == "ADJ")
    opposite = [other.synset() for one in heads for lemma in one.lemmas() for other in lemma.antonyms()]
    return _Senses(*([one.offset() for one in group] for group in (synsets, above, opposite)))


def _incidence(lists: Iterable[Sequence[int]], columns: dict[int, int]) -> sparse.csr_array:
    rows = [[columns[synset] for synset in synsets] for synsets in lists]
    indptr = np.cumsum([0, *map(len, rows)])
    indices = np.array([column for row in rows for column in row], np.int64)
    return sparse.csr_array((np.ones(len(indices), bool), indices, indptr), (len(rows), len(columns)))


class WordNetGold:
    """WordNet's relations among `words`, which its methods take as positions."""

    def __init__(self, words: Sequence[str], pos: str = "NOUN") -> None:
        senses = [_senses(word, pos) for word in words]
        columns = {
            synset: i for i, synset in enumerate({s for one in senses for group in one for s in group})
        }
        self._synsets, self._above, self._opposite = (
            _incidence((one[at] for one in senses), columns) for at in range(3)
        )
        self._family = self._synsets + self._above
        self._opposed = self._family if pos == "ADJ" else self._synsets
        first = _incidence((one.own[:1] for one in senses), columns)
        in_first = first @ self._synsets.T

        self.known: NDArray[np.bool_] = np.diff(self._synsets.indptr) > 0
        self.has_synonym: NDArray[np.bool_] = np.diff((self._synsets @ self._synsets.T).indptr) > 1
        #: Pairs, lower position first, where each word is in the other's first synset.
        self.closest_pairs: NDArray[np.int64] = np.unique(
            np.column_stack(sparse.triu(in_first.multiply(in_first.T), 1).nonzero()), axis=0
        ).astype(np.int64)

    def grades(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
        """1 for synonyms; 0.5 for a direct hypernym, hyponym or sister, or adjectives of a cluster."""
        return 0.5 * _meet(self._synsets, self._synsets, first, second) + 0.5 * _meet(
            self._family, self._family, first, second
        )

    def opposites(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
        """Whether some senses of the two are antonyms, directly or through their synonyms."""
        return _meet(self._opposite, self._opposed, first, second) | _meet(
            self._opposite, self._opposed, second, first
        )

    def broader(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
        """Whether the second is a direct hypernym of the first."""
        return _meet(self._above, self._synsets, first, second)


def _meet(
    sets: sparse.csr_array, others: sparse.csr_array, first: ArrayLike, second: ArrayLike
) -> NDArray[np.bool_]:
    first, second = np.broadcast_arrays(first, second)
    shared = sets[first.ravel()].multiply(others[second.ravel()]).sum(axis=1)
    return (shared > 0).reshape(first.shape) & (first >= 0) & (second >= 0)
