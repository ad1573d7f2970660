"""What the recipe finds in texts as people write them."""

import random
import warnings
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

import plsi
from benchmarks.topics.categories import labelled, same_topic
from plsi.errors import InputError, PlsiWarning
from plsi.topics.fit.fitting import fit_part
from tests.topics import toy

WORDS = list(toy.THEMES.values())


def remarks(n=160, sentences=1, seed=0):
    rng, themes = random.Random(seed), np.arange(n) % 4
    return [toy.text(WORDS[theme], rng, sentences) for theme in themes], themes


def test_texts_that_are_all_alike_have_one_topic():
    assert plsi.Topics.build(["My card has not arrived yet"] * 300).k == 1


def test_a_topic_of_passages_is_stable_though_it_leads_in_no_document():
    rng = random.Random(0)
    books = [f"{toy.text(WORDS[0], rng, 600)} {toy.text(WORDS[1], rng, 300)}" for _ in range(6)]
    topics = plsi.Topics.build(books, 2)
    assert set(topics.solution.topic.tolist()) == {0}
    assert topics.stability.min() > 0.7


def test_a_signature_makes_no_topic_and_moves_no_text():
    texts, themes = remarks(sentences=2)
    signatures = [
        "Kind regards from Ann at the sales office. This mail is confidential, so delete stray copies.",
        "Sent from a mobile phone while on holiday abroad. Please excuse any brevity and odd spelling.",
        "",
    ]
    topics = plsi.Topics.build([f"{text}\n\n{signatures[at % 3]}" for at, text in enumerate(texts)])
    assert set(toy.themes_of(topics)) == set(toy.THEMES)
    assert same_topic(topics.solution.topic, themes).all()
    assert (
        toy.themes_of(topics)[topics.assign([f"The taxi and the bus.\n\n{signatures[0]}"]).topic[0]]
        == "travel"
    )


@pytest.mark.parametrize("k", [4, "auto"])
def test_a_non_answer_is_in_no_real_topic(k):
    texts, blanks = remarks(sentences=2)[0], ["N/A", "No comment", "Nothing to add", "none"]
    topics = plsi.Topics.build(texts + blanks * 6, k)
    real = set(topics.solution.topic[: len(texts)].tolist())
    assert len(real - {-1}) == len(real) == 4
    assert real.isdisjoint([*topics.solution.topic[len(texts) :], *topics.assign(blanks).topic])


def test_a_short_answer_that_many_give_is_a_topic():
    topics = plsi.Topics.build(remarks(sentences=2)[0] + ["Too noisy"] * 40, 5)
    assert topics.top_words(int(topics.solution.topic[-1]), 1)[0][0] == "noisy"
    assert (topics.solution.topic[-40:] >= 0).all()


@pytest.mark.parametrize("ends", [("is not what I need.", "is just what I need."), ("👎", "👍")])
def test_negation_and_emoji_count_though_they_are_not_shown(ends):
    topics = plsi.Topics.build([f"The room {end} {at}" for at in range(20) for end in ends], 2)
    assert same_topic(topics.solution.topic, np.arange(40) % 2).all()
    assert {"not", "👎"}.isdisjoint(topics.words)


def test_a_short_text_has_one_topic_and_a_long_one_several(topics):
    rng = random.Random(0)
    short, long = (f"{toy.text(WORDS[0], rng, 3 * n)} {toy.text(WORDS[1], rng, n)}" for n in (1, 20))
    mixtures = topics.transform([short, long])
    assert mixtures[0, 0] > 0.95
    assert mixtures[1] == pytest.approx([0.75, 0.25, 0, 0], abs=0.08)


def test_a_text_on_another_subject_fits_no_topic(topics):
    found = topics.assign(
        ["The soup and the salad.", "Whales migrate past the coral reef near a bridge.", ""]
    )
    assert found.topic.tolist() == [0, -1, -1]
    assert found.confidence[0] > 0.9
    assert found.confidence[1:].tolist() == [0, 0]


@pytest.mark.filterwarnings("ignore:.*came out empty")
def test_topics_that_only_chance_parts_are_unstable(rows, topics):
    assert topics.stability.min() > 0.95
    assert plsi.Topics.build(rows, 30).stability.mean() < 0.9


