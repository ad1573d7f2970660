"""The built-in reader, repeats, guessed tags, and reading in shares."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import KINDS, Corpus
from plsi.corpus.contexts import links_of
from plsi.corpus.parsers import _tokens, none
from plsi.corpus.stream import reading, repeats
from plsi.corpus.stream.reading import read_tokens
from plsi.errors import InputError, PlsiWarning
from tests.corpus.trees import CHASE, GAVE, conllu, write
from tests.thesaurus import prose


def sentences(text, column="form", **options):
    corpus = Corpus([text + "\n"], parser="none", **{"lang": "en", **options})
    return [
        " ".join(corpus.vocabulary.strings[one] for one in part)
        for batch in corpus.batches()
        for part in np.split(getattr(batch, column), batch.sentence_starts[1:-1])
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee didn't e-mail us. She can't!", ["Dr . Lee did n't e-mail us .", "She ca n't !"]),
        (
            "\"It's 3.5 km,\" said O'Neil. (Really?) Yes",
            ["\" It 's 3.5 km , \" said O'Neil .", "( Really ? )", "Yes"],
        ),
        ("The U.S. office, e.g. on I/O and/or C++.", ["The U.S. office , e.g. on I/O and / or C++ ."]),
        (
            "See https://a.example/b?c=1, or a+b@c.example.",
            ["See https://a.example/b?c=1 , or a+b@c.example ."],
        ),
        (
            "In (/home/kim/a) or C:\\Users\\kim, not work/home/pub",
            ["In ( /home/kim/a ) or C:\\Users\\kim , not work / home / pub"],
        ),
        ("all in lower case. a second one", ["all in lower case .", "a second one"]),
        ("Call os.path or pg_dump--now...", ["Call os.path or pg_dump -- now ..."]),
        ("C# and F#, on .NET (.net) .Then go", ["C# and F# , on .NET ( .net ) . Then go"]),
        ("At a.example.com/in/kim, or node.js/go", ["At a.example.com/in/kim , or node.js / go"]),
        ("A heading\n\nThe text", ["A heading", "The text"]),
        ("यह भाषा है। और वह", ["यह भाषा है ।", "और वह"]),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert sentences(text) == expected


def test_french_elides():
    assert sentences("L'eau qu'il boit aujourd'hui", lang="fr") == ["L' eau qu' il boit aujourd'hui"]


@pytest.mark.parametrize(
    ("lang", "text", "lemmas"),
    [
        ("en", "Ships were sinking", "ship be sink"),
        ("de", "Häuser standen", "haus stehen"),
        ("yo", "Àwọn ilé", "àwọn ilé"),
    ],
)
def test_lemmas(lang, text, lemmas):
    assert sentences(text, "word", lang=lang) == [lemmas]


@given(st.text(st.sampled_from("ab Zé.'’-+@:/,9\n\x1e“…\u0301語🙂wnt"), max_size=60), st.booleans())
def test_tokens_cover_all_but_the_blanks(text, elides):
    data = f"{text}\n".encode()
    hashes, starts, ends, firsts, documents = _tokens.scan(data, elides)
    forms = [data[start:end].decode() for start, end in zip(starts, ends, strict=True)]
    assert all(forms)
    assert "".join(forms) == "".join(text.split())
    assert len(set(forms)) == len(set(hashes)) == len(set(zip(forms, hashes, strict=True)))
    assert len(documents) == text.count("\x1e")
    assert firsts[:1].tolist() == [0] * bool(forms)


def test_the_language_is_found_out():
    german = "Die Kommission hat gestern einen neuen Bericht über die Lage der Landwirtschaft vorgelegt. " * 4
    assert Corpus([german], parser="none").description["lang"] == "de"
    assert Corpus(["Ships sail, boats sink."], parser="none").description["lang"] == "en"


def test_what_needs_a_parser_names_the_command(tmp_path):
    path = write(tmp_path / "a.txt", prose.text(200))
    for job in (
        lambda: list(plsi.triples(path, parser="none")),
        lambda: plsi.Thesaurus.build(path, "paper", parser="none"),
        lambda: plsi.Thesaurus.build(
            ["犬と猫を飼っている。毎朝、公園まで散歩に行くのが楽しみです。" * 9], parser="none"
        ),
    ):
        with pytest.raises(InputError, match=re.escape('pip install ".[stanza]"')):
            job()


def test_it_is_the_default_whatever_is_installed(tmp_path):
    path = write(tmp_path / "a.txt", prose.text(600))
    for built in plsi.Thesaurus.build(path), plsi.Network.build(path):
        assert built.meta["corpus"]["parser"] == "none"


def stream_of(tokens):
    return [tokens.strings[form] for form in tokens.form[tokens.stream]]


def test_blocks_and_threads_change_nothing(monkeypatch):
    texts = [prose.text(30), "", "Last one."]
    whole = read_tokens(Corpus(texts, parser="none", n_processes=1))
    monkeypatch.setattr(none, "BLOCK_CHARACTERS", 50)
    parts = read_tokens(Corpus(texts, parser="none", n_processes=3))
    assert stream_of(parts) == stream_of(whole)
    assert np.count_nonzero(parts.stream == 0) == 3
    assert parts.examples.texts(parts.sentence_codes) == re.split(
        r"(?<=\.)\s+", f"{texts[0].strip()} {texts[2]}"
    )


@given(
    st.lists(
        st.sampled_from(["Ships sail.", "SHIPS SAIL.", "Ships sail on.", "Oars dip.", "Oars."]), min_size=1
    )
)
def test_a_repeated_sentence_counts_once(monkeypatch, texts):
    monkeypatch.setattr(repeats, "AT_ONCE", 2)
    tokens = repeats.without_repeats(
        read_tokens(Corpus([f"{text}\n" for text in texts], parser="none", lang="en")), 2
    )
    expected = " ".join(dict.fromkeys(map(str.lower, texts))).replace(".", " .").split()
    assert [form.lower() for form in stream_of(tokens) if form] == expected
    assert (
        tokens.count.sum()
        == len(expected)
        == len(" ".join(texts).replace(".", " .").split()) - tokens.n_repeated
    )


def test_a_footer_on_every_page_is_as_one(tmp_path, cli):
    footer = "Join our bulletin for offers. Join our broadcast for offers. "
    pages = [prose.text(12, seed) for seed in range(80)]
    once = plsi.Thesaurus.build([footer, *pages], parser="none")
    write(tmp_path / "a.jsonl", "".join(json.dumps({"text": footer + page}) + "\n" for page in pages))
    result = cli("build", tmp_path / "a.jsonl", "--parser", "none", "-o", tmp_path / "t.plsi")
    assert plsi.load(tmp_path / "t.plsi").words == once.words
    assert "bulletin" not in once
    assert re.search(r"\d\d% of the text was repeated", result.err)
    assert "bulletin" in plsi.Thesaurus.build(tmp_path / "a.jsonl", parser="none", repeats=True)


def test_processes_read_what_one_does(tmp_path, monkeypatch):
    for at in range(7):
        write(
            tmp_path / f"{at}.conllu",
            conllu(*[GAVE, CHASE, f"w{at}/NOUN/2/nsubj ran=run/VERB/0/root"][at % 3 :]),
        )
    Path(tmp_path, "5.conllu").write_text("")

    def read(n_processes):
        with pytest.warns(PlsiWarning, match="5.conllu: the file is empty"):
            tokens = read_tokens(Corpus(tmp_path, n_processes=n_processes), links_of(KINDS))
        links = [(at, tokens.strings[word]) for at, word in tokens.links.read(0, 999)[["position", "word"]]]
        return stream_of(tokens), links, tokens.examples.texts(tokens.sentence_codes), tokens.count.sum()

    monkeypatch.setattr(reading, "_WORTH_SHARING", 1)
    monkeypatch.setattr(reading, "_RUN_BYTES", 300)
    assert read(3) == read(1)


@pytest.mark.parametrize("name", ["fr/a.html", "i18n/fr-CA/a.md", "a.fr.txt"])
def test_the_translations_of_a_site_are_skipped(name, tmp_path):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("Le serveur applique un filtre à chaque requête qu'il reçoit des clients.")
    (tmp_path / "z.md").write_text(
        "The server applies a filter to each request that it gets from the clients."
    )

    def words(**options):
        corpus = Corpus(tmp_path, parser="none", **options)
        forms = [form for batch in corpus.batches() for form in batch.form]
        return {corpus.vocabulary.strings[form] for form in forms} & {"filter", "filtre"}

    with pytest.warns(PlsiWarning, match=f"{name}: skipped, as text in fr, not en"):
        assert words() == {"filter"}
    assert words(check_language=False) == {"filter", "filtre"}
    (tmp_path / "en").mkdir()
    (tmp_path / "z.md").rename(tmp_path / "en" / "z.md")
    with pytest.warns(PlsiWarning, match="z.md: skipped, as text in en, not fr"):
        assert words(lang="fr") == {"filtre"}


def test_a_language_may_be_named_as_a_locale():
    assert sentences("Die Häuser", "lemma", lang="de_DE.UTF-8") == sentences("Die Häuser", "lemma", lang="de")
    assert "Haus" in sentences("Die Häuser", "lemma", lang="de_DE")[0]
    with pytest.raises(InputError, match="a code such as"):
        Corpus(["Die Häuser\n"], parser="none", lang="German")


def test_a_home_path_is_no_headword():
    text = prose.text(300).replace("Monday", "/home/kim/notes")
    assert not [word for word in plsi.Thesaurus.build([text], parser="none").words if "kim" in word]
