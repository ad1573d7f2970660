import numpy as np
from scipy import sparse

from plsi.similarity import search
from plsi.similarity.dense import DenseScorer
from plsi.similarity.sparse import SparseScorer


def test_short_sparse_rows_are_searched_exactly(variant):
    scorer = SparseScorer.of(sparse.random_array((150, 80), density=0.1, rng=0))
    rows, among = np.arange(150), np.arange(0, 150, 2)
    found, exact = search.SparseSearch(scorer.weights)(rows, 5, among, 2), scorer.top(rows, 5, among, 1)
    np.testing.assert_array_equal(found.ids, exact.ids)
    np.testing.assert_allclose(found.scores, exact.scores, atol=1e-6)


def test_a_common_words_weak_features_count(variant):
    """Words 0 and 1 share a thousand features, and each has five hundred stronger ones of its own."""
    weights = np.zeros((3, 2000))
    weights[:2, :1000], weights[0, 1000:1500], weights[1, 1500:], weights[2, 1000] = 1, 2, 2, 1
    found = search.SparseSearch(SparseScorer.of(sparse.csr_array(weights)).weights)
    assert found(np.array([0]), 2, np.arange(3), 1).ids.tolist() == [[1, 2]]


def test_cells_find_most_neighbours_among_a_part_of_the_words(monkeypatch):
    for name, value in {"EXACT": 500, "CELL": 50, "SEARCHED": 300}.items():
        monkeypatch.setattr(search, name, value)
    random, everyone = np.random.default_rng(0), np.arange(3000)
    scorer = DenseScorer.of(
        [random.normal(size=(100, 24))[everyone % 100] + random.normal(0, 0.7, (3000, 24))]
    )
    found, exact = (
        search.nearest_dense(scorer, everyone, 10, everyone, 2),
        scorer.top(everyone, 10, everyone, 2),
    )
    assert 0.9 < (found.ids[:, :, None] == exact.ids[:, None, :]).any(axis=2).mean() < 1
