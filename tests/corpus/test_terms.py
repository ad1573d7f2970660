"""Terms: those that are found, those that the user lists, and how they are spelt."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi import Thesaurus
from plsi.corpus.words.abbreviations import find_abbreviations
from plsi.corpus.words.phrases import PhraseFinder
from tests.corpus.texts import headwords, raw, tagged

FILLER = [f"we/PRON saw/see/VERB the/DET thing{letter} there/ADV" for letter in "abcdefghij" * 20]


def terms(folder, sentences, lang="en", **options):
    found = headwords(tagged(folder, sentences + FILLER, lang), **options)
    return {word: count for word, count in found.items() if " " in word}


@pytest.mark.parametrize(
    ("tokens", "term"),
    [
        ("primary/ADJ keys/key/NOUN", "primary key"),
        ("write-ahead/ADJ log", "write-ahead log"),
        ("prepared/prepare/VERB statement", "prepared statement"),
        ("free/ADJ space map", "free space map"),
        ("points/point/NOUN of/ADP view", "point of view"),
        ("Wall/PROPN Street/PROPN analyst", "Wall Street analyst"),
        ("large/ADJ object", "large object"),
    ],
)
def test_a_term_needs_as_many_uses_as_a_word_and_its_fragments_are_none(tmp_path, tokens, term):
    sentence = f"the/DET {tokens} is/be/AUX here/ADV"
    assert terms(tmp_path, [sentence] * 3, least=3) == {term: 3}
    assert terms(tmp_path, [sentence] * 3, least=4) == {}


@pytest.mark.parametrize(
    ("tokens", "found"),
    [
        ("the/DET money market today", {"money market"}),
        ("the/DET last/ADJ year", set()),
        ("by/ADP using/use/VERB indexes/index/NOUN", set()),
        ("the/DET os.path module", set()),
    ],
)
def test_what_is_no_term(tmp_path, tokens, found):
    assert set(terms(tmp_path, [tokens] * 9)) == found


def test_a_run_that_is_always_cut_short_is_no_term(tmp_path):
    sentences = [f"a/DET qualified/ADJ domain {noun}" for noun in ["name", "label", "part"] * 3]
    assert terms(tmp_path, sentences) == {}


def test_common_words_that_meet_by_chance_are_no_term_unless_also_written_as_one(tmp_path):
    sentences = ["a/DET file"] * 150 + ["a/DET name"] * 150 + ["a/DET file name"] * 6
    assert terms(tmp_path, sentences) == {}
    assert terms(tmp_path, sentences + ["a/DET filename"] * 6) == {"file name": 6}


def test_a_head_that_the_tagger_often_misses(tmp_path):
    sentences = ["a/DET foreign/ADJ key/ADJ constraint"] * 8 + ["a/DET foreign/ADJ key"] * 5
    assert terms(tmp_path, sentences) == {"foreign key": 13, "foreign key constraint": 8}


def test_a_term_is_plural_only_if_it_always_is(tmp_path):
    plural, singular = "the/DET human/ADJ rights/right/NOUN", "a/DET human/ADJ right"
    assert terms(tmp_path, [plural] * 30) == {"human rights": 30}
    assert terms(tmp_path, [plural] * 30 + [singular]) == {"human right": 31}


@pytest.mark.parametrize(
    ("lang", "tokens", "term"),
    [
        ("de", "einen/ein/DET ländlichen/ländlich/ADJ Raum", "ländlicher Raum"),
        ("de", "einer/ein/DET sozialen/sozial/ADJ Sicherheit", "soziale Sicherheit"),
        ("de", "das/der/DET Europäische/europäisch/ADJ Parlament", "Europäisches Parlament"),
        ("de", "den/der/DET Vereinten/vereint/ADJ Nationen/Nation/NOUN", "Vereinte Nationen"),
        ("de", "die/der/DET Genfer/ADJ Konvention", "Genfer Konvention"),
        ("fr", "les/le/DET droits/droit/NOUN de/ADP l'/le/DET homme", "droits de l'homme"),
        ("fr", "la/le/DET base juridique/ADJ", "base juridique"),
    ],
)
def test_terms_of_other_languages_are_shown_as_a_dictionary_would(tmp_path, lang, tokens, term):
    also = ["eine/ein/DET europäische/europäisch/ADJ Idee", "eine/ein/DET vereinten/vereint/ADJ Idee"]
    assert terms(tmp_path, [tokens] * 6 + also, lang) == {term: 6}


WAYS = ["write-ahead log", "Write-Ahead Logs", "write ahead log", "WRITE AHEAD LOG", "writeahead logs"]


@given(st.sampled_from(WAYS[:4]), st.lists(st.sampled_from(WAYS), min_size=1, max_size=4))
def test_a_listed_term_counts_every_way_to_write_it(listed, written):
    text = " ".join(f"We keep the {way} here." for way in written)
    assert headwords(raw(text), 99, listed=[listed]) == {listed: len(written)}


def test_a_listed_term_whose_hyphens_a_parser_split(tmp_path):
    words = tagged(tmp_path, ["a/DET B/PROPN -/PUNCT tree", "the/DET btree", "two/NUM B-trees/b-tree/NOUN"])
    assert headwords(words, 99, listed=["b-tree"]) == {"b-tree": 3}


def test_listed_terms_are_always_headwords():
    words = raw("The US gave us an e-mail on the time zone, the timezone and the with statement. " * 4)
    listed = ["US", "Email", "time zone", "timezone", "with statement", "never seen", "unheard", "Time Zone"]
    assert headwords(words, 99, listed=listed) == {
        **dict.fromkeys(["US", "Email", "time zone", "timezone", "with statement"], 4),
        **dict.fromkeys(["never seen", "unheard"], 0),
    }


def test_a_count_is_how_often_the_word_occurred():
    text = "The old ship left the busy harbour at dawn. Two ships and a tug met the pilot boat."
    thesaurus = Thesaurus.build([text], parser="none", term_list=["Pilot Boats"])
    counts = dict(zip(thesaurus.words, thesaurus.frequencies.tolist(), strict=True))
    assert (counts["ship"], counts["harbour"], counts["Pilot Boats"]) == (2, 1, 1)
    assert thesaurus.index("pilot boat") == thesaurus.index("Pilot Boats")


def test_german_contexts_keep_their_capitals(tmp_path):
    rows = [
        "1\tHund\tHund\tNOUN\t_\t_\t0\troot",
        "2\tmit\tmit\tADP\t_\t_\t3\tcase",
        "3\tLeine\tLeine\tNOUN\t_\t_\t1\tnmod",
    ]
    (tmp_path / "de.conllu").write_text("".join(f"{row}\t_\t_\n" for row in rows) + "\n")
    contexts = Thesaurus.build(tmp_path / "de.conllu", lang="de").evidence.contexts
    assert set(contexts) == {"Hund mit _ (preposition)", "_ mit Leine (preposition)"}


def test_a_term_needs_no_tags():
    sentences = [f"{word} ja tuuli turbiini on {word}." for word in "talo meri vene katto sade".split()]
    assert headwords(raw(" ".join(sentences), "fi"), 3)["tuuli turbiini"] == 5


def test_a_loose_pair_is_a_term_if_it_is_used_in_many_ways_and_else_doubtful(tmp_path):
    apart = ["a/DET rotor"] * 20 + ["a/DET blade"] * 20
    varied = [f"{one}/ADP rotor blade {one}/ADP" for one in "in on at by to with".split()]
    formula = ["in/ADP rotor blade on/ADP"] * 6
    assert terms(tmp_path, apart + varied) == {"rotor blade": 6}
    assert terms(tmp_path, apart + formula) == {}
    assert terms(tmp_path, apart + formula, doubtful=True) == {"rotor blade": 6}


@pytest.mark.parametrize("name", ["Dairy Farmers' Union", "Dairy Farmer's Union"])
def test_an_apostrophe_is_spelt_as_in_the_text(name):
    words = raw(f"We asked the {name} (DFU) about it.")
    assert name in headwords(words, abbreviations=find_abbreviations(words, 1))


@given(
    st.lists(st.integers(0, 4), max_size=30),
    st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=4).map(tuple), unique=True),
)
def test_the_finder_finds_every_occurrence(text, phrases):
    found = PhraseFinder(phrases, 5).find(np.array(text, np.int32), 7)
    assert sorted(zip(*found, strict=True)) == [
        (at, start + 7, start + 7 + len(phrase))
        for at, phrase in enumerate(phrases)
        for start in range(len(text))
        if tuple(text[start : start + len(phrase)]) == phrase
    ]
