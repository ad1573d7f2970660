"""The page, driven in a real browser."""

import json
import os
from urllib.parse import urlencode

import numpy as np
import pytest

import plsi
from plsi.evaluation import read_judgements
from plsi.export import view, write
from plsi.page import thesaurus as thesaurus_data
from tests.export.samples import (
    AWKWARD,
    both_ways,
    downloaded,
    fitted,
    grouped,
    tab_pairs,
    texts,
    thesaurus_of,
)
from tests.network import toy as network_toy

NEIGHBOURS = "#neighbours .pick bdi"


@pytest.fixture(scope="module")
def toy_page(saved, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "toy.html"
    view(saved, path)
    return path


def similar(source, word):
    return [other for other, _ in source.similar(word, 20)]


def test_search_click_accept_download_and_apply(visit, expect, toy_page, thesaurus, saved, cli, tmp_path):
    page = visit(toy_page, "#view=words")
    page.keyboard.type("PE")
    assert texts(page, "#results bdi") == ["pear"]
    for typed in ("Doctors", "dcotor", "octo"):
        page.fill("#search", typed)
        assert texts(page, "#results bdi") == ["doctor"]
    page.click("#results li")
    assert texts(page, NEIGHBOURS) == similar(thesaurus, "doctor")
    scores = [score for _, score in thesaurus.similar("doctor", 20)]
    assert list(map(float, texts(page, "#neighbours .score"))) == pytest.approx(scores, rel=0.01, abs=0.0006)
    assert page.locator("#neighbours .tag").count() == 3

    page.get_by_label("reject nurse").click()
    page.get_by_label("near surgeon").click()
    page.fill("#other", "Ferries")
    page.press("#other", "Enter")
    page.get_by_label("accept ferry").click()
    page.locator("#graph a", has_text="nurse").click()
    expect(page.locator("h1#headword")).to_have_text("nurse")
    assert texts(page, "#neighbours [data-verdict=reject] .pick bdi") == ["doctor"]
    page.go_back()
    expect(page.locator("h1#headword")).to_have_text("doctor")

    decisions = tmp_path / "decisions.tsv"
    rows = both_ways(("doctor", "nurse", 0), ("doctor", "surgeon", 0.5), ("doctor", "ferry", 1))
    assert downloaded(page, decisions) == rows
    cli("export", saved, "--format", "tsv", "-n", 3, "--judgements", decisions, "-o", tmp_path / "t.tsv")
    assert set(grouped(tab_pairs((tmp_path / "t.tsv").read_text()))["doctor"]) == {
        "surgeon",
        "dentist",
        "ferry",
    }
    report = json.loads(cli("evaluate", saved, "--judgements", decisions, "--json").out)
    assert report["judgements"]["pairs_covered"] == 6


def test_a_review_by_keyboard_alone(visit, expect, toy_page, thesaurus, tmp_path):
    page, listed = visit(toy_page, "#view=words"), similar(thesaurus, "ship")
    page.keyboard.type("ship\n")
    page.keyboard.type("arnuk")
    assert texts(page, "#explanation h2") == [f"ship and {listed[1]}"]
    page.keyboard.press("ArrowRight")
    assert texts(page, "#headword") == [listed[1]]
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#headword")).to_have_text("ship")
    page.keyboard.type("/e")
    found = texts(page, "#results bdi")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("\n]")
    assert texts(page, "#headword") == [found[2]]
    page.keyboard.type("?")
    expect(page.locator("#help")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.keyboard.type("d")
    assert read_judgements(download.value.path()) == both_ways(("ship", listed[0], 1), ("ship", listed[1], 0))


def test_decisions_outlive_a_reload_and_a_second_tab(visit, expect, toy_page, tmp_path):
    first, second = visit(toy_page, "#word=ship"), visit(toy_page, "#word=pear")
    first.get_by_label("accept boat").click()
    first.get_by_label("accept ferry").click()
    second.get_by_label("reject plum").click()
    expect(first.locator("#decided")).to_have_text("3")
    first.get_by_label("accept ferry").click()
    first.reload()
    expect(first.get_by_label("accept boat")).to_have_attribute("aria-pressed", "true")
    first.click("nav [data-view=review]")
    assert texts(first, "#decisions a") == ["pear · plum", "ship · boat"]
    assert downloaded(first, tmp_path / "d.tsv") == both_ways(("ship", "boat", 1), ("pear", "plum", 0))


def test_the_newer_of_a_file_and_the_browser_wins(visit, toy_page, saved, tmp_path):
    visit(toy_page, "#word=ship").get_by_label("accept boat").click()
    table = tmp_path / "earlier.tsv"
    table.write_text("Ships\tboat\treject\nship\tyawl\taccept\n")
    for date, grade in ((10**9, 1), (4 * 10**9, 0)):
        os.utime(table, (date, date))
        view(saved, tmp_path / "again.html", judgements=table)
        rows = downloaded(visit(tmp_path / "again.html"), tmp_path / "d.tsv")
        assert sorted(rows) == [("boat", "ship", 1), ("ship", "boat", grade), ("ship", "yawl", 1)]


def test_decisions_can_follow_a_rebuild(visit, expect, tmp_path):
    view(thesaurus_of(["ship", "boat"]), tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.get_by_label("accept ship and boat").click()
    view(thesaurus_of(["ship", "boat", "yawl"]), tmp_path / "page.html")
    page.reload()
    expect(page.locator("#download")).to_be_disabled()
    page.reload()
    expect(page.locator("#alert")).to_contain_text("has 1 decision.")
    page.get_by_text("Bring them over").click()
    page.reload()
    assert downloaded(page, tmp_path / "d.tsv") == both_ways(("ship", "boat", 1))
    expect(page.locator("#alert")).to_be_hidden()


def test_a_browser_that_keeps_nothing_says_so(visit, expect, toy_page, tmp_path):
    blocked = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('blocked') }})"
    page = visit(toy_page, "#word=ship", script=f"{blocked}; delete Uint8Array.fromBase64")
    page.get_by_label("accept boat").click()
    expect(page.locator("#alert")).to_contain_text("Download them")
    assert downloaded(page, tmp_path / "d.tsv") == both_ways(("ship", "boat", 1))


