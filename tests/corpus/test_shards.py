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
from plsi.corpus.sources import paragraphs
from plsi.errors import PlsiWarning
from tests.corpus.trees import GAVE_TEXT, GAVE_TRIPLES, write

NAMES = ["Mary", "Peter", "Susan", "David"]


@pytest.fixture
def corpus(tmp_path, nlp, monkeypatch):
    """A file for each name. Pieces are tiny, so that each is a task of its own."""
    for module in paragraphs, parsing:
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
    assert parse(corpus.rename(tmp_path / "moved"))["removed"] == 4
    assert subjects(tmp_path / "parsed") == expected


def test_shards_of_other_files_are_kept(corpus, parse, tmp_path):
    parse(corpus / "Mary.txt")
    own = write(tmp_path / "parsed" / "own.conllu", "")
    with pytest.warns(PlsiWarning, match="also holds 1 shards"):
        plsi.corpus.parse(corpus / "Peter.txt", tmp_path / "parsed", parser="spacy")
    own.unlink()
    for name in "Susan", "David":
        with pytest.warns(PlsiWarning, match="also holds"):
            plsi.corpus.parse([GAVE_TEXT.replace("John", name)], tmp_path / "parsed", parser="spacy")
    assert subjects(tmp_path / "parsed") == sorted(NAMES)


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


def test_bad_input_keeps_the_finished_shards(corpus, cli, tmp_path):
    write(corpus / "Z.txt.gz", gzip.compress(GAVE_TEXT.encode())[:-12])
    result = cli("parse", corpus, "-o", tmp_path / "parsed", "--parser", "spacy", "--processes", 2)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "Z.txt.gz, after" in result.err
    assert subjects(tmp_path / "parsed") == sorted(NAMES)


def test_mistakes_in_the_options(tmp_path, cli):
    text = write(tmp_path / "a.txt", GAVE_TEXT)
    assert "from 0 to 3" in cli("parse", text, "-o", tmp_path / "out", "--shard", "4/3").err
    assert "expected I/N" in cli("parse", text, "-o", tmp_path / "out", "--shard", "4").err
    assert "is a file" in cli("parse", text, "-o", text).err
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
