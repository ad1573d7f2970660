import csv
import json
import sys

import numpy as np
import pandas as pd
import pytest

import plsi
from plsi.errors import InputError
from plsi.topics.fit.seeds import read_seeds
from tests.topics import toy


def test_from_a_table_to_topics_tables_and_back(cli, table, topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("topics", table, *"-o t.plsi --table m.csv --by Date --by theme --shares s.tsv".split())
    assert result.out.startswith(f"{topics}\n\nBy Date (month)")
    assert f"\n  rising   [3] {topics.names[3]}: from 0.0% to " in result.out
    assert f"\n  food has more of [0] {topics.names[0]}: " in result.out
    assert (
        "300 documents, 44 words and terms; 2 without a counted word; 2 without a topic; 1 repeated"
        in result.err
    )
    written = pd.read_csv("m.csv", index_col="position", dtype={"topic": "Int64"})
    frame = topics.to_frame()
    pd.testing.assert_frame_equal(written[list(frame)], frame, check_dtype=False, atol=1e-4)
    shares = pd.read_csv("s.tsv", sep="\t")
    assert list(shares.group) == ["2024-01", "2024-02", "2024-03", "2024-04", *toy.THEMES]
    np.testing.assert_allclose(shares.iloc[4:, 3:], topics.shares_by("theme").shares, atol=1e-4)

    (tmp_path / "names.tsv").write_text("topic\tname\tshare\n2\tMoney, mostly\t0.2\n3\t\t0.1\n")
    described = json.loads(cli("topics", *"t.plsi --names names.tsv --json -o named.plsi".split()).out)
    assert [one["name"] for one in described["topics"]] == [
        *topics.names[:2],
        "Money, mostly",
        topics.names[3],
    ]
    assert described["by"]["Date"]["period"] == "month"
    assert described["topics"][1]["documents"] == list(map(list, topics.top_documents(1)))

    toy.write(tmp_path / "new.csv", [{"id": '=HYPERLINK("x", 1)', "text": "A refund to my credit card."}])
    assert cli("topics", *"new.csv --apply named.plsi --table m.csv".split()).status == 0
    (row,) = pd.read_csv("m.csv").to_dict("records")
    assert (row["id"], row["words"], row["topic"]) == ('\'=HYPERLINK("x", 1)', 2, 2)
    assert row["topic 2: Money, mostly"] > 0.9

    assert cli("topics", table, *"new.csv --init named.plsi -o more.plsi".split()).status == 0
    assert (len(plsi.load("more.plsi").ids), plsi.load("more.plsi").names[2]) == (301, "Money, mostly")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# mine\r\nBill: refund, credit card\r\n\r\nTrip : taxi bus\r\n"),
        ("a.csv", 'Topic,Words\nBill,"refund, credit card"\nTrip,"taxi, bus"\n'),
        ("a.csv", "\ufeffMine\nword;topic\nrefund;Bill\ntaxi;Trip\ncredit card;BILL\nbus;Trip\n;\n"),
        ("a.json", '{"Bill": ["refund", "credit card"], "Trip": "taxi, bus"}'),
    ],
)
def test_seeds_as_people_write_them(name, text, tmp_path):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_seeds(tmp_path / name) == {"Bill": ["refund", "credit card"], "Trip": ["taxi", "bus"]}


