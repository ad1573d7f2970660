"""The whole way of the guide to Solr: a site, a review in the browser, and a search with Lucene."""

from tests.thesaurus import toy

WHO = ["They", "We", "You"]
WHEN = ["today", "again", "there", "now", "soon", "later", "often", "too"]


def test_the_guide(cli, visit, search, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site").mkdir()
    for verb, noun in toy.pair_counts():
        plural = "ferries" if noun == "ferry" else f"{noun}s"
        text = "".join(f"<p>{who} will {verb} the {plural} {when}.</p>" for who in WHO for when in WHEN)
        (tmp_path / "site" / f"{verb}-{noun}.html").write_text(f"<!doctype html><main>{text}</main>")

    assert cli(*"build site --parser none -o thesaurus.plsi".split()).status == 0
    assert cli(*"view thesaurus.plsi -o review.html".split()).status == 0
    page = visit(tmp_path / "review.html", "#view=queue")
    page.keyboard.type("cship\nboat\ncship\nferry\nr")
    with page.expect_download() as download:
        page.keyboard.press("d")
    download.value.save_as(download.value.suggested_filename)
    export = "export thesaurus.plsi --format solr --judgements decisions.tsv --forms -o synonyms.txt"
    assert cli(*export.split()).status == 0

    found = search(tmp_path / "synonyms.txt", ["ships", "a boat", "a ferry", "an apple"])
    assert set(found["ships"]) == {"ships", "a boat"}
    assert set(found["a boat"]) >= {"ships", "a boat"}
