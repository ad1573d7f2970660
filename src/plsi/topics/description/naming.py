"""Name each topic by a phrase of the texts that is typical of it and rare outside (docs/method/trends.md)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.matrix.rows import Integers, largest
from plsi.model.backend import Floats

_RIVALS = 30  # This many phrases are ranked for each topic.
_BLOCK = 2048  # So many uses of phrases are shared out at a time.
_SAMPLE_PRIOR = 2  # A phrase counts as if it were in so many more documents, on other topics.


@dataclass(frozen=True)
class Candidates:
    """The phrases that may name a topic, and the documents that have each, as the rows of a sparse matrix."""

    spellings: list[str]
    weights: NDArray[np.float32]  # how well a phrase of this form serves as a name
    words: NDArray[np.int32]  # (phrases, 4): the numbers of its content words, and zeros
    starts: Integers
    documents: NDArray[np.int32]

    def _uses(self, columns: Integers, mixtures: Floats, word_weights: Floats) -> Floats:
        """(phrases, topics): an E-step shares out each use of a phrase among the topics of its document.

        A long document has many topics, and a phrase speaks only for the one that has its words.
        """
        from scipy import sparse

        is_word, logarithms = self.words > 0, np.log(word_weights.T + np.float32(1e-7))
        logarithms[0] = 0
        sums = sum(logarithms[place] for place in self.words.T)
        p_phrase = np.exp(sums / is_word.sum(axis=1, keepdims=True, dtype=np.float32).clip(1))
        phrases = np.repeat(np.arange(len(p_phrase)), np.diff(self.starts))
        blocks = (slice(first, first + _BLOCK) for first in range(0, len(phrases), _BLOCK))
        totals = [np.einsum("uz,uz->u", p_phrase[phrases[at]], mixtures[columns[at]]) for at in blocks]
        ratios = sparse.csr_array((1 / np.concatenate(totals).clip(1e-20), columns, self.starts))
        return p_phrase * (ratios @ mixtures)

    def ranked(
        self, mixtures: Floats, has_topic: NDArray[np.bool_], word_weights: Floats
    ) -> list[list[tuple[float, str]]]:
        """For each topic, the best phrases and their scores. `word_weights` is (topics, numbers of words)."""
        rows, columns = np.unique(self.documents, return_inverse=True)
        if not len(rows):
            return [[] for _ in mixtures.T]
        sampled = mixtures[rows] * has_topic[rows, None]
        totals = np.diff(self.starts) + _SAMPLE_PRIOR
        sizes = sampled.sum(axis=0).clip(1e-9)
        chance = sizes / (sizes.sum() + _SAMPLE_PRIOR) if len(sizes) > 1 else np.zeros(1)
        found = []
        for z, inside in enumerate(self._uses(columns, sampled, word_weights).T):
            coverage, precision = inside / sizes[z], (inside / totals - chance[z]).clip(0)
            prominence = word_weights[z][self.words].sum(axis=1)
            scores = np.sqrt(coverage) * precision * prominence * self.weights
            found.append([(float(scores[at]), self.spellings[at]) for at in largest(scores, _RIVALS)])
        return found

    def members(self) -> dict[str, Any]:
        return {f"candidates/{name}": value for name, value in vars(self).items()}

    @classmethod
    def from_archive(cls, archive: Archive, n_documents: int, n_words: int) -> "Candidates | None":
        if "candidates/spellings" not in archive:
            return None
        spellings = archive.json("candidates/spellings", list[str])
        weights = archive.array("candidates/weights", np.float32)
        words = archive.array("candidates/words", np.int32)
        starts = archive.array("candidates/starts", np.int64)
        documents = archive.array("candidates/documents", np.int32)
        if not (
            weights.shape == np.diff(starts).shape == (len(spellings),)
            and words.shape[:-1] == weights.shape
            and ((words >= 0) & (words <= n_words)).all()
            and starts[0] == 0
            and documents.shape == (starts[-1],)
            and (np.diff(starts) > 0).all()
            and ((documents >= 0) & (documents < n_documents)).all()
        ):
            raise ValueError("the phrases do not fit the documents")
        return cls(spellings, weights, words, starts, documents)


def choose_names(
    ranked: Sequence[list[tuple[float, str]]], kept: Sequence[str], taken: Iterable[str] = ()
) -> list[str]:
    """A different phrase for each topic that has no name in `kept`, and none of those `taken`.

    A phrase goes to the topic that it suits best. A topic that is left without one gets "".
    """
    names = list(kept)
    used = {name.casefold() for name in (*names, *taken)}
    offers = sorted((-score, z, phrase) for z, own in enumerate(ranked) for score, phrase in own)
    for _, z, phrase in offers:
        if not names[z] and phrase.casefold() not in used:
            names[z] = phrase
            used.add(phrase.casefold())
    return names
