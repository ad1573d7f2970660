import os
import re
import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import plsi
from tests.export import samples
from tests.processes import ROOT, output_of
from tests.thesaurus import toy

CONSUMERS = Path(__file__).with_name("consumers")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return toy.write_corpus(tmp_path_factory.mktemp("toy") / "toy.conllu")


@pytest.fixture(scope="session")
def thesaurus(corpus):
    return plsi.Thesaurus.build(corpus, "paper", k=6, lang="en")


@pytest.fixture(scope="session")
def saved(thesaurus, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "toy.plsi"
    thesaurus.save(path)
    return path


@pytest.fixture(scope="session")
def manual():
    return samples.manual()


@pytest.fixture(scope="session", params=["thesaurus", "network"])
def awkward(request):
    return getattr(samples, f"{request.param}_of")(samples.AWKWARD)


@pytest.fixture(scope="session")
def package(need):
    return lambda name: need(find_spec(name), name) and import_module(name)


@pytest.fixture(scope="session")
def java(need, tmp_path_factory):
    """java(program, *arguments) runs a consumer, and gives the cells of each line that it prints."""
    folder = tmp_path_factory.mktemp("lucene")
    jars = [
        next(Path("/usr/share/java").glob(f"lucene-{name}-8*.jar"), None)
        for name in ("core", "analyzers-common")
    ]
    need(all(jars) and shutil.which("javac"), "a JDK and liblucene8-java")
    classes = os.pathsep.join(map(str, [folder, *jars]))
    output_of("javac", "-cp", classes, "-d", folder, *CONSUMERS.glob("*.java"))

    def run(*command):
        printed = output_of("java", "-cp", classes, *command, encoding="utf-8")
        return [line.split("\t") for line in printed.split("\n") if line]

    return run


@pytest.fixture(scope="session")
def lucene(java):
    """lucene(file, tokenizer) gives the rules as Lucene parses them."""
    return lambda file, tokenizer: samples.grouped(java("Synonyms", file, tokenizer))


@pytest.fixture(scope="session")
def analyzers():
    """The manual's query analyzer; and the same with its filters for weights."""
    plain, filters = re.findall(
        r"```xml\n(.*?)```", (ROOT / "docs/guide/solr.md").read_text("utf-8"), re.DOTALL
    )
    return {
        "plain": plain,
        "weighted": re.sub(r'<filter class="solr.Synonym.*?/>', lambda _: filters, plain, flags=re.DOTALL),
    }


@pytest.fixture
def search(java, analyzers, tmp_path):
    """search(file, texts) gives the scores of what each text finds among them, as a query."""

    def run(file, texts, analyzer=analyzers["plain"]):
        (tmp_path / "analyzer.xml").write_text(analyzer, "utf-8")
        (tmp_path / "texts.list").write_text("\n".join(texts), "utf-8")
        found = {text: {} for text in texts}
        for query, text, score in java("Search", file, tmp_path / "analyzer.xml", tmp_path / "texts.list"):
            found[query][text] = float(score)
        return found

    return run


@pytest.fixture(scope="session")
def mythes(need, tmp_path_factory):
    """mythes(stem, words) gives the synonyms that libmythes finds."""
    need(shutil.which("g++") and Path("/usr/include/mythes.hxx").exists(), "g++ and libmythes-dev")
    program = tmp_path_factory.mktemp("mythes") / "lookup"
    output_of("g++", CONSUMERS / "lookup.cpp", "-lmythes-1.2", "-o", program)

    def run(stem, words):
        command = [program, f"{stem}.idx", f"{stem}.dat"]
        printed = subprocess.check_output(command, input="\n".join(words), encoding="utf-8")
        return samples.grouped(samples.tab_pairs(printed))

    return run


# Not for the session: while Playwright runs, it holds the thread's event loop.
@pytest.fixture(scope="module")
def browser(need):
    path = need(find_spec("playwright") and shutil.which("chromium"), "playwright and chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def expect(browser):
    return import_module("playwright.sync_api").expect


@pytest.fixture
def visit(browser):
    """visit(file) opens a tab. Any console message, error, dialog or outside request fails the test."""
    context, troubles = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.on("console", lambda message: troubles.append(message.text))
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.accept()))

    def open_tab(file, place="", script=None):
        page = context.new_page()
        page.on(
            "request", lambda sent: sent.url.startswith((file.as_uri(), "blob:")) or troubles.append(sent.url)
        )
        if script:
            page.add_init_script(script)
        page.goto(file.as_uri() + place)
        page.wait_for_selector("nav [aria-current=page]")
        return page

    yield open_tab
    assert troubles == []
    context.close()
