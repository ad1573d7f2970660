"""Languages, their scripts and their function words."""

import lzma
import random

import pytest

from plsi.corpus import Corpus
from plsi.corpus.annotation import Pos
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.words.languages import stop_words
from plsi.corpus.words.words import Words
from plsi.errors import PlsiWarning
from tests.corpus.texts import headwords, raw

ENGLISH = [
    "The parcel came late and the driver was rude.",
    "Plants die in the cold if the door is open.",
    "The battery of my phone is flat by noon.",
]


def read(texts):
    corpus = Corpus({"text": texts}, parser="none")
    return corpus, Words.of(read_tokens(corpus), 2)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("hi", "मेरी किताबें पिछले हफ़्ते से दुकान में पड़ी हैं और किसी ने मुझे नहीं बताया।"),
        ("bn", "আমার বইগুলো গত সপ্তাহ থেকে দোকানে পড়ে আছে এবং কেউ আমাকে জানায়নি।"),
        ("ta", "என் புத்தகங்கள் கடந்த வாரம் முதல் கடையில் உள்ளன, யாரும் எனக்குச் சொல்லவில்லை."),
    ],
)
def test_vowel_signs_count_as_letters(lang, text):
    assert Corpus([text] * 3, parser="none").description["lang"] == lang


def test_a_listed_noun_stays_if_it_keeps_to_a_subject():
    subjects = [
        "článek noviny redakce titulek čtenář",
        "jezero loďka vesla ryba břeh",
        "pekárna chleba mouka rohlík pec",
        "vlak nádraží jízdenka průvodčí kolej",
        "zahrada růže hlína konev plot",
    ]
    choose = random.Random(0)
    sentences = [
        [*choose.sample(one.split(), 3), *choose.sample(["protože", "nebo", "na"], 2)]
        for one in subjects * 40
    ]
    found = headwords(raw(" ".join(" ".join(one) + "." for one in sentences), "cs"), terms=False)
    assert "článek" in stop_words("cs") & found.keys()
    assert not {"protože", "nebo", "na"} & found.keys()


def test_long_sentences_do_not_make_a_function_word_look_focused():
    choose = random.Random(0)
    nouns = [f"{one}{other}ka" for one in "bcdfghjklmnprstv" for other in "aeiou"]
    sentences = [choose.sample(nouns, 2) for _ in range(600)]
    sentences += [[*choose.sample(nouns, 20), "protože"] for _ in range(100)]
    assert "protože" not in headwords(raw(" ".join(" ".join(one) + "." for one in sentences), "cs"))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("da", "Hvad sker der derfor efter mødet?", 2),
        ("sv", "Vilken bok ligger under bordet?", 3),
        ("nb", "Hvis ikke filen eller mappen finnes.", 3),
        ("fi", "Tämä on talo, joka myytiin.", 2),
        ("ca", "Aquest paquet no té cap altre fitxer.", 3),
    ],
)
def test_closed_classes_are_left_out_of_a_short_text(lang, text, expected):
    assert len(headwords(raw(text, lang), terms=False)) == expected


def test_the_nouns_of_a_generous_list_stay():
    assert set(headwords(raw("Вода и деньги очень нужны, но город был без работы. Работа!", "ru"))) >= {
        *"вода деньги город работа".split()
    }


def test_an_ambiguous_word_counts_where_it_is_a_noun():
    assert headwords(raw("The well is dry, so they drilled a well."))["well"] == 2
    assert "well" not in headwords(raw("It went well, and sold as well."))


def test_no_language_of_a_corpus_keeps_its_function_words():
    spanish = ["El paquete llegó con la caja rota y sin una etiqueta.", "La batería se calienta en el coche."]
    german = ["Die Lampe ist mit dem Kabel nicht auf den Tisch gekommen."]
    found = headwords(read(ENGLISH * 20 + spanish * 6 + german * 5)[1], terms=False)
    assert {"paquete", "batería", "Lampe", "die", "door"} < found.keys()
    assert not {*"el la con y sin una se en ist mit dem nicht auf den".split()} & set(map(str.lower, found))


def test_elided_function_words_of_a_second_language_are_left_out():
    french = ["C'est la boîte d'une lampe qui n'est pas dans le colis avec les autres."]
    found = set(map(str.lower, headwords(read(ENGLISH * 20 + french * 9)[1], terms=False)))
    assert "lampe" in found
    assert not {"c'est", "d'une", "n'est"} & found


def test_english_without_function_words_is_not_taken_for_another_language():
    headlines = ["china bank buys air carrier", "media report bank data", "china video program hits air"]
    assert set("china bank air".split()) < stop_words("ms")
    assert set("china bank air video".split()) < headwords(read(ENGLISH * 5 + headlines * 9)[1]).keys()


def test_a_close_language_is_noticed_by_the_words_that_it_does_not_share():
    spanish = ["El precio de la caja que compré en la tienda no es el mismo."]
    portuguese = [
        "O preço de uma caixa que comprei em um mercado não é o mesmo.",
        "Ela foi com os pais ao rio.",
    ]
    words = raw(" ".join(spanish * 9 + portuguese * 4), "es")
    assert not {*"uma em um não é com ao foi".split()} & headwords(words, terms=False).keys()


def test_text_that_is_not_cut_into_words_is_counted_and_reported():
    with pytest.warns(PlsiWarning, match="8 of 68 sentences cannot be read"):
        corpus, words = read(ENGLISH * 20 + ["我的手机电池半天就没电了。", "书，昨天下午才送到学校。"] * 4)
    assert all(map(str.isascii, headwords(words)))
    assert "sentences that cannot be read (8)" in corpus.report()["line"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我 的 手机 电池 很 差 ， 我们 不 喜欢 这个 屏幕 。", "手机 电池 差 喜欢 屏幕"),
        (
            "この コンピューター の 画面 は とても きれい です 。 電池 も 長い です 。",
            "コンピューター 画面 きれい 電池 長い",
        ),
    ],
)
def test_text_that_is_cut_into_words_is_read(text, expected):
    assert set(headwords(read([text] * 9)[1], terms=False)) == set(expected.split())


def test_function_words_and_emoji_are_words_too():
    words = raw("It isn't good, not at all 👎 ©")
    assert words.counts[words.find(["not"])].tolist() == [2]
    assert [one for one, kept in zip(words.spellings, words.is_content_word, strict=True) if kept] == ["good"]
    assert "👎" in words.spellings


def test_german_without_capitals_still_has_nouns():
    words = raw("die firma und das hotel sind neu.", "de")
    assert (words.share(words.tagged(Pos.NOUN))[words.find(["firma", "hotel"])] == 1).all()


def test_traditional_chinese_is_not_taken_for_cantonese(reference_data):
    with lzma.open(reference_data / "zh_gsd-ud-dev.conllu.xz", "rt", encoding="utf-8") as lines:
        forms = [line.split("\t")[1] for line in lines if line[0].isdigit()]
    assert Corpus([" ".join(forms)]).description["lang"] == "zh"