def test_the_explanation_is_the_thesauruss_own(visit, toy_page, thesaurus):
    page, explanation = visit(toy_page, "#word=doctor&with=nurse"), thesaurus.explain("doctor", "nurse", 6)
    shared = explanation.shared_contexts
    assert texts(page, ".shared b") == [use.context for use in shared]
    assert texts(page, ".shared .sides span") == [str(count) for use in shared for count in use.counts]
    assert texts(page, ".shared q") == [example for use in shared for example in use.examples]
    assert texts(page, ".shared mark")[:2] == ["doctors", "nurses"]
    assert texts(page, ".alone bdi") == ["sue obj"]
    likeliest = explanation.shared_classes[0]
    assert texts(page, ".class-uses a")[0] == ", ".join(likeliest.words[:5])
    page.click(".class-uses a")
    page.wait_for_selector(".card.chosen")
    assert texts(page, ".card.chosen .chips a") == likeliest.words
    assert texts(page, ".card.chosen .contexts bdi") == likeliest.contexts


def test_a_page_that_lacks_some_contexts_does_not_say_never(visit, thesaurus, tmp_path, monkeypatch):
    monkeypatch.setattr(thesaurus_data, "_SMALL", 0)
    monkeypatch.setattr(thesaurus_data, "CELLS", 2)
    view(thesaurus, tmp_path / "cut.html")
    page = visit(tmp_path / "cut.html", "#word=doctor&with=ship")
    contexts, _, strengths = thesaurus.evidence.profile(thesaurus.index("doctor"))
    telling = [thesaurus.evidence.contexts[i] for i in contexts[np.argsort(-strengths)[:2]]]
    assert texts(page, ".alone bdi")[:2] == telling
    assert "Typical of doctor" in texts(page, "#explanation h3")
    assert "never" not in texts(page, "#explanation")[0]