def test_a_seed_stands_for_the_terms_that_hold_it(rows):
    assert toy.themes_of(plsi.Topics.build(rows, 4, seeds=[["park"], ["credit"]]))[:2] == ["travel", "money"]


def test_a_stop_word_does_not_count_even_unseen(rows):
    topics = plsi.Topics.build(rows, 4, stop_words=["soup", "orange"])
    assert {"soup", "orange"}.isdisjoint(topics.solution.features.names)
    assert [word for word in topics.words if "juice" in word] == ["juice"]


@pytest.mark.filterwarnings("ignore:.*came out empty")
def test_threads_do_not_change_the_result(rows):
    one, other = (plsi.Topics.build(rows, 9, n_threads=n) for n in (1, 3))
    np.testing.assert_array_equal(one.mixtures, other.mixtures)


def test_a_large_corpus_is_clustered_by_a_sample(rows, monkeypatch):
    for name in "_K_SAMPLE", "_CLUSTER_SAMPLE":
        monkeypatch.setattr(f"plsi.topics.fit.fitting.{name}", 2000)
    monkeypatch.setattr("plsi.topics.fit.fitting._TEXTS_PER_TOPIC", 1)
    assert toy.themes_of(plsi.Topics.build(rows)) == list(toy.THEMES)


def test_edits_give_the_same_in_the_same_documents_again(topics):
    first = topics.solution
    edited = first.merge([0, 2])
    edited = edited.split(0, fit_part(edited, 0, 2)).drop([1])
    again = edited.apply(first.evidence)
    assert again.topic.tolist() == edited.topic.tolist()
    np.testing.assert_allclose(again.model.p_z_given_row, edited.model.p_z_given_row, atol=1e-5)
    assert same_topic(edited.topic, np.where(first.topic == 1, -1, first.topic)).all()


def test_too_many_topics_are_reported():
    with pytest.warns(PlsiWarning, match="of the 4 topics came out empty"):
        plsi.Topics.build(["Good food.", "Bad bed."] * 20, 4)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from(["ant", "bee", "cod", "not", "7", "."]), max_size=50),
        min_size=2,
        max_size=12,
    ),
    st.sampled_from(["auto", 1, 2, 3]),
    st.sampled_from([None, [["ant"]], [["ant"], ["bee"]]]),
)
def test_any_small_corpus_gives_sound_topics_or_is_refused(texts, k, seeds):
    try:
        with warnings.catch_warnings(action="ignore", category=PlsiWarning):
            topics = plsi.Topics.build({"text": list(map(" ".join, texts))}, k, seeds=seeds, lang="en")
    except InputError:
        return
    assert k in ("auto", topics.k)
    np.testing.assert_allclose(topics.mixtures.sum(axis=1), 1, rtol=1e-4)
    np.testing.assert_allclose(topics.model.p_col_given_z.sum(axis=1), 1, rtol=1e-4)
    for chances in topics.stability, topics.solution.confidence:
        assert 0 <= chances.min() <= chances.max() <= 1


def test_an_encoder_joins_texts_that_share_no_word(need, tmp_path, monkeypatch):
    need(find_spec("sentence_transformers"), "sentence-transformers")
    monkeypatch.setenv("PLSI_CACHE", str(tmp_path))
    animals = "dog cat horse rabbit goat sheep donkey puppy kitten pony".split()
    sciences = (
        "algebra geometry calculus physics chemistry trigonometry statistics biology logic optics".split()
    )
    texts = [frame.format(word) for word in animals + sciences for frame in ("{}", "the {}", "{}!")]
    topics = plsi.Topics.build({"text": texts}, 2, encoder="sentence-transformers/all-MiniLM-L6-v2")
    found = topics.mixtures.argmax(axis=1)
    assert same_topic(found, np.arange(60) // 30).all()
    topics.save(tmp_path / "t.plsi")
    mixtures = plsi.load(tmp_path / "t.plsi").transform(["a cow", "arithmetic"])
    assert mixtures.argmax(axis=1).tolist() == [found[0], found[-1]]


def test_headlines_are_grouped_by_their_stories(reference_data):
    texts, labels = labelled(reference_data / "labelled", "headlines")
    topics = plsi.Topics.build(texts, 152, examples=False)
    assert normalized_mutual_info_score(labels, topics.mixtures.argmax(axis=1)) > 0.9
