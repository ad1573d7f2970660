import pickle

import numpy as np
import pytest
from scipy import sparse

import plsi
from plsi.errors import InputError
from plsi.io.storage import Archive, write_archive
from tests.network import toy
from tests.processes import python
from tests.thesaurus.toy import write_corpus


def radius(network):
    return np.abs(np.linalg.eigvals(network.links.toarray())).max()


@pytest.mark.parametrize("mmap", [False, True])
def test_a_saved_network_answers_alike(network, network_file, mmap):
    for copy in (plsi.load(network_file, mmap=mmap), pickle.loads(pickle.dumps(network))):
        assert (copy.words, copy.forms, repr(copy)) == (network.words, network.forms, repr(network))
        assert copy.similar("Ships") == network.similar("ship")
        assert copy.context("Nurses healed.") == network.context(["nurse", "heal"])
        assert copy.meta["corpus"]["tokens"] == sum(len(toy.lemmas(one)) for one in toy.corpus())


def test_a_query_imports_no_scipy_and_no_parser(network_file):
    code = f"""
import sys
from plsi.cli.main import main
main(["context", {str(network_file)!r}, "The ships sailed.", "--why"])
print(sorted({{"scipy", "spacy", "stanza", "plsi.thesaurus"}} & set(sys.modules)))
"""
    assert python(code).endswith("\n[]")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("links/indices", lambda array: array + 1000),
        ("links/indptr", lambda array: array[:-1]),
        ("links/data", lambda array: -array),
        ("links/data", lambda array: array * np.nan),
        ("energy", lambda array: array[:-1]),
        ("energy", lambda array: array.astype(np.float64)),
        ("similar/indices", lambda array: array + 1000),
        ("similar/indptr", lambda array: array[:-1]),
        ("cased", lambda cased: {"us": 1000}),
        ("terms", lambda terms: [["zebra crossing", "zebra", "crossing"]]),
        ("terms", lambda terms: [["ship"]]),
        ("words", lambda words: words[:-1]),
        ("activation", lambda settings: settings | {"gain": 3}),
        ("activation", lambda settings: {}),
    ],
)
def test_a_damaged_file_is_refused(network_file, tmp_path, name, damage):
    archive = Archive(network_file)
    arrays = [
        "energy",
        *(f"{one}/{part}" for one in ("links", "similar") for part in ("indptr", "indices", "data")),
    ]
    members = {one: archive.array(one) for one in arrays}
    members |= {one: archive.json(one) for one in ("words", "activation", "similar", "cased", "terms")}
    write_archive(tmp_path / "whole.plsi", "network", archive.meta, members)
    assert plsi.load(tmp_path / "whole.plsi").context(["ship"])
    write_archive(tmp_path / "bad.plsi", "network", archive.meta, members | {name: damage(members[name])})
    with pytest.raises(InputError, match=r"bad.plsi: .*damaged"):
        plsi.load(tmp_path / "bad.plsi")


def test_a_matrix_gives_directed_links(tmp_path):
    matrix = np.array([[9, 2, 4], [1, 0, 0], [0, 3, 0]])
    plsi.Network.from_matrix(sparse.coo_array(matrix), ["a", "b", "<c>"], gain=0.25).save(tmp_path / "n.plsi")
    network = plsi.load(tmp_path / "n.plsi")
    assert network.similar("a") == [("<c>", 4), ("b", 2)]
    assert [word for word, _ in network.associates("<c>")] == ["b"]
    links = network.links.toarray()
    np.testing.assert_allclose(links / links[0, 1], (matrix - np.diag([9, 0, 0])).T, rtol=1e-6)
    assert "&lt;c&gt;" in network._repr_html_()
    assert "<c>" not in network._repr_html_()


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_the_gain_is_the_spectral_radius(scale):
    star = np.zeros((50, 50))
    star[0, 1:] = star[1:, 0] = scale
    assert radius(plsi.Network.from_matrix(star, list(map(str, range(50))), gain=0.4)) == pytest.approx(
        0.4, rel=1e-3
    )


@pytest.mark.parametrize("matrix", [np.eye(40, k=1), np.zeros((40, 40)), np.tri(40, k=-1)])
def test_links_without_loops_stay_moderate(matrix):
    network = plsi.Network.from_matrix(matrix, list(map(str, range(40))))
    assert network.context(["20"])[0] == ("20", pytest.approx(2))


@pytest.mark.parametrize(
    ("matrix", "labels", "message"),
    [
        (np.ones((2, 3)), ["a", "b"], "square"),
        (np.ones((2, 2)), ["a"], "square"),
        (np.ones((2, 2)), ["a", "a"], "twice"),
        (np.ones((2, 2)), "ab", "must be a list"),
        ([[0, -1], [1, 0]], ["a", "b"], "negative"),
        ([[0, np.nan], [1, 0]], ["a", "b"], "NaN"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, labels, message):
    with pytest.raises(InputError, match=message):
        plsi.Network.from_matrix(matrix, labels)


def test_a_thesaurus_gives_its_neighbours(cli, tmp_path):
    write_corpus(tmp_path / "corpus.conllu")
    thesaurus = plsi.Thesaurus.build(tmp_path / "corpus.conllu", "tf-idf")
    network, word = plsi.Network.from_thesaurus(thesaurus, 3), thesaurus.words[0]
    assert network.words == thesaurus.words
    assert network.similar(word, 5) == thesaurus.similar(word, 5)
    assert dict(network.associates(word, 99)).keys() >= dict(thesaurus.similar(word, 3)).keys()
    assert radius(network) == pytest.approx(0.35, rel=1e-3)
    thesaurus.save(tmp_path / "t.plsi")
    assert cli("network", tmp_path / "t.plsi", "--links", 3, "-o", tmp_path / "n.plsi").status == 0
    assert plsi.load(tmp_path / "n.plsi").context([word]) == network.context([word])
    assert (
        "--window has no use"
        in cli("network", tmp_path / "t.plsi", "--window", 3, "-o", tmp_path / "n.plsi").err
    )


@pytest.mark.parametrize("links", [0, 1, 5, None])
def test_the_links_of_a_word_are_limited(corpus_file, links):
    network = plsi.Network.build(corpus_file, links=links)
    matrix = network.links.toarray()
    most = (matrix > 0).sum(0).max()
    assert most == links if links is not None else most > 5
    assert not matrix.diagonal().any()
    assert radius(network) <= 0.35 + 1e-4
