"""The labelled matrix of counts: contexts by words."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from plsi.addresses import is_address
from plsi.corpus.contexts import RELATIONS, links_of
from plsi.corpus.counting import terms
from plsi.corpus.counting.examples import NO_EXAMPLE
from plsi.corpus.counting.tally import Ids, Tally, pack, unpack
from plsi.corpus.sources.triples import Entry
from plsi.errors import whole_number


def _sums(ids: Ids, counts: Ids, size: int) -> NDArray[np.int64]:
    sums = np.zeros(size, np.int64)
    np.add.at(sums, ids, counts)
    return sums


def _ranks(strings: list[str], *columns: Ids) -> NDArray[np.int64]:
    """For each id in `columns`, the place of its string in alphabetical order."""
    used = np.zeros(len(strings), bool)
    for ids in columns:
        used[ids] = True
    ordered = sorted(np.flatnonzero(used).tolist(), key=strings.__getitem__)
    ranks = np.zeros(len(strings), np.int64)
    ranks[ordered] = np.arange(len(ordered))
    return ranks


def _choose_terms(tally: Tally) -> tuple[NDArray[np.int32], dict[int, int]]:
    """What each noun is counted as, or 0 for a candidate that is no term; and the head of each term."""
    vocabulary, (lemma, form, counts, head) = tally.vocabulary, tally.forms()
    lower, size = vocabulary.lower, len(vocabulary)
    adjectives, adjective_counts = tally.adjectives()
    # A part is a form where it modifies ("sales tax") and a lemma where it is the head.
    totals = np.maximum(_sums(lower[lemma], counts, size), _sums(lower[form], counts, size))
    totals += _sums(lower[adjectives], adjective_counts, size)

    def frequency(string: str) -> int:
        return int(totals[vocabulary.ids.get(string, 0)])

    counted_as = np.arange(size, dtype=np.int32)
    counted_as[lemma[head > 0]] = 0
    heads: dict[int, int] = {}
    frequent = (head > 0) & (totals[lower[lemma]] >= terms.MIN_OCCURRENCES)
    for candidate, its_head in zip(lemma[frequent].tolist(), head[frequent].tolist(), strict=True):
        if terms.is_term(vocabulary.strings[lower[candidate]], frequency, tally.n_tokens):
            counted_as[candidate] = term = vocabulary.add(terms.spelled(vocabulary.strings[candidate]))
            term = int(vocabulary.lower[term])
            heads[term] = min(its_head, heads.get(term, its_head), key=vocabulary.strings.__getitem__)
    return counted_as, heads


def _cells(keys: Ids, counts: Ids, examples: Ids) -> tuple[Ids, Ids, Ids]:
    """The distinct keys from 0 up, each with the sum of its counts and its best example."""
    order = np.argsort(keys)[np.count_nonzero(keys < 0) :]
    keys = keys.take(order)
    starts = np.flatnonzero(np.append(len(keys) > 0, keys[1:] != keys[:-1]))
    counts, examples = (
        np.add.reduceat(counts.take(order), starts),
        np.minimum.reduceat(examples.take(order), starts),
    )
    return keys.take(starts), counts, examples


class Counts:
    """How often each word (a column) was seen in each context (a row), commonest first in both.

    Words are counted without regard to letter case, and shown in their commonest spelling.
    """

    def __init__(self, tally: Tally) -> None:
        self.n_tokens, self.description = tally.n_tokens, tally.description
        self.links, self.terms, self.pronouns = tally.links, tally.terms, tally.pronouns  # what was counted
        self._strings, self._examples = tally.vocabulary.strings, tally.examples
        counted_as, self._heads = _choose_terms(tally)
        lower = tally.vocabulary.lower
        lemma, form, form_counts, _ = tally.forms()
        lemma = counted_as[lemma]
        self._forms = np.stack([lower[lemma], form, form_counts])

        context, noun, counts, examples = tally.pairs()
        noun = counted_as.take(noun)
        counts[noun == 0] = 0
        votes = _sums(noun, counts, len(lower))
        # A noun that no rule reached is known all the same, as one with a total of 0.
        spellings = np.flatnonzero((votes + np.bincount(lemma, minlength=len(lower)))[1:]) + 1
        link, word, case = tally.contexts()
        rank = _ranks(self._strings, spellings, word, case)
        column_of = self._order_words(spellings, votes, lower, rank)

        totals = _sums(context, counts, len(link))
        rows = np.argsort(pack(pack(link, rank[word]), rank[case]))
        rows = rows[np.argsort(-totals[rows], kind="stable")][: np.count_nonzero(totals)]
        self._contexts = np.stack([link[rows], word[rows], case[rows]])
        row_of = np.zeros(len(link), np.int64)
        row_of[rows] = np.arange(len(rows))

        keys = pack(row_of.take(context), column_of.take(noun))  # negative where there is no column
        del context, noun
        keys, counts, self._codes = _cells(keys, counts, examples)
        row, column = unpack(keys)
        indptr = np.append(0, np.cumsum(np.bincount(row, minlength=len(rows))))
        self.matrix = _csr(counts, column, indptr, len(self._word_ids))

    def _order_words(self, spellings: Ids, votes: Ids, lower: Ids, rank: Ids) -> NDArray[np.int32]:
        """Choose each word's spelling and its place. Returns the column of each string, or -1."""
        # The last one assigned stays: the commonest and, on a tie, the lower case.
        spellings = spellings[np.lexsort((rank[spellings], votes[spellings]))]
        self._spelling = np.zeros(len(lower), np.int64)
        self._spelling[lower[spellings]] = spellings
        totals = _sums(lower[spellings], votes[spellings], len(lower))
        known = np.flatnonzero(self._spelling)
        known = known[np.lexsort((rank[self._spelling[known]], -totals[known]))]
        self._word_ids = known[totals[known] > 0]
        self._rare = np.stack([known, totals[known]])[:, len(self._word_ids) :]
        column_of = np.full(len(lower), -1, np.int32)
        column_of[self._word_ids] = np.arange(len(self._word_ids))
        return column_of[lower]

    def __repr__(self) -> str:
        rows, columns = self.matrix.shape
        return f"<Counts: {rows:,} contexts x {columns:,} words, {self.matrix.nnz:,} pairs>"

    def _spell(self, ids: Ids) -> list[str]:
        return [self._strings[one] for one in ids.tolist()]

    @cached_property
    def words(self) -> list[str]:
        return self._spell(self._spelling[self._word_ids])

    @cached_property
    def contexts(self) -> list[str]:
        """A label for each row, such as "give obj" or "old _ (adjective)"."""
        link, word, case = self._contexts
        labels = [relation.label.format for relation in RELATIONS.values()]
        parts = zip(link.tolist(), self._spell(word), self._spell(case), strict=True)
        return [labels[one](word, case) for one, word, case in parts]

    @property
    def kinds(self) -> NDArray[np.str_]:
        return np.array([relation.kind for relation in RELATIONS.values()])[self._contexts[0]]

    @property
    def relations(self) -> NDArray[np.str_]:
        """For each row its kind, with the two directions of a kind told apart."""
        return np.array([relation.name for relation in RELATIONS.values()])[self._contexts[0]]

    def context_words(self, kind: str) -> dict[int, str]:
        """The other word in each row of that kind."""
        rows = np.flatnonzero(np.isin(self._contexts[0], links_of(kind)))
        return dict(zip(rows.tolist(), self._spell(self._contexts[1, rows]), strict=True))

    def without_addresses(self) -> "Counts":
        named = np.unique(np.append(self._contexts[1:], self._word_ids))
        addresses = [one for one in named.tolist() if is_address(self._strings[one])]
        if not addresses:
            return self
        return self.take(
            ~np.isin(self._contexts[1:], addresses).any(axis=0), ~np.isin(self._word_ids, addresses)
        )

    @cached_property
    def heads(self) -> dict[str, str]:
        """The multi-word terms among the words, each with its head: {"interest rate": "rate"}."""
        found = zip(self.words, map(self._heads.get, self._word_ids.tolist()), strict=True)
        return {term: self._strings[self._spelling[head]] for term, head in found if head}

    @cached_property
    def rare(self) -> dict[str, int]:
        """The nouns of the corpus that are not among the words, with the total that each had."""
        return dict(zip(self._spell(self._spelling[self._rare[0]]), self._rare[1].tolist(), strict=True))

    def forms(self) -> dict[str, list[str]]:
        """The forms that the text had for each word, commonest first; one spelling of each."""
        lemma, form, counts = self._forms[:, np.isin(self._forms[0], self._word_ids)]
        found: dict[int, dict[str, str]] = {one: {} for one in self._word_ids.tolist()}
        for _, text, one in sorted(zip((-counts).tolist(), self._spell(form), lemma.tolist(), strict=True)):
            text = terms.spelled(text)
            found[one].setdefault(text.lower(), text)
        return {word: list(forms.values()) for word, forms in zip(self.words, found.values(), strict=True)}

    def examples(self, rows: ArrayLike, columns: ArrayLike) -> list[str | None]:
        """A sentence for each (row, column), or None. This reads the corpus again: ask for all at once."""
        if not np.size(rows):
            return []
        found = self._positions()[np.ravel(rows), np.ravel(columns)]
        return self._examples.texts(np.append(NO_EXAMPLE, self._codes)[np.ravel(found)])

    def _positions(self) -> Any:
        """The matrix with each count replaced by its position among them, from 1."""
        matrix = self.matrix
        return _csr(np.arange(1, matrix.nnz + 1), matrix.indices, matrix.indptr, matrix.shape[1])

    def take(self, rows: ArrayLike | None = None, columns: ArrayLike | None = None) -> "Counts":
        """The given rows and columns, by index or by mask. The other columns join the rare words."""
        positions = self._positions()
        part = copy(self)
        for name in ("words", "contexts", "heads", "rare"):
            vars(part).pop(name, None)
        if rows is not None:
            rows = _indices(rows)
            positions, part._contexts = positions[rows], self._contexts[:, rows]
        if columns is not None:
            columns = _indices(columns)
            positions, part._word_ids = positions[:, columns], self._word_ids[columns]
            positions.sort_indices()
            dropped = np.delete(np.stack([self._word_ids, self.matrix.sum(axis=0)]), columns, axis=1)
            part._rare = np.hstack([dropped, self._rare])
        kept = positions.data - 1
        part.matrix = _csr(self.matrix.data[kept], positions.indices, positions.indptr, positions.shape[1])
        part._codes = self._codes[kept]
        return part

    def of_kinds(self, *kinds: str) -> "Counts":
        """The rows of these kinds. Words keep their columns, even if that leaves them empty."""
        return self.take(rows=np.isin(self._contexts[0], links_of(kinds)))

    def threshold(self, min_word: int, min_context: int | None = None) -> "Counts":
        """Drop the words and contexts whose totals are lower, and then whatever that has left empty."""
        min_word = whole_number("the threshold for words", min_word, 0)
        min_context = whole_number(
            "the threshold for contexts", min_word if min_context is None else min_context, 0
        )
        rows, columns = self.matrix.sum(axis=1) >= min_context, self.matrix.sum(axis=0) >= min_word
        return self.take(rows & (self.matrix @ columns > 0), columns & (rows @ self.matrix > 0))

    def entries(self) -> Iterable[Entry]:
        """The pairs, as rows of a triples table."""
        cells = self.matrix.tocoo()
        link, word, case = self._contexts[:, cells.row]
        nouns = self._spell(self._spelling[self._word_ids[cells.col]])
        return zip(
            self._spell(word), self._spell(case), nouns, cells.data.tolist(), link.tolist(), strict=True
        )


def _indices(selection: ArrayLike) -> NDArray[np.intp]:
    array = np.asarray(selection)
    return np.flatnonzero(array) if array.dtype == bool else array.astype(np.intp)


def _csr(data: Ids, indices: Ids, indptr: Ids, n_columns: int) -> Any:
    index = np.int32 if len(data) < 2**31 else np.int64
    arrays = data, indices.astype(index, copy=False), indptr.astype(index, copy=False)
    return sparse.csr_array(arrays, shape=(len(indptr) - 1, n_columns))


def count(corpus: Any, **options: Any) -> Counts:
    """Count a corpus in one pass, with no threshold. `options` are those of Tally and of Corpus."""
    return Counts(Tally(corpus, **options))
