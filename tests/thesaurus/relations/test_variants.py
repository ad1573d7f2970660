import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.cli.main import main
from plsi.corpus.words.initials import fit_of
from plsi.thesaurus.relations.settling import settled
from plsi.thesaurus.relations.table import RELATIONS, RelatedPairs

FILLER = " ".join(f"A ship met a boat {n} times." for n in range(5))


def both_ways(*pairs):
    return {pair[::step] for pair in pairs for step in (1, -1)}


@pytest.mark.parametrize(
    ("sentence", "short", "long"),
    [
        ("It keeps a large write-ahead log (WAL) on disk.", "WAL", "write-ahead log"),
        ("It keeps the WAL (write-ahead log) on disk.", "WAL", "write-ahead log"),
        ("Here WAL stands for write-ahead log and no more.", "WAL", "write-ahead log"),
        ("Use a common table expression, or CTE, for that.", "CTE", "common table expression"),
        ("It lists object identifiers (OIDs) too.", "OID", "object identifier"),
        ('This is "not a number" (NaN) here.', "NaN", "not a number"),
        ("Ask the Bureau of Labor Statistics (BLS).", "BLS", "Bureau of Labor Statistics"),
        ("It writes Extensible Markup Language (XML, see below).", "XML", "Extensible Markup Language"),
        ("It starts the out-of-memory (OOM) killer.", "OOM", "out-of-memory"),
        ("We support internationalization (I18N).", "I18N", "internationalization"),
        ("the plasma free fatty acid (ffa) rose.", "ffa", "free fatty acid"),
        (
            "\n\nMVCC\n\nMultiversion Concurrency Control\n\nRCU\n\nread-copy update\n\n",
            "RCU",
            "read-copy update",
        ),
    ],
)
def test_one_definition_makes_two_headwords_and_pairs_them(related, sentence, short, long):
    assert set(related(f"{FILLER} {sentence}", "variant", threshold=5)) == both_ways((short, long))


@pytest.mark.parametrize(
    "sentence",
    [
        "It opens a datagram (UDP) socket.",
        "Some utility commands (COPY, for one) fail.",
        "The default is 64 megabytes (64MB).",
        "Send each entry (see) first.",
        "It returns XML (xmlelement) there.",
        "Give the force option (-F).",
    ],
)
def test_other_brackets_define_nothing(related, sentence):
    assert not related(f"{FILLER} {sentence}", "variant", threshold=5)


@given(st.lists(st.sampled_from(["red", "green", "log", "Tree", "index"]), min_size=2, max_size=6), st.data())
def test_initials_always_fit_their_words(forms, data):
    start = data.draw(st.integers(0, len(forms) - 2))
    short = "".join(form[0] for form in forms[start:]).upper()
    fit = fit_of(short, forms, [False] * len(forms), False, True)
    assert fit is None if short.lower() in map(str.lower, forms[start:]) else fit[:2] == (start, len(forms))


def test_an_abbreviation_is_kept_apart_from_the_word_that_it_spells():
    text = f"{FILLER} The Common Agricultural Policy (CAP) has a cap. The CAP has two caps."
    thesaurus = plsi.Thesaurus.build([text], parser="none")
    assert [thesaurus.frequencies[thesaurus.index(word)] for word in ("CAP", "cap")] == [2, 2]
    assert [len(thesaurus.related(word, "variant")) for word in ("CAP", "cap")] == [1, 0]


def test_a_short_form_with_two_meanings_is_unsure_of_both(related):
    text = (
        f"{FILLER} Use thread local storage (TLS). Use transport layer security (TLS). Use a page map (PM)."
    )
    found = related(text, "variant", threshold=5)
    assert found["TLS", "thread local storage"] == found["TLS", "transport layer security"] < 0.5
    assert found["PM", "page map"] > 0.95


def test_a_short_form_whose_meanings_are_one_is_sure_of_both(related):
    text = f"{FILLER} Give the object identifier (OID). Take the object ID (OID)."
    found = related(text, "variant", threshold=5)
    assert found["OID", "object identifier"] == found["OID", "object ID"] > 0.95


def test_spellings_spaces_and_hyphens(related):
    alike = [
        ("tumour", "tumor"),
        ("organise", "organize"),
        ("centre", "center"),
        ("haemoglobin", "hemoglobin"),
    ]
    alike += [("traveller", "traveler"), ("e-mail", "email"), ("time zone", "timezone"), ("U.K.", "UK")]
    unlike = [("four", "for"), ("mourning", "morning"), ("re-sign", "resign")]
    unlike += [
        ("type error", "TypeError"),
        ("black man", "Blackman"),
        ("prise", "prize"),
        ("poetry", "petry"),
    ]
    words = [word for pair in alike + unlike for word in pair]
    text = " ".join(f"We saw the {word} there." for word in words)
    found = related(text, "variant", term_list=words)
    assert {pair for pair, confidence in found.items() if confidence > 0.95} == both_ways(*alike)


