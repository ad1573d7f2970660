"""Which noun, or which term, a run of words is."""

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.words.languages import HEAD_FIRST
from plsi.corpus.words.phrases import Phrase, PhraseFinder
from plsi.corpus.words.terms import MAX_TOKENS
from plsi.matrix.rows import Integers, winners
from plsi.thesaurus.indexing import IndexedText

# A noun has this share of its uses tagged so. Without it, "session execute" would be a kind of "execute".
AS_NOUN = 0.3


class Nouns:
    """Entries are -1 where there is none."""

    def __init__(self, indexed: IndexedText) -> None:
        headwords, words = indexed.headwords, indexed.headwords.words
        self._words, self._of_term = words, headwords.of_term
        self.head_first = words.tokens.language in HEAD_FIRST
        is_noun = np.append(indexed.pos == 0, False)[headwords.of_type]
        # Guessed tags call every word a noun that is no verb.
        self.is_noun = (words.share(words.tagged(Pos.NOUN, Pos.PROPN, Pos.X)) > AS_NOUN)[headwords.word]
        counts = words.tokens.count[is_noun]
        self.of_word = winners(words.of_type[is_noun], headwords.of_type[is_noun], counts, len(words.counts))
        # A tagger is often wrong in a list of examples, so a verb there counts as its noun.
        self._of_type = np.where(is_noun, headwords.of_type, self.of_word[words.of_type])
        self._terms = dict(zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True))
        self._finder = PhraseFinder(headwords.terms.phrases, len(words.counts))

    def of_phrase(self, phrase: Phrase) -> int:
        return int(self.of_word[phrase[0]]) if len(phrase) == 1 else self._terms.get(phrase, -1)

    def at(self, starts: Integers, ends: Integers) -> tuple[Integers, NDArray[np.bool_]]:
        """The longest headword that holds the head of each phrase, and whether it is all of the phrase."""
        stream, sizes = self._words.tokens.stream, (ends - starts).clip(0, MAX_TOKENS)
        firsts = starts if self.head_first else ends - sizes
        columns = np.arange(MAX_TOKENS + 1)
        table = self._words.of_type[stream.take(firsts[:, None] + columns, mode="clip")] * (
            columns < sizes[:, None]
        )
        spans = self._finder.find(np.append(table, np.zeros(1, table.dtype)), 0)
        row, column = np.divmod(spans.starts, len(columns))
        lengths = spans.ends - spans.starts
        has_head = column == 0 if self.head_first else column + lengths == sizes[row]
        entries = np.where(sizes > 0, self._of_type[stream[starts if self.head_first else ends - 1]], -1)
        covered = np.ones(len(starts), np.int64)
        # The spans come shortest first, and the last one assigned stays.
        entries[row[has_head]], covered[row[has_head]] = self._of_term[spans.ids[has_head]], lengths[has_head]
        return entries, covered == ends - starts
