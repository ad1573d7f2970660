"""Choose the words, terms and features of a corpus, and count them in it and in any other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count, islice
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.counting.documents import ByDocument, copies, document_bounds, passages
from plsi.corpus.stream.repeats import without_repeats
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.listed import TermMatcher
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.vocabulary import choose_headwords
from plsi.corpus.words.words import Words
from plsi.encoder import Encoder
from plsi.matrix.convert import as_csr
from plsi.matrix.rows import Integers, ranges
from plsi.model.backend import Floats
from plsi.topics.counting.evidence import Evidence, Features, is_repeat
from plsi.topics.counting.features import choose_features, count_features, features_of_types
from plsi.topics.counting.reading import Reading

_PASSAGE = 1000  # tokens. In a whole book or speech, every word meets every other
_DOCUMENTS_PER_USE = 50_000  # in a large corpus, a word must be in one of so many documents
_ENCODED_SENTENCES = 40  # an encoder reads only the start of a text
NO_FEATURES = Features([""], {}, None)


@dataclass(frozen=True)
class Vocabulary:
    counter: ByDocument
    features: Features

    def evidence(self, read: Reading, vectors: NDArray[np.float16], n_threads: int) -> Evidence:
        """Of the input's documents. `vectors` has a row for each of the stream's."""
        tokens, of_types = read.tokens, features_of_types(self.features, read.tokens)
        features = count_features(of_types, tokens, read.bounds)
        once, uses = _uses(tokens, read.bounds, ~is_repeat(as_csr(features)), n_threads)
        word_of_type = self.counter.words_of(tokens)
        n_words = 1 + max(map(max, self.counter.columns), default=0)
        of_words = _ratio(*(np.bincount(word_of_type, one, n_words) for one in (once, uses))).tolist()
        word_novelty = np.ones(len(self.counter.spellings), np.float32)
        for phrase, column in self.counter.columns.items():
            word_novelty[column] = min(of_words[word] for word in phrase)

        ordered = np.zeros((len(read.ids), vectors.shape[1]), np.float16)
        ordered[read.rows] = vectors
        return Evidence(
            as_csr(read.in_order(self.counter.count(tokens, read.bounds, n_threads))),
            as_csr(read.in_order(features)),
            ordered,
            word_novelty,
            _ratio(once @ of_types, uses @ of_types),
        )

    def passages(self, read: Reading, documents: Evidence, n_threads: int) -> Evidence:
        """The `documents`, with the long ones in parts. A part has no vector, which would be the whole's."""
        cuts, document = passages(read.bounds, _PASSAGE)
        if len(document) == len(read.rows):
            return documents
        is_whole = np.bincount(document)[document] == 1
        of_types = features_of_types(self.features, read.tokens)
        return replace(
            documents,
            words=as_csr(self.counter.count(read.tokens, cuts, n_threads)),
            features=as_csr(count_features(of_types, read.tokens, cuts)),
            vectors=documents.vectors[read.rows[document]] * is_whole[:, None],
        )


def _uses(
    tokens: Tokens, bounds: Integers, is_distinct: NDArray[np.bool_], n_threads: int
) -> tuple[Integers, Integers]:
    """How often each type occurs if a line that recurs counts once, and in the distinct documents."""
    repeated = ranges(bounds[:-1][~is_distinct], np.diff(bounds)[~is_distinct])
    uses = tokens.count - np.bincount(tokens.stream[repeated], minlength=len(tokens.count))
    # An emoji after a full stop is read as a sentence, but it is no line.
    is_emoji = np.array([len(one) == 1 and category(one) == "So" for one in tokens.strings])[tokens.lemma]
    return np.where(is_emoji, uses, without_repeats(tokens, n_threads).count), uses


def _ratio(once: NDArray[np.number], uses: NDArray[np.number]) -> Floats:
    return np.minimum(1, once.clip(1) / uses.clip(1)).astype(np.float32)


