import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.network import mixing
from plsi.network.blocks import keep_largest
from plsi.network.similarity import suitable_cutoff
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.similarity.lists import Lists
from tests.network import reference, toy


def test_the_default_links_and_energies_follow_the_manual(corpus_file, variant):
    """Row x holds the links from x. Every toy document is one passage."""
    network = plsi.Network.build(corpus_file, terms=False)
    documents, words = [toy.lemmas(document) for document in toy.corpus() if document], network.words
    counts = np.array([[document.count(word) for word in words] for document in documents])
    places = np.array([[[*document, word].index(word) for word in words] for document in documents])
    opening = np.exp(-((places / 20) ** 2)) * (counts > 0)
    n, uses, holding = len(documents), counts.sum(0), (counts > 0).sum(0)
    rarity = np.log((n + 10) / holding)
    burstiness = (n * (1 - np.exp(-uses / n)) + 5) / (holding + 5)
    openings = (opening.sum(0) + 3) / (holding * opening.sum() / holding.sum() + 3)
    energy = burstiness**0.5 * openings**0.4
    np.testing.assert_allclose(network.energy, energy / np.average(energy, weights=uses), rtol=1e-4)

    def per_token(links):
        return links / np.average(links.sum(1), weights=uses)

    links = reference.association(counts, range(n), 1 + 0.8 * opening) * rarity**0.4
    outflow = links.sum(1) ** 0.15 * rarity**1.6 * burstiness**0.7
    links = per_token(reference.shares(links) * outflow[:, None])
    links = per_token(np.maximum(links - 0.7 * links @ links, 0))
    narrow = plsi.Network.build(corpus_file, window=3, cutoff=suitable_cutoff(uses) * 2 // 3, measure="csim")
    links += 0.06 * reference.shares(reference.similarities(narrow, 2) ** 7)
    v = sum(np.linalg.matrix_power(links, power).sum(1) for power in range(7))
    links *= np.minimum(v / (links @ v), 1)[:, None]
    np.testing.assert_allclose(network.links.toarray().T, 0.35 * links, atol=1e-5)


def test_the_very_commonest_words_lose_energy(tmp_path):
    """Both words are in every passage, and open none."""
    filler = [[f"w{i}"] * 100 for i in range(8)]
    documents = [[*words, *["say"] * 100, *["tea"] * 20] for words in filler]
    network = plsi.Network.build(toy.write(tmp_path / "a.conllu", toy.nouns(*documents)), terms=False)
    say, tea = network.energy[[network.index("say"), network.index("tea")]]
    assert say / tea == pytest.approx((mixing.COMMON_COUNT / 800) ** 2, rel=1e-3)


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
