"""From what the user names to files, documents and paragraphs."""

import gzip
import inspect
import io
import json
import os
import sys

import pytest

import plsi
from plsi.corpus import Corpus, count
from plsi.corpus.sources.documents import texts
from plsi.corpus.sources.pieces import Skipped, pieces
from plsi.errors import InputError, PlsiWarning
from tests.corpus.trees import CHASE, CHASE_TRIPLES, conllu, write


def documents(corpus, **options):
    return [(one.id, list(one.paragraphs)) for one in Corpus(corpus, **options).documents()]


def test_wrapped_lines_join_and_blank_lines_part(tmp_path):
    path = write(tmp_path / "a.txt", "\ufeffDogs chase\r\n  cats. They\r\nbark.\r\n \t\r\n\r\n犬が\n走る。\n")
    assert documents(path) == [("a.txt", ["Dogs chase cats. They bark.", "犬が走る。"])]


def test_json_lines(tmp_path):
    records = [
        {"id": 7, "body": "One\ntwo.\n\nThree."},
        {"body": None},
        {"body": "Half \ud83d an\0emoji."},
        "Bare.",
    ]
    path = write(tmp_path / "a.jsonl.gz", gzip.compress("\n\n".join(map(json.dumps, records)).encode()))
    expected = [
        ("7", ["One two.", "Three."]),
        ("a.jsonl.gz:3", []),
        ("a.jsonl.gz:5", ["Half an emoji."]),
        ("a.jsonl.gz:7", ["Bare."]),
    ]
    assert documents(path, field="body") == expected
    assert list(texts(Corpus(path, field="body").sources[0]))[:2] == [
        ("7", records[0]["body"]),
        ("a.jsonl.gz:3", ""),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not one whole JSON record"),
        ("[" * 100_000, "not one whole JSON record"),
    ],
    ids=["cut", "deep"],
)
def test_a_broken_record_is_placed(line, cause, tmp_path):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: {cause}"):
        documents(write(tmp_path / "a.jsonl", '{"text": "Fine."}\n' + line))


@pytest.mark.parametrize(
    ("content", "name"),
    [("# text = x\n" + conllu(CHASE), "conllu"), ('{"text": "x"}', "jsonl"), ("Verb,Case,Noun", "triples")],
)
def test_another_format_is_not_parsed_as_prose(content, name, tmp_path):
    with pytest.raises(InputError, match=f"a.txt, line .: is no plain text; say --input-format {name}"):
        documents(write(tmp_path / "a.txt", content))


def test_a_folder(tmp_path):
    for name in "b.TXT", "a/plain", ".git/x", "README.md", "scan.tiff", "index.csv":
        write(tmp_path / name, "Text.")
    os.symlink(tmp_path, tmp_path / "a" / "loop")
    with pytest.warns(PlsiWarning, match="left out 2 of 4 files"):
        assert [name for name, _ in documents([tmp_path, str(tmp_path / "b.TXT")])] == ["a/plain", "b.TXT"]
    assert len(documents(tmp_path, input_format="text")) == 4


def test_texts_are_told_from_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "my notes", "Notes.")
    assert documents(iter(["Yes.", "犬が走る"])) == [("1", ["Yes."]), ("2", ["犬が走る"])]
    assert documents(["Hello", "Dogs bark."]) == [("1", ["Hello"]), ("2", ["Dogs bark."])]
    assert documents(["my notes"]) == [("my notes", ["Notes."])]
    for missing in "Dogs bark.", ["corpus"], ["my text.txt"], ["my notes", "my other notes"]:
        with pytest.raises(InputError, match="no such file or folder"):
            Corpus(missing)


def test_nothing_to_read(tmp_path):
    for corpus, message in [
        ([], "corpus is empty"),
        (tmp_path, "holds no corpus files"),
        ([5], "item 1 .* int"),
    ]:
        with pytest.raises(InputError, match=message):
            Corpus(corpus)
    for name in "a.txt", "a.jsonl", "a.conllu", "a.tsv":
        with pytest.raises(InputError, match=f"{name}: the file is empty"):
            count(write(tmp_path / name, "\n"))
    with pytest.warns(PlsiWarning, match="a.txt: the file is empty"):
        assert (
            list(plsi.triples([tmp_path / "a.txt", write(tmp_path / "b.conllu", conllu(CHASE))]))
            == CHASE_TRIPLES
        )


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(conllu(CHASE).encode())))
    counts = count("-", input_format="conllu")
    assert counts.examples([0], [0]) == ["Dogs chase cats"]


def test_a_corpus_keeps_its_options(tmp_path):
    corpus = Corpus(["Some text."], parser="spacy", model="ja_ginza")
    assert {"source", "lang", "parser"} < set(inspect.signature(Corpus).parameters)
    again = Corpus(corpus)
    assert again is not corpus
    assert (again.files, again.description) == (corpus.files, corpus.description)
    assert corpus.description == {"lang": "ja", "parser": "spacy", "model": "ja_ginza"}
    with pytest.raises(InputError, match="give lang where it is made"):
        count(corpus, lang="en")


def test_a_ten_megabyte_line_with_no_full_stop(tmp_path, cli, nlp):
    """It is too long for a parser. The built-in reader has no such limit."""
    result = cli("triples", "--parser", "spacy", write(tmp_path / "a.txt", "\n" + "word " * 2_000_000))
    assert result.status == 1
    assert "a.txt, line 2: skipped 10,000,000 characters" in result.err


def test_an_edit_changes_few_pieces(tmp_path):
    def keys(lines):
        corpus = Corpus(write(tmp_path / "a.txt", "\n\n".join(lines)))
        return {piece.text_key() for piece in pieces(corpus.documents(), Skipped())}

    lines = [f"Paragraph {number} says a little. " * 8 for number in range(8000)]
    before, after = keys(lines), keys([*lines[:500], "A new one.", *lines[500:]])
    assert len(before) > 20
    assert len(after - before) == 1


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_and_fields_in_another_case(indent, tmp_path):
    path = write(tmp_path / "a.json", json.dumps([{"ID": "x", "Text": "One."}, "Two."], indent=indent))
    assert documents(path) == [("x", ["One."]), ("a.json:2", ["Two."])]
    with pytest.raises(InputError, match=r"a\.json, line 3: not one JSON array"):
        documents(write(path, '\n["One.",\n oops]'))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "table",
    [
        {"text": ["One.", "Two."], "stars": [5, 1]},
        {"text": {"0": "One.", "1": "Two."}, "stars": {"0": 5, "1": 1}},
        {"tickets": [{"text": "One."}, {"text": "Two."}]},
    ],
)
def test_a_json_object_of_columns_is_a_table(table, indent, tmp_path):
    path = write(tmp_path / "a.json", json.dumps(table, indent=indent))
    field = "tickets.text" if "tickets" in table else None
    assert documents(path, field=field) == [("a.json:1", ["One."]), ("a.json:2", ["Two."])]


def test_a_record_with_a_list_of_paragraphs_is_one_document(tmp_path):
    path = write(tmp_path / "a.json", json.dumps({"id": "x", "text": ["One.", "Two."]}))
    assert documents(path) == [("x", ["One.", "Two."])]


def test_text_copied_from_a_pdf_or_a_terminal(tmp_path):
    path = write(tmp_path / "a.txt", "The ofﬁcer’s \x1b[32mhy\xadphen\x1b[0m")
    assert documents(path) == [("a.txt", ["The officer’s hyphen"])]
