import csv
import json
import shutil
import subprocess
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import plsi
from plsi.errors import InputError
from plsi.topics.report.workbook import write_workbook
from tests.topics import toy

NOTES = ["=1+1", "@SUM(A1)", "-5", "007", "two\nlines", 'a "quote", a\ttab', "_x0041_ \x1b[0m <b>&amp;", ""]
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "tsv": lambda path: pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False),
    "xlsx": lambda path: pd.read_excel(path, engine="calamine", dtype=str, keep_default_na=False),
    "parquet": lambda path: pd.read_parquet(path).fillna({"topic_name": "", "note": ""}),
}


@pytest.fixture(scope="module")
def noted(rows, tmp_path_factory):
    rows = [
        row | {"note": NOTES[at % len(NOTES)], "topic": "mine", "stars": at % 5}
        for at, row in enumerate(rows)
    ]
    path = toy.write(tmp_path_factory.mktemp("noted") / "noted.csv", rows)
    return rows, plsi.Topics.build(path, 4, field="text", by=["date", "theme"], subtopics=True)


@pytest.mark.parametrize("suffix", READERS)
def test_the_inputs_rows_come_first_and_text_stays_text(noted, tmp_path, suffix):
    rows, topics = noted
    topics.write_table(tmp_path / f"t.{suffix}")
    table = READERS[suffix](tmp_path / f"t.{suffix}")
    theirs = ["id", "theme", "date", "text", "note", "topic (input)", "stars"]
    ours = ["topic_name", "subtopic", "confidence", "position", "words", "topic", "topic 0"]
    assert list(table)[:14] == theirs + ours
    assert list(table.text) == [row["text"] for row in rows]
    assert list(table.note[:8]) == (["'=1+1", "'@SUM(A1)", *NOTES[2:]] if suffix.endswith("sv") else NOTES)
    assert list(table.topic_name) == list(topics.assign().name)
    assert list(table.confidence.astype(float)) == pytest.approx(list(topics.assign().confidence), abs=1e-4)
    assert list(table["topic 3"].astype(float)) == pytest.approx(topics.mixtures[:, 3], abs=1e-4)


def test_a_workbook_has_numbers_no_formulas_and_the_reports(noted, tmp_path):
    _, topics = noted
    topics.write_table(tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert book.sheetnames == ["Documents", "Topics", "Subtopics", "Trends", "Differences"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n", "inlineStr"}
    assert [book["Documents"][place].value for place in ("E2", "E5", "G5")] == ["=1+1", "007", 3]
    assert list(pd.read_excel(tmp_path / "t.xlsx", "Trends", engine="openpyxl").direction) == list(
        topics.trends().direction
    )


def test_a_typed_input_keeps_its_types(topics, rows, tmp_path):
    records = [row | {"zip": "12345", "user": {"name": "Zoë", "new": True}} for row in rows[:3]]
    topics.apply(records, field="text").write_table(tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    first = {heading.value: cell.value for heading, cell in book["Documents"].iter_cols(max_row=2)}
    assert (first["zip"], json.loads(first["user"])) == ("12345", records[0]["user"])
    assert book["Topics"]["C2"].number_format == "0.0%"


def test_ids_that_can_call_nothing_are_written_as_they_are(topics, rows, tmp_path):
    ids = ["@ann", "-Xy1aB", "-17", "@SUM(A1)", "-2+3"]
    records = [row | {"id": one} for row, one in zip(rows, ids, strict=False)]
    topics.apply(records, field="text").write_table(tmp_path / "t.csv")
    assert list(READERS["csv"](tmp_path / "t.csv").id) == [*ids[:3], "'@SUM(A1)", "'-2+3"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_shows_what_was_written(tmp_path):
    days = [date(2024, 2, 29), datetime(2024, 3, 1, 12, 30), *[None] * 6]
    with open(tmp_path / "t.xlsx", "wb") as file:
        write_workbook(file, {"Sheet": {"note": NOTES, "day": days, "n": [2**60, 1.5, *range(6)]}})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "csv", "t.xlsx"], cwd=tmp_path, check=True
    )
    with open(tmp_path / "t.csv", newline="") as file:
        notes, shown_days, numbers = zip(*csv.reader(file), strict=True)
    assert list(notes[1:]) == NOTES
    assert (shown_days[1:3], numbers[1:3]) == (("2024-02-29", "2024-03-01 12:30:00"), (str(2**60), "1.5"))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(max_codepoint=0x2FFF), min_size=1), min_size=1))
def test_any_text_comes_back_from_a_workbook(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    with open(path, "wb") as file:
        write_workbook(file, {"Sheet": {"text": ["first", *texts]}})
    assert [
        text for (text,) in CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()[2:]
    ] == texts


def test_a_table_that_would_be_wrong_is_refused(topics, rows, tmp_path):
    long = topics.apply([row | {"note": "x" * 40_000} for row in rows[:3]], field="text")
    with pytest.raises(InputError, match="the 'note' of row 1 is longer than a cell's"):
        long.write_table(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=r"written as \.csv"):
        topics.write_table(tmp_path / "t.ods")
    applied = topics.apply(toy.write(tmp_path / "new.csv", rows))
    with pytest.raises(InputError, match="is also an input"):
        applied.write_table(tmp_path / "new.csv", force=True)
    toy.write(tmp_path / "new.csv", rows[::-1])  # The table has the rows as they were read.
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]
    applied.write_table(tmp_path / "t.csv")
    assert list(pd.read_csv(tmp_path / "t.csv").theme) == [row["theme"] for row in rows]
