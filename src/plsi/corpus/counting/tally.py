"""Count the links of a corpus in one pass, in memory that follows the distinct pairs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import _rules
from plsi.corpus._counter import Counter
from plsi.corpus._rules import Flag
from plsi.corpus._strings import Vocabulary
from plsi.corpus.conllu import Batch
from plsi.corpus.contexts import KINDS, links_of
from plsi.corpus.corpus import as_corpus
from plsi.corpus.counting.dependencies import batches_with_trees
from plsi.corpus.counting.examples import NO_EXAMPLE, Examples
from plsi.corpus.sources.triples import Entries, Entry, read_entries
from plsi.errors import InputError

_ID_BITS = 29
_ID_MASK = (1 << _ID_BITS) - 1
Ids = NDArray[Any]


def pack(high: Ids, low: Ids) -> NDArray[np.int64]:
    keys = np.left_shift(high, _ID_BITS, dtype=np.int64)
    keys |= low
    return keys


def unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return keys >> _ID_BITS, keys & _ID_MASK


class Tally:
    """The raw counts of a corpus or of a part of one. Tallies can be pickled and merged.

    Nothing is decided yet that needs the whole corpus: no threshold, no choice of terms or of spellings.
    """

    def __init__(
        self,
        corpus: Any,
        *,
        kinds: Iterable[str] = KINDS,
        terms: bool = True,
        pronouns: bool = False,
        on_batch: Callable[[Batch], object] | None = None,
        **options: Any,
    ) -> None:
        self.links = links_of(kinds)
        self.terms, self.pronouns = terms, pronouns
        corpus = as_corpus(corpus, **options)
        self.description = corpus.description
        self.vocabulary: Vocabulary = corpus.vocabulary
        self.examples = Examples()
        self.n_tokens = 0
        self._contexts = Counter()  # numbers each (link, word, case)
        self._pairs = Counter()  # (context number, noun), with its best example
        self._forms = Counter()  # (lemma, form) of the nouns and the candidate terms, with their head
        self._adjectives = Counter()  # the forms, which can be parts of terms
        for batch in batches_with_trees(corpus):
            self._add_batch(batch)
            if on_batch:
                on_batch(batch)
        for source in corpus.sources:
            if source.format == "triples":
                self._add_entries(read_entries(source.path, source.encoding))

    def _add(self, link: Ids, word: Ids, case: Ids, noun: Ids, counts: Ids | None, examples: Ids) -> None:
        if len(self.vocabulary) > _ID_MASK or len(self._contexts) > 1 << 33:
            raise InputError(f"the corpus has over {_ID_MASK:,} distinct strings")
        contexts = self._contexts.number(pack(pack(link, word), case))
        self._pairs.add(pack(contexts, noun), counts, examples)

    def _add_batch(self, batch: Batch) -> None:
        wanted = sum(1 << link for link in self.links)
        links, terms = _rules.link(self.vocabulary, batch, wanted, self.pronouns, self.terms)
        position, noun, link, word, case, _ = links
        self._add(link, word, case, noun, None, self.examples.codes(batch).take(position))
        self.n_tokens += len(batch.form)
        nouns = np.flatnonzero(batch.flags & int(Flag.NOUN) > 0)
        self._forms.add(pack(batch.lemma.take(nouns), batch.form.take(nouns)))
        if self.terms:
            self._forms.add(pack(terms[1], terms[2]), None, batch.word.take(terms[0]).astype(np.int64))
            self._adjectives.add(batch.form.compress(batch.flags & int(Flag.ADJECTIVE) > 0).astype(np.int64))

    def _add_entries(self, entries: Iterator[Entries]) -> None:
        while blocks := list(islice(entries, 16)):
            *strings, counts, links = map(chain.from_iterable, zip(*blocks, strict=True))
            word, case, noun = (np.fromiter(map(self.vocabulary.add, one), np.int64) for one in strings)
            link = np.fromiter(links, np.int64)
            counted = np.fromiter(counts, np.int64) * np.isin(link, self.links)
            self._add(link, word, case, noun, counted, np.full(len(link), NO_EXAMPLE))

    def contexts(self) -> tuple[Ids, Ids, Ids]:
        """The link, the word and the case of each context, by its number."""
        keys, _, numbers = self._contexts.items()
        ordered = np.empty_like(keys)
        ordered[numbers] = keys
        rest, case = unpack(ordered)
        return *unpack(rest), case

    def pairs(self) -> tuple[Ids, Ids, Ids, Ids]:
        """The context's number, the noun, the count and the example of each pair."""
        keys, counts, examples = self._pairs.items()
        nouns = keys & _ID_MASK
        keys >>= _ID_BITS  # in place: these are the largest arrays of all
        return keys, nouns, counts, examples

    def forms(self) -> tuple[Ids, Ids, Ids, Ids]:
        """The lemma, the form, the count and, for a candidate term, the head of each noun form."""
        keys, counts, heads = self._forms.items()
        return *unpack(keys), counts, heads

    def adjectives(self) -> tuple[Ids, Ids]:
        forms, counts, _ = self._adjectives.items()
        return forms, counts

    def merge(self, other: "Tally") -> "Tally":
        """Add the counts of another part of the corpus to these."""
        if (self.links, self.terms, self.pronouns) != (other.links, other.terms, other.pronouns):
            raise InputError("tallies must have the same kinds, terms and pronouns to be merged")
        ids = np.array([self.vocabulary.add(string) for string in other.vocabulary.strings], np.int64)
        link, word, case = other.contexts()
        context, noun, counts, examples = other.pairs()
        examples = self.examples.merge(other.examples, examples)
        self._add(link[context], ids[word[context]], ids[case[context]], ids[noun], counts, examples)
        lemma, form, counts, head = other.forms()
        self._forms.add(pack(ids[lemma], ids[form]), counts, ids[head])
        form, counts = other.adjectives()
        self._adjectives.add(ids[form], counts)
        self.n_tokens += other.n_tokens
        return self

    def entries(self) -> list[Entry]:
        """The pairs of a tally without terms, as sorted rows of a triples table; nouns keep their case."""
        spell = self.vocabulary.strings.__getitem__
        context, noun, counts, _ = self.pairs()
        link, word, case = (column[context] for column in self.contexts())
        strings = (map(spell, ids.tolist()) for ids in (word, case, noun))
        return sorted(zip(*strings, counts.tolist(), link.tolist(), strict=True))
