"""Which synonyms a search engine gets, and what Lucene's factories make of them, set up as in the manual."""

import re

import pytest

import plsi
from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.errors import InputError, PlsiWarning
from plsi.export import write
from plsi.lexicon import Lexicon
from tests.export.samples import hyphenated, network_of, related, thesaurus_of


def pairs_of(source, **options):
    return {(word, other) for word, others in exported_rules(source, **options).items() for other in others}


def both_ways(*pairs):
    return {tuple(pair.split(":")[::step]) for pair in pairs for step in (1, -1)}


USUAL = both_ways(
    *("row:tuple", "row:record", "drop:remove", "drop:fall", "fast:quick", "e-mail:message"),
    "WAL:write-ahead log",
)


def test_variants_and_sure_synonyms_of_every_entry_and_nothing_else(manual):
    """Left out: an unsure synonym, a possible opposite, a broader term and function words."""
    assert pairs_of(manual) == USUAL


def test_the_options(manual):
    assert pairs_of(manual, min_score=0.1) == USUAL | both_ways("table:relation")
    assert pairs_of(manual, min_score=0.94) == both_ways("drop:fall", "WAL:write-ahead log")
    assert pairs_of(manual, min_score=0.99) == both_ways("WAL:write-ahead log")
    assert pairs_of(manual, n=1) == USUAL - {("row", "record"), ("drop", "remove")}
    assert pairs_of(manual, n=1, mutual=True) == USUAL - both_ways("row:record", "drop:remove")
    assert pairs_of(manual, screen=False) == USUAL | both_ways("IN:within", "IN:key")


@pytest.mark.parametrize(
    ("lang", "function_words", "content_words"),
    [
        ("en", ["NOT", "Where", "NOT IN", "x", "Will"], ["index", "value", "not null", "fix"]),
        ("en-GB", ["ALL"], ["page"]),
        ("de", ["ÜBER", "Nicht"], ["Tabelle", "all-in"]),
        ("tr", ["İÇİN"], ["tablo"]),
    ],
)
def test_function_words_in_any_letter_case(lang, function_words, content_words):
    words = [*function_words, *content_words]
    relations = [(word, "variant" if at % 2 else "synonym", "hub", 0.99) for at, word in enumerate(words)]
    source = related(dict.fromkeys([*words, "hub"], 50), relations, lang=lang)
    assert pairs_of(source) == both_ways(*(f"hub:{word}" for word in content_words))


def test_no_form_is_a_function_word(manual):
    assert list(exported_rules(manual, forms=True)["falls"]) == ["fall", "drop"]


def test_a_judgement_overrules_every_filter(manual):
    rows = [("fast", "slow", 1), ("IN", "key", 1), ("WAL", "write-ahead log", 0), ("row", "tuple", 0.5)]
    expected = USUAL - both_ways("WAL:write-ahead log") | {("fast", "slow"), ("IN", "key")}
    assert pairs_of(manual, judgements=rows) == expected


def test_a_rejection_holds_for_the_spellings_that_a_tokenizer_makes_one():
    spellings, rejection = both_ways("write-ahead log:write ahead log"), ("WAL", "write-ahead log", 0)
    assert pairs_of(hyphenated(), judgements=[rejection]) == spellings
    accepted = ("WAL", "write ahead log")
    assert pairs_of(hyphenated(), judgements=[rejection, (*accepted, 1)]) == spellings | {accepted}


@pytest.mark.filterwarnings("ignore:judged and taken as typed")
def test_accepted_words_need_not_be_two_headwords():
    words = ["index", "ship", "leben", "Leben"]
    source = plsi.Thesaurus(
        Lexicon(words, aliases={"indices": "index", "ships": "ship"}), thesaurus_of(words).scorer
    )
    rows = [
        ("index", "indices", 1),
        ("ships", "boat", 1),
        ("PITR", "point-in-time recovery", 1),
        ("Leben", "life", 1),
    ]
    assert pairs_of(source, judgements=rows, accepted_only=True) == {
        ("index", "indices"),
        ("ship", "boat"),
        ("PITR", "point-in-time recovery"),
        ("Leben", "life"),
    }


