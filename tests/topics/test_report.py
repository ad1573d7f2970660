"""Names, examples, themes, and what a notebook shows."""

import pickle
import random

import pandas as pd
import pytest

import plsi
from plsi.demo import write_files
from plsi.topics.report.themes import themes_of

COMPLAINTS = {
    "wrong exchange rate": "euro dollar currency abroad holiday",
    "card isn't working": "shop terminal chip reader till",
    "Apple Pay": "phone wallet watch device setup",
}


@pytest.fixture(scope="module")
def complaints():
    rng = random.Random(0)
    texts = [
        f"Customer service, the {phrase} at the {' or the '.join(rng.sample(words.split(), 3))}."
        for phrase, words in COMPLAINTS.items()
        for _ in range(50)
    ]
    return plsi.Topics.build(texts, 3)


def test_a_name_is_a_whole_phrase_that_the_others_lack(complaints):
    assert sorted(complaints.names) == sorted(COMPLAINTS)


def test_a_name_keeps_its_elisions():
    phrases = {
        "carte d'identité": "passeport permis visa photo",
        "taux de change": "euro dollar devise livre",
    }
    rng = random.Random(0)
    texts = [
        f"Et pour la {one}, il y a {', '.join(rng.sample(words.split(), 3))}."
        for one, words in phrases.items()
        for _ in range(30)
    ]
    assert sorted(plsi.Topics.build(texts, 2, lang="fr").names) == sorted(phrases)


def test_examples_show_both_sides_of_a_topic(rows):
    topics = plsi.Topics.build(sorted(rows, key=lambda row: row["theme"]), 2)
    themes = {row["text"]: row["theme"] for row in rows}
    for z, members in topics.assign().query("topic >= 0").groupby("topic").groups.items():
        own = {row["theme"] for row in rows if row["id"] in {topics.ids[at] for at in members}}
        assert {themes[text] for text in topics.examples(z)} == own


def test_the_summary_and_the_notebook(topics):
    topics = pickle.loads(pickle.dumps(topics))
    topics.rename({1: "<b>Rooms"})
    summary = topics.summary()
    assert list(summary.name) == topics.names
    assert list(summary.example) == [topics.examples(z)[0] for z in range(4)]
    assert summary.documents.sum() == 298
    assert "&lt;b&gt;Rooms" in topics._repr_html_()
    assert {"trends", "mixtures", "coherence"} <= set(dir(topics))
    assert not {"forms", "phrases", "solution", "from_archive"} & set(dir(topics))


def test_a_filtered_frame_keeps_its_rows_when_topics_are_added_to_it(topics, rows):
    frame = pd.DataFrame(rows)[::-3]
    expected = topics.assign().name.tolist()[::-3]
    assert frame.join(topics.assign(frame.text)).name.tolist() == expected
    assert frame.join(topics.assign(frame)).name.tolist() == expected


def test_the_plots_show_the_words_and_the_trends(topics):
    pytest.importorskip("matplotlib")
    (axes,) = topics.plot_words([2], n=3).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == list(dict(topics.top_words(2, 3)))
    (axes,) = topics.plot_trends(numbers=[0]).axes
    assert list(axes.lines[0].get_ydata()) == list(topics.shares_by("date").shares[:, 0])
    assert axes.get_xlabel().startswith("falling: -")


def test_many_topics_are_listed_under_a_few_themes(tmp_path):
    topics = plsi.Topics.build(write_files(tmp_path)[0], 45)
    themes = themes_of(topics)
    assert sorted(z for theme in themes for z in theme.topics) == list(range(45))
    assert len(themes) <= 10
    assert sum(line[:2].strip().isdigit() for line in str(topics).splitlines()) <= 30
    about_passwords = {z for z in range(45) if "password" in dict(topics.top_words(z, 3))}
    assert any(about_passwords <= set(theme.topics) for theme in themes)
