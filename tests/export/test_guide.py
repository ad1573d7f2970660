"""The commands of docs/solr.md, run in order on a small site."""

import re
import shlex

from tests.processes import ROOT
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

    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "solr.md").read_text("utf-8"), re.DOTALL)
    for program, *arguments in (shlex.split(line, comments=True) for line in "".join(blocks).splitlines()):
        result = cli(*arguments)
        assert (program, result.status) == ("plsi", 0), result.err
        if arguments[0] == "view" and not (tmp_path / "decisions.tsv").exists():
            page = visit(tmp_path / "review.html", "#view=queue")
            page.keyboard.type("cship\nboat\ncship\nferry\nr")
            with page.expect_download() as download:
                page.keyboard.press("d")
            download.value.save_as(download.value.suggested_filename)

    found = search(tmp_path / "synonyms.txt", ["ships", "a boat", "a ferry", "an apple"])
    assert set(found["ships"]) == {"ships", "a boat"}
    assert set(found["a boat"]) >= {"ships", "a boat"}
