"""plsi parse: nothing is parsed twice, and the folder follows the corpus."""

import gzip
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import conllu as peer
import psutil
import pytest

import plsi
from plsi.corpus import Corpus
from plsi.corpus.parsers import cache as parsing
from plsi.corpus.sources import pieces
from plsi.errors import InputError
from tests.corpus.trees import GAVE_TEXT, GAVE_TRIPLES, write

NAMES = ["Mary", "Peter", "Susan", "David"]


@pytest.fixture
def corpus(tmp_path, nlp, monkeypatch):
    """A file for each name. Pieces are tiny, so that each is a task of its own."""
    for module in pieces, parsing:
        monkeypatch.setattr(module, "PIECE_SIZE", 8)
    for name in NAMES:
        write(tmp_path / "texts" / f"{name}.txt", GAVE_TEXT.replace("John", name))
    return tmp_path / "texts"


@pytest.fixture
def parse(cli, tmp_path):
    def run(*arguments):
        result = cli("parse", *arguments, "-o", tmp_path / "parsed", "--parser", "spacy", "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def subjects(corpus, **options):
    return sorted(noun for _, case, noun in plsi.triples(corpus, **options) if case == "subj")


def test_a_rerun_parses_only_what_is_missing(corpus, parse, tmp_path, cache, monkeypatch):
    first = parse(corpus, "--processes", 2)
    assert (first["parsed"], subjects(tmp_path / "parsed")) == (4, sorted(NAMES))
    (sentence,) = peer.parse(Path(first["shards"][0]).read_text())
    assert sentence.metadata["newdoc id"] == "David.txt"
    assert Corpus(tmp_path / "parsed").description == {
        "lang": "en",
        "parser": "spacy",
        "model": "en_core_web_sm",
    }

    write(corpus / "Mary.txt", GAVE_TEXT)
    write(corpus / "new.txt", GAVE_TEXT.replace("John", "Paul"))
    (corpus / "Peter.txt").unlink()
    second = parse(corpus)
    assert (second["parsed"], second["removed"]) == (2, 2)
    expected = ["David", "John", "Paul", "Susan"]
    assert subjects(tmp_path / "parsed") == expected

    monkeypatch.setitem(sys.modules, "spacy", None)  # from here on nothing may be parsed
    assert subjects(corpus, parser="spacy") == expected
    assert subjects(tmp_path, parser="spacy") == expected  # texts with their own shards count once
    assert list(plsi.triples([GAVE_TEXT], parser="spacy")) == GAVE_TRIPLES
    shutil.rmtree(cache)
    assert parse(corpus)["shards"] == second["shards"]
    assert parse(corpus.rename(tmp_path / "moved"), "--force")["removed"] == 4
    assert subjects(tmp_path / "parsed") == expected


def test_the_report_names_the_parser_of_the_shards(corpus, parse, tmp_path):
    parse(corpus)
    assert Corpus(tmp_path / "parsed", parser="none").report()["parser"] == "spacy"


def test_a_folder_holds_one_corpus(corpus, parse, tmp_path):
    parse(corpus / "Mary.txt")
    for other in corpus / "Peter.txt", [GAVE_TEXT]:
        with pytest.raises(InputError, match=r"holds 1 shards of files that are not named.*--force"):
            plsi.corpus.parse(other, tmp_path / "parsed", parser="spacy")
    assert subjects(tmp_path / "parsed") == ["Mary"]
    assert parse(corpus / "Peter.txt", "--force")["removed"] == 1
    assert subjects(tmp_path / "parsed") == ["Peter"]


def test_a_folder_that_corpora_share_still_opens(corpus, parse, tmp_path):
    """As release 0.2.0 wrote it, with a listing for each. A file that both have counts once."""
    other = write(tmp_path / "other" / "John.txt", GAVE_TEXT).parent
    shutil.copy(corpus / "Mary.txt", other)
    plsi.corpus.parse(other, tmp_path / "second", parser="spacy")
    listing = tmp_path / "second" / ".plsi-parse" / "corpus.json"
    listing.rename(listing.with_name("0123456789.json"))
    parse(corpus)
    shutil.copytree(tmp_path / "second", tmp_path / "parsed", dirs_exist_ok=True)
    assert subjects(tmp_path / "parsed") == sorted([*NAMES, "John"])


@pytest.mark.parametrize("jobs", [(0, 1, 2), (1, 2, 3)])
def test_array_jobs_share_the_work(jobs, corpus, parse, tmp_path):
    reports = [parse(corpus, "--shard", f"{job}/3", "--processes", 1) for job in jobs]
    assert sorted(report["parsed"] for report in reports) == [1, 1, 2]
    assert subjects(tmp_path / "parsed") == sorted(NAMES)


def test_a_document_runs_on_through_its_shards(corpus, parse, tmp_path):
    path = write(tmp_path / "long.jsonl", json.dumps({"id": "saga", "text": f"{GAVE_TEXT}\n\n" * 3}))
    assert len(parse(path)["shards"]) == 3
    for source in Corpus(path, parser="spacy"), Corpus(tmp_path / "parsed"):
        assert [batch.document_ids for batch in source.batches()] == [["saga"], [], []]


def test_bad_input_keeps_the_finished_shards(corpus, cli, parse, cache, tmp_path):
    write(corpus / "Z.txt.gz", gzip.compress(GAVE_TEXT.encode())[:-12])
    result = cli("parse", corpus, "-o", tmp_path / "parsed", "--parser", "spacy", "--processes", 2)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "Z.txt.gz, after" in result.err
    with pytest.raises(InputError, match="unfinished: a run that has not ended left 4 shards"):
        subjects(tmp_path / "parsed")
    (corpus / "Z.txt.gz").unlink()
    shutil.rmtree(cache)
    assert parse(corpus)["parsed"] == 0
    assert subjects(tmp_path / "parsed") == sorted(NAMES)


def test_an_edit_and_a_failed_rerun(corpus, cli, parse, tmp_path):
    parse(corpus)
    write(corpus / "Mary.txt", GAVE_TEXT)
    write(corpus / "Z.txt", b"\xff")
    assert cli("parse", corpus, "-o", tmp_path / "parsed", "--parser", "spacy").status == 1
    assert "is unfinished" in cli("triples", tmp_path / "parsed").err
    write(corpus / "Z.txt", "Der Hund jagt die Katze, und die Kinder spielen im Garten.")  # gets no shard
    parse(corpus)
    assert subjects(tmp_path / "parsed") == ["David", "John", "Peter", "Susan"]


def test_a_part_of_an_array_is_not_the_whole(corpus, cli, parse, tmp_path):
    part = parse(corpus, "--shard", "0/2")["shards"]
    for command in "triples", "build", "network":
        result = cli(command, tmp_path / "parsed", "-o", tmp_path / "out")
        assert "parsed: is unfinished: 2 of its 4 shards are missing; run plsi parse again" in result.err
    assert len(subjects(part)) == 2
    shutil.rmtree(tmp_path / "parsed" / ".plsi-parse")
    assert len(subjects(tmp_path / "parsed")) == 2


def test_an_array_follows_a_move_without_parsing(corpus, parse, tmp_path, cache):
    parse(corpus)
    shutil.rmtree(cache / "parses")
    moved = corpus.rename(tmp_path / "moved")
    assert [parse(moved, "--shard", f"{job}/2", "--force")["parsed"] for job in (0, 1)] == [0, 0]
    assert subjects(tmp_path / "parsed") == sorted(NAMES)
    assert len(list(tmp_path.glob("parsed/*.conllu"))) == 4


def test_notes_beside_records(nlp, parse, tmp_path):
    records = write(tmp_path / "records" / "a.json", json.dumps({"text": GAVE_TEXT})).parent
    parse(records)
    write(records / "notes.txt", GAVE_TEXT.replace("John", "Mary"))
    assert parse(records)["removed"] == 0
    assert subjects(tmp_path / "parsed") == ["John", "Mary"]


def test_a_folder_without_listings_opens_and_is_kept_up(corpus, parse, tmp_path):
    """As release 0.1.0 wrote it."""
    write(corpus / "Paul.txt", GAVE_TEXT.replace("John", "Paul"))
    parse(corpus)
    shutil.rmtree(tmp_path / "parsed" / ".plsi-parse")
    assert subjects(tmp_path / "parsed") == sorted([*NAMES, "Paul"])
    write(corpus / "Mary.txt", GAVE_TEXT)
    assert parse(corpus)["removed"] == 1
    assert subjects(tmp_path / "parsed") == ["David", "John", "Paul", "Peter", "Susan"]


def test_shards_may_be_compressed(corpus, parse, tmp_path):
    for shard in map(Path, parse(corpus)["shards"]):
        write(Path(f"{shard}.gz"), gzip.compress(shard.read_bytes()))
        shard.unlink()
    assert subjects(tmp_path / "parsed") == sorted(NAMES)
    write(corpus / "Mary.txt", GAVE_TEXT)
    assert parse(corpus)["removed"] == 1
    assert subjects(tmp_path / "parsed") == ["David", "John", "Peter", "Susan"]


def test_mistakes_in_the_options(tmp_path, cli):
    text = write(tmp_path / "a.txt", GAVE_TEXT)
    assert "from 0 to 3" in cli("parse", text, "-o", tmp_path / "out", "--shard", "4/3").err
    assert "expected I/N" in cli("parse", text, "-o", tmp_path / "out", "--shard", "4").err
    assert "is a file" in cli("parse", text, "-o", write(tmp_path / "b", "")).err
    assert "is parsed already" in cli("parse", write(tmp_path / "a.conllu", ""), "-o", tmp_path / "out").err


def test_a_killed_run_resumes_and_leaves_no_process(nlp, parse, tmp_path):
    for number in range(6):
        write(tmp_path / "texts" / f"{number}.txt", f"{GAVE_TEXT}\n\n" * (900 + number))
    command = [
        "parse",
        tmp_path / "texts",
        "-o",
        tmp_path / "parsed",
        "--parser",
        "spacy",
        "--processes",
        "2",
    ]
    with subprocess.Popen([sys.executable, "-m", "plsi", *command]) as process:
        while not any(tmp_path.glob("parsed/*.conllu")) and process.poll() is None:
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children()
        process.kill()
    _, alive = psutil.wait_procs(workers, timeout=2)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    assert 0 < parse(tmp_path / "texts")["parsed"] < 6
    assert list(plsi.triples(tmp_path / "parsed")) == GAVE_TRIPLES * sum(range(900, 906))
