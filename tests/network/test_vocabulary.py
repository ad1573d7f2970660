from collections import Counter

import numpy as np
import pytest

import plsi
from plsi.errors import InputError, PlsiWarning
from plsi.lexicon import UnknownWord
from tests.network import toy

COUNTS = Counter(lemma for document in toy.corpus() for lemma in toy.lemmas(document))


def test_the_nodes_are_the_commonest_content_words(network, corpus_file):
    expected = sorted(COUNTS.keys() - {"the", "."}, key=lambda word: (-COUNTS[word], word))
    assert network.words == expected
    assert network.frequencies.tolist() == [COUNTS[word] for word in expected]
    assert plsi.Network.build(corpus_file, nodes=7).words == expected[:7]
    assert set(plsi.Network.build(corpus_file, pos=["VERB"]).words) == {
        "heal",
        "examine",
        "sail",
        "moor",
        "plough",
        "harvest",
    }


def test_a_word_that_is_mostly_a_function_word_is_no_node(tmp_path):
    tags = [
        ("have", "AUX"),
        ("have", "AUX"),
        ("have", "VERB"),
        ("%", "NOUN"),
        ("tea", "NOUN"),
        ("a@b.c", "X"),
    ]
    network = plsi.Network.build(
        toy.write(tmp_path / "a.conllu", [[[(word, word, tag) for word, tag in tags]]])
    )
    assert network.words == ["tea"]
    assert "a@b.c" not in network.lexicon.rare
    with pytest.raises(UnknownWord, match=r"'have' is in the corpus \(3 times\), but not among"):
        network.similar("have")
    with pytest.raises(UnknownWord, match="never seen"):
        network.similar("coffee")


def test_a_word_list_is_the_vocabulary(network, corpus_file):
    with pytest.warns(PlsiWarning, match="left out 1 .*: zebra"):
        listed = plsi.Network.build(
            corpus_file, words=["Ship", "deck", "the", "zebra", "SHIP"], measure="sim", cutoff=4
        )
    assert set(listed.words) == {"Ship", "deck", "the"}
    full = dict(plsi.Network.build(corpus_file, measure="sim", cutoff=4).similar("ship", 50))
    assert dict(listed.similar("ships"))["deck"] == pytest.approx(full["deck"], rel=1e-5)


def test_a_mapping_equals_rewriting_the_corpus(corpus_file, tmp_path):
    mapping = {"Feverish": "fever", "sailor": "sail", "sail": "sailing", "goat": "goat"}
    final = {"feverish": "fever", "sailor": "sailing", "sail": "sailing"}
    rewritten = [
        [[(form, final.get(lemma, lemma), tag) for form, lemma, tag in one] for one in document]
        for document in toy.corpus()
    ]
    expected = plsi.Network.build(toy.write(tmp_path / "rewritten.conllu", rewritten))
    mapped = plsi.Network.build(corpus_file, mapping=mapping)
    assert mapped.words == expected.words
    np.testing.assert_allclose(mapped.links.toarray(), expected.links.toarray(), atol=1e-6)
    assert mapped.read(["sail", "sailor", "feverish"]).words == ["sailing", "sailing", "fever"]
    assert mapped.read("Sailors sailed.").words == ["sailing", "sailing"]
    assert plsi.Network.build(corpus_file, words=["sailor"], mapping=mapping).words == ["sailing"]


def test_a_mapping_that_does_nothing_is_reported(corpus_file):
    with pytest.warns(PlsiWarning, match="no word of the mapping"):
        plsi.Network.build(corpus_file, mapping={"zebra": "goat"})


def test_a_word_list_is_read_in_the_encoding_of_the_corpus(tmp_path):
    corpus = toy.write(tmp_path / "a.conllu", toy.nouns(["café", "tea"]))
    corpus.write_bytes(corpus.read_text(encoding="utf-8").encode("cp1252"))
    (tmp_path / "words.txt").write_bytes("café\n".encode("cp1252"))
    assert plsi.Network.build(corpus, words=tmp_path / "words.txt", encoding="cp1252").words == ["café"]


