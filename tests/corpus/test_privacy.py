"""Copies of a text are as private as the text, and saved files do not say where anything lies."""

import os
import shutil
import stat

import pytest

import plsi
from plsi.corpus import Corpus, parse
from plsi.errors import InputError
from tests.corpus.trees import GAVE_TEXT, GAVE_TRIPLES, write


@pytest.fixture
def texts(tmp_path, nlp):
    before = os.umask(0o022)
    write(tmp_path / "texts" / "open.txt", "Dogs chase cats.")
    write(tmp_path / "texts" / "secret.txt", GAVE_TEXT).chmod(0o600)
    yield tmp_path / "texts"
    os.umask(before)


def modes(paths):
    return sorted(stat.S_IMODE(path.stat().st_mode) for path in paths)


def test_the_cache_is_private_and_shards_follow_their_texts(texts, cache, tmp_path):
    (cache / "parses").mkdir(0o755)
    parse(texts, tmp_path / "parsed", parser="spacy")
    assert set(modes(cache.rglob("*"))) == {0o600, 0o700}
    assert modes(tmp_path.glob("parsed/*.conllu")) == [0o600, 0o644]


def test_a_shared_cache_shares_what_the_group_may_read(texts, cache, tmp_path, monkeypatch):
    shared = tmp_path / "shared"
    monkeypatch.setenv("PLSI_SHARED_CACHE", str(shared))
    with pytest.raises(InputError, match="set PLSI_SHARED_CACHE to another folder"):
        list(plsi.triples(texts, parser="spacy"))
    shared.mkdir()
    shared.chmod(0o2770)
    list(plsi.triples(texts, parser="spacy"))
    assert modes(shared.rglob("*.conllu")) == [0o600, 0o640]
    assert set(modes(path for path in shared.rglob("*") if path.is_dir())) == {0o2770}
    assert not list(cache.rglob("*.conllu"))


def test_a_models_folder_is_recorded_by_name(stanza_model, cache, tmp_path, cli):
    project = write(tmp_path / "project" / "a.txt", GAVE_TEXT).parent
    parse(project, project / "parsed", model=stanza_model)
    saved = tmp_path / "network.plsi"
    plsi.Network.from_matrix([[0, 1], [1, 0]], ["give", "present"]).save(saved)
    network = plsi.load(saved)
    network.meta["corpus"] = Corpus(project / "parsed").description
    network.save(saved)
    assert stanza_model.name in network.meta["corpus"]["model"]
    for path in saved, *project.rglob("*"):
        assert path.is_dir() or os.fsencode(tmp_path.parent) not in path.read_bytes()

    assert list(plsi.triples(project)) == GAVE_TRIPLES  # its maker still finds the model
    assert cli("context", saved, GAVE_TEXT, "--parse").status == 0
    shutil.rmtree(cache)
    assert "say where (--model)" in cli("context", saved, GAVE_TEXT, "--parse").err
    assert cli("context", saved, "A present.").status == 0
