"""Choose the words and terms that say what a document is about, and count them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.addresses import is_address
from plsi.corpus.annotation import Pos
from plsi.corpus.counting.documents import ByDocument, copies, document_bounds, passages
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.listed import TermMatcher
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.vocabulary import choose_headwords
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers

# No function words, but as much at home in one topic as in any other.
_LIGHT_ENGLISH = """say tell get got go make take come give let put keep seem become know think want see try
    include thing way lot first last next later pretty simply fairly definitely ok okay hi hello ms rt http
    https dont doesnt didnt isnt arent wasnt cant couldnt wont wouldnt im ive youre theyre thats theres
    gotta""".split()
_PASSAGE = 1000  # tokens. In a whole book or speech, every word meets every other
_DOCUMENTS_PER_USE = 50_000  # in a large corpus, a word must be in one of so many documents


class Counted(NamedTuple):
    tokens: Tokens  # in place of those that were given, which are used up
    counter: ByDocument
    counts: sparse.csr_array  # the stream's documents x words
    is_copy: NDArray[np.bool_]  # of an earlier document
    passages: sparse.csr_array  # to learn from: long documents in parts, and no empty ones or copies
    documents: Integers  # of the passages
    columns: dict[str, int]  # of those wanted words that the corpus has


@dataclass(frozen=True)
class VocabularyChoice:
    min_documents: int | None
    terms: bool
    unwanted: Sequence[str]
    wanted: Sequence[str]  # however rare
    known_terms: Sequence[str]  # whether or not they hold together in this corpus

    def count(self, tokens: Tokens, n_threads: int) -> Counted:
        words, is_topical = self._topical(Words.of(tokens, n_threads))
        tokens, bounds = words.tokens, document_bounds(words.tokens)
        is_copy = copies(tokens, bounds, np.where(is_topical, words.of_type, 0).astype(np.int64))
        cuts, documents = passages(bounds, _PASSAGE)
        is_new = ~is_copy[documents]
        least = self.min_documents or _least_documents(int(is_new.sum()))

        ways = _phrases(words, [text for text in self.wanted if not is_address(text)])
        # A single word keeps the corpus's spelling.
        listed = [
            words.spellings[own[0][0]] if len(own[0]) == 1 else text for text, own in ways.items() if own
        ]
        headwords, _ = choose_headwords(
            words,
            least,
            n_threads,
            terms=self.terms,
            listed=[*listed, *self.known_terms],
            pos=np.where(is_topical, 0, -1),
        )
        counter = ByDocument.of(headwords)
        counts = counter.count(tokens, cuts, n_threads)
        uses = np.bincount(
            counts.indices[np.repeat(is_new, np.diff(counts.indptr))], minlength=len(headwords)
        )
        wanted = {
            text: seen[0]
            for text, phrases in ways.items()
            if (
                seen := [
                    at for phrase in phrases if (at := counter.columns.get(phrase, -1)) >= 0 and uses[at]
                ]
            )
        }
        uses[list(wanted.values())] = least
        for phrase, term in zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True):
            if uses[term] < least:  # a term that proves rare gives its words back
                uses[[counter.columns[word,] for word in phrase if (word,) in counter.columns]] += uses[term]
        columns = np.flatnonzero(uses >= least)
        found = {text: int(np.searchsorted(columns, at)) for text, at in wanted.items()}

        counter = counter.take(columns)
        counts = counter.count(tokens, cuts, n_threads)
        learnt = np.flatnonzero(is_new & (np.diff(counts.indptr) > 0))
        return Counted(
            tokens, counter, _joined(counts, documents), is_copy, counts[learnt], documents[learnt], found
        )

    def _topical(self, words: Words) -> tuple[Words, NDArray[np.bool_]]:
        """Which types count, and the words tagged so that only those make up terms."""
        tokens, strings = words.tokens, words.strings
        is_topical = words.is_content_word & ~strings.among(_LIGHT_ENGLISH)[strings.lower[words.string]]
        unwanted = _phrases(words, " ".join(self.unwanted).split()).values()
        is_topical[[0, *(word for phrases in unwanted for phrase in phrases for word in phrase)]] = False

        upos, of_types = tokens.upos, is_topical[words.of_type] & ~words.tagged(Pos.SYM)
        upos = np.where(words.is_content & ~of_types, Pos.PART, upos)
        return replace(words, tokens=replace(tokens, upos=upos)), of_types


def _phrases(words: Words, texts: Sequence[str]) -> dict[str, list[Phrase]]:
    """The ways in which the corpus may write each."""
    matcher = TermMatcher(words, texts) if texts else None
    return {text: matcher.phrases(text) for text in texts} if matcher else {}


def _joined(counts: sparse.csr_array, documents: Integers) -> sparse.csr_array:
    """The counts of passages, as those of their documents."""
    if not len(documents) or len(documents) == documents[-1] + 1:
        return counts
    ones = np.ones(len(documents), counts.dtype)
    joined = sparse.csr_array((ones, (documents, np.arange(len(documents))))) @ counts
    joined.sort_indices()
    return joined


def _least_documents(n_documents: int) -> int:
    if n_documents >= 1000:
        return max(5, n_documents // _DOCUMENTS_PER_USE)
    return 3 if n_documents >= 200 else 2 if n_documents >= 20 else 1
