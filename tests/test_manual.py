"""The manual's examples run, its links lead somewhere, and the names that it uses exist."""

import re
import shutil
from importlib.util import find_spec

import pytest

from tests.manual import EXAMPLE, needed_modules, with_real_output
from tests.processes import ROOT, python

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "docs" / "index.md", *sorted(ROOT.glob("docs/*/*.md"))]
}


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_the_examples_run(page, need, tmp_path, monkeypatch, request):
    need(shutil.which("bash"), "bash")
    for module in needed_modules(PAGES[page]):
        request.getfixturevalue("wordnet") if module == "wordnet" else need(find_spec(module), module)
    monkeypatch.chdir(tmp_path)
    with_real_output(PAGES[page])


def test_output_is_filled_in_and_a_failing_example_is_seen(need, tmp_path, monkeypatch):
    need(shutil.which("bash"), "bash")
    monkeypatch.chdir(tmp_path)
    page = "```sh\necho 2 > n\n```\n```python\nprint(int(open('n').read()) + 1)\n```\n\n```text\n{}```\n"
    assert with_real_output(page.format("stale\n")) == page.format("3\n")
    with pytest.raises(AssertionError, match="missing"):
        with_real_output("```sh\nplsi similar missing.plsi ship | head -1\necho done\n```\n")


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md", "docs/architecture.md"])
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", (ROOT / page).read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


def test_the_index_leads_to_every_page():
    pages = [name.removeprefix("docs/") for name in PAGES if name.count("/") == 2]
    assert [page for page in pages if f"]({page})" not in PAGES["docs/index.md"]] == []


def test_import_plsi_is_enough_for_every_dotted_name():
    names = {name for text in PAGES.values() for name in re.findall(r"(?<![\w./])plsi(?:\.\w+)+", text)}
    names |= {
        "plsi.export.write",
        "plsi.corpus.parse",
        "plsi.matrix.packed.pack",
        "plsi.thesaurus.UnknownWord",
    }
    names -= {"plsi.json"}  # This is a member of a saved file.
    # Each name is tried after forgetting the package, since an earlier name may have imported its module.
    python(f"""
import sys
for name in {sorted(names)}:
    for module in [module for module in sys.modules if module.partition(".")[0] == "plsi"]:
        del sys.modules[module]
    import plsi
    eval(name)
""")


def test_importing_plsi_loads_no_library():
    assert python("import plsi, sys; print({'numpy', 'scipy'} & set(sys.modules))") == "set()"
