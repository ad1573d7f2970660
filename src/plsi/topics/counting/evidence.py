"""What the texts show of their topics: their words, their features and perhaps their vectors."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, only, take_rows
from plsi.model.backend import Floats
from plsi.model.linear import unit_rows
from plsi.model.seeds import scattered

UNKNOWN = 0  # the column of `features` that counts the words which are too rare to have one


class Features(NamedTuple):
    """How a text is read into features, and into a vector."""

    names: list[str]  # of the columns
    spellings: dict[str, str]  # the word that a form in lower case stands for, or "" if it is passed over
    encoder: str | None


@dataclass(frozen=True)
class Evidence:
    """A row for each text.

    Attributes:
        words: the counts of the content words and terms, by which topics are shown.
        features: the counts of all words, such as "not", with compounds and terms taken apart.
        vectors: from an encoder. Without one they have no columns.
        word_novelty: the share of each word's uses that are not in a line which an earlier text had.
        feature_novelty: the same for each feature.
    """

    words: Csr
    features: Csr
    vectors: NDArray[np.float16]
    word_novelty: Floats
    feature_novelty: Floats

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def counts(self) -> Any:
        """`words` as a SciPy array."""
        from scipy import sparse

        return sparse.csr_array((self.words.data, self.words.indices, self.words.indptr), self.words.shape)

    @property
    def lengths(self) -> NDArray[np.float64]:
        return self.words.row_totals(1)

    @property
    def is_blank(self) -> NDArray[np.bool_]:
        """Which texts have no content word that is counted. An encoder can read any word."""
        counts = self.features if self.vectors.shape[1] else self.words
        return np.diff(counts.indptr) == 0

    def directions(self, origin: Floats) -> Floats:
        """Of the vectors from there. A text without a vector has none."""
        return unit_rows(self.vectors - origin) * np.any(self.vectors, axis=1, keepdims=True)

    def take(self, rows: Integers) -> "Evidence":
        words, features = take_rows(self.words, rows), take_rows(self.features, rows)
        return replace(self, words=words, features=features, vectors=self.vectors[rows])

    def members(self, prefix: str) -> dict[str, Any]:
        return {
            **csr_members(f"{prefix}words/", self.words),
            **csr_members(f"{prefix}features/", self.features),
            **{prefix + name: getattr(self, name) for name in ("vectors", "word_novelty", "feature_novelty")},
        }

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str) -> "Evidence":
        word_novelty = archive.array(f"{prefix}word_novelty", np.float32)
        feature_novelty = archive.array(f"{prefix}feature_novelty", np.float32)
        words = read_csr(archive, f"{prefix}words/", len(word_novelty))
        features = read_csr(archive, f"{prefix}features/", len(feature_novelty))
        vectors = archive.array(f"{prefix}vectors", np.float16)
        if vectors.ndim != 2 or not len(vectors) == words.shape[0] == features.shape[0]:
            raise ValueError("the counts of the documents do not fit together")
        return cls(words, features, vectors, word_novelty, feature_novelty)


def csr_members(prefix: str, matrix: Csr) -> dict[str, Any]:
    return {prefix + name: getattr(matrix, name) for name in ("indptr", "indices", "data")}


def read_csr(archive: Archive, prefix: str, n_columns: int) -> Csr:
    """Checked in full, because the kernels check no bounds."""
    indptr = archive.array(f"{prefix}indptr", np.int64)
    indices, data = archive.array(f"{prefix}indices", np.int32), archive.array(f"{prefix}data", np.float32)
    matrix = Csr(indptr, indices, data, n_columns)
    has_offsets = indptr.ndim == 1 and indptr[0] == 0 and (np.diff(indptr) >= 0).all()
    if not (has_offsets and indices.shape == data.shape == (indptr[-1],) and matrix.is_canonical()):
        raise ValueError(f"{prefix} is no sparse matrix")
    return matrix


def row_sums(matrix: Csr, values: NDArray[Any]) -> NDArray[np.float64]:
    """The sum over each row of `values`, which has one for each non-zero."""
    return replace(matrix, data=values).row_totals(1)


def is_repeat(counts: Csr) -> NDArray[np.bool_]:
    """Which rows are the same as an earlier one."""
    cells = counts.indices + (counts.data.astype(np.int64) << 32)
    running = np.append(0, np.cumsum(scattered(cells) << 32 | scattered(~cells)))
    repeated = np.ones(counts.shape[0], bool)
    repeated[np.unique(np.diff(running[counts.indptr]), return_index=True)[1]] = False
    return repeated


def without(matrix: Csr, column: int) -> Csr:
    return only(matrix, matrix.indices != column)


def damped(counts: Csr) -> Csr:
    """1 + log(count), so that the tenth use of a word adds little."""
    return replace(counts, data=1 + np.log(counts.data))


def weighted(matrix: Csr, weights: Floats) -> Csr:
    """Each column times its weight, and then each row at unit length."""
    values = matrix.data * weights.take(matrix.indices)
    norms = np.sqrt(row_sums(matrix, values * values) + 1e-30).astype(np.float32)
    values /= np.repeat(norms, np.diff(matrix.indptr))
    return replace(matrix, data=values)
