"""Markup gives its prose and nothing else, and a site's folder gives its pages."""

import re
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given
from hypothesis import strategies as st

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


STRAY = [
    *(
        f"<{tag}>"
        for tag in "title script style textarea xmp plaintext nav button svg select pre Card".split()
    ),
    *("<title/>", "<script src='a.js'/>", "<Button />", "<a href=x>", "<div hidden>", "<main>", "<aside>"),
    *("</b>", "</table>", "<!--", "<", ">", "<3", "&", "$", "$$", "US$5", "|", "*", "\\"),
    *"()[]{}",
    *(f"\n\n{rule}\n" for rule in ("---", "+++", "***", "===", "=== ===", "+--+--+", ":::")),
]


@pytest.mark.parametrize("suffix", [".html", ".md", ".mdx", ".rst"])
@given(
    strays=st.lists(st.lists(st.sampled_from(STRAY), max_size=2), max_size=12), gap=st.sampled_from(["", " "])
)
def test_stray_marks_lose_no_word(suffix, strays, gap, tmp_path):
    """A comma follows a mark, so that a "<" does not join a word to make a tag of it."""
    sentences = [f"owl{at}s hunt{at}s vole{at}s" for at in range(len(strays))]
    text = "".join(f"{one}{gap}{' '.join(marks)}, " for one, marks in zip(sentences, strays, strict=True))
    (paragraphs,) = read(write(tmp_path / f"a{suffix}", text)).values()
    assert re.findall(r"[a-z]+\d+s", " ".join(paragraphs)) == " ".join(sentences).split()


MDX = """import {
  Perch,
} from '@site/perch';

export const sizes = {
  small: 20,

};

<Perch style={{height: 2}} onLand={() => ring('bell')}>
    Owls **sleep** by day. :zzz:

    1. They wake at dusk.
</Perch>
"""


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "Seed is US$2 a bag, or US$20 a sack.", "Seed is US$2 a bag, or US$20 a sack."),
        ("a.md", "It grows as $\\sqrt{n}$ does.\n\n$$\nx^2 + \\beta\n$$", "It grows as does."),
        ("a.md", "Owls\n\n---\nNote: they hunt.\n\n---\nThey sleep.", "Owls|Note: they hunt.|They sleep."),
        ("a.md", "---\nOwls hunt.\n\n---\nThey sleep.", "Owls hunt.|They sleep."),
        ("a.md", "From $5 a m^2, or in $ as agreed.", "From $5 a m^2, or in $ as agreed."),
        ("a.md", "Use ${owls} 2^8 times or ${voles}", "Use ${owls} 2^8 times or ${voles}"),
        ("a.md", "# Owls {and other birds}", "Owls {and other birds}"),
        ("a.md", "Open with <script> here.\n\nClose with </script>.", "Open with here.|Close with ."),
        ("a.md", "Owls\n\n{% highlight c %}\nint owl;\n{% endhighlight %}", "Owls"),
        ("a.mdx", MDX, "Owls sleep by day.|They wake at dusk."),
        ("a.html", "<p>The barn owl(BO) calls <code>hunt(prey)</code>", "The barn owl(BO) calls hunt"),
        ("a.html", "<main>Owls</main>Menu<main hidden>Old</main><main>Voles</main>", "Owls|Voles"),
        ("a.html", "<main><p> </p></main><p>Owls", "Owls"),
        ("a.html", "<div aria-hidden=true>Owls <i aria-hidden=true>expand_more</i></div>", "Owls"),
        ("a.rst", ".. csv-table::\n   :widths: 1, 2\n\n   Owls, they hunt", "Owls, they hunt"),
        ("a.html", "<body class=toc><a href=a><p>A card</p></a><p>Owls</body>", "Owls"),
        ("a.html", "<script>write('<script></div><\\/script>')</script><!--[if IE]><!-->Owls", "Owls"),
        ("a.html", "<p title='a > b' class = 'w-1/2 sr-only'>Skip</p>Owls", "Owls"),
    ],
)
def test_what_a_reader_of_the_page_sees(name, content, expected, tmp_path):
    assert read(write(tmp_path / name, content)) == {name: expected.split("|")}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "".join(f"<p><font size={size}>owl" for size in range(20_000))),
        ("a.html", "<div><a href=a><code>" * 20_000 + "</code></a></div>" * 20_000 + "owl"),
        ("a.html", "<script><!--" * 20_000 + "owl"),
        ("a.md", "- " * 40_000 + "owl"),
        ("a.rst", "-1" + ", 0" * 20_000 + " owl"),
    ],
    ids=range(5),
)
def test_any_depth_and_length_is_read(name, content, tmp_path):
    assert read(write(tmp_path / name, content))[name][-1].endswith("owl")


def test_rst_that_is_nested_too_deeply_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.rst: .* nested over 50 deep"):
        read(write(tmp_path / "a.rst", "- " * 40_000 + "owl"))


@pytest.mark.parametrize(
    ("declaration", "text", "codec"),
    [
        ("<meta charset=ISO-8859-1>", "The owl’s œuvre", "cp1252"),
        ('<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">', "①梟の髙さ", "cp932"),
        ("<?xml version='1.0' encoding='gb2312'?>", "猫头鹰𠀀", "gb18030"),
        ("<!-- <meta charset=koi8-r> --><meta charset=utf-16>", "Сова", "utf-8"),
        ("\ufeff<meta charset=latin1>", "Сова", "utf-16-le"),
    ],
)
def test_a_charset_means_what_it_means_to_a_browser(declaration, text, codec, tmp_path):
    assert read(write(tmp_path / "a.html", f"{declaration}<p>{text}".encode(codec))) == {"a.html": [text]}


def test_pdfs_are_read_from_many_threads(tmp_path):
    paths = [write(tmp_path / f"{at}.pdf", pdf([[f"Owl {at} hunts."]] * 2)) for at in range(60)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, paths)) == list(map(read, paths))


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
        (":Summary: Owls hunt(at dusk), and call ``hunt(prey)``.", "Owls hunt(at dusk), and call hunt."),
        (".. module:: owls\n   :noindex:\n   :synopsis: Birds of the night.", "Birds of the night."),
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


def test_processes_keep_the_order_and_the_place_of_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(markup, "_POOL_BYTES", 0)
    monkeypatch.setattr(markup, "_TASK_BYTES", 20)
    for number in range(10, 90):
        write(tmp_path / f"{number}.md", f"Page *{number}*.")
    write(tmp_path / "90.md", b"\xff")
    write(tmp_path / "95.md", b"\xff")
    documents = Corpus(tmp_path, n_processes=2, parser="none", lang="en").documents()
    assert [next(documents).paragraphs for _ in range(80)] == [[f"Page {at}."] for at in range(10, 90)]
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
