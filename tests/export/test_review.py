"""The page's queue of pairs, its entries and relations, and decisions from release 0.1.0."""

import json

import numpy as np
import pytest

from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.export import view
from plsi.matrix.convert import as_csr
from plsi.thesaurus.evidence import Evidence
from tests.export import samples
from tests.export.samples import both_ways, downloaded, texts
from tests.processes import ROOT

PAIRS = "#pairs .pick > :first-child"
QUEUE = [
    *("row · record", "drop · remove", "row · tuple", "table · relation", "e-mail · message", "fast · quick"),
    *("drop · fall", "WAL · write-ahead log", "fast · slow"),
]


@pytest.fixture
def page(visit, manual, tmp_path):
    view(manual, tmp_path / "page.html")
    return visit(tmp_path / "page.html")


def test_the_queue_has_each_pair_once_the_doubtful_and_much_used_first(page, manual):
    """It has no function word, and no pair that is likelier to be in another relation."""
    assert texts(page, PAIRS) == QUEUE
    page.select_option("#queue-filter", "solr")
    exported = {
        frozenset([word, other]) for word, others in exported_rules(manual).items() for other in others
    }
    assert {frozenset(pair.split(" · ")) for pair in texts(page, PAIRS)} == exported
    page.keyboard.type("/RE\n")
    assert texts(page, PAIRS) == ["row · record", "drop · remove"]


@pytest.mark.parametrize(("lang", "first"), [("en", "flag · option"), ("de", "want · need")])
def test_the_fields_own_pairs_come_before_general_english(visit, tmp_path, lang, first):
    counts = {"commit": 400_000, "want": 900, "need": 800, "flag": 300, "option": 200}
    relations = [("want", "synonym", "need", 0.5), ("flag", "synonym", "option", 0.5)]
    view(samples.related(counts, relations, lang=lang), tmp_path / "page.html")
    assert texts(visit(tmp_path / "page.html"), PAIRS)[0] == first


def test_hyphens_cost_the_reviewer_no_time(visit, tmp_path):
    view(samples.hyphenated(), tmp_path / "page.html")
    pairs = texts(visit(tmp_path / "page.html"), PAIRS)
    assert pairs == ["log · journal", "WAL · write-ahead log", "write-ahead log · write ahead log"]


def test_a_decision_holds_both_ways_unless_the_reviewer_says_otherwise(page, manual, tmp_path):
    page.keyboard.type("rwabnu")
    assert texts(page, "#pairs [data-verdict=accept] .way") == ["→", "⇄", "←"]
    assert texts(page, "#progress") == ["4 of 9 pairs decided · 3 of 7 in the Solr export"]
    downloaded(page, tmp_path / "d.tsv")
    assert exported_rules(manual, judgements=tmp_path / "d.tsv", accepted_only=True) == {
        "drop": {"remove": 1},
        "relation": {"table": 1},
        "row": {"tuple": 1},
        "tuple": {"row": 1},
    }
    rules = exported_rules(manual, judgements=tmp_path / "d.tsv")
    assert ("record" in rules, "remove" in rules, rules["drop"]) == (False, False, {"remove": 1, "fall": 1})

    page.reload()
    assert texts(page, "#explanation h2") == ["e-mail and message"]
    page.select_option("#queue-filter", "open")
    assert texts(page, PAIRS) == QUEUE[4:]


def test_any_pair_can_be_added_and_the_review_goes_on(page, tmp_path):
    page.keyboard.type("jcPITR\npoint-in-time  recovery\n")
    assert "no headword" in texts(page, "#explanation")[0]
    page.keyboard.type("cRELATION\nTable\n")
    assert texts(page, PAIRS)[:4] == [QUEUE[0], "table · relation", "PITR · point-in-time recovery", QUEUE[1]]
    page.keyboard.type("ckey\n<b>clef\n")
    page.reload()
    rows = ("PITR", "point-in-time recovery", 1), ("relation", "table", 1), ("key", "<b>clef", 1)
    assert downloaded(page, tmp_path / "d.tsv") == both_ways(*rows)
    page.click("nav [data-view=review]")
    page.click("#decisions a")
    assert texts(page, "#neighbours .chosen bdi") == ["<b>clef"]


