"""The labelled matrix of counts: contexts by words."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.addresses import is_address
from plsi.corpus._counter import Counter
from plsi.corpus.contexts import ALL_RELATIONS, links_of
from plsi.corpus.counting.cells import Seen, count_cells
from plsi.corpus.counting.labels import ContextKeys, Contexts
from plsi.corpus.counting.tally import Tally
from plsi.corpus.sources.triples import Entry
from plsi.corpus.stream.examples import NO_EXAMPLE
from plsi.corpus.words.headwords import Headwords
from plsi.errors import whole_number
from plsi.matrix.rows import Integers, commonest, winners
from plsi.runtime.threads import in_parallel, resolve_threads


class ContextCounter(Protocol):
    """Finds the contexts of headwords, in one of its `parts` at a time, on any thread."""

    headwords: Headwords
    keys: ContextKeys

    @property
    def parts(self) -> Sequence[Any]: ...

    def __call__(self, part: Any) -> Seen: ...


class Counts:
    """How often each word (a column) was seen in each context (a row), commonest first in both.

    Words are counted without regard to letter case, and shown in their commonest spelling.
    """

    def __init__(self, source: Tally | ContextCounter, n_threads: int | None = None) -> None:
        """A counter's headwords are the columns as they stand, empty or not."""
        self._n_threads = resolve_threads(n_threads)
        self.tally = source if isinstance(source, Tally) else None
        self._counter: ContextCounter = (
            source.counter(self._n_threads) if isinstance(source, Tally) else source
        )
        self.headwords = self._counter.headwords
        keys, self.matrix = count_cells(
            self._counter, self._counter.parts, len(self.headwords), self._n_threads
        )
        if not self.tally:
            self.matrix = self.matrix.astype(np.float32)
        self._keys, self.columns = keys, np.arange(len(self.headwords))
        self._totals = self.matrix.sum(axis=0)
        rows = self._counter.keys.contexts(keys).by_name()
        rows = rows[np.argsort(-self.matrix.sum(axis=1)[rows], kind="stable")]
        columns = commonest(self._totals, self.headwords.spellings) if self.tally else None
        vars(self).update(vars(self.take(rows, columns)))
        self.is_whole = True

    def __repr__(self) -> str:
        rows, columns = self.matrix.shape
        return f"<Counts: {rows:,} contexts x {columns:,} words, {self.matrix.nnz:,} pairs>"

    @property
    def n_tokens(self) -> int:
        """How many tokens the corpus has."""
        return self.headwords.words.tokens.n_words

    @cached_property
    def words(self) -> list[str]:
        """The word or term of each column."""
        return [self.headwords.spellings[at] for at in self.columns.tolist()]

    @property
    def rows(self) -> Contexts:
        """The relation, word and case of each row's context, as arrays of numbers."""
        return self._counter.keys.contexts(self._keys)

    @cached_property
    def contexts(self) -> list[str]:
        """A label for each row, such as "give obj" or "old _ (adjective)"."""
        return self.rows.labels()

    @property
    def kinds(self) -> NDArray[np.str_]:
        """The kind of each row's context, which is one of `plsi.corpus.KINDS`."""
        return np.array([relation.kind for relation in ALL_RELATIONS])[self.rows.relation]

    @property
    def relations(self) -> NDArray[np.str_]:
        """For each row its kind, with the two directions of a kind told apart."""
        return np.array([relation.name for relation in ALL_RELATIONS])[self.rows.relation]

    @property
    def is_term(self) -> NDArray[np.bool_]:
        """Whether each column is a term of several words."""
        return np.isin(self.columns, self.headwords.of_term)

    @cached_property
    def heads(self) -> dict[str, str]:
        """The multi-word terms among the words, each with its head: {"interest rate": "rate"}."""
        words, terms = self.headwords.words, self.columns[self.is_term]
        if not len(terms):
            return {}
        # The head is the word through which most of a term's links lead.
        found = [(seen.headwords, seen.positions) for seen in map(self._counter, self._counter.parts)]
        headwords, positions = map(np.concatenate, zip(*found, strict=True))
        of_terms = np.isin(headwords, terms)
        through = words.of_type[words.tokens.stream[positions[of_terms]]]
        heads = winners(headwords[of_terms], through, np.ones(len(through)), len(self.headwords))
        return {self.headwords.spellings[term]: words.spellings[heads[term]] for term in terms.tolist()}

    @cached_property
    def rare(self) -> dict[str, int]:
        """The nouns of the corpus that are not among the words, with the total that each had."""
        others = np.setdiff1d(np.arange(len(self.headwords)), self.columns).tolist()
        return dict(
            zip(map(self.headwords.spellings.__getitem__, others), self._totals[others].tolist(), strict=True)
        )

    def forms(self) -> dict[str, list[str]]:
        """The forms that the text had for each word, commonest first; one spelling of each."""
        return dict(zip(self.words, self.headwords.take(self.columns).forms(), strict=True))

    def examples(self, rows: ArrayLike, columns: ArrayLike) -> list[str | None]:
        """A sentence for each (row, column), or None. This reads the corpus again: ask for all at once."""
        return self.headwords.words.tokens.examples.texts(self.example_codes(rows, columns))

    def example_codes(self, rows: ArrayLike, columns: ArrayLike) -> Integers:
        tokens, n, wanted = self.headwords.words.tokens, len(self.headwords), Counter()
        numbers = wanted.number(self._keys[_indices(rows)] * n + self.columns[_indices(columns)])

        def in_part(part: Any) -> tuple[Integers, Integers]:
            seen = self._counter(part)
            found = wanted.find(seen.cells(n))
            hits = np.flatnonzero((found >= 0) & (seen.positions >= 0))
            return found[hits], tokens.codes_at(seen.positions[hits])

        best = np.full(len(wanted), NO_EXAMPLE)
        for found, codes in in_parallel(in_part, self._counter.parts if len(wanted) else (), self._n_threads):
            np.minimum.at(best, found, codes)
        return best[numbers]

    def take(self, rows: ArrayLike | None = None, columns: ArrayLike | None = None) -> "Counts":
        """The given rows and columns, by index or by mask. The other columns join the rare words."""
        part = copy(self)
        part.is_whole = False
        for name in ("words", "contexts", "heads", "rare"):
            vars(part).pop(name, None)
        if rows is not None:
            rows = _indices(rows)
            part.matrix, part._keys = part.matrix[rows], self._keys[rows]
        if columns is not None:
            columns = _indices(columns)
            part._totals = self._totals.copy()
            part._totals[self.columns] = self.matrix.sum(axis=0)
            part.matrix, part.columns = part.matrix[:, columns], self.columns[columns]
            part.matrix.sort_indices()
        return part

    def of_kinds(self, *kinds: str) -> "Counts":
        """The rows of these kinds. Words keep their columns, even if that leaves them empty."""
        return self.take(rows=np.isin(self.rows.relation, links_of(kinds)))

    def threshold(self, min_word: int, min_context: int | None = None) -> "Counts":
        """Drop the words and contexts whose totals are lower, and then whatever that has left empty."""
        min_word = whole_number("the threshold for words", min_word, 0)
        min_context = whole_number(
            "the threshold for contexts", min_word if min_context is None else min_context, 0
        )
        rows, columns = self.matrix.sum(axis=1) >= min_context, self.matrix.sum(axis=0) >= min_word
        return self.take(rows & (self.matrix @ columns > 0), columns & (rows @ self.matrix > 0))

    def without_addresses(self) -> "Counts":
        contexts = self.rows
        named = np.unique([contexts.word, contexts.case]).tolist()
        addresses = [one for one in named if is_address(contexts.strings[one])]
        rows = ~np.isin(contexts.word, addresses) & ~np.isin(contexts.case, addresses)
        # A counter's own headwords are chosen without them.
        columns = np.array([not is_address(word) for word in self.words], bool) if self.tally else None
        return self.take(rows, columns)

    def entries(self) -> Iterable[Entry]:
        """The pairs, as rows of a triples table."""
        cells = self.matrix.tocoo()
        contexts = self.rows.take(cells.row)
        nouns = map(self.words.__getitem__, cells.col.tolist())
        words, cases = contexts.spell(contexts.word), contexts.spell(contexts.case)
        return zip(words, cases, nouns, cells.data.tolist(), contexts.relation.tolist(), strict=True)


def _indices(selection: ArrayLike) -> NDArray[np.intp]:
    array = np.asarray(selection)
    return np.flatnonzero(array) if array.dtype == bool else array.astype(np.intp).ravel()


def count(corpus: Any, **options: Any) -> Counts:
    """Count a corpus in one pass, with no threshold. `options` are those of Tally and of Corpus."""
    return Counts(Tally(corpus, **options))
