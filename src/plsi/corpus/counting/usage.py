"""What a form's neighbours say of its part of speech, in text that has no tags."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting import _stream
from plsi.corpus.counting.tokens import Tokens
from plsi.matrix.rows import Integers, commonest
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
    listed: NDArray[np.bool_]  # in the language's list of stop words
    closed: NDArray[np.float64]  # the share of listed forms among those that are used most like it

    @classmethod
    def of(cls, tokens: Tokens, n_threads: int) -> "Usage":
        strings, form = tokens.strings, tokens.lower[tokens.form]
        uses = np.bincount(form, tokens.count, len(strings)).astype(np.int64)
        described = np.append(0, commonest(uses, strings, FORMS))  # the markers are a landmark too
        shares = _neighbours(tokens, form, described, n_threads)
        is_word = np.array([strings[one][:1].isalpha() for one in described[:COMPARED].tolist()])

        determiners = np.flatnonzero((shares[:COMPARED, 1, -1] > BEFORE_CONTENT) & is_word)
        determiners = determiners[determiners < LANDMARKS]
        is_determiner, (nominal, before_content) = np.zeros(len(strings), bool), np.zeros((2, len(strings)))
        is_determiner[described[determiners]] = True
        nominal[described] = shares[:, 0, determiners].sum(axis=1)
        before_content[described] = shares[:, 1, -1]

        listed, closed = _listed(tokens, described), np.ones(len(strings))
        compared = described[:COMPARED][uses[described[:COMPARED]] >= LEAST_USES]
        alike = _most_alike(shares[1 : 1 + len(compared)])
        closed[compared] = (listed[compared] | ~is_word[1 : 1 + len(compared)])[alike].mean(axis=1)
        closed[described[COMPARED:][uses[described[COMPARED:]] >= LEAST_USES]] = CLOSED
        closed[described[:COMMONEST]] = 1
        return cls(uses, is_determiner, nominal, before_content, listed, closed)

    def function_words(self, word: Integers, form: NDArray[np.int32], count: Integers) -> NDArray[np.bool_]:
        """For each word, from the word, the form and the count of each type.

        Lists of stop words also hold such words as "home" and "provide", which their use gives away.
        """
        totals = np.bincount(word, count).clip(1)

        def mean(of_forms: NDArray[Any]) -> NDArray[np.floating]:
            return np.bincount(word, count * of_forms[form]) / totals

        common_forms = np.bincount(
            word, count / self.uses[form].clip(1) * (self.uses[form] > 0.02 * totals[word])
        )
        needed = np.where(common_forms > 2.5, CLOSED_IF_INFLECTED, CLOSED)
        nominal = (mean(self.nominal) > NOMINAL) & (totals >= LEAST_USES // 3)
        return (mean(self.listed) > 0.5) & (mean(self.closed) >= needed) & ~nominal


def _neighbours(
    tokens: Tokens, form: NDArray[np.int32], described: Integers, n_threads: int
) -> NDArray[np.float64]:
    """The shares of each form's uses: (described forms, before or after, landmarks and any other token)."""
    row_of = np.full(len(tokens.strings), len(described), np.int32)
    row_of[described] = np.arange(len(described))
    rows = row_of[form]
    columns = np.where(rows < min(LANDMARKS, len(described)), rows, LANDMARKS)

    def count(part: NDArray[np.int64]) -> Integers:
        counts = np.zeros((len(described) + 1, 2, LANDMARKS + 1), np.int64)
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
    return frozenset(word.replace("'", mark) for word in listed | clitics for mark in "'’")


def _listed(tokens: Tokens, described: Integers) -> NDArray[np.bool_]:
    known = stop_words(tokens.language)
    listed = np.fromiter(map(known.__contains__, map(str.lower, tokens.strings)), bool, len(tokens.strings))
    # The lists hold every letter, though C is a language and x a variable.
    listed[
        [
            one
            for one in described[LANDMARKS:].tolist()
            if len(tokens.strings[one]) == 1 and tokens.strings[one].isascii()
        ]
    ] = len(described) < COMPARED
    if not known and len(described) > COMPARED:
        listed[described[:UNLISTED]] = True
    return listed


def _most_alike(shares: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each form, itself and those whose neighbours are most like its own."""
    if not len(shares):
        return np.empty((0, 1), np.intp)
    vectors = np.sqrt(shares, dtype=np.float32).reshape(len(shares), -1)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    n = min(ALIKE + 1, len(vectors))
    return np.argpartition(vectors @ -vectors.T, n - 1, axis=1)[:, :n]
