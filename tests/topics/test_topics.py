import random
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest

import plsi
from plsi.errors import InputError, PlsiWarning
from tests.topics import toy


def test_the_planted_topics_are_found_largest_first(topics, rows):
    assert toy.themes_of(topics) == list(toy.THEMES)
    assert set(topics.words) == {word for words in toy.THEMES.values() for word in words}
    assert topics.shares == pytest.approx(np.divide(toy.SIZES, 300), abs=0.02)
    assert topics.model.shape == (300, 44)
    assert len(topics.model.k_search) > topics.k
    for row, mixture, length in zip(rows, topics.mixtures, topics.documents.lengths, strict=True):
        assert not length or mixture[list(toy.THEMES).index(row["theme"])] > 0.9


def test_empty_and_repeated_documents_keep_their_rows(topics, rows):
    assert topics.ids == [row["id"] for row in rows]
    np.testing.assert_array_equal(topics.mixtures[[3, 7]], [topics.shares] * 2)
    np.testing.assert_array_equal(topics.mixtures[11], topics.mixtures[0])
    np.testing.assert_allclose(topics.mixtures.sum(axis=1), 1, rtol=1e-5)


def test_a_text_that_is_repeated_makes_no_topic(rows):
    spam = [
        {"text": f"RT @user{at}: Win a casino jackpot with poker, roulette and bingo!"} for at in range(200)
    ]
    topics = plsi.Topics.build([*rows, *spam])
    assert toy.themes_of(topics) == list(toy.THEMES)
    assert len(topics.mixtures) == 500


def test_coherence_is_the_npmi_of_the_top_ten(topics, rows):
    def share(*words):
        return np.mean([all(f" {word}" in row["text"].lower() for word in words) for row in rows])

    pairs = combinations([word for word, _ in topics.top_words(1)], 2)
    scores = [np.log(share(a, b) / share(a) / share(b)) / -np.log(share(a, b)) for a, b in pairs]
    assert topics.coherence[1] == pytest.approx(np.mean(scores))


def test_a_lower_relevance_favours_a_topics_own_words():
    themes = {name: [*words, "hotel", "hotel", "hotel"] for name, words in toy.THEMES.items()}
    topics = plsi.Topics.build(toy.reviews(themes=themes), 4, weighting=False, terms=False)
    assert topics.top_words(0, 1)[0][0] == "hotel"
    assert "hotel" not in dict(topics.top_words(0, relevance=0.2))


def test_typical_documents_are_neither_the_longest_nor_the_shortest(rows):
    rng, (food, room, *_) = random.Random(1), toy.THEMES.values()
    odd = [{"id": "word", "text": "Soup."}, {"id": "long", "text": toy.text(food * 2 + room, rng, 100)}]
    topics = plsi.Topics.build([*odd, *rows], 4)
    assert topics.mixtures[:2].argmax(axis=1).tolist() == [0, 0]
    found, scores = zip(*topics.top_documents(0, 40), strict=True)
    assert set(found) <= {row["id"] for row in rows if row["theme"] == "food"}
    assert list(scores) == sorted(scores, reverse=True)
    assert "r11" not in dict(topics.top_documents(int(topics.mixtures[13].argmax()), 400))


def test_a_few_long_documents_are_learnt_from_and_quoted_by_passage():
    rng, words = random.Random(0), list(toy.THEMES.values())
    books = [
        "\n\n".join(toy.text(words[at % 4], rng, 500) for at in range(first, first + 3)) for first in range(4)
    ]
    topics = plsi.Topics.build(books, 4)
    assert set(toy.themes_of(topics)) == set(toy.THEMES)
    assert np.sort(topics.mixtures)[:, 1:] == pytest.approx(1 / 3, abs=0.05)
    for theme, quotes in zip(toy.themes_of(topics), map(topics.examples, range(topics.k)), strict=True):
        assert sum(quotes[0].count(word) for word in toy.THEMES[theme]) > 15


