import pytest

from plsi import Thesaurus
from plsi.errors import InputError, MissingExtra
from plsi.evaluation.wordnet import _reader
from tests.thesaurus import toy


@pytest.fixture(scope="session")
def wordnet(need):
    try:
        return _reader()
    except (InputError, MissingExtra):
        need(False, "NLTK and its WordNet")


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluated")
    Thesaurus.build(toy.write_corpus(folder / "toy.conllu"), "paper", k=6).save(folder / "toy.plsi")
    return folder / "toy.plsi"
