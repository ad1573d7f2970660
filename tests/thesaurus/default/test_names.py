"""Concepts, the wording of terms, statements, and rare names."""

import json
import lzma

import pytest

import plsi
from plsi.thesaurus.signals.shortenings import find_shortenings
from tests.thesaurus import prose


def build(*sentences, n=900, **options):
    return plsi.Thesaurus.build([prose.text(n), *sentences], parser="none", lang="en", **options)


def neighbours(thesaurus, word, n, **options):
    return [other for other, _ in thesaurus.similar(word, n, **options)]


def test_variants_lead_and_share_their_neighbours():
    text = prose.text(900).replace(" ship ", " motor ship ")
    thesaurus = plsi.Thesaurus.build([text, "It is a motor ship (MS)."], parser="none")
    assert neighbours(thesaurus, "MS", 1) == ["motor ship"]
    assert neighbours(thesaurus, "motor ship", 1) == ["MS"]
    assert thesaurus.similar("MS", 5)[1:] == thesaurus.similar("motor ship", 5)[1:]
    assert thesaurus.related("MS", "synonym") == thesaurus.related("motor ship", "synonym")
    assert thesaurus.similarity("MS", "boat") > thesaurus.similarity("MS", "pear")


def test_an_abbreviation_holds_within_a_term():
    terms = ["WAL file", "write-ahead log file"]
    thesaurus = build(
        "It has a write-ahead log (WAL), a WAL file and a write-ahead log file.", term_list=terms
    )
    assert thesaurus.related(terms[0], "variant")[0][0] == terms[1]


def test_a_word_may_be_short_for_a_term_by_its_initials_or_by_the_beginnings_of_its_words():
    spellings = [
        "garbage collection",
        "GC",
        "reference-count",
        "refcount",
        "recount",
        "referencecount",
        "gcx",
    ]
    found = {
        kind: [(spellings[short], spellings[term]) for short, term in zip(*pairs, strict=True)]
        for kind, pairs in find_shortenings(spellings).items()
    }
    assert found["initials"] == [("GC", "garbage collection")]
    assert sorted(found["blend"]) == [("recount", "reference-count"), ("refcount", "reference-count")]


def test_a_field_has_its_own_synonyms_first(reference_data):
    with lzma.open(reference_data / "labelled" / "cdr.jsonl.xz", "rt", encoding="utf-8") as lines:
        thesaurus = plsi.Thesaurus.build([json.loads(line)["text"] for line in lines], parser="none")
    assert "hepatic failure" in neighbours(thesaurus, "liver failure", 5)
    assert "kidney" in neighbours(thesaurus, "renal", 5)
    assert "kidney" not in neighbours(thesaurus, "renal", 50, pos="ADJ")
    assert "ischemic" in dict(thesaurus.related("ischemia", "variant"))
    assert "ARF" in neighbours(thesaurus, "acute renal failure", 2)


def test_loose_phrases_do_not_vouch_for_each_other(reference_data):
    with lzma.open(reference_data / "labelled" / "terms-wind-en.jsonl.xz", "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    terms = [one for one in plsi.Thesaurus.build([record["text"] for record in records]).words if " " in one]
    marked = set(map(str.lower, records[0]["terms"]))
    assert sum(term.lower() in marked for term in terms) > len(terms) / 2


def test_reordered_terms_are_variants():
    terms = ["cell layer", "layer of cells"]
    ways = [
        f"In {n} they {verb} the {term}."
        for n, verb in enumerate(["stain", "cut", "grow"] * 3)
        for term in terms
    ]
    (relation,) = build(*ways, term_list=terms[:1]).explain(*terms).relations
    assert (relation.relation, relation.reason.split(";")[0]) == ("variant", "the same words")


@pytest.mark.parametrize(
    "sentence",
    [
        "A sloop, also called a cutter, has one mast.",
        'A sloop (sometimes known as a "cutter") has one mast.',
        "Sloops are often referred to as cutters.",
    ],
)
def test_a_rare_name_that_the_text_gives_for_another_is_a_headword_and_its_synonym(sentence):
    rare = [f"We met a {word} at {place}." for word in ("sloop", "cutter") for place in ("noon", "night")]
    thesaurus = build(sentence, *rare, n=15_000, repeats=True)
    assert thesaurus.meta["parameters"]["threshold"] > 3
    assert thesaurus.related("sloop", "synonym")[0][0] == "cutter"
    assert thesaurus.related("sloop", "synonym")[0][1] >= 0.5


@pytest.mark.parametrize(
    "sentence", ["This sloop is also called a cutter.", "The mast of a sloop is also called a cutter."]
)
def test_a_name_for_something_longer_is_no_synonym(sentence):
    reasons = [
        relation.reason for relation in build(sentence, threshold=1).explain("sloop", "cutter").relations
    ]
    assert not any("called" in reason or "as a name" in reason for reason in reasons)


def test_a_threshold_that_is_given_holds_for_rare_names_too():
    assert "cutter" not in build(
        "A sloop, also called a cutter, sails.", "A cutter met a cutter.", threshold=5
    )
