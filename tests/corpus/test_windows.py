import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.corpus.counting import windows
from plsi.corpus.counting.windows import count_in_windows, word_frequencies


def counted_by_hand(documents, n_words, before, after):
    counts = np.zeros((n_words, n_words), np.int64)
    for document in documents:
        for i, word in enumerate(document):
            for other in document[max(0, i - before) : i] + document[i + 1 : i + 1 + after]:
                counts[word, other] += 1
    return counts


def dense(indptr, columns, counts, n_words):
    matrix = np.zeros((len(indptr) - 1, n_words), np.int64)
    np.add.at(matrix, (np.repeat(np.arange(len(matrix)), np.diff(indptr)), columns), counts)
    return matrix


@given(
    documents=st.lists(st.lists(st.integers(0, 7), max_size=30), max_size=4),
    rows=st.lists(st.integers(0, 7), unique=True),
    before=st.integers(0, 5),
    after=st.integers(0, 40),
    cutoff=st.integers(0, 3),
    n_threads=st.integers(1, 3),
    group=st.sampled_from([5, 1 << 24]),
)
def test_counts_are_those_of_a_plain_loop(documents, rows, before, after, cutoff, n_threads, group):
    tokens = np.array([word for document in documents for word in [*document, -1]][:-1], np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "GROUP_ENTRIES", group)
        frequencies, rows = word_frequencies(tokens, 8), np.array(rows, np.int64)
        (found,) = count_in_windows(tokens, frequencies, rows, [(before, after, cutoff)], n_threads)
    expected = counted_by_hand(documents, 8, before, after)[rows]
    assert (found[2] > cutoff).all()
    np.testing.assert_array_equal(dense(*found, 8), np.where(expected > cutoff, expected, 0))


def test_an_id_past_the_vocabulary_is_refused():
    with pytest.raises(ValueError, match="not below 3"):
        word_frequencies(np.array([0, 3], np.int32), 3)
