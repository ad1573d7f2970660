"""What the default links and energies do, on corpora in which one thing is planted."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.network.blocks import keep_largest
from plsi.network.mixing import _subtract_detours
from plsi.network.ranking import most_active
from plsi.runtime import kernels
from plsi.runtime.memory import aligned_zeros
from plsi.similarity.lists import Lists
from tests.network import toy


def fillers(n_documents=200, length=60):
    """Documents of words that have nothing to do with each other."""
    rng = random.Random(0)
    return [[f"w{rng.randrange(300)}" for _ in range(length)] for _ in range(n_documents)]


@pytest.fixture
def network_of(tmp_path):
    return lambda documents: plsi.Network.build(
        toy.write(tmp_path / "a.conllu", toy.nouns(*documents)), terms=False
    )


def energy(network, word):
    return network.energy[network.index(word)]


def test_activation_stays_within_a_subject(corpus_file, variant):
    network = plsi.Network.build(corpus_file, terms=False)
    for words in toy.WORDS.values():
        for word in words:
            assert set(dict(network.context([word], 6, absent=True))) <= words


def test_a_word_that_is_everywhere_has_next_to_no_energy(network_of):
    documents = [[*words, *["say"] * 10, *["tea"] * (at % 2)] for at, words in enumerate(fillers())]
    network = network_of(documents)
    assert energy(network, "say") < energy(network, "tea") / 20


def test_the_subject_of_a_small_corpus_is_not_taken_for_a_common_word(network_of):
    network = network_of(
        [[*words[:9], *["tea"] * 4 * (at % 2), *words[9:]] for at, words in enumerate(fillers(20))]
    )
    assert energy(network, "tea") > np.median(network.energy) / 2


def test_a_word_that_comes_in_bursts_has_more_energy(network_of):
    documents = [
        [*words, "even", *["burst"] * 10 * (at % 10 == 0)] for at, words in enumerate(fillers()[:100])
    ]
    network = network_of(documents + fillers()[100:])
    assert energy(network, "burst") > 1.5 * energy(network, "even")


def test_a_word_that_opens_documents_has_more_energy(network_of):
    network = network_of(
        [["first", *words, "last"] if at % 4 else words for at, words in enumerate(fillers())]
    )
    assert energy(network, "first") > 2 * energy(network, "last")


def test_a_word_leads_to_its_substitute_though_no_text_has_both(network_of):
    documents = fillers()
    for at, words in enumerate(documents[:80]):
        words[30:30] = ["firm", "will", ("buy", "acquire")[at % 2], "rival", "soon"]
    network = network_of(documents)
    assert "buy" in dict(network.associates("acquire", 10))
    assert "acquire" in dict(network.associates("buy", 10))


def test_a_link_that_a_detour_explains_is_weakened():
    """Node 0 has equal links to 1, 2 and 3, and reaches 2 by way of 1 as well."""
    links = Lists.largest(np.array([[0, 1, 1, 1], [0, 0, 2, 0], [0] * 4, [0] * 4], np.float32) / 3, 3)
    _subtract_detours(links, 1)
    to_1, to_2, to_3 = links.scores[0]
    assert 0 < to_2 < to_1 == to_3


@given(
    st.lists(
        st.lists(st.sampled_from(sorted(toy.WORDS["sea"])), min_size=2, max_size=12), min_size=1, max_size=8
    )
)
def test_activation_never_grows(network_of, documents):
    links = network_of(documents).with_activation(alpha=0, gain=0.9).links.toarray()
    assert (links >= 0).all()
    assert not links.diagonal().any()
    assert np.abs(np.linalg.eigvals(links)).max() <= 0.9 + 1e-3


@given(seed=st.integers(0, 999), n=st.integers(0, 12))
def test_the_last_bits_of_a_sum_do_not_change_the_order(seed, n):
    rng = np.random.default_rng(seed)
    exact = rng.integers(4, size=(3, 10)) / 3
    rounded = (exact * rng.normal(1, 3e-7, exact.shape)).astype(np.float32)
    expected = Lists.largest(exact.astype(np.float32), n)
    np.testing.assert_array_equal(most_active(rounded, n).ids, expected.ids)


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
