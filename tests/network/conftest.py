import pytest

import plsi
from tests.network import toy


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return toy.write(tmp_path_factory.mktemp("network") / "toy.conllu", toy.corpus())


@pytest.fixture(scope="session")
def network(corpus_file):
    return plsi.Network.build(corpus_file)


@pytest.fixture(scope="session")
def network_file(network, corpus_file):
    network.save(path := corpus_file.with_name("toy.plsi"))
    return path
