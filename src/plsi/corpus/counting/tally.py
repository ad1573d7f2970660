"""A corpus, or a part of one, read once and ready to be counted."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from plsi.corpus.annotation import Pos
from plsi.corpus.contexts import KINDS, links_of
from plsi.corpus.corpus import as_corpus
from plsi.corpus.counting.cells import count_cells
from plsi.corpus.counting.dependencies import ByDependency
from plsi.corpus.sources.triples import Entry
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.stream.writing import joined
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.spelling import Terms
from plsi.corpus.words.terms import find_compounds
from plsi.corpus.words.words import Words
from plsi.errors import InputError
from plsi.runtime.group import Group
from plsi.runtime.threads import resolve_threads


class Tally:
    """The tokens and the links of a corpus, in temporary files. Tallies can be pickled and merged.

    Nothing is decided yet that needs the whole corpus: no threshold, no choice of terms or of spellings.
    """

    def __init__(
        self,
        corpus: Any,
        *,
        kinds: Iterable[str] = KINDS,
        terms: bool = True,
        pronouns: bool = False,
        need_trees: bool = True,
        group: Group | None = None,
        **options: Any,
    ) -> None:
        self.links, self.terms, self.pronouns = links_of(kinds), terms, pronouns
        corpus = as_corpus(corpus, **options)
        self._parts = [read_tokens(corpus, self.links, pronouns=pronouns, need_trees=need_trees, group=group)]
        self.description: dict[str, Any] = {**corpus.description, "read": corpus.report()}
        self.encoding = corpus.encoding

    @property
    def tokens(self) -> Tokens:
        """All that has been read, as one stream of tokens."""
        self._parts = [joined(self._parts)]
        return self._parts[0]

    @property
    def n_tokens(self) -> int:
        """How many tokens have been read."""
        return sum(part.n_words for part in self._parts)

    def merge(self, other: "Tally") -> "Tally":
        """Add another part of the corpus to this one."""
        if (self.links, self.terms, self.pronouns) != (other.links, other.terms, other.pronouns):
            raise InputError("tallies must have the same kinds, terms and pronouns to be merged")
        self._parts = self._parts + other._parts
        return self

    def counter(self, n_threads: int) -> ByDependency:
        """For every noun, even one that no rule reached, and for the terms."""
        tokens, words = self.tokens, Words.plain(self.tokens)
        is_noun = tokens.tagged(Pos.NOUN, Pos.PROPN) | (tokens.linked[0] > 0)
        nouns, column = np.unique(words.of_type[is_noun], return_inverse=True)
        column_of_type = np.full(len(is_noun), -1)
        column_of_type[is_noun] = column
        phrases = find_compounds(words, n_threads) if self.terms else []
        spellings = [words.spellings[noun] for noun in nouns.tolist()]
        return ByDependency(
            Headwords.of(words, column_of_type, spellings, Terms.of(words, phrases, n_threads))
        )

    def entries(self) -> list[Entry]:
        """The pairs, without terms, as sorted rows of a triples table; nouns keep their letter case."""
        tokens, words = self.tokens, Words.plain(self.tokens)
        counter = ByDependency(Headwords.of(words, tokens.lemma, tokens.strings, Terms.of(words, [], 1)))
        keys, matrix = count_cells(counter, counter.parts, len(tokens.strings), resolve_threads())
        cells = matrix.tocoo()
        contexts = counter.keys.contexts(keys[cells.row])
        strings = map(contexts.spell, (contexts.word, contexts.case, cells.col))
        return sorted(zip(*strings, cells.data.tolist(), contexts.relation.tolist(), strict=True))
