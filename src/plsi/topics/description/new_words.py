"""The words of other documents that topics do not know."""

import numpy as np
from scipy import sparse

from plsi.corpus.words.words import Words
from plsi.matrix.rows import commonest
from plsi.topics.counting.evidence import UNKNOWN
from plsi.topics.counting.features import count_features, features_of_types
from plsi.topics.counting.reading import Reading
from plsi.topics.counting.vocabulary import Vocabulary

_LISTED = 100
_RARE = 2  # A word in this many of the fitted documents may have been too rare to learn.
_FEW_DOCUMENTS = 50  # Among fewer, a word that only one has is worth listing.


def new_words(read: Reading, vocabulary: Vocabulary, n_fitted: int, n_threads: int) -> list[tuple[str, int]]:
    """The content words that are commoner than they can have been in the `n_fitted` documents."""
    words = Words.of(read.tokens, n_threads)
    tokens, n_documents = words.tokens, len(read.ids)
    has_unknown_part = features_of_types(vocabulary.features, tokens)[:, [UNKNOWN]].sum(axis=1) > 0
    types = np.flatnonzero(has_unknown_part & words.is_content & (vocabulary.counter.words_of(tokens) == 0))
    shape = len(words.of_type), len(words.spellings)
    word_of_type = sparse.csr_array((np.ones(len(types), np.float32), (types, words.of_type[types])), shape)
    counts = np.bincount(count_features(word_of_type, tokens, read.bounds).indices, minlength=shape[1])
    counts[counts <= max(_RARE * n_documents / n_fitted, n_documents >= _FEW_DOCUMENTS)] = 0
    counts *= words.is_content_word
    return [(words.spellings[at], int(counts[at])) for at in commonest(counts, words.spellings, _LISTED)]
