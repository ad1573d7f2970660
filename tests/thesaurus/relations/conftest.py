import pytest

from plsi import Thesaurus


@pytest.fixture
def related():
    """From a text, the pairs of words in a relation, each with its confidence."""

    def related(text, relation, **options):
        thesaurus = Thesaurus.build([text], **{"parser": "none", "lang": "en", "runs": 1, **options})
        return {
            (word, other): p for word in thesaurus.words for other, p in thesaurus.related(word, relation)
        }

    return related
