"""Commands say what they read, keep the user's keys, and leak nothing."""

import base64
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
import zlib

import pytest

import plsi
from plsi.corpus import Corpus
from plsi.errors import InputError
from plsi.topics.fit.seeds import expanded, read_seeds
from tests.corpus.trees import CHASE, conllu, write
from tests.processes import PLSI
from tests.topics import toy


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = list(toy.THEMES.values())
    texts = (" ".join(random.Random(n).sample(words[n % 4], 6)) + "." for n in range(80))
    return [{"id": f"r{n}", "text": text} for n, text in enumerate(texts)]


@pytest.mark.parametrize("command", ["topics -k 4", "network --parser none"])
def test_what_was_read_is_said_and_saved(cli, rows, tmp_path, command):
    toy.write(tmp_path / "a.csv", [*rows, {"id": "", "text": ""}])
    result = cli(*command.split(), "a.csv", "-o", "out.plsi", "--summary", "s.json", "--lang", "en")
    line = "read 81 documents in 1 file, column 'text', language en, parser none"
    line += "; left out: rows with no text (1)"
    assert result.err.splitlines().count(f"a.csv: {line}") == 1
    report = json.loads((tmp_path / "s.json").read_text())["read"]
    assert (report["documents"], report["columns"], report["line"]) == (81, ["text"], line)
    assert plsi.load("out.plsi").meta["corpus"]["read"] == report


def test_parsed_text_is_counted_too(cli, tmp_path):
    write(tmp_path / "a.conllu", "".join(f"# newdoc id = {n}\n{conllu(CHASE)}" for n in range(3)))
    write(tmp_path / "notes.docx", "")
    assert "read 3 documents in 1 file" in (line := cli("triples", tmp_path).err.splitlines()[-1])
    assert line.endswith("left out: files of other types (1)")


def test_escape_codes_stay_text(cli, rows, tmp_path):
    toy.write(tmp_path / "a.csv", [row | {"via\x1b[1m": "\x1b]0;x\x07\x9b31m"} for row in rows])
    for options in ["--by", "via\x1b[1m"], ["--by", "via\x1b[1m", "--json"], ["--field", "other"]:
        result = cli("topics", "a.csv", "-k", 4, *options)
        assert "1b[1m" in result.out + result.err
        assert not {"\x1b", "\x07", "\x9b"} & set(result.out + result.err)


def test_files_of_one_name_get_different_ids(tmp_path):
    files = [write(tmp_path / year / "0.txt", "Owls hunt.") for year in ("2023", "2024")]
    for corpus in files, [file.parent for file in files], tmp_path:
        assert [one.id for one in Corpus(corpus).documents()] == ["2023/0.txt", "2024/0.txt"]


def test_own_outputs_in_the_folder_are_passed_over(cli, rows, tmp_path):
    toy.write(tmp_path / "a.csv", rows)
    assert cli(*"topics a.csv -k 4 -o .t.plsi --table t.csv --summary s.json".split()).status == 0
    assert cli(*"view .t.plsi -o t.html".split()).status == 0
    write(tmp_path / "copy.html", (tmp_path / "t.html").read_bytes())
    write(tmp_path / "copy.csv", (tmp_path / "t.csv").read_bytes() + b"\n")
    assert Corpus(".").files == ["./a.csv"]


def test_seeds_with_patterns_or_in_columns(cli, rows, tmp_path):
    seeds = read_seeds(write(tmp_path / "s.txt", "bill: pay*, fee, zebra*\n"))
    assert expanded(seeds, ["Payment", "pay", "repay"]) == {"bill": ["pay", "payment", "fee", "zebra*"]}
    toy.write(tmp_path / "a.csv", rows)
    write(tmp_path / "s.csv", "bill,trip\nrefund,taxi\nfee,bus\n")
    assert "each row may be a topic, or each column" in cli("topics", "a.csv", "--seeds", "s.csv").err
    write(tmp_path / "s.txt", "bill: refun*\n")
    assert cli("topics", "a.csv", "-k", 4, "--seeds", "s.txt").status == 0


def test_a_terminated_run_leaves_no_copy_of_its_input(tmp_path):
    command = [*PLSI, "topics", "-", "--input-format", "lines"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as job:
        job.stdin.write(b"A private text.\n" * 200_000)  # more than a pipe holds, so most has been copied
        job.terminate()
        job.wait()
    assert (job.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_a_table_on_standard_input(monkeypatch):
    def piped(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return [one.paragraphs for one in Corpus("-", lang="en").documents()]

    assert piped(b"id,text\n1,Owls hunt.\n2,Foxes dig.\n") == [["Owls hunt."], ["Foxes dig."]]
    assert piped(b"Text, they say,\nis prose, mostly.") == [["Text, they say, is prose, mostly."]]
    with pytest.raises(InputError, match="the piped input, line 2: the bytes are not UTF-8"):
        piped(b"Owls\n\xff")


def test_a_page_shows_no_private_key_or_link(cli, rows, tmp_path):
    ending = " Ring 0171/1234567 or see people.example.com/in/jo77"
    keys = ({"id": f"+1 415 555 01{n:02}", "card": f"4111 1111 1111 111{n % 2}"} for n in range(len(rows)))
    rows = [row | own | {"text": row["text"] + ending} for row, own in zip(rows, keys, strict=True)]
    toy.write(tmp_path / "a.csv", rows)
    cli(*"topics a.csv -k 4 --by card -o t.plsi".split())
    assert plsi.load("t.plsi").ids == [row["id"] for row in rows]
    cli(*"view t.plsi -o t.html".split())
    packed = re.search(r'id="part-main">([^<]*)', (tmp_path / "t.html").read_text("utf-8"))[1]
    shown = zlib.decompress(base64.b64decode(packed)).decode(errors="replace")
    assert "Ring […] or see […]" in shown
    assert not re.search("415 555|4111 1111|0171/|example|jo77", shown.replace('"example', ""))
