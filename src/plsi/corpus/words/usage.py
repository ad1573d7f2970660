"""What a form's neighbours say of its part of speech, in text that has no tags."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import with_both_apostrophes
from plsi.corpus.words.strings import Strings
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

# Chosen by reading the results for the English reference corpus and for German Europarl.
FORMS = 30_000  # the commonest are described
LANDMARKS = 64  # by which of this many commonest tokens stand beside them
COMPARED, ALIKE = 3000, 10  # forms, and how many of them are used most like each
BEFORE_CONTENT = 0.85  # of a determiner's uses are before no landmark
NOMINAL = 0.15  # of a noun's or an adjective's uses are after a determiner
CLOSED, CLOSED_IF_INFLECTED = 0.45, 0.7  # of the forms that are used like a function word are listed too
COMMONEST = 30  # tokens, among which a listed word is always a function word
LEAST_USES = 10  # for its neighbours to overrule the list
UNLISTED = 60  # commonest words stand in for the list of a language that has none


@dataclass(frozen=True)
class Usage:
    """Arrays have an entry for each string of the tokens, as a form in lower case."""

    uses: Integers
    is_determiner: NDArray[np.bool_]
    nominal: NDArray[np.float64]  # the share of its uses that follow a determiner
    before_content: NDArray[np.float64]  # and the share that stand before no landmark
    described: Integers  # the markers, which are a landmark too, and the commonest forms

    @classmethod
    def of(cls, tokens: Tokens, strings: Strings, n_threads: int) -> "Usage":
        uses = np.bincount(tokens.lower[tokens.form], tokens.count, len(tokens.strings)).astype(np.int64)
        described = np.append(0, strings.commonest(uses, FORMS))
        landmarks = described[:LANDMARKS]
        shares = _beside_landmarks(tokens, landmarks, landmarks, np.zeros_like(landmarks), n_threads)
        is_word = strings.have(Has.LETTER) & ~strings.have(Has.LOOSE_END)
        is_determiner, (nominal, before_content) = np.zeros(len(uses), bool), np.zeros((2, len(uses)))
        is_determiner[landmarks] = (shares[:, 1, -1] > BEFORE_CONTENT) & is_word[landmarks]

        shares = _beside_landmarks(tokens, described, landmarks, ~is_determiner[landmarks], n_threads)
        nominal[described], before_content[described] = shares[:, 0, 0], shares[:, 1, -1]
        return cls(uses, is_determiner, nominal, before_content, described)

    def function_words(
        self, tokens: Tokens, strings: Strings, word: Integers, n_threads: int
    ) -> NDArray[np.bool_]:
        """Which types are function words, in a language that has no list of its closed classes.

        Lists of stop words also hold such words as "home" and "provide", which their use gives away.
        """
        form, count = tokens.lower[tokens.form], tokens.count
        totals, listed = np.bincount(word, count).clip(1), self._listed(tokens.language, strings)
        closed, frequent = np.ones(len(listed)), self.described[self.uses[self.described] >= LEAST_USES]
        compared, landmarks = frequent[:COMPARED], self.described[:LANDMARKS]
        closed[frequent] = CLOSED
        alike = _most_alike(
            _beside_landmarks(tokens, compared, landmarks, np.arange(len(landmarks)), n_threads)
        )
        closed[compared] = (listed | ~strings.have(Has.LETTER))[compared][alike].mean(axis=1)
        closed[self.described[:COMMONEST]] = 1

        def mean(of_forms: NDArray[Any]) -> NDArray[np.floating]:
            return np.bincount(word, count * of_forms[form]) / totals

        is_common = self.uses[form] > 0.02 * totals[word]
        n_forms = np.bincount(word, count / self.uses[form].clip(1) * is_common)
        needed = np.where(n_forms > 2.5, CLOSED_IF_INFLECTED, CLOSED)
        nominal = (mean(self.nominal) > NOMINAL) & (totals >= LEAST_USES // 3)
        return ((mean(listed) > 0.5) & (mean(closed) >= needed) & ~nominal)[word]

    def _listed(self, language: str, strings: Strings) -> NDArray[np.bool_]:
        known = stop_words(language)
        listed = strings.among(known)
        if not known and len(self.described) > COMPARED:
            listed[self.described[:UNLISTED]] = True
        return listed


def _beside_landmarks(
    tokens: Tokens, described: Integers, landmarks: Integers, groups: NDArray[Any], n_threads: int
) -> NDArray[np.float64]:
    """The shares of each form's uses: (forms, before or after, groups of landmarks and the rest)."""
    form, n_groups = tokens.lower[tokens.form], max(int(groups.max()), 1) + 1
    row_of = np.full(len(tokens.strings), len(described), np.int32)
    column_of = np.full(len(tokens.strings), n_groups, np.int32)
    row_of[described], column_of[landmarks] = np.arange(len(described)), groups
    return neighbours(tokens, row_of[form], len(described), column_of[form], n_groups + 1, n_threads)


def neighbours(
    tokens: Tokens, rows: NDArray[Any], n_rows: int, columns: NDArray[Any], n_columns: int, n_threads: int
) -> NDArray[np.float64]:
    """The shares of each row's tokens: (rows, before or after, columns). Row `n_rows` is left out."""
    rows, columns = rows.astype(np.int32), columns.astype(np.int32)

    def count(part: Integers) -> Integers:
        counts = np.zeros((n_rows + 1, 2, n_columns), np.int64)
        _stream.count_neighbours(tokens.stream[part[0] : part[1] + 1], rows, columns, counts)
        return counts[:-1]

    bounds = np.linspace(0, len(tokens.stream) - 1, n_threads + 1).astype(np.int64)
    counts = np.sum(list(in_parallel(count, np.column_stack([bounds[:-1], bounds[1:]]), n_threads)), axis=0)
    return counts / counts.sum(axis=2, keepdims=True).clip(1)


@cache
def stop_words(language: str) -> frozenset[str]:
    """A generous list, in lower case; empty for a language that has none."""
    from stopwordsiso import stopwords

    listed = stopwords(language.replace("nb", "no"))
    clitics = {"'s", "'d", "'m", "'re", "n't", "l'", "d'", "qu'"} if listed else set()
    return with_both_apostrophes(listed | clitics)


def _most_alike(shares: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each form, itself and those whose neighbours are most like its own."""
    if not len(shares):
        return np.empty((0, 1), np.intp)
    vectors = np.sqrt(shares, dtype=np.float32).reshape(len(shares), -1)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    n = min(ALIKE + 1, len(vectors))
    return np.argpartition(vectors @ -vectors.T, n - 1, axis=1)[:, :n]
