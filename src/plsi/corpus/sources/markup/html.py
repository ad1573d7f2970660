"""The main text of a web page."""

import re
from functools import lru_cache
from html import unescape

import webencodings

from plsi.corpus.sources.markup._html import Kind, visible_text
from plsi.corpus.sources.paragraphs import PARAGRAPH_END, marked_paragraphs
from plsi.corpus.sources.source import Source
from plsi.io.text import read_bytes, read_text

_BLOCKS = frozenset(
    """h1 h2 h3 h4 h5 h6 p div li dt dd td th tr ul ol dl table caption blockquote pre hr br section article
    aside header footer nav main figure figcaption details summary address center legend fieldset
    form""".split()
)
_NAMES = {
    Kind.HIDDEN: """pre noscript template svg math iframe object canvas video audio button select textarea nav
        footer dialog rt rp xmp title""",
    Kind.ASIDE: "aside header",
    Kind.SECTION: "article section",
    Kind.HEADING: "h1 h2 h3 h4 h5 h6",
    Kind.CODE: "code tt",
    Kind.RAISED: "sup",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_HIDDEN_ROLES = frozenset("navigation banner contentinfo search doc-toc doc-index doc-noteref".split())
# These are the names that Sphinx, DocBook, MkDocs, Docusaurus, MediaWiki and common themes use.
_HIDDEN_CLASSES = frozenset(
    """nav navbar navigation navheader navfooter menu breadcrumb breadcrumbs pagination sphinxsidebar related
    footer site-footer site-header cookie-banner skip-link sr-only visually-hidden mw-editsection navbox
    catlinks toc table-of-contents toctree-wrapper list-of-tables list-of-figures list-of-examples indextable
    indexdiv headerlink hash-link footnote-reference footnote-definition-label fn-bracket backrefs
    viewcode-link versionmodified linenos sig func_signature cmdsynopsis funcsynopsis math katex""".split()
)
_HIDDEN_IDS = frozenset("toc nav navbar navigation menu sidebar header footer".split())

_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*+=\s*+("[^"]*"|'[^']*'|\S*))?""")
_ENTITY = re.compile(r"&#?\w{1,32};?")
# A block that has no letter outside its links leads elsewhere. U+FFFD may have been a letter.
_OWN_LETTER = re.compile(r"(?:\x01[^\x01\x02]*+\x02|[^\w\ufffd]|[\d_])*+.")
_ARGUMENTS = re.compile(r"\((?<=\w\()(?:[^()]|\([^()]*+\))*+\)")
_BREAK_HINT = re.compile("\u200b(?<=[!-~]\u200b)")
_CHARSET = re.compile(
    rb"""<!--.*?(?:-->|\Z) | <(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*+=[\s"']*+([\w:.-]+)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_HEAD_BYTES = 1 << 14
_DECODED_AS = {"utf-16le": "utf-8", "utf-16be": "utf-8", "gbk": "gb18030"}  # by the HTML standard


def without_arguments(code: str) -> str:
    """A call stays as a word: load(path) becomes load."""
    return _ARGUMENTS.sub("", code)


def _kind(name: str, attributes: dict[str, str]) -> Kind:
    classes = attributes.get("class", "").split()
    # A block is hidden from screen readers while a dialog covers it, and only an icon is for good.
    if "hidden" in attributes or (attributes.get("aria-hidden") == "true" and name not in _BLOCKS):
        return Kind.HIDDEN
    if "main" in (name, attributes.get("role")):
        return Kind.MAIN
    if _HIDDEN_CLASSES.intersection(classes) or attributes.get("role") in _HIDDEN_ROLES:
        return Kind.HIDDEN
    if name == "div" and attributes.get("id") in _HIDDEN_IDS:
        return Kind.HIDDEN
    if name == "a" and "href" in attributes:
        return Kind.LINK
    return _KINDS.get(name, Kind.ASIDE if "sidebar" in classes else Kind.PLAIN)


@lru_cache(maxsize=1 << 12)
def _element(tag: bytes) -> tuple[bytes, int, bool]:
    (name, _), *pairs = _ATTRIBUTE.findall(tag.decode().lower())
    if tag.startswith(b"/"):
        kind = Kind.END
    elif tag.endswith(b"/"):
        kind = Kind.EMPTY
    elif name in ("html", "body"):  # Their classes describe the page, as "toc" says that it has one.
        kind = Kind.PLAIN
    else:
        kind = _kind(name, {attribute: value.strip("\"'") for attribute, value in pairs})
    return name.encode(), int(kind), name in _BLOCKS


def prose(html: str) -> list[str]:
    text = visible_text(html.encode(errors="replace"), _element, without_arguments)
    text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    text = PARAGRAPH_END.join(filter(_OWN_LETTER.match, text.split("\x03")))
    return marked_paragraphs(_BREAK_HINT.sub("", text.replace("\x01", "").replace("\x02", "")))


def _declared_encoding(page: bytes) -> str:
    labels = (found[1].decode() for found in _CHARSET.finditer(page, 0, _HEAD_BYTES) if found[1])
    name = next(filter(None, map(webencodings.lookup, labels)), webencodings.UTF8).name
    return _DECODED_AS.get(name, name)


def read(source: Source, lang: str) -> list[str]:
    if not source.encoding:
        page = read_bytes(source.path)
        paragraphs = prose(webencodings.decode(page, _declared_encoding(page))[0])
        if not any("\ufffd" in paragraph for paragraph in paragraphs):
            return paragraphs
    # The bytes are not in the encoding that the page declares, or the user has named another.
    return prose(read_text(source.path, source.encoding))