def test_seeds_without_names(cli, table, tmp_path):
    (tmp_path / "seeds.txt").write_text("taxi bus\n")
    assert " taxi: " in cli("topics", table, "-k", 4, "--seeds", tmp_path / "seeds.txt").out.split("\n")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv --by day", "a.csv, row 1: the day '03/04/2024' may be 3 April 2024 or 4 March 2024"),
        ("a.csv --table a.csv", "a.csv: is also an input"),
        ("a.csv --table mine.csv", "mine.csv: exists, and is not a table, page or export as plsi wrote it"),
        ("a.csv -o mine.csv", "mine.csv: exists, and is not a file saved by plsi"),
        ("a.csv --init t.plsi -o t.plsi", "t.plsi: is also an input"),
        ("a.csv --init t.plsi -k 9", "keeps the 4 topics"),
        ("a.csv --apply t.plsi -k 9", "--apply keeps the topics as they are"),
        ("a.csv t.plsi", "t.plsi: is no corpus"),
        ("t.plsi --names mine.csv", "mine.csv, line 2: there is no topic 7"),
        ("a.csv --seeds seeds.txt", "seeds.txt, line 2: no words follow 'Trip'"),
        ("a.csv --shares s.csv", "name a column (--by)"),
    ],
)
def test_a_mistake_is_one_line_and_nothing_is_lost(
    cli, rows, topics, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    toy.write(tmp_path / "a.csv", [row | {"day": "03/04/2024"} for row in rows])
    (tmp_path / "mine.csv").write_text("topic,name\n7,x\n")
    (tmp_path / "seeds.txt").write_text("Bill: refund\nTrip:\n")
    topics.save("t.plsi")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("topics", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_saved_topics_can_be_stripped_of_their_excerpts(cli, topics, tmp_path):
    topics.save(tmp_path / "t.plsi")
    assert topics.examples(0)[0].encode() in (tmp_path / "t.plsi").read_bytes()
    cli("topics", tmp_path / "t.plsi", "--no-examples", "-o", tmp_path / "u.plsi")
    assert plsi.load(tmp_path / "u.plsi").examples(0) == []
    assert topics.examples(0)[0].encode() not in (tmp_path / "u.plsi").read_bytes()


def test_lists_of_words_are_in_the_named_encoding(cli, table, tmp_path):
    (tmp_path / "stop.txt").write_text("café\nrefund\n", "latin-1")
    options = "--encoding", "latin-1", "--stop-words", tmp_path / "stop.txt"
    cli("topics", table, *options, "-k", 4, "-o", tmp_path / "t.plsi")
    assert "refund" not in plsi.load(tmp_path / "t.plsi").words


@pytest.mark.parametrize("text", ['{"food": ', "9" * 5000, "[" * 100_000], ids=["cut", "long", "deep"])
def test_seeds_that_are_not_json_are_refused(tmp_path, text):
    (tmp_path / "seeds.json").write_text(text)
    with pytest.raises(InputError, match=r"seeds\.json: not JSON"):
        read_seeds(tmp_path / "seeds.json")


def test_the_job_and_the_next_week_need_no_pandas(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "pandas", None)
    cli("demo", "--files", ".")
    fitted = cli("topics", *"messages.csv -k 8 --subtopics --by date -o t.plsi --table t.xlsx --json".split())
    trends = json.loads(fitted.out)["by"]["date"]["trends"]
    rising = [one["topic"] for one in trends if one["direction"] == "rising"]
    assert rising == [z for z in range(8) if "account" in dict(plsi.load("t.plsi").top_words(z, 3))]
    assert cli("view", "t.plsi", "-o", "t.html").status == 0

    printed = cli("topics", *"next-week.csv --apply t.plsi --table next.csv".split()).out
    with open("next.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    misfits = [row["text"] for row in rows if not row["topic_name"]]
    assert misfits == [row["text"] for row in rows if "locker" in row["text"]]
    assert f"\n{len(misfits)} of 154 documents" in printed
    assert sum(f"\n  {text:.100}" in printed for text in set(misfits)) == 5
    assert f"documents: locker ({len(misfits)}), pickup" in printed


def test_blanks_and_non_answers_do_not_hide_a_new_subject(cli, topics, rows, tmp_path):
    new = [f"Our {pet} was bitten by a wasp near the beehive." for pet in ("dog", "cat", "parrot")]
    texts = (
        [row["text"] for row in rows[100:140]] + new + ["", "N/A", "n/a", "-", "None", "nothing", "no"] * 6
    )
    topics.save(tmp_path / "t.plsi")
    table = toy.write(tmp_path / "next.csv", [{"id": at, "text": text} for at, text in enumerate(texts)])
    printed = cli("topics", table, "--apply", tmp_path / "t.plsi").out
    assert "\n6 of 85 documents are blank.\n39 of 85 documents" in printed
    assert "such as:\n  Our" in printed
