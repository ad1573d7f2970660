import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.errors import InputError
from plsi.io.storage import Archive, write_archive
from plsi.lexicon import Lexicon, UnknownWord


@pytest.fixture(params=["fresh", "saved"])
def lexicon(request, tmp_path):
    words = ["Apple", "apple", "New York", "café", "Straße", "doctor", "null", "saw", "カメラ"]
    lexicon = Lexicon(
        words, rare={"Ketch": 3, "ghost": 0, "aple": 1}, aliases={"doctors": "doctor", "saw": "doctor"}
    )
    if request.param == "fresh":
        return lexicon
    write_archive(tmp_path / "words", "thesaurus", {}, lexicon.members())
    return Lexicon.from_archive(Archive(tmp_path / "words"))


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("apple", "apple"),
        ("Apple", "Apple"),
        ("APPLE", "Apple"),
        (" new  york ", "New York"),
        ("new_york", "New York"),
        (unicodedata.normalize("NFD", "CAFÉ"), "café"),
        ("STRASSE", "Straße"),
        ("Doctors", "doctor"),
        ("Saw", "saw"),
        ("NULL", "null"),
        ("ｶﾒﾗ", "カメラ"),
    ],
)
def test_words_as_people_type_them(lexicon, typed, word):
    assert lexicon.words[lexicon.index(typed)] == word
    assert typed in lexicon


@pytest.mark.parametrize(
    ("typed", "count", "message"),
    [
        ("ketch", 3, "'ketch' is too rare: seen 3 times, and dropped"),
        ("ghost", 0, "'ghost' has no counts to compare it by"),
        ("Docter", None, "'Docter' was never seen in the corpus; did you mean doctor?"),
        ("aple", 1, "'aple' is too rare: seen 1 time, and dropped; did you mean Apple?"),
        ("zzz", None, "'zzz' was never seen in the corpus"),
    ],
)
def test_why_a_word_is_unknown(lexicon, typed, count, message):
    with pytest.raises(UnknownWord) as caught:
        lexicon.index(typed)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.count) == (message, count)
    assert isinstance(error, KeyError)
    assert typed not in lexicon


def test_a_word_listed_twice_is_refused():
    with pytest.raises(InputError, match="'a' is listed twice"):
        Lexicon(["a", "b", "a"])


@given(st.lists(st.text(), unique=True))
def test_every_word_finds_itself(words):
    lexicon = Lexicon(words)
    assert [lexicon.index(word) for word in words] == list(range(len(words)))
