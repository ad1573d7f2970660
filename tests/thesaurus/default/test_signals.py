import numpy as np
from scipy import sparse

from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker import circles
from plsi.thesaurus.signals import signal as signals
from plsi.thesaurus.signals.spelling import spelling


def cosines(rows):
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    return unit @ unit.T


def all_pairs(size):
    words = np.arange(size)
    return Pairs([(words, ((words[:, None] + words[1:]) % size).astype(np.int32))], np.full(size, -1))


def test_contexts_are_compared_by_weighted_ppmi(variant):
    random = np.random.default_rng(0)
    counts, importance = random.poisson(0.6, (100, 30)).astype(np.float32), random.random(30, np.float32)
    shares = counts.sum(axis=0) ** 0.75 / (counts.sum(axis=0) ** 0.75).sum()
    ppmi = np.log((counts / counts.sum(axis=1, keepdims=True) / shares).clip(1))
    expected = cosines(ppmi * np.log1p(counts) ** 0.3 * importance**0.5)
    pairs = all_pairs(100)  # more than one thread's piece
    found = pairs.scores(signals.weighted(sparse.csr_array(counts), importance), 2)
    np.testing.assert_allclose(found, expected[pairs.first, pairs.second], atol=1e-5)


def test_spelling_finds_variants_in_any_script_and_case():
    words = ["centre", "Center", "station", "nation", "", "小学校", "中学校", "病院"]
    table = spelling(words).block(np.arange(len(words)), 1) * (1 - np.eye(len(words)))
    assert table.argmax(axis=1)[[0, 1, 2, 3, 5, 6]].tolist() == [1, 0, 3, 2, 6, 5]
    assert not table[[4, 7]].any()


def test_hubs_and_circles_follow_each_words_best_pairs():
    pairs = all_pairs(100)
    values = np.random.default_rng(0).uniform(-0.2, 1, len(pairs)).astype(np.float32)
    table = np.full((100, 100), -np.inf)
    table[pairs.first, pairs.second] = table[pairs.second, pairs.first] = values
    ranked = -np.sort(-table)
    hubs = np.sqrt(ranked[:, :20]).mean(axis=1)
    found = signals.with_hubs("x", values, pairs)["x hubs"]
    np.testing.assert_allclose(found, hubs[pairs.first] + hubs[pairs.second], rtol=1e-5)
    np.fill_diagonal(table, ranked[:, 0])
    np.testing.assert_allclose(
        circles(pairs, values).toarray(), (table - ranked[:, [79]]).clip(0) ** 2, atol=1e-5
    )