def test_a_word_shows_each_entry_with_its_own_neighbours_and_relations(page, manual):
    page.click("nav [data-view=words]")
    page.keyboard.type("/drop\n")
    assert texts(page, "#results span") == ["512"]
    assert texts(page, "#entries a") == ["verb · 500 times", "noun · 12 times"]
    assert texts(page, "#related > *") == ["Synonyms", "remove 85%", "Opposites", "add 90%"]
    assert texts(page, "#neighbours .pick bdi") == [word for word, _ in manual.similar("drop", 20, "VERB")]
    page.click("#related a:has-text('add')")
    assert texts(page, ".finding")[0].startswith("opposite, 90% likely · a test says opposite")
    page.click("#entries a:has-text('noun')")
    assert texts(page, "#related > *") == ["Synonyms", "fall 95%"]
    assert texts(page, "#neighbours .pick bdi") == [word for word, _ in manual.similar("drop", 20, "NOUN")]
    page.keyboard.type("/key\n")
    assert texts(page, "#related > *")[-2:] == ["Narrower", "primary key 95%"]


@pytest.mark.parametrize("examples", [True, False])
def test_senses_have_their_words_contexts_and_a_sentence_unless_that_is_private(visit, tmp_path, examples):
    source = samples.ambiguous()
    view(source, tmp_path / "page.html", examples=examples)
    page, senses = visit(tmp_path / "page.html", "#word=bank"), source.senses("bank")
    assert texts(page, "#senses a") == [word for sense in senses for word in sense.words]
    assert texts(page, "#senses .note") == ["lend subj", "swim to"]
    assert texts(page, "#senses q") == ["The bank lent it.", "We swam to the bank."] * examples
    page.click("#senses a:has-text('shore3')")
    assert texts(page, "#explanation h2") == ["bank and shore3"]


def test_a_pair_is_explained_by_the_entries_that_were_compared(visit, tmp_path):
    """The contexts' totals are nothing like the words' counts, which must not rank them."""
    counts = np.random.default_rng(0).poisson(1.5, (22, 12)) ** 3
    source = samples.manual(evidence=Evidence(as_csr(counts), [f"context {i}" for i in range(12)]))
    view(source, tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    for other, pos in [("remove", "VERB"), ("fall", "NOUN")]:
        page.click(f"#pairs .pick:has-text('drop · {other}')")
        shared = source.explain("drop", other, 6, pos).shared_contexts
        assert texts(page, ".shared b") == [use.context for use in shared]
        assert texts(page, ".shared .sides span") == [str(count) for use in shared for count in use.counts]


def test_guessed_tags_call_nothing_a_noun(visit, tmp_path):
    view(
        samples.related({"drop/VERB": 9, "add/VERB": 8, "red": 7, "drop": 6}, [], "guessed"),
        tmp_path / "p.html",
    )
    page = visit(tmp_path / "p.html", "#word=drop&pos=0")
    assert texts(page, "#entries a") == ["verb · 9 times", "not as a verb · 6 times"]
    assert "noun" not in texts(page, "main")[0]


def test_what_a_page_of_the_first_release_kept_in_the_browser(visit, tmp_path):
    """Its own keys, for this file: one direction of each pair."""
    kept = {'["ship","boat"]': "[1,5]", '["ship","ferry"]': "[0,6]", '["ship","vessel"]': "[null,7]"}
    script = "".join(
        f"localStorage.setItem({json.dumps(f'plsi:da7afad8eddf:{key}')}, {json.dumps(value)});"
        for key, value in kept.items()
    )
    view(ROOT / "tests/formats/v1/thesaurus-default.plsi", tmp_path / "page.html")
    page = visit(tmp_path / "page.html", "#word=boat", script)
    assert texts(page, "#neighbours [data-verdict=accept] :is(.pick bdi, .way)") == ["ship", "←"]
    assert "contexts" in texts(page, "#facts")[0]  # it does not know how often a word occurred
    assert downloaded(page, tmp_path / "d.tsv") == [("ship", "boat", 1), ("ship", "ferry", 0)]
