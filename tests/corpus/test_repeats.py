"""No text is counted twice, and none is lost for looking like another."""

import gzip
import shutil
import warnings
from pathlib import Path

import pytest

import plsi
from plsi.corpus import Corpus, parse
from plsi.errors import PlsiWarning
from tests.corpus.trees import CHASE, GAVE, GAVE_TEXT, GAVE_TRIPLES, conllu, write


def taken(corpus):
    with warnings.catch_warnings(action="ignore"):
        return [Path(path).name for path in Corpus(corpus).files]


def test_namesakes_are_both_read_and_the_user_is_told(tmp_path):
    write(tmp_path / "a.txt", GAVE_TEXT)
    write(tmp_path / "a.conllu", conllu(GAVE))
    with pytest.warns(PlsiWarning, match=r"a\.conllu and .*a\.txt are both read"):
        assert len(Corpus(tmp_path).files) == 2


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "Owls hunt."), ("raw/a.txt", GAVE_TEXT + " Owls hunt.")]
)
def test_other_text_of_the_same_name_is_kept(name, text, tmp_path):
    write(tmp_path / name, text)
    write(tmp_path / "a.conllu", conllu(GAVE))
    assert taken(tmp_path) == ["a.conllu", "a.txt"]


def test_copies_and_tables_in_the_folder(tmp_path):
    write(tmp_path / "parsed" / "a.conllu", conllu(CHASE))
    write(tmp_path / "parsed" / "a.conllu.gz", gzip.compress(conllu(CHASE).encode()))
    write(tmp_path / "parsed" / "not-to-release" / "b.conllu", conllu(CHASE))
    write(tmp_path / "raw" / "a.json", f'["{GAVE_TEXT}"]')
    for folder, name in ("parsed", "a.conllu"), ("raw", "a.json"):
        write(tmp_path / folder / "triples.tsv", "chase\tobj\tcat\t1\n")
        assert taken(tmp_path / folder) == [name]


def test_a_corpus_that_holds_its_own_shards(nlp, tmp_path):
    write(tmp_path / "corpus" / "news" / "a.txt", GAVE_TEXT)
    parse(tmp_path / "corpus", tmp_path / "corpus" / "parsed", parser="spacy")
    shutil.copytree(tmp_path / "corpus", tmp_path / "copy")
    for name in "corpus", "copy":
        assert list(plsi.triples(tmp_path / name)) == GAVE_TRIPLES  # by the shards' parser
