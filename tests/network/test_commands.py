import io
import json
import re
from importlib.util import find_spec

import numpy as np
import pytest
from scipy import sparse

import plsi
from plsi.page.packing import unpacked_values
from tests.network import toy


def table(result):
    return [line.split("\t") for line in result.out.splitlines()]


def test_network_takes_its_options(cli, corpus_file, tmp_path):
    options = [
        "--nodes",
        20,
        "--pos",
        "noun,adj",
        "--window",
        9,
        "--cutoff",
        1,
        "--weights",
        "sim",
        "--links",
        "all",
    ]
    result = cli("network", corpus_file, "-o", tmp_path / "n.plsi", *options, "--gain", "raw", "--json")
    expected = plsi.Network.build(
        corpus_file, nodes=20, pos=["NOUN", "ADJ"], window=9, cutoff=1, weights="sim", links=None, gain=None
    )
    assert json.loads(result.out)["parameters"] == expected.meta["parameters"]
    assert table(cli("similar", tmp_path / "n.plsi", "ships"))[0][1] == expected.similar("ship")[0][0]
    refused = cli("context", tmp_path / "n.plsi", "The ship sailed.")
    assert (refused.status, refused.out) == (1, "")
    assert "diverges" in refused.err
    assert cli("context", tmp_path / "n.plsi", "The ship sailed.", "--gain", 0.3).status == 0


def test_a_lone_word_is_taken_for_a_file_and_the_error_says_how_to_ask(cli, network, network_file):
    assert "say 'ship '" in cli("context", network_file, "ship").err
    assert table(cli("context", network_file, "ship "))[0][1] == network.context("ship")[0][0]


def test_a_page_opens_on_the_prose_of_a_web_page(cli, network_file, tmp_path):
    (tmp_path / "a.html").write_text('<!doctype html><p class="doctor">The <b>ship</b> sailed.</p>')
    assert cli("view", network_file, "--text", tmp_path / "a.html", "-o", tmp_path / "n.html").status == 0
    packed = re.search(rb'id="part-main">([^<]*)<', (tmp_path / "n.html").read_bytes())[1]
    assert unpacked_values(packed)["text"] == "The ship sailed."


def test_network_never_writes_over_its_word_list(cli, corpus_file, tmp_path):
    (words := tmp_path / "words.txt").write_text("ship\n")
    assert "also an input" in cli("network", corpus_file, "--words", words, "-o", words).err
    assert words.read_text() == "ship\n"


def test_network_from_a_matrix(cli, tmp_path):
    sparse.save_npz(tmp_path / "links.npz", sparse.csr_array(np.array([[0, 2.0], [1, 0]])))
    (tmp_path / "labels.txt").write_text("tea\n=cup\n")
    cli("network", tmp_path / "links.npz", "--labels", tmp_path / "labels.txt", "-o", tmp_path / "n.plsi")
    assert table(cli("context", tmp_path / "n.plsi", "Some tea.", "--absent"))[0][1] == "'=cup"


def test_context_of_files_records_and_standard_input(cli, network, network_file, tmp_path, monkeypatch):
    text = "The nurses examined\r\nthe pale patients."
    (tmp_path / "a.txt").write_bytes(("\ufeff" + text).encode())
    (tmp_path / "b.jsonl").write_text(
        json.dumps({"id": "x", "text": text}) + '\n{"id": "y", "text": "Goats!"}\n'
    )
    found = json.loads(cli("context", network_file, tmp_path, "-n", 4, "--json").out)
    assert [one["text"] for one in found] == [str(tmp_path / "a.txt"), "x", "y"]
    expected = network.context(["nurse", "examine", "pale", "patient"], 4)
    assert [[tuple(row.values()) for row in one["words"]] for one in found[:2]] == [expected, expected]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert [row[1] for row in table(cli("context", network_file, "-n", 4))] == [word for word, _ in expected]


def test_context_of_parsed_documents(cli, network, network_file, tmp_path):
    documents = [toy.about("sea", 4000), toy.about("farm", 2)]
    found = json.loads(
        cli("context", network_file, toy.write(tmp_path / "a.conllu", documents), "--json").out
    )
    assert [one["text"] for one in found] == ["d0", "d1"]
    for one, sentences in zip(found, documents, strict=True):
        assert [tuple(row.values()) for row in one["words"]] == network.context(toy.lemmas(sentences))


