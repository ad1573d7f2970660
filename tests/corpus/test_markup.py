"""Markup gives its prose and nothing else, and a site's folder gives its pages."""

import sys
import warnings

import pytest
from docutils import nodes
from docutils.core import publish_doctree

from plsi.corpus import Corpus
from plsi.corpus.sources import markup
from plsi.corpus.sources.markup import rst
from plsi.errors import InputError, MissingExtra, PlsiWarning
from tests.corpus.pages import HTML, MARKDOWN, PROSE, RST, pdf
from tests.corpus.trees import write


def read(corpus, **options):
    return {one.id: one.paragraphs for one in Corpus(corpus, **options).documents()}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.HTM", HTML), ("a.md", MARKDOWN), ("a.rst", RST), ("a.rst.txt", RST)],
    ids=range(4),
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_prose_is_left(name, content, line_end, tmp_path):
    assert read(write(tmp_path / name, content.replace("\n", line_end).encode())) == {name: PROSE}


def test_a_main_element_is_the_text(tmp_path):
    page = "<p>Accept cookies?</p><div role=main><header><h1><a href=#>Owls</a></h1></header>They hunt.</div>"
    assert read(write(tmp_path / "a.html", page)) == {"a.html": ["Owls", "They hunt."]}


def test_the_encoding_of_a_page(tmp_path):
    declared = write(tmp_path / "a.html", "<meta charset=koi8-r><p>Сова".encode("koi8-r"))
    silent = write(tmp_path / "b.html", "<p>Сова".encode("koi8-r"))
    assert read(declared)["a.html"] == read(silent, encoding="koi8-r")["b.html"] == ["Сова"]
    with pytest.raises(InputError, match=r"b\.html, line 1: the bytes are not UTF-8"):
        read(silent)


def test_a_page_under_a_texts_name(tmp_path):
    with pytest.raises(InputError, match="say --input-format html"):
        read(write(tmp_path / "page", HTML))
    assert read(tmp_path / "page", input_format="html") == {"page": PROSE}


STANDARD_RST = r"""
Title
-----
A term
   Its *own* definition, with a ``lit*eral`` and an\ escaped \*star.

   (a) A nested item
       that runs on.
   (b) Another, of 2*3*4 and snake_case or __init__.

=====  ==========
Left   Right
=====  ==========
one    runs on to
       a new line
two    `a link <http://example.org>`_
=====  ==========

+-----+--------------+
| a spanning cell    |
+-----+--------------+
| top | - an item    |
+-----+              |
| low | - a second   |
+-----+--------------+

.. warning::

   Mind the
   **step**. ::

      code()

| A line of verse
| and the next

----

   A quotation, with a name_.

.. _name: http://example.org
"""


def test_rst_against_docutils():
    tree = publish_doctree(STANDARD_RST)
    blocks = tree.findall(
        lambda node: isinstance(node, nodes.title | nodes.paragraph | nodes.term | nodes.line)
    )
    assert sorted(rst.prose(STANDARD_RST)) == sorted(" ".join(node.astext().split()) for node in blocks)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (":ref:`the guide <guide-1>`, :pep:`8#names` and :c:func:`!free`", "the guide, PEP 8 and free"),
        (".. versionchanged:: 3.2 Owls may\n   sleep.", "Owls may sleep."),
        (".. own-directive:: name\n   :flag:\n\n   Its text.", "Its text."),
        (":param owl: The bird\n   to feed.\n:type owl: Owl", "The bird to feed."),
        ("-v, --verbose  Say more.", "Say more."),
    ],
)
def test_sphinx(source, expected):
    assert rst.prose(source) == [expected]


@pytest.mark.parametrize("input_format", [None, "html"])
def test_a_site_as_it_comes(input_format, tmp_path):
    others = (
        "a.css logo.png searchindex.js objects.inv genindex-A.html robots.txt _sources/owls.rst.txt".split()
    )
    for name in others:
        write(tmp_path / name, "Not the text.")
    write(tmp_path / "guide" / "owls.html", HTML)
    with warnings.catch_warnings(action="error"):
        assert read(tmp_path, input_format=input_format) == {"guide/owls.html": PROSE}


def test_a_page_beside_its_source_counts_once(tmp_path):
    for name, content in {"a.md": MARKDOWN, "a.html": HTML, "b.md": MARKDOWN, "b.html": "Foxes dig."}.items():
        write(tmp_path / name, content)
    write(tmp_path / "README.md", "A chapter.")
    with pytest.warns(PlsiWarning, match=r"a\.html: left out, since .*a\.md holds the same text$"):
        assert list(read(tmp_path)) == ["README.md", "a.md", "b.html", "b.md"]


def test_processes_keep_the_order_and_the_place_of_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(markup, "_POOL_BYTES", 0)
    monkeypatch.setattr(markup, "_TASK_BYTES", 20)
    for number in range(10, 90):
        write(tmp_path / f"{number}.md", f"Page *{number}*.")
    write(tmp_path / "90.md", b"\xff")
    documents = Corpus(tmp_path, n_processes=2).documents()
    assert [next(documents).paragraphs for _ in range(80)] == [
        [f"Page {number}."] for number in range(10, 90)
    ]
    with pytest.raises(InputError, match=r"90\.md, line 1"):
        next(documents)


def test_pdf(tmp_path, monkeypatch):
    long = "The wardens of the aviary weigh every one of the"
    pages = [
        ["Contents", "Feeding . . . . . . . . 2"],
        ["Feeding", f"{long} young ani-", f"mals. {long}"],
        ["owls at noon.", f"{long} older birds", "at dusk."],
    ]
    path = write(
        tmp_path / "a.pdf", pdf([[f"Handbook, page {at}", *one, f"{at}"] for at, one in enumerate(pages)])
    )
    assert read(path)["a.pdf"] == [
        "Contents",
        "Feeding",
        f"{long} young animals. {long} owls at noon.",
        f"{long} older birds at dusk.",
    ]
    with pytest.raises(InputError, match=r"b\.pdf: is damaged"):
        read(write(tmp_path / "b.pdf", "Text."))
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtra, match=r'pip install ".\[pdf\]"'):
        read(tmp_path)
    write(tmp_path / "c.txt", "Text.")
    with pytest.warns(PlsiWarning, match=r'left out 2 of 3 .* pip install ".\[pdf\]"'):
        assert list(read(tmp_path)) == ["c.txt"]
