"""The text of a PDF, without its running heads, page numbers and table of contents."""

import re
import threading
from collections import Counter
from contextlib import closing
from statistics import quantiles

from plsi.corpus.sources.paragraphs import Cleaner
from plsi.corpus.sources.source import Source
from plsi.errors import InputError, import_extra
from plsi.io.text import read_bytes

_PDFIUM = threading.Lock()  # It keeps global state, so two threads crash it even on different files.
_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for one at the end of a line
_LEADER = re.compile(r"(?:\. ?){5}\s*+\w{1,5}$")
_PAGE_NUMBER = re.compile(r"\d+|^[ivxl]+$")
_MARGIN_LINES = 2  # at the top and at the bottom of a page
_RECURRING = 3  # pages
_FULL_LINE = 0.6  # A line under this share of the usual width ends a paragraph.
_LAST_LINE = 0.85  # So does one under this share, if it ends a sentence.
_BULLET = re.compile(r"[•◦▪‣\uf0b7] *")
_ITEM = re.compile(rf"{_BULLET.pattern}|\(?\d{{1,2}}[.)] ")


def _pages(source: Source) -> list[list[str]]:
    pdfium = import_extra("pypdfium2", "pdf")
    content, texts = read_bytes(source.path), []
    try:
        with _PDFIUM, pdfium.PdfDocument(content) as document:
            for page in document:
                # A page that was left to the garbage collector could be closed outside the lock.
                with closing(page), closing(page.get_textpage()) as text:
                    texts.append(text.get_text_range())
    except pdfium.PdfiumError as error:
        raise InputError(f"{source.name}: is damaged, has a password, or is no PDF ({error})") from error
    return [[line.strip() for line in text.splitlines() if line.strip()] for text in texts]


def _without_margins(pages: list[list[str]]) -> list[str]:
    def margin(lines: list[str]) -> dict[int, str]:
        near_edge = {*range(_MARGIN_LINES), *range(len(lines) - _MARGIN_LINES, len(lines))}
        return {at: _PAGE_NUMBER.sub("", line) for at, line in enumerate(lines) if at in near_edge}

    margins = list(map(margin, pages))
    seen = Counter(text for one in margins for text in set(one.values()))
    return [
        line
        for lines, margin in zip(pages, margins, strict=True)
        for at, line in enumerate(lines)
        if not (at in margin and (seen[margin[at]] >= _RECURRING or not margin[at]))
    ]


def read(source: Source, lang: str) -> list[str]:
    lines = [line for line in _without_margins(_pages(source)) if not _LEADER.search(line)]
    width = quantiles([0, 0, *map(len, lines)], n=4)[-1]
    parts: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        short = len(line) < width * (_LAST_LINE if line.endswith((".", ":", "?", "!", "。")) else _FULL_LINE)
        ends = (short and not following[:1].islower()) or _ITEM.match(following)
        parts += _BULLET.sub("", _HYPHEN.sub("-\n", line)).rstrip(), "\n\n" if ends else "\n"
    return Cleaner(lang).paragraphs("".join(parts))