def test_a_network_gives_only_what_was_accepted_or_passes_a_cut_off():
    network = network_of([f"w{i}" for i in range(12)])
    for judgements in (None, [("w0", "w1", 0)]):
        with pytest.raises(InputError, match="are no synonyms"):
            pairs_of(network, judgements=judgements)
    assert pairs_of(network, judgements=[("w0", "w1", 1)]) == {("w0", "w1")}
    assert len(pairs_of(network, min_score=0)) > 5


def test_the_documented_filter_finds_words_with_hyphens(manual, search, analyzers, tmp_path):
    texts = ["E-mail", "a message", "WAL", "the write-ahead log", "log ahead"]
    write(manual, tmp_path / "s.txt", "solr")
    found = search(tmp_path / "s.txt", texts)
    assert set(found["E-mail"]) == {"E-mail", "a message"}
    assert set(found["WAL"]) == set(found["the write-ahead log"]) == {"WAL", "the write-ahead log"}
    without_tokenizer = re.sub(r'tokenizerFactory="[^"]*"', "", analyzers["plain"])
    assert set(search(tmp_path / "s.txt", texts, without_tokenizer)["E-mail"]) == {"E-mail"}


def test_an_inflected_query_needs_the_forms(manual, search, tmp_path):
    texts = ["Rows", "a tuple", "two records", "one table"]
    write(manual, tmp_path / "forms.txt", "solr", forms=True)
    write(manual, tmp_path / "lemmas.txt", "solr")
    assert set(search(tmp_path / "forms.txt", texts)["Rows"]) == set(texts[:3])
    assert set(search(tmp_path / "lemmas.txt", texts)["Rows"]) == {"Rows"}


def test_rules_are_one_way_and_span_several_words(search, tmp_path):
    words = ["interest rate", "yield", "crop"]
    rules = [("interest rate", "yield", 1), ("yield", "crop", 1)]
    write(thesaurus_of(words), tmp_path / "s.txt", "solr", judgements=rules, accepted_only=True)
    found = {query: set(hits) for query, hits in search(tmp_path / "s.txt", words).items()}
    assert found == {
        "interest rate": {"interest rate", "yield"},
        "yield": {"yield", "crop"},
        "crop": {"crop"},
    }


def test_a_weight_is_the_confidence_and_1_where_there_is_no_doubt(manual):
    rules = exported_rules(manual, weights=True, forms=True, judgements=[("row", "record", 1)])
    assert rules["rows"] == {"row": 1, "tuple": 0.9, "tuples": 0.9, "record": 1}
    assert rules["record"] == {"row": 0.8, "rows": 0.8}
    assert rules["WAL"] == {"WALs": 1, "write-ahead log": 1}


def test_without_relations_a_weight_is_relative_to_the_best_score(awkward):
    with pytest.warns(PlsiWarning, match=r"start of a weight: 'a\|b'"):
        rules = exported_rules(awkward, weights=True, min_score=0, n=5, mutual=False)
    scores = {word: dict(awkward.similar(word, 5)) for word in rules}
    best = max(scores[word][other] for word in rules for other in rules[word])
    assert rules["apple"] == pytest.approx(
        {word: scores["apple"][word] / best for word in rules["apple"]}, abs=0.006
    )


def test_lucene_scores_by_the_weights(manual, search, analyzers, tmp_path):
    texts = ["row", "tuple", "record", "e-mail", "message", "WAL", "write-ahead log", "0.9"]
    write(manual, tmp_path / "plain.txt", "solr")
    write(manual, tmp_path / "weighted.txt", "solr", weights=True)
    plain = search(tmp_path / "plain.txt", texts)
    weighted = search(tmp_path / "weighted.txt", texts, analyzers["weighted"])
    assert {query: set(hits) for query, hits in weighted.items()} == {
        query: set(hits) for query, hits in plain.items()
    }
    assert plain["row"]["row"] == plain["row"]["record"]
    assert (
        plain["row"]["row"] == weighted["row"]["row"] > weighted["row"]["tuple"] > weighted["row"]["record"]
    )
    for query, hit in [("message", "e-mail"), ("e-mail", "message")]:
        assert weighted[query][hit] == pytest.approx(0.81 * plain[query][hit])
    assert weighted["WAL"] == plain["WAL"]
