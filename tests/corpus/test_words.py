"""One word, one headword; and no function word among them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.corpus.words._shapes import Has
from plsi.corpus.words.strings import Strings
from plsi.lexicon import Lexicon
from tests.corpus.texts import headwords, raw, tagged


@given(
    st.lists(st.text("aZß-é9(Ж語", min_size=1, max_size=5), unique=True), st.lists(st.text("aZ", max_size=2))
)
def test_strings_are_described_and_found_as_python_would(texts, others):
    texts = ["", *texts]
    strings, everyone = Strings(texts, np.arange(len(texts))), np.arange(len(texts))
    for kind, holds in {
        Has.LETTER: lambda text: any(map(str.isalpha, text)),
        Has.DIGIT: lambda text: "9" in text,
        Has.INNER_CAPITAL: lambda text: any(map(str.isupper, text[1:])),
        Has.LOOSE_END: lambda text: text != text.strip("-("),
    }.items():
        assert strings.have(kind).tolist() == list(map(holds, texts))
    assert strings.end_in(everyone, "a", "Zß").tolist() == [text.endswith(("a", "Zß")) for text in texts]
    assert strings.find(others).tolist() == [texts.index(one) if one in texts else 0 for one in others]
    assert strings.spell(strings.add(others)) == others
    assert strings.texts == list(dict.fromkeys(texts + others))
    assert strings.find(texts).tolist() == everyone.tolist()


def test_ties_do_not_follow_the_order_of_reading():
    forth, back = raw("Pears, figs, limes and dates."), raw("Dates, limes, figs and pears.")
    assert forth.spellings == back.spellings


def test_case_plurals_and_brackets_make_one_word(tmp_path):
    sentences = [
        "a/DET function runs/run/VERB",
        "two/NUM functions/function/NOUN run/VERB",
        "see/VERB Functions/Functions/PROPN",
        "the/DET function(s run/VERB",
        "the/DET FUNCTION/PROPN runs/run/VERB",
        "the/DET functions/function/NOUN ->/NOUN 12/NOUN",
    ]
    assert headwords(tagged(tmp_path, sentences)) == {"function": 6, "run": 4, "see": 1}


def test_words_that_the_dictionary_lacks_are_inflected_too():
    found = headwords(raw("We run a subquery on an XID and a PEP. We run subqueries on XIDs and PEPs. " * 2))
    assert found == {"run": 4, "subquery": 4, "XID": 4, "PEP": 4}


def test_a_taggers_irregular_lemma_that_the_text_never_uses_is_doubted(tmp_path):
    plurals = ["taxes/taxis/NOUN bases/basis/NOUN nodes/node/NOUN"] * 4
    found = headwords(tagged(tmp_path, [*plurals, "tax base nod basis"]))
    assert found == {"tax": 5, "basis": 5, "node": 4, "base": 1, "nod": 1}


def test_what_only_looks_like_a_plural_stays():
    found = headwords(raw("The news is new, says Mr Bates. We read the news to Mr Bates, who is new. " * 2))
    assert (found["news"], found["new"], found["Bates"]) == (4, 4, 4)


def test_german_nouns_and_compounds():
    text = "Wir leben hier, und das Leben ist gut. Wir wollen die Quarkstrudelmaßnahmen prüfen. " * 3
    found = headwords(raw(text, "de"))
    assert found == dict.fromkeys(["leben", "Leben", "gut", "Quarkstrudelmaßnahme", "prüfen"], 3)


def test_a_capital_at_the_start_of_a_sentence_is_not_kept():
    assert set(headwords(raw("Safety matters in Paris."))) == {"safety", "matter", "Paris"}


def test_an_acronym_is_another_word_than_a_function_word(tmp_path):
    assert headwords(raw("They told us that the US is large. " * 4))["US"] == 4
    sentences = ["it/PRON is/be/AUX in/ADP it/PRON"] * 40 + ["we/PRON like/VERB IT/PROPN"] * 4
    assert headwords(tagged(tmp_path, sentences)) == {"IT": 4, "like": 4}


@pytest.mark.parametrize(
    ("lang", "text", "content"),
    [
        ("en", "However, we ourselves have nothing against such a system, according to them.", {"system"}),
        ("en", "Why don't you help with the other problem, too?", {"help", "problem"}),
        ("de", "Wir haben jedoch keine solche Zeit, welche Sie dafür wollen.", {"Zeit"}),
        ("fr", "Nous n'avons donc plus l'eau, laquelle y est aujourd'hui.", {"eau"}),
        ("es", "Pero nosotros no somos como ellos en el agua.", {"agua"}),
        ("fi", "Se on kuitenkin vesi, joka ei ole tämä.", {"vesi"}),
    ],
)
def test_function_words_are_no_headwords(lang, text, content):
    assert set(headwords(raw(text, lang))) == content


def test_a_tagger_makes_no_headword_of_a_function_word_but_knows_a_noun(tmp_path):
    sentences = ["many/ADJ other/ADJ ships/ship/NOUN have/VERB great/ADJ might/NOUN"]
    assert set(headwords(tagged(tmp_path, sentences))) == {"ship", "great", "might"}


def test_vowel_signs_are_not_taken_for_stray_marks(tmp_path):
    assert set(headwords(tagged(tmp_path, ["पानी नदी"], "hi"))) == {"पानी", "नदी"}


def test_addresses_are_no_headwords():
    assert set(headwords(raw("Write to kim@example.org or www.example.org/kim today."))) == {"write", "today"}


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The GAN has gone, and the wrong copy is worse.", "GAN gone wrong copy worse"),
        ("en", "It has gone, and so we go.", "go"),
        ("en", "We shop at CVS by the cove.", "shop CVS cove"),
        ("en", "They leave. The leaves of a tree. The leaf. " * 5, "leave leaf tree"),
        ("en", "We met at the meeting. A wee weed is growing, and they grow.", "meet meeting wee weed grow"),
        ("en", "The bug fixes help. A fix fixes the cms.", "bug fix help cms"),
        ("en", "The mice are small. " * 20 + "A mouse is small.", "mouse small"),
        ("en", "THE PUMPS LEAK, AND THE OTHER PUMP LEAKED.", "pump leak"),
        ("id", "Pemerintah memberi perintah.", "Pemerintah memberi perintah"),
        ("pt", "O rio, o pedido e o menino a rir e a pedir.", "rio pedido menino rir pedir"),
        ("ar", "كتاب كـتـاب ﻛﺘﺎﺏ كِتَاب", "كتاب"),
        ("ko", "학교 학교에서 학교는 국가", "학교 국가"),
    ],
)
def test_a_word_is_shown_as_the_text_has_it_and_is_not_merged_with_another(lang, text, expected):
    assert set(headwords(raw(text, lang), terms=False)) == set(expected.split())


def test_spellings_with_a_hyphen_a_blank_or_neither_can_be_joined():
    words = raw("I topped up. A top-up failed. The topup failed. They re-sign or resign. Top-ups fail.")
    assert headwords(words, join=True).items() >= {"top-up": 4, "re-sign": 1, "resign": 1}.items()
    assert headwords(words).items() >= {"top-up": 2, "topup": 1}.items()
    assert Lexicon(["top", "top-up"]).index("Top up") == 1


PIECES = "the ships ship Sailed up top-up US us of 's ' ( ) . .NET C# 12 la de que و 学 👎 - x".split()


@given(
    st.lists(st.sampled_from([*PIECES, "\n\n"]), min_size=1, max_size=40), st.sampled_from(["en", "fr", "yo"])
)
def test_any_text_has_words_that_account_for_all_its_tokens(pieces, lang):
    words = raw(" ".join([*pieces, "."]), lang)
    stream = words.tokens.stream
    assert np.bincount(words.of_type[stream])[1:].tolist() == words.counts[1:].tolist()
    assert words.counts.sum() == np.count_nonzero(stream >= 2)
    for count in headwords(words, join=True, doubtful=True).values():
        assert 0 < count <= len(pieces)
