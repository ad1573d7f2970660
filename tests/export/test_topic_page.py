"""The page of topics, driven in a real browser."""

import base64
import zlib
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
    return plsi.Topics.build(toy.reviews(themes=themes), 4, by=["date", "theme"])


@pytest.fixture(scope="module")
def file(topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "topics.html"
    assert view(topics, path, n=12)
    return path


def texts(page, selector):
    page.wait_for_selector(selector)
    return page.locator(selector).all_text_contents()


def percents(page, selector):
    return [float(text.partition("%")[0]) / 100 for text in texts(page, selector)]


def words(topics, z, relevance=1):
    return [word for word, _ in topics.top_words(z, 12, relevance=relevance)]


def test_from_a_glance_to_one_topic(visit, file, topics):
    page = visit(file)
    assert texts(page, ".glance p[dir]") == [", ".join(words(topics, z)) for z in range(4)]
    assert percents(page, ".topic-head .share") == pytest.approx(topics.shares, abs=0.0051)
    page.fill("#topic-search", "Card")
    assert texts(page, "#topic-cards .match") == ["credit card"]

    page.click(".glance")
    assert texts(page, "#topic-words bdi") == words(topics, 2)
    assert texts(page, "#topic q") == topics.examples(2)
    assert texts(page, ".quotes bdi") == [topics.ids[row] for row, _ in topics.quotes[2]]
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
    assert texts(page, "#by .trend")[0].startswith("Falling: ")
    page.locator("#by .chart").first.press("End")
    assert texts(page, "#by .caption")[0].startswith("2024-04: ")
    page.click("text=By theme")
    found = np.reshape(percents(page, ".heat td:not(.all)"), (4, 4))
    np.testing.assert_allclose(found.T, topics.shares_by("theme").shares, atol=0.0051)
    assert page.locator(".heat .higher").count() == 4
    page.click(".heat button[title=travel]")
    assert texts(page, ".heat .number")[0] == "3"


def test_edits_are_made_kept_downloaded_and_applied(visit, cli, file, topics, tmp_path):
    page, name = visit(file), f'=SUM("a") {MARKUP}'
    page.get_by_label("Name of topic 1").fill(name)
    for button, numbers in ("#merge", [0, 2]), ("#drop", [1]), ("#drop", [3]), ("#split", [0]):
        for z in numbers:
            page.get_by_label(f"Select topic {z}").check()
        page.click(button)
    page.locator("#pending li", has_text=name).get_by_text("Undo").click()
    page.reload()
    assert texts(page, ".fate") == [f"Merged with 2 {topics.names[2]} · To be split in 2", "To be dropped"]
    page.click("text=By theme")
    assert name in texts(page, ".heat bdi")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "edits.json")
    topics.save(tmp_path / "t.plsi")
    cli("topics", tmp_path / "t.plsi", "--edits", tmp_path / "edits.json", "-o", tmp_path / "edited.plsi")
    edited = plsi.load(tmp_path / "edited.plsi")
    assert edited.names[1] == name
    assert edited.assign().topic.tolist() == np.array([0, 1, 2, -1])[topics.assign().topic].tolist()


def test_in_a_notebook_its_links_stay_in_the_frame(visit, topics, tmp_path):
    notebook = (
        f"<meta charset=utf-8><nav><a aria-current=page>Notebook</a></nav>{topics.show()._repr_html_()}"
    )
    (tmp_path / "notebook.html").write_text(notebook, "utf-8")
    frame = visit(tmp_path / "notebook.html").frame_locator("iframe")
    frame.locator(".glance").nth(2).click()
    assert frame.locator("#topic q").first.text_content() == topics.examples(2)[0]


def test_it_shows_no_address_or_long_number_of_a_key(visit, tmp_path):
    rows = [
        row | {"id": f"user{at}@example.org", "card": f"4111 1111 1111 111{at % 2}"}
        for at, row in enumerate(toy.reviews())
    ]
    view(plsi.Topics.build(rows, 4, field="text", by="card"), tmp_path / "a.html")
    packed = visit(tmp_path / "a.html").locator("#part-main").text_content()
    data = zlib.decompress(base64.b64decode(packed))[4:].decode()
    assert '"column":"card"' in data
    assert "example.org" not in data
    assert "1111 111" not in data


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
