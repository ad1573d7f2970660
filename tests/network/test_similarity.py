import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import plsi
from plsi.corpus import Corpus
from plsi.corpus.stream import tokens
from plsi.errors import InputError
from plsi.matrix.rows import row_of_entries
from plsi.network import blocks, passages
from plsi.network.naming import Naming
from plsi.network.options import Options
from plsi.network.similarity import information, suitable_cutoff
from plsi.network.text import NodeText
from tests.network import reference, toy


def zipf_documents(n_words=400, seed=0):
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(3, n_words + 3)
    draw = lambda size: rng.choice(n_words, size, p=chances / chances.sum())  # noqa: E731
    return [[f"w{word}" for word in draw(size)] for size in (1, 900, 3, 2500, 60, 1500)]


@pytest.fixture(scope="module")
def zipf(tmp_path_factory):
    return toy.write(tmp_path_factory.mktemp("zipf") / "zipf.conllu", toy.nouns(*zipf_documents()))


def test_information_is_ordered_and_cut_off(zipf, variant):
    text = NodeText.read(Corpus(zipf), Naming(), Options(measure="sim"), 2)
    words, expected = reference.information(zipf_documents(), 6, 2)
    nodes = [words.index(word) for word in text.finder.lexicon.words]
    expected = expected[np.ix_(nodes, nodes)]
    sides = information(text, 6, 2, 2)
    for side, wanted in zip(sides, (expected, expected.T), strict=True):
        found = np.zeros_like(wanted)
        found[row_of_entries(side), side.indices] = side.data
        np.testing.assert_allclose(found, wanted, rtol=1e-6)
    assert not np.allclose(expected, expected.T)


@pytest.mark.parametrize(("measure", "window", "cutoff"), [("sim", 41, 3), ("csim", 4, 0)])
def test_similarities_match_the_definition(zipf, variant, monkeypatch, measure, window, cutoff):
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 64)
    network = plsi.Network.build(
        zipf, nodes=150, neighbours=150, measure=measure, window=window, cutoff=cutoff
    )
    expected = reference.similarity(zipf_documents(), network.words, window, cutoff, measure)
    found = reference.similarities(network)
    np.testing.assert_allclose(found, expected, rtol=2e-5)
    np.testing.assert_array_equal(found, found.T)
    best = [score for _, score in network.similar("w7", 5)]
    np.testing.assert_allclose(best, np.sort(expected[network.index("w7")])[::-1][:5], rtol=2e-5)


@settings(max_examples=25)
@given(
    documents=st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=25), min_size=1, max_size=4),
    window=st.integers(2, 9),
    cutoff=st.integers(0, 2),
)
def test_any_small_corpus_gives_the_definition_and_finite_activation(
    tmp_path_factory, documents, window, cutoff
):
    path = toy.write(tmp_path_factory.getbasetemp() / "small.conllu", toy.nouns(*documents))
    try:
        network = plsi.Network.build(path, measure="sim", window=window, cutoff=cutoff)
    except InputError as error:
        assume("too few links" not in str(error))
        raise
    expected = reference.similarity(documents, network.words, window, cutoff, "sim")
    np.testing.assert_allclose(reference.similarities(network), expected, rtol=2e-5)
    assert {word for word, _ in network.context(documents[0])} >= set(documents[0])
    assert np.abs(np.linalg.eigvals(network.links.toarray())).max() <= 0.35 + 1e-4


def test_the_papers_links_are_sim_itself(zipf):
    network = plsi.Network.build(zipf, nodes=60, cutoff=3, weights="sim", links=None, gain=None)
    expected = reference.similarity(zipf_documents(), network.words, 41, 3, "sim")
    assert expected.any()
    np.testing.assert_allclose(network.links.toarray(), expected, rtol=2e-5)
    assert (network.energy == 1).all()


def test_fewer_links_are_the_strongest_of_either_end(zipf):
    network = plsi.Network.build(zipf, nodes=60, weights="sim", links=3, gain=None)
    full = reference.similarities(network)
    listed = np.zeros((60, 60), bool)
    np.put_along_axis(listed, network.neighbours(3).ids, True, 1)
    np.testing.assert_array_equal(network.links.toarray(), np.maximum(full, full.T) * (listed | listed.T))


def test_threads_and_chunks_change_no_bit(zipf, tmp_path, monkeypatch):
    plsi.Network.build(zipf, n_threads=1).save(tmp_path / "one.plsi")
    monkeypatch.setattr(tokens, "CHUNK", 100)
    monkeypatch.setattr(passages, "_CHUNK", 100)
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 50)
    plsi.Network.build(zipf, n_threads=3).save(tmp_path / "three.plsi")
    assert (tmp_path / "one.plsi").read_bytes() == (tmp_path / "three.plsi").read_bytes()


def test_a_sample_of_the_passages_serves_a_huge_corpus(corpus_file, monkeypatch):
    monkeypatch.setattr(passages, "MAX_TOKENS", 800)
    text = NodeText.read(Corpus(corpus_file), Naming(), Options(), 1)
    assert passages.count_passages(text.stream, text.n_nodes, 300).counts.shape[0] == 23
    network = plsi.Network.build(corpus_file)
    assert {word for word, _ in network.context(["goat"], 5)} <= toy.WORDS["farm"]


def test_a_cutoff_that_leaves_too_few_links_is_refused_with_one_that_serves(corpus_file):
    paper = {"nodes": 1691, "weights": "sim", "links": None}
    with pytest.raises(InputError, match=r"a cut-off of 400 leaves too few links") as refusal:
        plsi.Network.build(corpus_file, cutoff=400, **paper)
    named = int(re.search(r"say --cutoff (\d+)", str(refusal.value))[1])
    network = plsi.Network.build(corpus_file, cutoff=named, **paper)
    assert set(dict(network.context(["goat"], 5))) <= toy.WORDS["farm"]


def test_only_the_measure_chooses_the_papers_way_of_counting(corpus_file):
    for option in "window", "cutoff":
        with pytest.raises(InputError, match="say --measure sim"):
            plsi.Network.build(corpus_file, **{option: 5})
    described = plsi.Network.build(corpus_file, measure="sim", window=5, cutoff=1).describe()
    assert "measure=sim, window=5, cutoff=1, terms=False, repeats=True" in described


def test_the_cutoff_follows_the_corpus(tmp_path):
    paths = [toy.write(tmp_path / f"{size}.conllu", toy.corpus(size)) for size in (3, 60, 900)]
    cutoffs = [plsi.Network.build(path, measure="sim").meta["parameters"]["cutoff"] for path in paths]
    assert cutoffs[0] < cutoffs[1] < cutoffs[2]
    assert [suitable_cutoff(np.array([seen])) for seen in (1, 64, 25_600)] == [0, 2, 40]
