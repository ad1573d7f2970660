import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.lexicon import Lexicon
from plsi.network.reading import NodeFinder
from tests.network import toy

WORDS = [
    "win",
    "see",
    "saw",
    "u.s.",
    "e-mail",
    "mail",
    "s",
    "New York",
    "york",
    "café",
    "医師",
    "師",
    "病院",
    "पानी",
    "leave",
]
LEXICON = Lexicon(
    WORDS, aliases={"won": "win", "saw": "see", "saws": "saw", "left": "leave"}, rare={"left": 3}
)


def read(text):
    nodes, starts, ends = NodeFinder(LEXICON).locate(text)
    return [(WORDS[node], text[start:end]) for node, start, end in zip(nodes, starts, ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They WON, (saws)!", [("win", "WON"), ("saw", "saws")]),
        ("I saw it", [("see", "saw")]),
        ("It won't, it won’t", []),
        ("York's U.S.-made mail", [("york", "York"), ("u.s.", "U.S."), ("mail", "mail")]),
        ("e-mail, e - mail, email", [("e-mail", "e-mail"), ("mail", "mail")]),
        ("in new\nyork, not new. York", [("New York", "new\nyork"), ("york", "York")]),
        ("\ufeff_won_", [("win", "won")]),
        (unicodedata.normalize("NFD", "a Café."), [("café", unicodedata.normalize("NFD", "Café"))]),
        ("医師は病\n院の師だ", [("医師", "医師"), ("病院", "病\n院"), ("師", "師")]),
        ("ठंडा पानी।", [("पानी", "पानी")]),
    ],
)
def test_raw_text_is_read_by_its_longest_known_forms(text, expected):
    assert read(text) == expected


def test_lemmas_are_taken_as_lemmas():
    found = [word for word, _ in read(["saw", "WIN", "won", "left", "new york", "the"])]
    assert found == ["saw", "win", "win", "New York"]


@given(st.lists(st.sampled_from([*WORDS, " ", "\n", ".", "-", "'", "n't", "e", "new"]) | st.text(max_size=3)))
def test_places_rise_and_never_overlap(parts):
    text = "".join(parts)
    _, starts, ends = NodeFinder(LEXICON).locate(text)
    assert (starts < ends).all()
    assert (ends[:-1] <= starts[1:]).all()
    assert (ends <= len(text)).all()


def test_raw_text_gives_what_its_lemmas_give(network):
    sentences = toy.about("ward", 20) + toy.about("farm", 20)
    assert network.read(toy.raw(sentences)).words == network.read(toy.lemmas(sentences)).words
    assert network.context(toy.raw(sentences)) == network.context(toy.lemmas(sentences))
    assert network.forms["sail"] == ["sailed"]


def test_a_term_is_read_from_lemmas_too_and_does_not_span_paragraphs():
    lexicon = Lexicon(["prepared statement", "statement", "New York"], aliases={"statements": "statement"})
    finder = NodeFinder(lexicon, terms=[["prepared statement", "prepare", "statement"]])
    nodes, starts, ends = finder.locate(["a", "Prepare", "statements", "prepare", "a", "statement"])
    assert (nodes.tolist(), starts.tolist(), ends.tolist()) == ([0, 1], [1, 5], [3, 6])
    assert finder.locate("prepared\n statement, prepared\r\n\r\nStatement")[0].tolist() == [0, 1]
    assert sorted(finder.present(nodes[:1])) == [0, 1]
    assert NodeFinder(lexicon).locate(["new", "york"])[0].tolist() == [2]
