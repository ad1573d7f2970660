from importlib.util import find_spec

import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty cache of parses for each test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("PLSI_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def nlp(need):
    need(all(map(find_spec, ["spacy", "py3langid", "en_core_web_sm"])), "spaCy and en_core_web_sm")
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner"])


@pytest.fixture(scope="session")
def stanza_model(need, tmp_path_factory):
    need(find_spec("stanza") and find_spec("py3langid"), "stanza")
    from threadpoolctl import threadpool_limits

    from tests.corpus.tiny_stanza import train

    with threadpool_limits(1):
        return train(tmp_path_factory.mktemp("stanza"))
