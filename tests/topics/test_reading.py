"""Every input document keeps its row, however it is read."""

from importlib.util import find_spec

import numpy as np
import pytest

import plsi
from tests.topics import toy

GERMAN = "Der Kellner brachte uns heute Morgen leider kein Frühstück, und das Zimmer war sehr schmutzig. " * 3


def main_themes(topics):
    themes = toy.themes_of(topics)
    return [
        themes[z] if n else None
        for z, n in zip(topics.mixtures.argmax(axis=1), topics.documents.lengths, strict=True)
    ]


def expected(rows):
    return [row["theme"] if len(row["text"]) > 20 and row["text"] != GERMAN else None for row in rows]


@pytest.mark.filterwarnings("ignore:.*looks like de")
def test_with_a_parser_that_leaves_documents_out(rows, need, tmp_path):
    need(find_spec("spacy") and find_spec("en_core_web_sm"), "spaCy and en_core_web_sm")
    rows = [row | {"id": "same"} for row in [rows[3], rows[0] | {"text": GERMAN}, *rows, rows[3]]]
    plsi.Topics.build(toy.write(tmp_path / "a.csv", rows), 4, parser="spacy").save(tmp_path / "t.plsi")
    topics = plsi.load(tmp_path / "t.plsi")
    assert main_themes(topics) == expected(rows)
    assert topics.meta["corpus"]["parser"] == "spacy"
    texts = [row["text"] for row in rows[2:9]]
    np.testing.assert_allclose(
        topics.transform(texts)[[0, 1, 2, 4]], topics.mixtures[[2, 3, 4, 6]], atol=1e-3
    )
    assert all(
        any(word in quotes[0] for word in toy.THEMES[theme])
        for theme, quotes in zip(toy.themes_of(topics), map(topics.examples, range(topics.k)), strict=True)
    )


def test_conllu_with_empty_documents(rows, tmp_path):
    rows = [rows[3], *rows, rows[3]]
    (tmp_path / "a.conllu").write_text("".join(toy.conllu(row["id"], row["text"]) for row in rows))
    topics = plsi.Topics.build(tmp_path / "a.conllu", 4)
    assert topics.ids == [row["id"] for row in rows]
    assert main_themes(topics) == expected(rows)
    assert toy.themes_of(topics)[topics.transform(["The taxis"]).argmax()] == "travel"


@pytest.mark.filterwarnings("ignore:.*the file is empty")
def test_a_folder_of_texts_and_conllu(rows, tmp_path):
    rows = sorted([*rows[:120], rows[3]], key=lambda row: row["theme"])
    names = [f"{row['theme']}/{at:03}.{'txt' if at % 3 else 'conllu'}" for at, row in enumerate(rows)]
    for name, row in zip(names, rows, strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        words = toy.conllu("", row["text"]).partition("\n")[2]
        (tmp_path / name).write_text(row["text"] if name.endswith("txt") else words)
    topics = plsi.Topics.build(tmp_path, 4, by="folder")
    assert topics.ids == names
    assert main_themes(topics) == expected(rows)
    by = topics.shares_by("folder")
    assert [toy.themes_of(topics)[z] for z in by.shares.argmax(axis=1)] == by.labels


def test_a_text_a_line(rows, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(row["text"] for row in rows))
    topics = plsi.Topics.build(tmp_path / "a.txt", 4, input_format="lines")
    assert main_themes(topics) == expected(rows)
    assert topics.ids[3] == "a.txt:4"
