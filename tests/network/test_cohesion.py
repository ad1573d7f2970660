import numpy as np
import pytest

from plsi.errors import InputError
from plsi.network import cohesion
from tests.network import reference, toy


def test_scores_are_cosines_of_the_two_sides(network, monkeypatch):
    monkeypatch.setattr(cohesion, "_GAPS_AT_ONCE", 7)
    text = network.read(toy.lemmas(toy.about("sea", 8) + toy.about("farm", 7))).words
    found = network.cohesion(text, size=16)
    assert len(found.positions) > 20
    for gap, score in zip(*found, strict=True):
        sides = text[max(0, gap - 16) : gap], text[gap : gap + 16]
        before, after = (reference.context_vector(network, side, settle=True) ** 0.5 for side in sides)
        assert score == pytest.approx(
            before @ after / np.linalg.norm(before) / np.linalg.norm(after), abs=1e-5
        )


def test_boundaries_are_where_the_topic_changes(network):
    parts = [toy.raw(toy.about(topic, 30)) + "\n" for topic in ("ward", "farm", "sea")]
    boundaries = network.cohesion("".join(parts)).boundaries()
    np.testing.assert_allclose(boundaries, np.cumsum([len(part) for part in parts[:2]]), atol=40)


def test_one_topic_has_no_boundary(network):
    assert network.cohesion(toy.raw(toy.about("sea", 90))).boundaries() == []


def test_short_texts(network):
    assert network.cohesion(["ship", "the", "goat"]).positions.tolist() == [2]
    assert network.cohesion(["ship", "goat"]).boundaries() == []
    with pytest.raises(InputError, match="at least two words"):
        network.cohesion(["ship"])
