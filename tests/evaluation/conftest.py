import pytest

from plsi import Thesaurus
from tests.thesaurus import toy


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluated")
    Thesaurus.build(toy.write_corpus(folder / "toy.conllu"), "paper", k=6).save(folder / "toy.plsi")
    return folder / "toy.plsi"
