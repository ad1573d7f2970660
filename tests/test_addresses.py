import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import plsi
from plsi.addresses import is_address, masked, shown_keys
from plsi.page.model import model_parts
from tests.thesaurus import toy

ADDRESSES = [
    "ann.lee+x@example.org",
    "@annlee",
    "https://example.org/a?b=1",
    "www.example.org",
    "/home/ann/notes.txt",
    "+44 20 7946 0958",
    "(202) 555-0143",
    "555-0143",
    "192.0.2.17",
    "2001:db8:85a3:0:0:8a2e:370:7334",
    "2001:DB8::ff00:42",
    "fe80::1",
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_masked_whole(address):
    assert is_address(address)
    assert masked(f"Try {address}, or call.") == "Try […], or call."


@pytest.mark.parametrize("before", ["tel.", "Tel-", "see...", "No:"])
@pytest.mark.parametrize("address", [ADDRESSES[2], *ADDRESSES[4:]])
def test_an_address_is_masked_with_no_blank_before_it(before, address):
    assert masked(before + address) == f"{before}[…]"


def test_an_account_number_is_masked_after_its_letters():
    assert masked("Pay to XX12345678901234567890.") == "Pay to XX[…]."


@pytest.mark.parametrize(
    "word",
    [
        "utf8",
        "I/O",
        "B-52",
        "1961-1962",
        "2020-01-02",
        "3.11.7",
        "1,200,000",
        "12:30:45",
        "2001::date",
        "a::b",
    ],
)
def test_words_and_plain_numbers_are_kept(word):
    assert not is_address(word)
    assert masked(f"See {word}.") == f"See {word}."


@pytest.mark.parametrize("recipe", ["default", "ppmi", "network"])
def test_no_saved_file_holds_an_address(tmp_path, recipe):
    path = toy.write_corpus(tmp_path / "toy.conllu")
    with path.open("a") as file:
        file.write(toy.sentence("phone", "once@example.org"))
        for verb in [verb for _, verbs in toy.GROUPS for verb in verbs] * 3:
            file.write(toy.sentence(verb, "often@example.org") + toy.sentence("often@example.org", "ship"))
        file.write(toy.sentence("paint", "ship").replace("ships.", "ships for aside@example.org.") * 20)
    built = plsi.Network.build(path) if recipe == "network" else plsi.Thesaurus.build(path, recipe)
    built.save(tmp_path / "saved.plsi")
    assert "ship" in built
    assert b"example.org" not in (tmp_path / "saved.plsi").read_bytes()


@given(
    st.lists(
        st.sampled_from([*"1.- ()@/\\:+a٣", "555", "1234", "WWW.", "http://", "/home/", "1.2."]), max_size=14
    )
)
@example(["see WWW.EXAMPLE.ORG"])
@example(["at 1.2.3.4"])
@example(["call 555-1234"])
def test_what_is_an_address_is_masked(parts):
    text = "".join(parts)
    assert masked(text) != text or not is_address(text)


@given(
    st.lists(st.text("0123456789", min_size=2, max_size=4), min_size=5, max_size=6),
    st.sampled_from([" ", "-", ".", "/", "‑", "–", " - ", "\xa0", "·", "_", ") ", " / ", "  "]),
)
def test_a_telephone_number_is_masked_however_it_is_separated(groups, separator):
    assert masked(f"Ring {separator.join(groups)} today") == "Ring […] today"


@pytest.mark.parametrize("link", ["people.example.com/in/jo77", "t.me/jo", "example.co.uk", "Example.com"])
def test_a_link_needs_no_scheme(link):
    assert masked(f"See {link}, or setup.py.") == "See […], or setup.py."


def test_keys_on_a_page_stay_apart():
    keys = ["4111 1111 1111 1110", "web", "4111 1111 1111 1111", "open/100000007.txt", "2024-03-05", "web"]
    assert shown_keys(keys) == ["[…] 1", "web", "[…] 2", "open/[…].txt 1", "2024-03-05", "web"]


def test_a_models_page_masks_its_rows():
    model = plsi.fit([[3, 0], [0, 2]], 2, row_labels=["ann@example.org", "bo@example.org"])
    assert {row for rows in model_parts(model, 1)[1]["rows"] for row in rows} == {"[…] 1", "[…] 2"}
