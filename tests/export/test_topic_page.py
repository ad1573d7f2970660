"""The page of topics, driven in a real browser."""

from itertools import combinations

import numpy as np
import pytest

import plsi
from plsi.export import view
from plsi.page import topic_map
from tests.topics import toy

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def topics():
    themes = {name: [*words, "hotel"] for name, words in toy.THEMES.items()}
    return plsi.Topics.build(toy.reviews(themes=themes), by=["date", "theme"])


@pytest.fixture(scope="module")
def file(topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "topics.html"
    assert view(topics, path, n=12)
    return path


def texts(page, selector):
    page.wait_for_selector(selector)
    return page.locator(selector).all_text_contents()


def percents(page, selector):
    return [float(text.removesuffix("%")) / 100 for text in texts(page, selector)]


def words(topics, z, relevance=1):
    return [word for word, _ in topics.top_words(z, 12, relevance=relevance)]


def test_from_a_glance_to_one_topic(visit, file, topics):
    page = visit(file)
    assert texts(page, ".glance p") == [", ".join(words(topics, z)) for z in range(4)]
    assert percents(page, ".topic-head .share") == pytest.approx(topics.shares, abs=0.0051)
    page.click("#choice summary")
    assert texts(page, "#choice .caption")[0].startswith("With 4 topics")
    page.fill("#topic-search", "Card")
    assert texts(page, "#topic-cards .match") == ["credit card"]

    page.click(".glance")
    assert texts(page, "#topic-words bdi") == words(topics, 2)
    assert texts(page, "#topic q") == topics.documents.excerpts[2]
    assert texts(page, ".quotes bdi") == [name for name, _ in topics.top_documents(2)]
    peak = topics.shares_by("date").shares[2, 2]
    assert texts(page, "#topic .caption") == [f"Highest in 2024-03: {peak:.0%} of 60 documents"]
    page.locator("#topic [type=range]").fill("0.6")
    assert texts(page, "#topic-words bdi")[-1] == words(topics, 2, 0.4)[-1] == "hotel"
    page.locator("#map a[href='#topic=1'] circle").click(force=True)
    page.wait_for_selector("[aria-label='Name of topic 1']:visible")
    assert texts(page, "#topic-words bdi")[:3] == words(topics, 1, 0.4)[:3]
    page.go_back()
    page.wait_for_selector("#map .chosen[href='#topic=2']")


def test_shares_over_time_and_by_category(visit, file, topics):
    page = visit(file, "#view=by0")
    page.select_option("#by select", "falling")
    assert texts(page, "#by .number")[0] == "0"
    page.locator("#by .chart").first.press("End")
    assert texts(page, "#by .caption")[0].startswith("2024-04: ")
    page.click("text=By theme")
    found = np.reshape(percents(page, ".heat td:not(.all)"), (4, 4))
    np.testing.assert_allclose(found.T, topics.shares_by("theme").shares, atol=0.0051)
    page.click(".heat button[title=travel]")
    assert texts(page, ".heat .number")[0] == "3"


def test_names_are_typed_kept_downloaded_and_read_back(visit, file, topics, tmp_path):
    page, name = visit(file), f'=SUM("a") {MARKUP}'
    page.get_by_label("Name of topic 1").fill(name)
    page.reload()
    page.click("text=By theme")
    assert name in texts(page, ".heat bdi")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "names.tsv")
    assert "\t=" not in (tmp_path / "names.tsv").read_text()
    topics.save(tmp_path / "t.plsi")
    named = plsi.load(tmp_path / "t.plsi")
    named.rename(tmp_path / "names.tsv")
    assert named.given_names == {1: name}


@pytest.mark.parametrize("k", [1, 2, 4])
def test_the_users_text_stays_text(visit, tmp_path, k):
    rows = [
        {"id": MARKUP, MARKUP: f"{MARKUP}{at % 2}", "text": f"See {MARKUP} $title C++ {row['text']}"}
        for at, row in enumerate(toy.reviews())
    ]
    topics = plsi.Topics.build(rows, k, by=MARKUP)
    view(topics, tmp_path / "a.html", title=MARKUP)
    page = visit(tmp_path / "a.html", "#topic=0")
    assert MARKUP in texts(page, "#topic q")[0]
    page.click("nav a:last-child")
    assert texts(page, ".heat thead bdi") == ["All", f"{MARKUP}0", f"{MARKUP}1"]
    assert (page.title(), page.locator("img").count()) == (MARKUP, 0)
    assert not view(topics, tmp_path / "b.html", examples=False)
    assert visit(tmp_path / "b.html", "#topic=0").locator("q").count() == 0


def test_it_fits_a_phone_and_the_maps_circles_lie_apart(visit, file):
    page = visit(file)
    page.set_viewport_size({"width": 380, "height": 700})
    for tab in "By date", "By theme", "At a glance", "Map":
        page.click(f"nav >> text={tab}")
        page.wait_for_selector(f"nav [aria-current=page]:text('{tab}')")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
    circles = page.locator("#map circle").evaluate_all(
        "all => all.map(c => [c.cx, c.cy, c.r].map(x => x.baseVal.value))"
    )
    assert len(circles) == 4
    assert all(np.hypot(a[0] - b[0], a[1] - b[1]) > a[2] + b[2] for a, b in combinations(circles, 2))


def test_alike_topics_lie_together():
    family = np.arange(24) % 4
    places = topic_map.places((family == family[:, None]) + np.random.default_rng(0).normal(0, 0.1, (24, 24)))
    distances = np.linalg.norm(places - places[:, None], axis=2) + np.eye(24)
    assert (family[distances.argmin(axis=1)] == family).all()
