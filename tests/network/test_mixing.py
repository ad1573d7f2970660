import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.network import mixing
from plsi.network.blocks import keep_largest
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.similarity.lists import Lists
from tests.network import reference, toy


def shares(matrix):
    return matrix / np.maximum(matrix.sum(1, keepdims=True), 1e-300)


def test_the_default_links_follow_the_manual(network, corpus_file, variant):
    """Row x holds the links from x. Every toy document is one passage."""
    documents, words = [toy.lemmas(document) for document in toy.corpus()], network.words
    counts = np.array([[document.count(word) for word in words] for document in documents])
    places = np.array([[[*document, word].index(word) for word in words] for document in documents])
    pairs = (counts**0.7).T @ ((counts > 0) * (1 + 6.5 * np.exp(-((places / 20) ** 2))))
    p_y = pairs.sum(0) / pairs.sum()
    np.fill_diagonal(pairs, 0)
    links = shares(pairs) * np.log2(np.maximum(shares(pairs) / p_y, 1))
    links += 0.08 * links.sum(1, keepdims=True) * shares(reference.similarities(network, 20))

    def per_token(links):
        return links / np.average(links.sum(1), weights=network.frequencies)

    rarity = np.log((len(documents) + 10) / (counts > 0).sum(0))
    links = per_token(shares(links) * (links.sum(1) ** 0.15 * rarity**1.6)[:, None])
    links = 0.7 * per_token(np.maximum(links - 0.7 * links @ links, 0))
    cutoff = network.meta["parameters"]["cutoff"] // 3
    narrow = plsi.Network.build(corpus_file, window=3, cutoff=cutoff, measure="csim")
    links += 0.06 * shares(reference.similarities(narrow, 2) ** 7)
    v = sum(np.linalg.matrix_power(links, power).sum(1) for power in range(7))
    links *= np.minimum(v / (links @ v), 1)[:, None]
    np.testing.assert_allclose(plsi.Network.build(corpus_file).links.toarray().T, 0.35 * links, atol=1e-5)


def test_only_the_very_commonest_words_lose_energy(tmp_path):
    others = [f"w{i}" for i in range(50)] * 2
    network = plsi.Network.build(toy.write(tmp_path / "a.conllu", toy.nouns(["say"] * 400 + others)))
    assert network.energy.tolist() == [(mixing.COMMON_COUNT / 400) ** 2] + [1] * 50


@pytest.mark.parametrize("name", kernels.available())
@given(
    seed=st.integers(0, 99),
    tiles=st.integers(1, 12),
    k=st.integers(1, 1400),
    levels=st.sampled_from([2, 10**6]),
)
def test_the_shortlist_loses_none_of_the_largest(name, seed, tiles, k, levels):
    block = aligned_zeros(3, tiles * kernels.association.TILE)
    block[:] = np.random.default_rng(seed).integers(levels, size=block.shape) / 7
    k = min(k, block.shape[1])
    expected = np.argsort(-block, kind="stable")[:, :k]
    expected[np.take_along_axis(block, expected, 1) == 0] = -1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "variant", name)
        keep_largest(lists := Lists.empty(3, k), slice(None), block, 2)
    np.testing.assert_array_equal(lists.ids, expected)


def test_vanishing_links_do_not_spoil_a_file(tmp_path):
    source = plsi.Network.from_matrix([[0, 1e6, 1e-29], [1e6, 0, 1e6], [1e-29, 1e6, 0]], ["a", "b", "c"])
    plsi.Network.from_thesaurus(source).save(tmp_path / "n.plsi")
    assert plsi.load(tmp_path / "n.plsi").context(["a"], absent=True)[0][0] == "b"
