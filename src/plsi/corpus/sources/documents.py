"""The documents of raw text, whatever its format: the one way in for parsers, tokenisers and topics."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby, repeat
from typing import Any, NamedTuple

from plsi.corpus.sources import markup
from plsi.corpus.sources.paragraphs import Cleaner, one_line
from plsi.corpus.sources.rows import Block, Rows
from plsi.corpus.sources.source import MARKUP, RAW, Source
from plsi.errors import InputError
from plsi.io.text import read_blocks, read_text

_OTHER_FORMAT = re.compile(
    r"(?:#.*\n|[ \t]*\n)*+(?:"
    r"(?P<conllu>1(-\d+)?(\t[^\t\n]+){9}$)"
    r'|(?P<jsonl>\{\s*"[^"\n]+"\s*:)'
    r"|(?P<triples>(?i:verb\Wcase\Wnoun)\b)"
    r"|(?P<html>(<\?xml .*?\?>\s*)?(?i:<!doctype html|<html)\b))",
    re.MULTILINE,
)
_IS_HTML = re.compile(
    r"\s*<(?:!doctype|html|body|div|p|h[1-6]|ul|ol|table|article|section)[ >]", re.IGNORECASE
)


class Document(NamedTuple):
    id: str
    position: int  # from 0, among all the documents that are read
    columns: dict[str, Any]  # of its row or record, without the text
    paragraphs: Iterable[str]  # a list; but those of a large text file are read as they are asked for, once
    source: Source


def _of_block(
    source: Source, rows: Rows, block: Block, texts: Sequence[str], cleaner: Cleaner, positions: Iterator[int]
) -> Iterator[Document]:
    ids = rows.ids(block)
    names = ids if "".join(ids).isprintable() else map(one_line, ids)
    cleaned = [
        markup.html_paragraphs(text) if "<" in text and _IS_HTML.match(text) else cleaner.paragraphs(text)
        for text in texts
    ]
    fields = zip(names, positions, rows.others(block), cleaned, repeat(source), strict=False)
    return map(tuple.__new__, repeat(Document), fields)  # twice as fast as calling the class


def _text_file(source: Source, cleaner: Cleaner) -> Iterable[str]:
    """Its paragraphs, unless its beginning shows that it is something else under a text's name."""
    blocks = read_blocks(source.path, source.encoding)
    first = next(blocks, "")
    if found := _OTHER_FORMAT.match(first):
        line = first.count("\n", 0, found.start(str(found.lastgroup))) + 1
        raise InputError(
            f"{source.name}, line {line}: is no plain text; say --input-format {found.lastgroup}"
        )
    if (second := next(blocks, None)) is None:
        return cleaner.paragraphs(first)
    return cleaner.streamed(chain([first, second], blocks))


def documents(sources: Iterable[Source], lang: str = "en", n_processes: int = 1) -> Iterator[Document]:
    """Every document of the raw text among `sources`, in order, empty ones included.

    A paragraph is one line of composed text with single spaces. `lang` decides which hyphens at line ends
    are kept. Markup is extracted by up to `n_processes`.
    """
    cleaner, positions = Cleaner(lang), count()
    raw = (source for source in sources if source.format in RAW)
    for is_markup, run in groupby(raw, lambda source: source.format in MARKUP):
        if is_markup:
            for source, paragraphs in markup.extracted(list(run), lang, n_processes):
                yield Document(one_line(source.short_name), next(positions), {}, paragraphs, source)
            continue
        for source in run:
            if rows := source.rows:
                for block, some in rows.texts():
                    yield from _of_block(source, rows, block, some, cleaner, positions)
            else:
                yield Document(
                    one_line(source.short_name), next(positions), {}, _text_file(source, cleaner), source
                )


def texts(source: Source) -> Iterator[tuple[str, str]]:
    """The id and the whole text of each document. Plain text is left as it is, so that positions hold."""
    if rows := source.rows:
        for block, some in rows.texts():
            yield from zip(map(one_line, rows.ids(block)), some, strict=True)
    elif source.format in MARKUP:
        yield from ((one.id, "\n\n".join(one.paragraphs)) for one in documents([source]))
    else:
        yield source.short_name, read_text(source.path, source.encoding)
