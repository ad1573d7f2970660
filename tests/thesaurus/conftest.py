import pytest

from plsi import Thesaurus
from tests.thesaurus import toy


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return toy.write_corpus(tmp_path_factory.mktemp("toy") / "toy.conllu")


@pytest.fixture(scope="session")
def thesaurus(corpus):
    return Thesaurus.build(corpus, "paper", k=6)


@pytest.fixture(scope="session")
def saved(thesaurus, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "toy.plsi"
    thesaurus.save(path)
    return path