def test_new_text_is_read_as_the_fitted_text_was(topics, table, rows, tmp_path):
    topics.save(tmp_path / "t.plsi")
    loaded = plsi.load(tmp_path / "t.plsi")
    np.testing.assert_allclose(loaded.transform(table), topics.mixtures, atol=1e-3)
    assert loaded.count([row["text"] for row in rows]).sum(axis=0).tolist() == topics.frequencies.tolist()
    counts = loaded.count(["Two CREDIT CARDS, a card, the yachts and taxis"]).toarray()[0]
    assert {loaded.words[at]: counts[at] for at in counts.nonzero()[0]} == {"credit card": 1, "taxi": 1}
    mixtures = loaded.transform(["refund", "README.md", "", None])
    assert mixtures[0].argmax() == 2
    np.testing.assert_array_equal(mixtures[1:], [topics.shares] * 3)
    assert (loaded.transform([""]).shape, loaded.transform([]).shape) == ((1, 4), (0, 4))
    assert (str(loaded), loaded.ids, loaded.quotes) == (
        str(topics),
        topics.ids,
        topics.quotes,
    )


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series])
def test_single_words_are_texts_and_files_are_files(topics, kind, tmp_path):
    assert topics.transform(kind(["taxi", "bed"])).argmax(axis=1).tolist() == [3, 1]
    (tmp_path / "soup.txt").write_text("A refund.")
    assert topics.transform(kind([str(tmp_path / "soup.txt")])).argmax() == 2


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_go_in_and_the_mixtures_join_to_them(library, rows):
    frame = library.DataFrame(
        [{"id": row["id"], "body": row["text"] or None, "x": "a b c d e f"} for row in rows]
    )
    topics = plsi.Topics.build(frame, 4, field="body")
    found = topics.apply(frame[2:5]).to_frame()
    assert list(found) == ["id", "words", "topic", "topic 0", "topic 1", "topic 2", "topic 3"]
    assert (list(found.index), list(found.id), list(found.words)) == (
        [0, 1, 2],
        ["r2", "r3", "r4"],
        [8, 0, 8],
    )
    assert list(found.topic.isna()) == [False, True, False]
    np.testing.assert_allclose(found.iloc[[0, 2], 3:], topics.mixtures[[2, 4]], atol=1e-3)


def test_seeds_draw_their_topics_to_the_front(table):
    with pytest.warns(PlsiWarning, match="lacks these seeds: zeppelin"):
        topics = plsi.Topics.build(
            table, 3, seeds={"Getting there": ["Taxis", "zeppelin"], "Bill": ["credit card"]}
        )
    assert toy.themes_of(topics)[:2] == ["travel", "money"]
    assert topics.names[:2] == ["Getting there", "Bill"]
    assert toy.themes_of(plsi.Topics.build(table, seeds=[["ferry"]]))[0] == "travel"


def test_a_refit_keeps_numbers_and_names_and_takes_in_new_words(rows, tmp_path):
    first = plsi.Topics.build(rows, 4, stop_words=["soups"])
    first.rename({3: "Getting there"})
    first.save(tmp_path / "first.plsi")
    more = toy.reviews(1, {"travel": [*toy.THEMES["travel"], "tram"]}) * 2
    second = plsi.Topics.build([*more, *rows], init=tmp_path / "first.plsi")
    assert "tram" in dict(second.top_words(3, 12))
    assert toy.themes_of(second)[:3] == ["food", "room", "money"]
    assert second.shares.argmax() == 3
    assert second.names[3] == "Getting there"
    assert "soup" not in second.words


def test_the_vocabulary_follows_the_options(rows):
    extra = [*rows, {"text": "The night porter and the sauna."}]
    assert not {"night porter", "sauna"} & set(plsi.Topics.build(extra, 4).words)
    assert "night porter" in plsi.Topics.build(extra, 4, term_list=["night porter"]).words
    words = plsi.Topics.build(extra, 4, terms=False, min_documents=1).words
    assert {"sauna", "credit", "card"} <= set(words)
    assert not [word for word in words if " " in word]


def test_no_address_of_a_text_is_saved(rows, tmp_path):
    private = [
        {
            "id": f"guest{at}@example.org",
            "by": "ann@example.org",
            "secret": "Zanzibar",
            "text": f"{text} {row['text']}",
        }
        for at, row in enumerate(rows)
        for text in ["Ask @annlee or bob@example.org, on +44 20 7946 0958."]
    ]
    private[0]["id"] = "593891099434983425"
    topics = plsi.Topics.build(private, 4, by="by")
    topics.save(tmp_path / "t.plsi")
    saved = (tmp_path / "t.plsi").read_bytes()
    assert not [one for one in (b"bob@", b"annlee", b"7946", b"Zanzibar") if one in saved]
    assert plsi.load(tmp_path / "t.plsi").ids[:2] == ["593891099434983425", "guest1@example.org"]
    assert topics.ids[1] == "guest1@example.org"
    assert not plsi.Topics.build(rows, 4, examples=False).examples(0)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (["Only one text here."], {}, "is one document"),
        (["It was so.", "And it is."], {}, "no word is in enough documents"),
        (["A cat and a dog.", "A dog and a fox."], {"k": 3}, "too few for 3 topics"),
        (None, {"k": "many"}, "k must be a whole number"),
        (None, {"k": 1, "seeds": [["bed"], ["bus"]]}, "seeds for 2 topics"),
        (None, {"seeds": {"x": ["zeppelin"]}}, "none of the seeds of 'x': zeppelin"),
        (None, {"by": "day"}, "no column 'day' to group by; there are 'id', 'theme', 'date', 'text'"),
        (None, {"recipe": "paper"}, "no option recipe"),
        (None, {"init": 3}, "init must be topics"),
    ],
)
def test_mistakes_are_named(table, corpus, options, message):
    with pytest.raises(InputError, match=message):
        plsi.Topics.build(corpus or table, **options)
