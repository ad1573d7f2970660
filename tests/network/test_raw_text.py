"""Networks of raw text, by the built-in reader."""

import json
import pickle

import pytest

import plsi
from plsi.errors import PlsiWarning
from tests.network import toy


def build(**options):
    return plsi.Network.build(toy.news(), parser="none", **options)


@pytest.fixture(scope="module")
def news():
    return build()


def count(network, word):
    return network.frequencies[network.words.index(word)]


def test_the_nodes_are_content_words_and_terms(news):
    assert {"interest rate", "Bundesbank", "US", "farmer", "rate"} <= set(news.words)
    assert not {"the", "us", "again", "farmers"} & set(news.words)
    assert count(news, "interest rate") == " ".join(toy.news()).count("interest rate")
    found = dict(news.context("The Bundesbank cut the loans.", len(news), absent=True))
    assert found["interest rate"] > 3 * max(found.get(word, 0) for word in ("farmer", "wheat", "tractor"))
    assert "interest rate" not in build(terms=False).words


def test_a_term_in_a_text_activates_its_node(news, tmp_path):
    news.save(tmp_path / "n.plsi")
    for network in (news, plsi.load(tmp_path / "n.plsi"), pickle.loads(pickle.dumps(news))):
        assert network.read("Give us US Interest Rates").words == ["US", "interest rate"]
        assert network.context("interest rates") == network.context(["the", "interest", "rate"])
        assert network.context("interest rates")[0][0] == "interest rate"
        (absent,) = network.contexts(["interest rates"], 99, absent=True)
        assert absent == network.context("interest rates", 99, absent=True)
        assert not {"interest", "rate"} & set(dict(absent))


def test_listed_terms_are_nodes_beside_the_commonest(cli, tmp_path):
    (tmp_path / "news.txt").write_text("\n".join([*toy.news(), "A write-ahead log is no tractor."]))
    (terms := tmp_path / "terms.txt").write_text("write-ahead log\r\ndrought\r\nzebra crossing\r\n")
    options = "--parser", "none", "--input-format", "lines", "--nodes", 3, "--term-list", terms
    assert cli("network", tmp_path / "news.txt", "-o", tmp_path / "n.plsi", *options).status == 0
    network = plsi.load(tmp_path / "n.plsi")
    assert len(network) == 6
    assert [count(network, term) for term in ("write-ahead log", "zebra crossing")] == [1, 0]
    assert network.read("Write-ahead log or drought").words == ["write-ahead log", "drought"]
    assert network.context("a zebra crossing")[0][0] == "zebra crossing"
    assert "also an input" in cli("network", tmp_path / "news.txt", "-o", terms, *options).err


def test_a_word_list_and_a_mapping_take_terms(news):
    with pytest.warns(PlsiWarning, match="left out 1 .*: exchange rate"):
        listed = build(words=["Interest Rate", "US", "exchange rate", "wheat"])
    assert set(listed.words) == {"Interest Rate", "US", "wheat"}
    assert count(listed, "US") == count(news, "US")
    mapped = build(mapping={"interest rate": "loan"})
    assert count(mapped, "loan") == count(news, "loan") + count(news, "interest rate")
    assert mapped.read("Interest rates").words == mapped.read(["interest", "rate"]).words == ["loan"]


def test_context_parses_with_the_built_in_reader(cli, news, tmp_path):
    """The corpus has "watered" and "meeting". A dictionary knows "waters", but takes "meeting" for "meet"."""
    news.save(path := tmp_path / "n.plsi")

    def fed(*options):
        result = cli(
            "context", path, "The meeting waters interest rates for us.", "--trace", "--json", *options
        )
        return [step["word"] for step in json.loads(result.out)[0]["trace"]]

    meeting = news.read("meeting").words[0]
    assert fed() == [meeting, "interest rate"]
    assert fed("--parse") == [meeting, "water", "interest rate"]


def test_german_nouns_keep_their_capitals():
    texts = [
        f"Wir {verb} seit {year} hier, und das {noun} ist für die Regierung gut."
        for year, (verb, noun) in enumerate([("leben", "Leben"), ("essen", "Essen")] * 10, 1980)
    ]
    network = plsi.Network.build(texts, parser="none", lang="de")
    text = "Wir leben das Leben der Regierung."
    assert network.read(text).words == ["leben", "Leben", "Regierung"]
    assert plsi.Network.build(texts, parser="none", lang="de", words=["Leben"]).frequencies.tolist() == [10]


def test_the_papers_measure_needs_no_parser_either():
    assert "barley" in dict(build(measure="sim").similar("wheat", 9))
