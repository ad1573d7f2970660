import os
import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import plsi
from tests.export import samples
from tests.processes import output_of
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


@pytest.fixture(scope="session", params=["thesaurus", "network"])
def awkward(request):
    return getattr(samples, f"{request.param}_of")(samples.AWKWARD)


@pytest.fixture(scope="session")
def package(need):
    return lambda name: need(find_spec(name), name) and import_module(name)


@pytest.fixture(scope="session")
def lucene(need, tmp_path_factory):
    """lucene(file, analyser) gives the parsed rules; with texts, what each finds among them as a query."""
    folder = tmp_path_factory.mktemp("lucene")
    jars = [
        next(Path("/usr/share/java").glob(f"lucene-{name}-8*.jar"), None)
        for name in ("core", "analyzers-common")
    ]
    need(all(jars) and shutil.which("javac"), "a JDK and liblucene8-java")
    classes = os.pathsep.join(map(str, [folder, *jars]))
    output_of("javac", "-cp", classes, "-d", folder, CONSUMERS / "Synonyms.java")

    def run(file, analyser, texts=None):
        (folder / "texts").write_text("\n".join(texts or ()), encoding="utf-8")
        arguments = [file, analyser, *([folder / "texts"] if texts else [])]
        printed = output_of("java", "-cp", classes, "Synonyms", *arguments, encoding="utf-8")
        return samples.grouped(samples.tab_pairs(printed))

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
