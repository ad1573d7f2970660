"""Counting by document, beside a reader that goes word by word."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.corpus import Corpus
from plsi.corpus.counting.documents import ByDocument, copies, document_bounds, passages
from plsi.corpus.stream import tokens as tokens_module
from plsi.corpus.stream.reading import read_tokens

FORMS = {"ant": 1, "bee": 2, "cod": 3, "doe": 4}
SENTENCES = st.lists(st.sampled_from([*FORMS, "elk"]), max_size=12)
PHRASES = st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=4).map(tuple), min_size=1, unique=True)


def read(texts):
    return read_tokens(Corpus({"text": [*texts, "."]}, parser="none", lang="en"))


def longest_first(words, phrases):
    while words:
        found = max((one for one in phrases if tuple(words[: len(one)]) == one), key=len, default=None)
        yield found
        words = words[len(found or [0]) :]


@given(st.lists(st.lists(SENTENCES, max_size=3), max_size=6), PHRASES, st.sampled_from([5, 1000]))
def test_each_token_counts_once_in_the_longest_term_that_begins_first(documents, phrases, chunk):
    counter = ByDocument(list(map(str, phrases)), {one: at for at, one in enumerate(phrases)}, FORMS)
    counter = counter.take(np.arange(len(phrases)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens_module, "CHUNK", chunk)
        tokens = read("\n\n".join(map(" ".join, sentences)) for sentences in documents)
        counts = counter.count(tokens, document_bounds(tokens), 2).toarray()
    for row, sentences in zip(counts, [*documents, []], strict=True):
        found = Counter(
            one for words in sentences for one in longest_first(list(map(FORMS.get, words)), phrases)
        )
        assert row.tolist() == [found[phrase] for phrase in phrases]


def test_an_unknown_form_counts_in_lower_case_or_by_its_lemma():
    tokens = read(["ANT ants Bees us US"])
    counter = ByDocument(["ant", "bee", "US"], {(1,): 0, (2,): 1, (3,): 2}, {"ant": 1, "bee": 2, "US": 3})
    assert counter.count(tokens, document_bounds(tokens), 1).toarray()[0].tolist() == [2, 1, 1]


def test_only_long_texts_are_copies():
    long, counter = "ant bee cod doe ant", ByDocument([], {}, FORMS)
    tokens = read([long, "ant bee", "ant bee", f"elk: {long.upper()}!", f"{long} bee", "", ""])
    found = copies(tokens, document_bounds(tokens), counter.words_of(tokens).astype(np.int64))
    assert np.flatnonzero(found).tolist() == [3]


def test_long_documents_are_cut_evenly():
    cuts, documents = passages(np.array([0, 1, 15, 45]), 10)
    assert (cuts.tolist(), documents.tolist()) == ([0, 1, 15, 25, 35, 45], [0, 1, 2, 2, 2])
