"""The main text of a web page."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plsi.corpus.sources.paragraphs import PARAGRAPH_END, marked_paragraphs
from plsi.corpus.sources.source import Source
from plsi.io.text import read_bytes, read_text


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    """p div li dt dd td th tr ul ol dl table caption blockquote pre hr br section article aside header footer
    nav main figure figcaption details summary address center legend fieldset form"""
)
_NO_PROSE_TAGS = _names(
    """pre script style noscript template svg math iframe object canvas video audio button select textarea nav
    footer dialog rt rp del xmp title"""
)
_NO_PROSE_ROLES = _names("navigation banner contentinfo search doc-toc doc-index doc-noteref")
# As Sphinx, DocBook, MkDocs, Docusaurus, MediaWiki and common themes name them.
_NO_PROSE_CLASSES = _names(
    """nav navbar navigation navheader navfooter menu breadcrumb breadcrumbs pagination sphinxsidebar related
    footer site-footer site-header cookie-banner skip-link sr-only visually-hidden mw-editsection navbox
    catlinks toc table-of-contents toctree-wrapper list-of-tables list-of-figures list-of-examples indextable
    indexdiv headerlink hash-link footnote-reference footnote-definition-label fn-bracket backrefs
    viewcode-link versionmodified linenos sig func_signature cmdsynopsis funcsynopsis math katex"""
)
_NO_PROSE_IDS = _names("toc TOC nav navbar navigation menu sidebar header footer")
_AROUND_THE_MAIN = (
    "aside:not(.footnote-list, .footnote, article *), header:not(article *, section *), .sidebar"
)

_ARGUMENTS = re.compile(r"\((?<=[A-Za-z0-9_]\()(?:[^()\u2029]|\([^()\u2029]*+\)){0,200}+\)")
_BREAK_HINT = re.compile("\u200b(?<=[!-~]\u200b)")
_LETTER = re.compile(r"[^\W\d_]|\ufffd")  # or bytes that were none


def without_arguments(text: str) -> str:
    """A call stays as a word: load(path) becomes load."""
    return _ARGUMENTS.sub("", text)


def _is_no_prose(tag: str, attributes: dict[str, str | None]) -> bool:
    return (
        not _NO_PROSE_CLASSES.isdisjoint((attributes.get("class") or "").split())
        or attributes.get("role") in _NO_PROSE_ROLES
        or "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or (tag == "div" and attributes.get("id") in _NO_PROSE_IDS)
    )


def _blocks(root: LexborNode) -> list[str]:
    """The text of each block that has words of its own. One with nothing but links leads elsewhere."""
    blocks: list[str] = []
    parts: list[str] = []
    has_words = False
    # The open elements: what follows each, whether it is a block, and whether it lies in a link.
    stack: list[tuple[LexborNode | None, bool, bool]] = [(None, True, False)]
    node, linked = root.first_child, False
    while stack:
        if node is None:
            node, is_block, linked = stack.pop()
        elif (tag := node.tag or "") == "-text":
            parts.append(text := node.text_content or "")
            has_words = has_words or (not linked and bool(_LETTER.search(text)))
            node = node.next
            continue
        else:
            is_block = tag in _BLOCKS
            attributes = node.attributes if tag != "-comment" else {}
            stack.append((node.next, is_block, linked))
            is_note_mark = tag == "sup" and (linked or (node.first_child or node).tag == "a")
            if tag in _NO_PROSE_TAGS or is_note_mark or (attributes and _is_no_prose(tag, attributes)):
                node = None
            else:
                linked = linked or (
                    tag == "a" and "href" in attributes and (node.parent or root).tag not in _HEADINGS
                )
                node = node.first_child
        if is_block and parts:
            if has_words:
                blocks.append("".join(parts))
            parts, has_words = [], False
    return blocks


def _main_text(page: LexborHTMLParser) -> list[str]:
    root = page.css_first("main, [role=main]")
    if root is None:
        root = page.body
        for node in reversed(page.css(f"body :is({_AROUND_THE_MAIN})")):
            node.decompose()
    text = PARAGRAPH_END.join(_blocks(root)) if root else ""
    return marked_paragraphs(without_arguments(_BREAK_HINT.sub("", text)))


def prose(html: str) -> list[str]:
    return _main_text(LexborHTMLParser(html.encode(errors="replace")))


def read(source: Source, lang: str) -> list[str]:
    if not source.encoding:
        paragraphs = _main_text(LexborHTMLParser(read_bytes(source.path), encoding=True))
        if not any("\ufffd" in paragraph for paragraph in paragraphs):
            return paragraphs
    # The bytes are not in the encoding that the page declares, or the user has named another.
    return prose(read_text(source.path, source.encoding))
