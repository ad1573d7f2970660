"""Count words and terms by document, in the text that chose them and in any other."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, count, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus.annotation import Pos
from plsi.corpus.counting.cells import Seen, count_cells
from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import DOCUMENT, MARKERS, Tokens
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.phrases import Phrase, PhraseFinder
from plsi.matrix.rows import Integers, offsets, ranges, winners

COPIED_WORDS = 5  # fewer, such as "too expensive", are what many people write by themselves


def document_bounds(tokens: Tokens) -> Integers:
    """The position of each document's marker, and the end of the stream."""
    return np.append(np.flatnonzero(tokens.stream == DOCUMENT), len(tokens.stream))


def passages(bounds: Integers, length: int) -> tuple[Integers, Integers]:
    """The bounds of documents cut evenly into about `length` tokens, and the document of each passage."""
    lengths = np.diff(bounds)
    parts = np.maximum(1, (lengths + length // 2) // length)
    documents = np.repeat(np.arange(len(parts)), parts)
    numbers = ranges(np.zeros_like(parts), parts)
    starts = bounds[documents] + numbers * lengths[documents] // parts[documents]
    return np.append(starts, bounds[-1]), documents


def copies(tokens: Tokens, bounds: Integers, word_of_type: Integers) -> NDArray[np.bool_]:
    """Which documents have the words of an earlier one, in the same order. Word 0 is passed over."""
    hashes = _stream.hash_runs(tokens.stream, word_of_type, bounds[:-1], bounds[1:])
    lengths = np.add.reduceat((word_of_type > 0).take(tokens.stream), bounds[:-1], dtype=np.int32)
    is_copy = lengths >= COPIED_WORDS
    is_copy[np.unique(hashes, return_index=True)[1]] = False
    return is_copy


@dataclass(frozen=True)
class ByDocument:
    """What the columns are, and how a text is read into them. A token counts once: a term hides its words.

    A token's column depends on its form alone, so that a text gives the same counts in any company.
    """

    spellings: list[str]  # of the columns
    columns: dict[Phrase, int]  # of single words and of runs of them; words are numbered from 1
    forms: dict[str, int]  # the word that each form stands for

    @classmethod
    def of(cls, headwords: Headwords) -> "ByDocument":
        words, tokens, single = headwords.words, headwords.words.tokens, headwords.of_type >= 0
        of_word = winners(
            words.of_type[single], headwords.of_type[single], tokens.count[single], len(words.spellings)
        )
        columns: dict[Phrase, int] = {(word,): at for word, at in enumerate(of_word.tolist()) if at >= 0}
        columns.update(zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True))

        # An address may have a word for its lemma.
        of_type = np.where(words.tagged(Pos.SYM), 0, words.of_type)
        word_of_form = winners(tokens.form, of_type, tokens.count, len(tokens.strings))
        is_used = np.zeros(len(words.spellings) + 1, bool)
        is_used[list(chain.from_iterable(columns))] = True
        used = np.flatnonzero(is_used[word_of_form] & (word_of_form > 0))
        forms = {
            tokens.strings[form]: word
            for form, word in zip(used.tolist(), word_of_form[used].tolist(), strict=True)
        }
        # A name may come in lower case in another text, unless that is another word here: "US" and "us".
        unseen = used[word_of_form[tokens.lower[used]] < 0]
        for form, word in zip(tokens.lower[unseen].tolist(), word_of_form[unseen].tolist(), strict=True):
            forms.setdefault(tokens.strings[form], word)
        return cls(headwords.spellings, columns, forms)

    def take(self, kept: Integers) -> "ByDocument":
        """Only these columns, and only the forms that they need. The words are numbered anew."""
        place = dict(zip(kept.tolist(), count()))
        phrases = {phrase: place[column] for phrase, column in self.columns.items() if column in place}
        number = dict(zip(dict.fromkeys(chain.from_iterable(phrases)), count(1)))
        return ByDocument(
            [self.spellings[column] for column in place],
            {tuple(map(number.__getitem__, phrase)): column for phrase, column in phrases.items()},
            {form: number[word] for form, word in self.forms.items() if word in number},
        )

    def words_of(self, tokens: Tokens) -> NDArray[np.int32]:
        """The word of each type, or 0. A form that is not known may be in lower case, or by its lemma."""
        known = np.fromiter(map(self.forms.get, tokens.strings, repeat(0)), np.int32, len(tokens.strings))
        known = np.where(known, known, known[tokens.lower])
        words = np.where(known[tokens.form], known[tokens.form], known[tokens.lemma])
        words[:MARKERS] = 0
        return words

    def reader(self, tokens: Tokens) -> Callable[[int, int], NDArray[np.int32]]:
        """From the start and the end of some whole sentences to the column of each token there, or -1."""
        word_of_type = self.words_of(tokens)
        n_words = 1 + max(chain.from_iterable(self.columns), default=0)
        finder, column_of = PhraseFinder(list(self.columns), n_words), np.array([*self.columns.values()])

        def columns_in(start: int, end: int) -> NDArray[np.int32]:
            words = word_of_type.take(tokens.stream[start : end + 1])
            spans, columns = finder.longest(words), np.full(len(words), -1, np.int32)
            columns[spans.starts] = column_of[spans.ids]
            return columns

        return columns_in

    def count(self, tokens: Tokens, bounds: Integers, n_threads: int) -> sparse.csr_array:
        """With a row for each stretch of the stream between two `bounds`: a document, or a passage."""
        columns_in = self.reader(tokens)

        def in_chunk(chunk: tuple[int, int]) -> Seen:
            columns = columns_in(*chunk)
            places = np.flatnonzero(columns >= 0)
            first, last = np.searchsorted(bounds, chunk, "right") - 1
            sizes = np.diff(np.searchsorted(places, bounds[first : last + 2] - chunk[0]))
            return Seen(np.repeat(np.arange(first, last + 1), sizes), columns.take(places), places)

        rows, matrix = count_cells(in_chunk, tokens.chunks(), max(1, len(self.spellings)), n_threads)
        sizes = np.zeros(len(bounds) - 1, np.int64)
        sizes[rows] = np.diff(matrix.indptr)
        arrays = matrix.data.astype(np.int32), matrix.indices, offsets(sizes).astype(matrix.indptr.dtype)
        return sparse.csr_array(arrays, (len(sizes), len(self.spellings)))