def test_context_says_why(cli, network_file):
    rows = table(cli("context", network_file, "Two goats and a zebra.", "--absent", "--why", "-n", 3))
    assert {row[1] for row in rows} < toy.WORDS["farm"] - {"goat"}
    assert [row[3] for row in rows] == ["goat 1"] * 3


@pytest.mark.parametrize("view", [[], ["--trace"], ["--cohesion"]])
def test_a_text_without_words_is_named_and_stops_no_other(cli, network_file, tmp_path, view):
    for name, text in {"a.txt": "", "b.txt": "A zebra.", "c.txt": "The ship sailed."}.items():
        (tmp_path / name).write_text(text)
    result = cli("context", network_file, tmp_path, *view)
    assert result.status == 1
    assert result.err.splitlines()[:-1] == [
        f"plsi: {tmp_path / 'a.txt'}: the text is empty",
        f"plsi: {tmp_path / 'b.txt'}: the text has no word that the network knows",
    ]
    assert {row[0] for row in table(result)} == {str(tmp_path / "c.txt")}


def test_trace_and_cohesion(cli, network_file, tmp_path):
    (steps,) = json.loads(cli("context", network_file, "The ships sailed.", "--trace", "--json").out)
    assert [(step["position"], step["word"]) for step in steps["trace"]] == [(4, "ship"), (10, "sail")]
    assert list(steps["trace"][0]["active"]) == ["ship"]
    first = toy.raw(toy.about("sea", 30))
    (tmp_path / "a.txt").write_text(f"{first} {toy.raw(toy.about('farm', 30))}")
    (change,) = [
        row for row in table(cli("context", network_file, tmp_path / "a.txt", "--cohesion")) if row[3]
    ]
    assert abs(int(change[1]) - len(first)) < 40


def test_a_missing_file_is_not_taken_for_a_text(cli, network_file):
    assert "ship.txt: no such file" in cli("context", network_file, "ship.txt").err


def test_parsing_needs_a_language(cli, network_file):
    assert "does not record its language" in cli("context", network_file, "The ship sailed.", "--parse").err


def test_raw_text_through_a_real_parser(cli, need, tmp_path):
    need(find_spec("spacy") and find_spec("en_core_web_sm"), "spaCy and en_core_web_sm")
    texts = ["The nurse carried a child to the doctor.", "A sailor dropped the anchor of the ship."]
    network = plsi.Network.build(texts, parser="spacy", n_processes=1)
    assert network.meta["corpus"]["parser"] == "spacy"
    network.save(tmp_path / "n.plsi")
    text = "The children were carried by nurses."
    assert table(cli("context", tmp_path / "n.plsi", text))[0][1] == "carry"
    parsed = table(cli("context", tmp_path / "n.plsi", text, "--parse", "--threads", 1, "-n", 3))
    assert {row[1] for row in parsed} == {"child", "carry", "nurse"}


def test_network_logs_and_summarises(cli, network, corpus_file, tmp_path):
    output, summary = tmp_path / "n.plsi", tmp_path / "summary.json"
    result = cli("network", corpus_file, "-o", output, "--log", "--summary", summary)
    assert "build: done in" in result.err
    written = json.loads(summary.read_text())
    assert (written["status"], written["result"]["links"]) == ("done", network.n_links)
    assert cli("network", corpus_file, "-o", output, "--window", 1, "--summary", summary).status == 1
    assert "window must be" in json.loads(summary.read_text())["error"]
    (words := tmp_path / "words.txt").write_text("ship\n")
    assert (
        "also an input" in cli("network", corpus_file, "-o", output, "--words", words, "--summary", words).err
    )
    assert words.read_text() == "ship\n"


def test_options_may_stand_anywhere(cli, network_file):
    texts = "The ship sailed.", "Two goats."
    expected = cli("context", network_file, *texts, "--absent")
    assert expected.status == 0
    assert cli("context", network_file, "--absent", *texts).out == expected.out
    assert cli("context", network_file, texts[0], "--absent", texts[1]).out == expected.out
    assert "unrecognized arguments: --absence" in cli("context", network_file, "--absence", *texts).err
