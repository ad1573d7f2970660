"""After a rebuild, the export and the page say which pairs are new or gone."""

import json

import pytest

from plsi.export import view, write
from plsi.export.formats import solr
from tests.export import samples
from tests.export.samples import texts

FORMS = {"row": ["rows"], "tuple": ["tuples"], "record": ["records"], "log": ["logs"]}
CHANGED = "#pairs .pick > :first-child"


def build(*pairs):
    words = dict.fromkeys(["row", "tuple", "record", "log", *(word for pair in pairs for word in pair)], 50)
    return samples.related(words, [(first, "synonym", second, 0.9) for first, second in pairs], forms=FORMS)


@pytest.fixture
def old():
    return build(("row", "tuple"), ("row", "record"), ("log", "journal"))


@pytest.fixture
def new():
    """The word "journal" has left the corpus."""
    return build(("row", "tuple"), ("log", "a,b"))


@pytest.mark.parametrize("before", [{}, {"forms": True}, {"forms": True, "weights": True}])
@pytest.mark.parametrize("name", ["s.txt", "s.txt.gz"])
def test_an_export_is_compared_with_the_one_that_it_replaces(old, new, tmp_path, name, before):
    assert write(old, tmp_path / name, "solr", **before).new is None
    report = write(new, tmp_path / name, "solr")
    assert (report.new, report.gone) == ([("log", "a,b")], [("row", "record"), ("log", "journal")])
    again = write(new, tmp_path / name, "solr", forms=True)
    assert (again.new, again.gone) == ([], [])


def test_the_forms_of_a_word_that_has_left_the_corpus_are_no_pairs(new, tmp_path):
    pairs = [("split", "synonym", "fork", 0.9)]
    old = samples.related({"split": 50, "fork": 50}, pairs, forms={"split": ["splits"], "fork": ["forks"]})
    write(old, tmp_path / "s.txt", "solr", forms=True)
    with open(tmp_path / "s.txt", "a") as file:
        file.write("added => by hand\n")
    assert write(new, tmp_path / "s.txt", "solr", force=True).gone == [
        ("split", "fork"),
        ("added", "by hand"),
    ]


def test_the_command_lists_the_changes_since_a_file_that_people_wrote(new, cli, tmp_path):
    new.save(tmp_path / "t.plsi")
    (tmp_path / "live.txt").write_text("# ours\nTuple, row\n\nlog => journal\n")
    command = "export", tmp_path / "t.plsi", "--format", "solr", "--since", tmp_path / "live.txt"
    lines = [line.removeprefix("plsi: ") for line in cli(*command, "-o", tmp_path / "s.txt").err.splitlines()]
    assert lines[1:] == ["since the last file: 1 new, 1 gone", "  new   log, a,b", "  gone  log, journal"]
    assert json.loads(cli(*command, "-o", tmp_path / "s.txt", "--json").out)["gone"] == [["log", "journal"]]


def test_every_word_that_is_written_is_read_back(tmp_path):
    words = [word for word in samples.AWKWARD if not solr.refusal(word) and word != "Apple"]
    write(samples.thesaurus_of(["hub", *words]), tmp_path / "s.txt", "solr", n=99, min_score=0, screen=False)
    read = {second for first, second in solr.read_pairs(tmp_path / "s.txt") if first == "hub"}
    assert {solr.key(word) for word in read} == {"hub", *map(solr.key, words)}


def test_the_page_opens_on_what_changed_until_that_is_decided(old, new, visit, tmp_path):
    view(old, tmp_path / "page.html")
    assert visit(tmp_path / "page.html").locator("#changes").is_hidden()
    for _ in range(2):
        view(new, tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert texts(page, "#changes") == ["Since the last file: 1 new in the Solr export, 2 gone"]
    assert texts(page, CHANGED) == ["log · a,b", "log · journal", "row · record"]
    assert texts(page, "#pairs .tag") == ["new", "gone", "gone"]
    page.keyboard.type("aar")
    page.reload()
    assert "row · tuple" in texts(page, CHANGED)
    assert ("log", "journal", 1) in samples.downloaded(page, tmp_path / "d.tsv")


def test_the_page_compares_with_a_solr_file_and_leaves_out_what_is_judged(old, new, visit, tmp_path):
    write(old, tmp_path / "s.txt", "solr", forms=True)
    view(new, tmp_path / "page.html", since=tmp_path / "s.txt", judgements=[("log", "journal", 1)])
    assert texts(visit(tmp_path / "page.html"), CHANGED) == ["log · a,b", "row · record"]


def test_a_page_of_another_corpus_is_no_earlier_version(new, visit, tmp_path):
    view(build(("salary", "pay"), ("dismissal", "firing")), tmp_path / "page.html")
    view(new, tmp_path / "page.html")
    assert visit(tmp_path / "page.html").locator("#changes").is_hidden()
