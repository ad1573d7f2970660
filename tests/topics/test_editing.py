import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plsi
from plsi.errors import InputError
from plsi.topics.edits import identity
from tests.topics import toy


@pytest.fixture(scope="module")
def two_levels(table):
    return plsi.Topics.build(table, 2, subtopics=True)


def topic_of(topics):
    return topics.assign().topic.to_numpy()


def write_edits(path, topics, **edits):
    path.write_text(json.dumps({"topics": identity(topics), **edits}))
    return path


def reopened(topics, tmp_path):
    topics.save(tmp_path / "topics.plsi")
    return plsi.load(tmp_path / "topics.plsi")


def test_a_merge_adds_up_and_leaves_the_rest(topics):
    merged = topics.merge([2, 0])
    assert topic_of(merged).tolist() == np.array([0, 1, 0, 2, -1])[topic_of(topics)].tolist()
    np.testing.assert_allclose(merged.mixtures[:, 0], topics.mixtures[:, [0, 2]].sum(axis=1), atol=1e-6)
    assert merged.names == [topics.names[z] for z in (0, 1, 3)]
    assert merged.examples(0, 2) == [topics.examples(0)[0], topics.examples(2)[0]]
    assert topics.k == 4


def test_the_documents_of_a_dropped_topic_have_none(topics, table, tmp_path):
    left = topics.drop([1])
    expected = np.array([0, -1, 1, 2, -1])[topic_of(topics)].tolist()
    assert topic_of(left).tolist() == topic_of(left.apply(table)).tolist() == expected
    assert left.apply(table).misfits == ["It was so."]
    assert left.shares_by("date").sizes[1] == 0
    assert reopened(topics.drop([]), tmp_path).names == topics.names


def test_a_saved_merge_can_be_split_again(topics, tmp_path):
    merged = reopened(topics.merge([0, 1]), tmp_path)
    merged.rename({0: "Stay"})
    parts = merged.split(0, k=2)
    assert toy.themes_of(parts) == ["food", "money", "travel", "room"]
    assert topic_of(parts).tolist() == np.array([0, 3, 1, 2, -1])[topic_of(topics)].tolist()
    assert parts.names[3] == f"Stay: {topics.names[1]}"
    assert parts.examples(3) == topics.examples(1)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["merge", "split", "drop"]), st.integers(0, 9)), max_size=3))
def test_after_any_edits_subtopics_lie_within_their_topics(two_levels, table, tmp_path_factory, edits):
    topics = two_levels
    for kind, number in edits:
        z = number % topics.k
        if kind == "split":
            topics = topics.split(z)
        elif topics.k > 1:
            topics = topics.drop([z]) if kind == "drop" else topics.merge([z, (z + 1) % topics.k])
    for found in topics, reopened(topics, tmp_path_factory.mktemp("edited")).apply(table):
        assert found.names == topics.names
        assert topic_of(found).tolist() == topic_of(topics).tolist()
        assert np.append(found.parents, -1)[topic_of(found.subtopics)].tolist() == topic_of(found).tolist()
        np.testing.assert_allclose(found.mixtures.sum(axis=1), 1, atol=1e-4)
    assert len(set(topics.names)) == topics.k


def test_subtopics_are_the_themes_within_broad_topics(two_levels):
    assert set(toy.themes_of(two_levels.subtopics)) == set(toy.THEMES)
    found = two_levels.assign(["The taxi to the airport and the bus."])
    assert (
        toy.themes_of(two_levels.subtopics)[two_levels.subtopics.names.index(found.subtopic[0])] == "travel"
    )


def test_a_files_numbers_are_those_before_any_edit(topics, tmp_path):
    edits = {"names": {"3": "Trips", "2": "Bills"}, "merge": [[0, 2]], "drop": [1]}
    assert topics.edit(write_edits(tmp_path / "e.json", topics, **edits)).names == ["Bills", "Trips"]
    edits = {"merge": [[2, 3], [0, 1]], "split": {"2": 2}}
    edited = topics.edit(write_edits(tmp_path / "e.json", topics, **edits))
    assert toy.themes_of(edited)[1:] == ["money", "travel"]


def test_edits_survive_a_refit(topics, rows):
    edited = topics.merge([0, 3]).drop([1])
    edited.rename({1: "Bills"})
    refitted = plsi.Topics.build(rows + toy.reviews(seed=1), init=edited)
    assert refitted.names == edited.names
    assert topic_of(refitted)[: len(rows)].tolist() == topic_of(edited).tolist()


def test_the_names_of_subtopics_survive_a_refit(two_levels, rows, tmp_path):
    topics = reopened(two_levels, tmp_path)
    topics.subtopics.rename({toy.themes_of(topics.subtopics).index("money"): "Bills"})
    subtopics = plsi.Topics.build(rows + toy.reviews(seed=1), init=topics).subtopics
    assert toy.themes_of(subtopics)[subtopics.names.index("Bills")] == "money"


def test_the_files_of_other_topics_are_refused(topics, tmp_path):
    other = topics.merge([0, 1]).split(0)
    with pytest.raises(InputError, match="edits are for other topics"):
        other.edit(write_edits(tmp_path / "e.json", topics, names={"1": "Rooms"}))
    words = ", ".join(word for word, _ in topics.top_words(1))
    (tmp_path / "names.tsv").write_text(f"topic\tname\tshare\twords\n1\tRooms\t0.3\t{words}\n")
    assert topics.edit(tmp_path / "names.tsv").names[1] == "Rooms"
    with pytest.raises(InputError, match="line 2: these names are for other topics"):
        other.rename(tmp_path / "names.tsv")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"merge": [[0, 9]]}, "there is no topic 9"),
        ({"merge": [0, 1]}, "a list is needed"),
        ({"merge": [[0, 1], [1, 2]]}, "in two merges"),
        ({"merge": [[1]]}, "two different topics"),
        ({"drop": [0, 1, 2, 3]}, "one topic must be left"),
        ({"split": {"0": "many"}}, "k must be a whole number"),
        ({"names": {"0": 5}}, "a name must be a text"),
        ({"delete": [0]}, "'delete' is no kind of edit"),
    ],
)
def test_a_wrong_edit_is_refused_with_its_cause(topics, tmp_path, edits, message):
    with pytest.raises(InputError, match=rf"e\.json: .*{message}"):
        topics.edit(write_edits(tmp_path / "e.json", topics, **edits))