def test_german_spellings(related):
    text = "Wir sehen die Geographie und die Geografie, die Maße und die Masse, die Säge und die Sage."
    assert set(related(text, "variant", lang="de")) == both_ways(("Geographie", "Geografie"))


def test_a_clipping_must_be_used_as_its_word_is(tmp_path, variant):
    groups = [("config", "configuration"), ("repr", "banana"), ("reprieve", "pardon")]
    groups += [(f"n{letter}x", f"m{letter}y") for letter in "abcdefgh"]
    rows = [
        f"v{at}{n}\tobj\t{noun}\t5\n" for at, nouns in enumerate(groups) for noun in nouns for n in range(9)
    ]
    (tmp_path / "triples.tsv").write_text("".join(rows))
    thesaurus = plsi.Thesaurus.build(tmp_path / "triples.tsv")
    found = {(word, other) for word in thesaurus.words for other, _ in thesaurus.related(word, "variant")}
    assert found == both_ways(("config", "configuration"))
    # Both are far from the cut-off, so that no rounding decides them.
    assert thesaurus.related("config", "variant")[0][1] > 0.6
    assert dict(thesaurus.related("repr", "synonym")).get("reprieve", 0) < 0.25


def settle(*rows, judged=()):
    """The relations of six entries, one way, with their confidences."""
    found = [
        RelatedPairs.of_rows(name, [(*row, "") for own, *row in rows if own == name]) for name in RELATIONS
    ]
    judged = RelatedPairs.of_rows("synonym", [(*row, "judged") for row in judged])
    table = settled(found, judged, list("abcdef"), np.arange(6))
    columns = zip(*(column.tolist() for column in table[:4]), strict=True)
    return {(RELATIONS[relation], a, b): round(p, 2) for a, b, relation, p in columns if a < b}


def test_a_variant_has_no_other_relation_and_a_broader_term_is_a_synonym_only_if_that_is_likely():
    rows = [("variant", 0, 1, 0.9), ("synonym", 0, 1, 0.99), ("opposite", 0, 1, 0.2), ("broader", 1, 0, 0.95)]
    rows += [("synonym", 2, 3, 0.3), ("broader", 2, 3, 0.8), ("synonym", 4, 5, 0.7), ("broader", 4, 5, 0.8)]
    assert settle(*rows) == {("variant", 0, 1): 0.9, ("broader", 2, 3): 0.8, ("synonym", 4, 5): 0.7}


def test_a_synonym_of_one_variant_is_a_synonym_of_all_unless_it_was_rejected():
    rows = [("variant", 0, 1, 0.9), ("variant", 1, 2, 0.8), ("synonym", 2, 3, 0.7), ("synonym", 0, 3, 0.1)]
    variants = {("variant", 0, 1): 0.9, ("variant", 1, 2): 0.8, ("variant", 0, 2): 0.8}
    assert settle(*rows) == variants | {("synonym", entry, 3): 0.7 for entry in range(3)}
    assert settle(*rows, judged=[(1, 3, 0)]) == variants


def test_an_abbreviation_with_two_meanings_passes_nothing_on():
    rows = [("variant", 0, 1, 0.49), ("variant", 0, 2, 0.49), ("synonym", 1, 3, 0.9), ("synonym", 0, 4, 0.9)]
    assert [pair for pair, confidence in settle(*rows).items() if confidence >= 0.5] == [("synonym", 1, 3)]


def test_a_confidence_that_falls_short_of_the_export_is_never_shown_as_half():
    assert settle(("synonym", 0, 1, 0.497)) == {("synonym", 0, 1): 0.49}


def test_the_commands_give_the_confidence_and_the_reason(tmp_path, capsys):
    path = str(tmp_path / "thesaurus.plsi")
    plsi.Thesaurus.build([f"{FILLER} It keeps a write-ahead log (WAL)."], parser="none").save(path)
    assert not main(["explain", path, "wal", "write-ahead log"])
    assert '  variant  (98%)  the text defines "WAL" as "write-ahead log"\n' in capsys.readouterr().out
    assert not main(["explain", path, "write-ahead log", "log", "--json"])
    assert json.loads(capsys.readouterr().out)["relations"][0]["relation"] == "broader"
    assert not main(["similar", path, "WAL", "ship", "--relation", "variant", "--json"])
    out, err = capsys.readouterr()
    assert json.loads(out) == {
        "WAL": [{"word": "write-ahead log", "confidence": pytest.approx(0.98)}],
        "ship": [],
    }
    assert "'ship' has no known variant" in err