def test_awkward_words_stay_text(visit, awkward, tmp_path):
    view(awkward, tmp_path / "a.html", title="</title><b>$script", n=50)
    page = visit(tmp_path / "a.html", "#view=words")
    assert page.title() == "</title><b>$script"
    assert texts(page, "#results bdi") == AWKWARD
    for word in ("医者", "</script>", "Apple", "=>", "__proto__"):
        page.fill("#search", word)
        assert texts(page, "#headword") == [word]
    for word in ("a&amp;b", "50%", '"quoted"', "=SUM(A1)"):
        page.goto(f"{page.url.partition('#')[0]}#{urlencode({'word': word})}")
        page.locator("#headword", has_text=word).wait_for()
        assert texts(page, NEIGHBOURS) == [other for other, _ in awkward.similar(word, 50)]
    listed = texts(page, NEIGHBOURS)
    page.keyboard.type("a" * len(listed))
    page.reload()
    assert sorted(downloaded(page, tmp_path / "d.tsv")) == sorted(
        both_ways(*((word, other, 1) for other in listed))
    )
    assert not any(
        cell[0] in "=+-@" for row in tab_pairs((tmp_path / "d.tsv").read_text("utf-8")) for cell in row
    )
    report = write(awkward, tmp_path / "t.tsv", "tsv", judgements=tmp_path / "d.tsv", accepted_only=True)
    assert (report.accepted, report.unknown) == (2 * len(listed), [])
    assert page.locator("img").count() == 0


def test_a_model_shows_its_convergence_and_classes(visit, tmp_path):
    model, counts = fitted(AWKWARD, [f"<i>{word}" for word in AWKWARD])
    view(model, tmp_path / "m.html", n=5)
    page = visit(tmp_path / "m.html")
    assert f"after {model.n_iter} iterations" in texts(page, "#convergence h1")[0]
    page.locator(".chart").first.press("End")
    assert float(texts(page, ".caption")[0].split("=")[1]) == pytest.approx(model.history[-1], rel=1e-8)
    page.click("nav [data-view=classes]")
    page.wait_for_selector("#cards .card")
    order = np.argsort(-model.p_z).tolist()
    labels = [label for z in order for label, _ in model.top_columns(z, 5) + model.top_rows(z, 5)]
    # A row's label may be someone's handle, so the page masks it.
    assert texts(page, ".ranked bdi") == [label.replace("<i>@home", "<i>[…] 1") for label in labels]

    view(plsi.fit(counts, 2, beta=1, max_iter=1, tol=0), tmp_path / "bare.html")
    assert texts(visit(tmp_path / "bare.html"), "#convergence h1") == [
        "Stopped before converging after 1 iteration"
    ]


def test_a_sweep_shows_its_scores_and_a_model_its_copies(visit, tmp_path):
    counts = [[30, 10, 0, 0], [20, 20, 0, 0], [0, 0, 10, 40], [0, 0, 20, 30]]
    scores = plsi.sweep(counts, [1, 2])
    view(scores, tmp_path / "s.html")
    page = visit(tmp_path / "s.html")
    page.wait_for_selector("#sweep .chart")
    assert texts(page, "#sweep td") == str(scores).split()[len(scores[0]) :]
    assert page.locator("#sweep .chart").count() == 3

    with pytest.warns(plsi.errors.PlsiWarning):
        view(plsi.fit([[30, 20], [20, 30]], 2, beta=0.5), tmp_path / "m.html")
    page = visit(tmp_path / "m.html")
    page.click("nav [data-view=classes]")
    page.wait_for_selector("#cards .card")
    assert sorted(texts(page, ".copies")) == ["Not distinct from class 0", "Not distinct from class 1"]
    assert texts(page, "#class-count") == ["2 classes, 1 of them distinct"]