def test_files_as_people_save_them(corpus_file, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffShip\r\n\r\nfever \r\n".encode())
    (tmp_path / "map.csv").write_bytes("\ufeffWord;Node\r\nfeverish;fever\r\n".encode())
    network = plsi.Network.build(corpus_file, words=tmp_path / "words.txt", mapping=str(tmp_path / "map.csv"))
    assert dict(zip(network.words, network.frequencies, strict=True)) == {
        "fever": COUNTS["fever"] + COUNTS["feverish"],
        "Ship": COUNTS["ship"],
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mapping": {"a": "b", "b": "c", "c": "a"}}, "in a circle"),
        ({"mapping": {"a": "b", "A": "c"}}, "mapped to both 'b' and 'c'"),
        ({"mapping": [1]}, "dict from words to words"),
        ({"words": ["zebra"]}, "no word of the list"),
        ({"words": []}, "no word of the list"),
        ({"words": [1]}, "must hold strings"),
        ({"pos": ["ADV"]}, "no word with a content tag"),
        ({"pos": "NOUN"}, "pos must list tags"),
        ({"window": 1}, "window must be"),
        ({"weights": "raw"}, "mixed or sim"),
        ({"measure": "cosine", "window": 5}, "window and cutoff are for the measures sim and csim"),
        ({"term_list": [1]}, "must hold strings"),
        ({"k": 3}, "no option k"),
    ],
)
def test_mistakes_are_named(corpus_file, options, message):
    with pytest.raises(InputError, match=message):
        plsi.Network.build(corpus_file, **options)


def test_triples_are_no_running_text(tmp_path):
    (tmp_path / "triples.tsv").write_text("sail\tobj\tship\t3\n")
    with pytest.raises(InputError, match=r"triples.tsv: .*running text"):
        plsi.Network.build(tmp_path / "triples.tsv")


def test_a_name_that_one_text_repeats_gives_way_to_a_widespread_word(tmp_path):
    others = (["sea", "sea", "ship", str(i)] for i in range(4))
    corpus = toy.write(tmp_path / "a.conllu", toy.nouns(["ahab"] * 20, *others))
    assert plsi.Network.build(corpus, nodes=2).words == ["sea", "ship"]
    assert plsi.Network.build(corpus, nodes=3).words == ["ahab", "sea", "ship"]


def test_fragments_are_no_nodes(tmp_path):
    pairs = "o/o B./B. 4th/4th C/C TV/TV ad/ad ads/ad Öl/Öl 水/水 M3/M3 C++/C++"
    sentence = [(*pair.split("/"), "NOUN") for pair in pairs.split()]
    corpus = toy.write(tmp_path / "a.conllu", [[sentence]])
    assert set(plsi.Network.build(corpus).words) == {"TV", "ad", "Öl", "水", "M3", "C++"}
    assert {"o", "C"} <= set(plsi.Network.build(corpus, term_list=["o", "C"]).words)


def test_spellings_of_a_word_are_one_node_in_the_usual_one(tmp_path):
    forms = "the Bundesbank Bundesbank BUNDESBANK function function Function function(s"
    corpus = toy.write(tmp_path / "a.conllu", toy.nouns(forms.split()))
    network = plsi.Network.build(corpus, terms=False)
    assert (network.words[:2], network.frequencies[:2].tolist()) == (["function", "Bundesbank"], [4, 3])
    assert network.read("bundesbank FUNCTION").words == network.read(["bundesbank", "Function"]).words
    assert {"bundesbank", "function(s"} < set(plsi.Network.build(corpus, measure="sim").words)


def test_a_footer_counts_once(cli, tmp_path):
    (footer,) = toy.nouns(["newsletter", "podcast", "ship"])
    once = toy.write(tmp_path / "once.conllu", [toy.corpus()[0] + footer, *toy.corpus()[1:]])
    always = toy.write(tmp_path / "always.conllu", [one + footer for one in toy.corpus()] * 2)
    result = cli("network", always, "-o", tmp_path / "n.plsi")
    network, expected = plsi.load(tmp_path / "n.plsi"), plsi.Network.build(once)
    assert network.words == expected.words
    np.testing.assert_array_equal(network.links.toarray(), expected.links.toarray())
    tokens = 2 * (COUNTS.total() + 3 * 90)
    assert f"{1 - (COUNTS.total() + 3) / tokens:.0%} of the text was repeated" in result.err
    for options in ({"repeats": True, "terms": False}, {"measure": "sim"}, {"weights": "sim"}):
        counted = plsi.Network.build(always, **options)
        assert counted.frequencies[counted.index("podcast")] == 180