def encoded(read: Reading, encoder: Encoder | None, progress: bool | None) -> NDArray[np.float16]:
    """A vector for each of the stream's documents. Without an encoder they have no dimensions."""
    if encoder is None:
        return np.empty((len(read.rows), 0), np.float16)
    tokens = read.tokens
    firsts = np.searchsorted(tokens.sentence_starts[:-1], read.bounds)
    sizes = np.diff(firsts).clip(max=_ENCODED_SENTENCES)
    sentences = iter(tokens.examples.texts(tokens.sentence_codes[ranges(firsts[:-1], sizes)]))
    texts = [" ".join(filter(None, islice(sentences, size))) for size in sizes.tolist()]
    return encoder.encode(texts, progress, np.float16)


@dataclass(frozen=True)
class VocabularyChoice:
    min_documents: int | None = None
    terms: bool = True
    unwanted: Sequence[str] = ()
    wanted: Sequence[str] = ()  # however rare
    known_terms: Sequence[str] = ()  # whether or not they hold together in this corpus

    def choose(self, tokens: Tokens, n_threads: int) -> tuple[Vocabulary, dict[str, list[int]]]:
        """The vocabulary, and the columns that each wanted word is in."""
        words, bounds = Words.of(tokens, n_threads), document_bounds(tokens)
        is_unwanted = np.zeros(len(words.spellings), bool)
        unwanted = _phrases(words, " ".join(self.unwanted).split()).values()
        is_unwanted[[0, *(word for phrases in unwanted for phrase in phrases for word in phrase)]] = True
        is_letter = np.array([len(one) == 1 and one.lower() != one.upper() for one in words.spellings])
        is_shown = (words.is_content_word & ~is_unwanted & ~is_letter)[words.of_type] & words.is_content

        is_copy = copies(words.tokens, bounds, np.where(is_shown, words.of_type, 0).astype(np.int64))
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
            pos=np.where(is_shown, 0, -1),
            join=True,
        )
        counter = ByDocument.of(headwords)
        counts = counter.count(words.tokens, cuts, n_threads)
        uses = np.bincount(
            counts.indices[np.repeat(is_new, np.diff(counts.indptr))], minlength=len(headwords)
        )
        own_columns = {counter.columns.get(phrase) for phrases in ways.values() for phrase in phrases}
        wanted = {at for at in own_columns if at is not None and uses[at]}
        uses[list(wanted)] = least
        for phrase, term in zip(headwords.terms.phrases, headwords.of_term.tolist(), strict=True):
            if uses[term] < least or (is_unwanted[list(phrase)].any() and term not in wanted):
                # A term that is given up gives its words back.
                own = [counter.columns[word,] for word in phrase if (word,) in counter.columns]
                uses[own] += uses[term]
                uses[term] = 0
        columns = np.flatnonzero(uses >= least)

        features = choose_features(words, is_unwanted, cuts, is_new, least // 2 + 1)
        return Vocabulary(counter.take(columns), features), _holding(ways, counter, columns)


def _holding(ways: dict[str, list[Phrase]], counter: ByDocument, kept: Integers) -> dict[str, list[int]]:
    """For each text, the places among the `kept` columns of itself and of the terms that hold it."""
    place, holders = dict(zip(kept.tolist(), count())), defaultdict(set)
    for phrase, column in counter.columns.items() if ways else ():
        for start, end in combinations(range(len(phrase) + 1), 2) if column in place else ():
            holders[phrase[start:end]].add(place[column])
    return {text: sorted({at for one in phrases for at in holders[one]}) for text, phrases in ways.items()}


def _phrases(words: Words, texts: Sequence[str]) -> dict[str, list[Phrase]]:
    """The ways in which the corpus may write each."""
    matcher = TermMatcher(words, texts) if texts else None
    return {text: matcher.phrases(text) for text in texts} if matcher else {}


def _least_documents(n_documents: int) -> int:
    if n_documents >= 1000:
        return max(5, n_documents // _DOCUMENTS_PER_USE)
    return 3 if n_documents >= 200 else 2 if n_documents >= 20 else 1
