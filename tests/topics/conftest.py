import pytest

import plsi
from tests.topics import toy


@pytest.fixture(scope="session")
def rows():
    """With an empty review, one of function words, and a copy of the first."""
    rows = toy.reviews()
    for at, text in (3, ""), (7, "It was so."), (11, rows[0]["text"].upper()):
        rows[at] = rows[0] | {"id": f"r{at}", "text": text}
    return rows


@pytest.fixture(scope="session")
def table(rows, tmp_path_factory):
    return toy.write(tmp_path_factory.mktemp("topics") / "reviews.csv", rows)


@pytest.fixture(scope="session")
def topics(table):
    return plsi.Topics.build(table, by=["date", "theme"])
