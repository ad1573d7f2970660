"""Texts in the rows of tables, frames and dicts."""

import csv
import io
import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import Corpus
from plsi.errors import InputError, PlsiWarning
from tests.corpus.trees import write

TEXTS = ["Owls hunt mice, at night.", 'Foxes dig "deep" dens.', "Bees make honey all day."]
CSV = (
    'stars,review\n5,"Owls hunt mice, at night."\n3,"Foxes dig ""deep"" dens."\n4,Bees make honey all day.\n'
)
COLUMNS = {"stars": [5, 1, 3], "review": [TEXTS[0], None, TEXTS[1]]}


def texts(corpus, **options):
    return [" ".join(one.paragraphs) for one in Corpus(corpus, **options).documents()]


def lines(pattern, header=""):
    return header + "".join(pattern.format(text=text, n=n) + "\n" for n, text in enumerate(TEXTS))


SAME = {
    "clean": CSV,
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "a title and blank lines": "Reviews of May,\n,\n" + CSV.replace("\n3", "\n\n \n3"),
    "notes above": "# Source: a shop\n# Date: May 3, 2020\nReviews\n\n" + CSV,
    "two header rows": lines("{n};{n};{text}", "Rating;;Answer\nfood;price;review\n"),
    "one column with commas": lines("{text}", "Review\n"),
    "a named series": pd.Series(TEXTS, name="review").to_csv(),
    "a hint": lines("{n};{text}", "sep=;\nn;TEXT\n"),
    "bare quotes between tabs": lines("{n}\t{text}", "n\tWhat did you see on the walk?\n"),
    "no header": lines("{n}|{text}"),
    "no header, and labels": lines("good\t{text}"),
    "one column, unquoted": lines("{text}", "Text\n"),
    "one column, no header": lines("{text}"),
    "a series from pandas": pd.Series(TEXTS).to_csv(),
    "titles too": lines("Nice;{text}", "title;body\n"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_as_people_save_it(name, tmp_path):
    assert texts(write(tmp_path / "a.csv", SAME[name].encode())) == TEXTS


@given(st.lists(st.text('ab ,;"\t\n|#'), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes(tmp_path, cells, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text", "n"), *((7, cell, 1) for cell in cells)])
    assert texts(write(tmp_path / "a.csv", file.getvalue().encode())) == [" ".join(c.split()) for c in cells]


def test_a_quotation_that_spans_rows_of_a_tsv(tmp_path):
    rows = ['"Stay here.', "Do not move.", 'I mean it."', '"Why', "No reason."]
    path = write(tmp_path / "a.tsv", "".join(f"{at}\t{row}\n" for at, row in enumerate(rows)))
    with pytest.raises(InputError, match=r"line 1: a quote here and one on line 3 .* --quoting none"):
        texts(path)
    assert texts(path, quoting="none") == rows
    assert texts(path, quoting="standard")[1:] == rows[3:]


def test_a_row_keeps_its_id_place_and_columns(tmp_path):
    write(tmp_path / "a.csv", "ID,text,stars\nx,One.,5\n,,1\nz," + "Long. " * 30_000 + "\n")
    write(tmp_path / "b.jsonl", '{"text": NaN, "stars": 2}\n')
    assert [(*one[:3], bool(one.paragraphs)) for one in Corpus(tmp_path).documents()] == [
        ("x", 0, {"ID": "x", "stars": "5"}, True),
        ("a.csv:2", 1, {"ID": "", "stars": "1"}, False),
        ("z", 2, {"ID": "z", "stars": ""}, True),
        ("b.jsonl:1", 3, {"stars": 2}, False),
    ]


@pytest.mark.parametrize(
    ("content", "field", "message"),
    [
        (lines("{text}\t{text}", "question\tanswer\n"), None, "'question', 'answer': choose one"),
        (CSV, "body", "no column 'body'; it has 'stars', 'review'"),
        (CSV + "2,Bats fly, too.\n", None, "line 5: 3 cells in a table of 2 columns"),
        ("n,review\n1,Bats fly, dive, and sleep.\n2,Owls hunt, at night.\n", None, "line 2: 4 cells"),
        ("owl,hunt,mouse\nfox,dig,den\n", None, "no table of texts or of triples"),
    ],
    ids=["two texts", "no such", "ragged", "never quoted", "subject first"],
)
def test_a_table_in_doubt_is_refused(content, field, message, tmp_path):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        texts(write(tmp_path / "a.csv", content), field=field)


def test_other_cases_need_a_header_or_the_format(tmp_path):
    path = write(tmp_path / "a.tsv", "nukkua\tade\tsohva\nasua\tine\ttalo\n")
    assert len(list(plsi.triples(path, input_format="triples"))) == 2


def test_data_beside_texts_is_read_if_it_names_its_texts(tmp_path):
    files = {"a.txt": "One.", "b.json": '{\n"text": "Two."\n}', "c.csv": "text\nThree.", "d.csv": CSV}
    for name, content in (files | {"e.json": '{"about": "This is the corpus."}'}).items():
        write(tmp_path / name, content)
    with pytest.warns(PlsiWarning, match="left out 2 of 5"):
        assert texts(tmp_path) == ["One.", "Two.", "Three."]


def test_a_folder_of_tables(tmp_path):
    for name, content in {"a.csv": CSV, "labels.csv": "n,label,split\n1,good,test\n", "b.json": "{}"}.items():
        write(tmp_path / name, content)
    with pytest.warns(PlsiWarning, match="left out 2 of 3"):
        assert texts(tmp_path) == TEXTS


def test_a_text_a_line(tmp_path):
    found = Corpus(write(tmp_path / "a.txt", "owls hunt\n\nfoxes dig\n\n"), input_format="lines").documents()
    assert [(one.id, one.paragraphs) for one in found] == [
        ("a.txt:1", ["owls hunt"]),
        ("a.txt:2", []),
        ("a.txt:3", ["foxes dig"]),
    ]


@pytest.mark.parametrize("field", [None, "Review"])
@pytest.mark.parametrize("kind", ["pandas", "nullable", "polars", "dict", "records", "parquet", "json"])
def test_frames_and_their_like(kind, field, tmp_path):
    frame = pd.DataFrame(COLUMNS)
    frame.to_parquet(tmp_path / "a.parquet")
    corpus = {
        "pandas": frame,
        "nullable": frame.convert_dtypes(),
        "polars": pl.DataFrame(COLUMNS),
        "dict": COLUMNS,
        "records": frame.to_dict("records"),
        "parquet": tmp_path / "a.parquet",
        "json": write(tmp_path / "a.json", frame.to_json(orient="records")),
    }[kind]
    assert [(one.columns, one.paragraphs) for one in Corpus(corpus, field=field).documents()] == [
        ({"stars": 5}, [TEXTS[0]]),
        ({"stars": 1}, []),
        ({"stars": 3}, [TEXTS[1]]),
    ]


def test_ids_of_objects():
    def ids(corpus):
        return [one.id for one in Corpus(corpus).documents()]

    frame = pd.DataFrame(COLUMNS)
    assert ids(frame) == ids(pl.DataFrame(COLUMNS)) == ["0", "1", "2"]
    assert ids(frame[frame.stars > 1]) == ids(frame.review.dropna()) == ["0", "2"]
    assert ids(frame.assign(id=list("abc"))) == ids(dict(zip("abc", TEXTS, strict=True))) == list("abc")


def test_missing_texts_keep_their_place():
    for corpus in [None, TEXTS[0], float("nan"), pd.NA], pd.Series([None, TEXTS[0], None, None]):
        assert texts(corpus) == ["", TEXTS[0], "", ""]
    with pytest.raises(InputError, match="the column 'stars' holds int values"):
        texts(COLUMNS, field="stars")


def test_a_record_that_is_a_web_page(tmp_path):
    record = {"text": "<p>Call <code>feed(owl)</code>.</p><pre>x = 1</pre>"}
    assert texts(write(tmp_path / "a.jsonl", json.dumps(record))) == ["Call feed."]


@pytest.mark.parametrize("depth", [1, 2])
def test_records_that_a_service_has_wrapped(depth, tmp_path):
    reply = [{"id": n, "body": text} for n, text in enumerate(TEXTS)]
    for _ in range(depth):
        reply = {"about": "The notes of last week", "data": reply}
    path = write(tmp_path / "a.json", json.dumps(reply))
    with pytest.raises(InputError, match=r"holds 3 more.* among 'id', 'body'.* among 'about', 'data'"):
        texts(path)
    assert texts(path, field="body") == TEXTS
    assert texts(path, field="about") == ["The notes of last week"]


def test_a_channel_called_text_is_not_taken_for_a_header(tmp_path):
    rows = zip(["text", "chat", "mail"] * 5, [f"Order {n} has not come yet." for n in range(15)], strict=True)
    path = write(tmp_path / "a.csv", "".join(f"{channel},{message}\n" for channel, message in rows))
    with pytest.raises(InputError, match="may be a header or the first row"):
        texts(path)
    assert texts(path, header_rows=0) == [f"Order {n} has not come yet." for n in range(15)]


def test_a_list_of_bare_values_beside_the_texts_is_passed_over(tmp_path):
    write(tmp_path / "a.txt", TEXTS[0])
    write(tmp_path / "tags.json", json.dumps(["red", "green"]))
    assert texts(tmp_path) == TEXTS[:1]


@pytest.mark.parametrize(("field", "expected"), [("about", ["The notes of last week"]), ("body", TEXTS)])
def test_wrapped_records_in_a_folder_are_read_by_the_given_field(field, expected, tmp_path):
    reply = {"about": "The notes of last week", "data": [{"body": text} for text in TEXTS]}
    write(tmp_path / "a.jsonl", json.dumps({field: "One more note."}))
    write(tmp_path / "b.json", json.dumps(reply))
    assert texts(tmp_path, field=field) == ["One more note.", *expected]
