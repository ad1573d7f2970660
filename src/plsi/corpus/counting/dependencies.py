"""Count headwords by their dependencies: the links that the rules found, or that a table gave."""

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.contexts import REVERSED
from plsi.corpus.counting.cells import Seen
from plsi.corpus.counting.labels import ContextKeys
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS
from plsi.matrix.rows import Integers, ranges


class ByDependency:
    """A noun gets its own links, and a term those that lead out of it.

    The headwords that are `predicates`, verbs and adjectives, get the links of the nouns from the other end.
    """

    def __init__(self, headwords: Headwords, predicates: NDArray[np.bool_] | None = None) -> None:
        self._tokens = headwords.words.tokens
        # A table's rows stand nowhere in the text, so they cannot be sampled by their positions.
        self.headwords = headwords.sample(None) if self._tokens.has_table else headwords
        self.keys = ContextKeys(self._tokens.strings, self._tokens.linked[1], len(headwords))
        self._is_noun = headwords.words.tagged(Pos.NOUN, Pos.PROPN)
        self.parts = self._tokens.link_chunks()
        is_predicate = np.append(np.zeros(len(headwords), bool) if predicates is None else predicates, False)
        self._as_noun = np.where(is_predicate[headwords.of_type], -1, headwords.of_type)
        self._as_predicate = np.where(is_predicate[headwords.of_type], headwords.of_type, -1)

    def __call__(self, part: slice) -> Seen:
        tokens = self._tokens
        links = tokens.links.read(part.start, part.stop)
        in_table = links["position"] < 0
        if tokens.n_repeated:
            links = links[in_table | (tokens.stream.take(links["position"].clip(0)) >= MARKERS)]
        position, noun, other, word, case, offset, link = (
            links[name].copy() for name in links.dtype.names or ()
        )
        if tokens.language in NOUNS_IN_CAPITALS:  # the rules give every word in lower case
            word = np.where(self._is_noun.take(other), tokens.word.take(other), word)
        keys = self.keys.of(link, word, case)

        def counted(headwords: NDArray[np.int32], at: Integers) -> Integers:
            return np.flatnonzero(self.headwords.is_sampled(headwords, at))

        nouns, predicates = self._as_noun.take(noun), self._as_predicate.take(other)
        forth, back = counted(nouns, position), counted(predicates, position + offset)
        of_terms, terms = self._of_terms(position, offset)
        keys_back = self.keys.of(link[back] + REVERSED, tokens.word[noun[back]], case[back])
        positions = position[np.concatenate([forth, of_terms, back])]
        return Seen(
            np.concatenate([keys[forth], keys[of_terms], keys_back]),
            np.concatenate([nouns[forth], terms, predicates[back]]),
            positions.clip(-1),
            (-positions).clip(1) if in_table.any() else None,
        )

    def _of_terms(self, position: Integers, offset: NDArray[np.int8]) -> tuple[Integers, NDArray[np.int32]]:
        """The links from a word within a term to one outside it, and those terms."""
        in_text = np.flatnonzero(position >= 0)
        if not (len(in_text) and self.headwords.terms.phrases):
            return np.empty(0, np.int64), np.empty(0, np.int32)
        order = in_text[np.argsort(position[in_text], kind="stable")]
        rising, starts = position[order], self._tokens.sentence_starts
        first, last = np.searchsorted(starts, rising[[0, -1]])
        spans = self.headwords.terms_in(starts[first - 1], starts[last]).in_order()
        low, high = np.searchsorted(rising, spans.starts), np.searchsorted(rising, spans.ends)
        links, spans = order[ranges(low, high - low)], spans.take(np.arange(len(low)).repeat(high - low))
        other = position[links] + offset[links]
        outside = (other < spans.starts) | (other >= spans.ends)
        return links[outside], spans.ids[outside]
