"""The commands of docs/guide.md, run in order on raw text."""

import re
import shlex
from importlib.util import find_spec

from tests.processes import ROOT
from tests.thesaurus import toy


def test_the_guide(cli, need, visit, lucene, tmp_path, monkeypatch):
    need(all(map(find_spec, ["spacy", "py3langid", "en_core_web_sm"])), "spaCy and en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    for (verb, noun), count in toy.pair_counts().items():
        plural = "ferries" if noun == "ferry" else f"{noun}s"
        (tmp_path / "texts" / f"{verb}-{noun}.txt").write_text(
            f"They will {verb} the {plural} today. " * count
        )

    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "guide.md").read_text("utf-8"), re.DOTALL)
    for program, *arguments in map(shlex.split, "".join(blocks).splitlines()):
        result = cli(*arguments, *(["--processes", 1] if arguments[0] == "parse" else []))
        assert (program, result.status) == ("plsi", 0), result.err
        if arguments[0] == "view" and not (tmp_path / "decisions.tsv").exists():
            page = visit(tmp_path / "review.html")
            page.select_option("#order", label="Those in the Solr export")
            page.keyboard.type("/ship\n")
            page.get_by_label("accept boat", exact=True).click()
            page.get_by_label("reject ferry").click()
            with page.expect_download() as download:
                page.keyboard.press("d")
            download.value.save_as(download.value.suggested_filename)

    found = lucene(tmp_path / "synonyms.txt", "standard", ["ships", "a boat", "a ferry", "an apple"])
    assert set(found["ships"]) == {"ships", "a boat"}