def test_a_network_reads_a_text_as_python_does(visit, corpus, tmp_path):
    network, text = (
        plsi.Network.build(corpus),
        "We thank DOCTORS, and doctors phone <b>nurses</b>. We eat a pear.",
    )
    view(network, tmp_path / "n.html", text=text)
    page = visit(tmp_path / "n.html")
    page.wait_for_selector(".chart")
    reading, context = network.read(text), network.context(text, 15)
    assert texts(page, "#marked") == [text]
    assert texts(page, "#marked span") == [
        text[a:b] for a, b in zip(reading.positions, reading.ends, strict=True)
    ]
    assert texts(page, "#context a") == [word for word, _ in context]
    values = list(map(float, texts(page, "#context .score")))
    assert values == pytest.approx([value for _, value in context], rel=0.01, abs=0.0006)
    page.locator(".chart").press("End")
    last = network.trace(text, [word for word, _ in context[:5]]).activation[-1]
    assert [float(level.split()[1]) for level in texts(page, ".caption bdi")] == pytest.approx(
        last, abs=0.001
    )

    page.check("#absent")
    assert texts(page, "#context a") == [word for word, _ in network.context(text, 15, absent=True)]
    page.fill("#source", "Nothing known")
    assert texts(page, "#reading") == ["The network knows no word of this text."]


def test_a_network_reads_terms_and_capitals_as_python_does(visit, tmp_path):
    network = plsi.Network.build(network_toy.news(), parser="none")
    text = "Tell us: the US fears INTEREST\nrates. Of interest\n\nRates fall."
    view(network, tmp_path / "n.html", text=text)
    page = visit(tmp_path / "n.html")
    page.wait_for_selector(".chart")
    reading = network.read(text)
    marked = [text[a:b] for a, b in zip(reading.positions, reading.ends, strict=True)]
    assert texts(page, "#marked span") == marked
    assert {"US", "INTEREST\nrates", "Rates"} <= set(marked)
    assert "us" not in marked
    page.check("#absent")
    page.fill("#source", "interest rates")
    page.wait_for_function("document.querySelectorAll('#marked span').length === 1")
    absent = [word for word, _ in network.context("interest rates", 15, absent=True)]
    assert texts(page, "#context a") == absent
    assert "rate" not in absent


def test_a_text_without_spaces_and_raw_weights(visit, tmp_path):
    labels, text = ["医者", "看護", "看護師", "New York", "won"], "医者と看護師は new\nYork へ. I won't"
    network = plsi.Network.from_matrix(np.full((5, 5), 9.0), labels, gain=None)
    view(network, tmp_path / "n.html", text=text)
    page = visit(tmp_path / "n.html")
    page.wait_for_selector(".chart")
    assert texts(page, "#marked span") == ["医者", "看護師", "new\nYork"]
    assert network.read(text).words == ["医者", "看護師", "New York"]
    assert "scaled here" in texts(page, "#reading")[0]


def test_a_narrow_screen_in_light_and_dark(visit, expect, toy_page):
    page = visit(toy_page, "#view=words")
    page.set_viewport_size({"width": 340, "height": 700})
    page.fill("#search", "boat")
    page.click("#results li")
    expect(page.locator("#results")).to_be_hidden()
    expect(page.locator("#neighbours .chosen #explanation")).to_contain_text("Shared contexts")
    page.get_by_label("accept ship").click()
    page.click("nav [data-view=queue]")
    expect(page.locator("#pairs .chosen #explanation")).to_contain_text("Shared contexts")
    for name in ("queue", "words", "classes", "review"):
        page.click(f"nav [data-view={name}]")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340

    def is_dark():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]) < 60

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    page.reload()
    assert not is_dark()
