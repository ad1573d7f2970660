import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plsi.thesaurus.pairs import Pairs


@given(st.integers(2, 12), st.integers(1, 6), st.integers(0, 999))
def test_pairs_match_a_dense_table(n_words, n, seed):
    random = np.random.default_rng(seed)
    lists = random.integers(-1, n_words, (n_words, 5), dtype=np.int32)
    lists[lists == np.arange(n_words)[:, None]] = -1
    barred = random.integers(-1, n_words, n_words)
    words = np.arange(n_words)
    pairs = Pairs([(words, lists[:, :2]), (words[::-1], lists[::-1, 2:])], barred)

    expected = {frozenset((a, b)) for a, row in enumerate(lists.tolist()) for b in row if b >= 0}
    expected -= {frozenset(pair) for pair in enumerate(barred.tolist())}
    assert list(zip(pairs.first, pairs.second, strict=True)) == sorted(
        tuple(sorted(pair)) for pair in expected
    )

    forth, back = random.integers(0, 4, (2, len(pairs))).astype(np.float32)
    table = np.zeros((n_words, n_words + n))
    table[pairs.first, pairs.second] = table[pairs.second, pairs.first] = forth
    assert (pairs.highest(forth, n) == -np.sort(-table)[:, :n]).all()
    table[pairs.second, pairs.first] = back
    assert (pairs.matrix(forth, back).toarray() == table[:, :n_words]).all()
