"""Workbooks and Parquet give what the same table gives as CSV."""

import datetime
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from plsi.corpus import Corpus
from plsi.errors import InputError
from tests.corpus.trees import write
from tests.processes import run

DAYS = [datetime.date(2024, 1, 31), datetime.date(2024, 2, 1), datetime.date(2024, 3, 5)]
TEXTS = ["Owls hunt mice at night.", "Foxes dig deep dens.", "Bees make honey all day."]
FRAME = pd.DataFrame({"id": [7, 8, 9], "day": DAYS, "review": TEXTS})


def read(path, **options):
    return [(one.id, *one.paragraphs) for one in Corpus(path, **options).documents()]


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_workbook(tmp_path, name):
    FRAME.to_excel(tmp_path / name, index=False, startrow=2, startcol=1)
    assert read(tmp_path / name) == list(zip("789", TEXTS, strict=True))
    assert Corpus(tmp_path / name).columns() == FRAME.to_dict("list")


def test_one_of_several_sheets(tmp_path):
    def save(sheets):
        with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)
        return tmp_path / "a.xlsx"

    notes = pd.DataFrame({"About": ["Exported in May."]})
    assert Corpus(save({"Notes": notes, "May": FRAME})).report()["left_out"] == {"other sheets": 1}
    with pytest.raises(InputError, match=r"has the sheets 'May', 'June'; choose one \(--sheet\)"):
        read(save({"May": FRAME, "June": FRAME[1:]}))
    assert read(tmp_path / "a.xlsx", sheet="June")[0] == ("8", TEXTS[1])


def test_a_file_of_another_program_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.docx: is a word processor's document; save it as plain text"):
        Corpus(write(tmp_path / "a.docx", b"PK\x03\x04"))
    with pytest.raises(InputError, match=r"a\.xlsx: is damaged"):
        Corpus(write(tmp_path / "a.xlsx", b"PK\x03\x04"))


def test_a_folder_of_parts_is_one_table(tmp_path):
    frame = FRAME.assign(shop=["a b", "a b", "c"])
    frame.assign(note=["", "", "Too short"]).to_parquet(tmp_path, partition_cols=["shop"])
    write(tmp_path / "_SUCCESS", "")
    assert read(tmp_path) == list(zip("789", TEXTS, strict=True))
    assert Corpus(tmp_path).columns(["shop"]) == {"shop": ["a b", "a b", "c"]}


@pytest.mark.parametrize("frequency", ["D", "M", "Q", "Q-MAR", "Y", "Y-JUN", "W", "W-WED", "h"])
def test_periods_are_their_beginnings(tmp_path, frequency):
    periods = pd.to_datetime(pd.Series([*DAYS[:2], None])).dt.to_period(frequency)
    FRAME.assign(day=periods).to_parquet(tmp_path / "a.parquet")
    assert Corpus(tmp_path / "a.parquet").columns()["day"] == [*periods.dt.start_time[:2], None]


def test_times_and_bytes_are_read_before_pandas_is_imported(tmp_path):
    late = pa.array([1706740200_000000001], pa.timestamp("ns", "Europe/Berlin"))
    month = pa.Table.from_pandas(pd.DataFrame({"month": [pd.Period("2024-03")]}))
    table = month.append_column("at", late).append_column("text", pa.array(["Café".encode()]))
    pq.write_table(table.append_column("image", pa.array([b"\xff"])), tmp_path / "a.parquet")
    script = f"""
from plsi.corpus import Corpus
print(*(cells[0] for cells in Corpus({str(tmp_path)!r}).columns().values()), sep="|")
"""
    result = run(sys.executable, "-X", "utf8", "-c", script)
    assert result.stdout == "2024-03-01 00:00:00|2024-01-31 23:30:00+01:00|Café\n", result.stderr
