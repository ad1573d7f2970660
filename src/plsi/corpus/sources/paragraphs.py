"""Cut raw text into paragraphs for a parser, and gather those into the pieces that are cached."""

import hashlib
import json
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from plsi.corpus.sources.files import Source
from plsi.errors import InputError, PlsiWarning
from plsi.io.text import MAX_LINE, composed, read_lines, read_text
from plsi.scripts import UNSPACED

MAX_PARAGRAPH = 10_000  # characters; a longer one is cut between sentences
PIECE_SIZE = 32_000  # characters: the least, half the mean and a quarter of the most

_SENTENCE_END = r"""[.!?…]["')\]”’»]*\s|[。！？।؟۔።][」』）]*"""
_NEXT_END = re.compile(_SENTENCE_END)
_LAST_END = re.compile(f".*(?:{_SENTENCE_END})", re.DOTALL)
_NOT_TEXT = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")
_OTHER_FORMAT = re.compile(
    r'(?P<conllu>1(-\d+)?(\t[^\t]+){9}$)|(?P<jsonl>\{\s*"[^"]+"\s*:)|(?P<triples>(?i:verb\Wcase\Wnoun)\b)'
)
_BOTH_UNSPACED = re.compile(f"[{UNSPACED}]{{2}}")


class Skipped:
    """What is left out of a corpus: how many characters for each cause, and where first."""

    def __init__(self) -> None:
        self.characters: dict[str, int] = {}
        self._places: dict[str, str] = {}

    def add(self, cause: str, place: str, characters: int = 0) -> None:
        self.characters[cause] = self.characters.get(cause, 0) + characters
        first = self._places.setdefault(cause, place)
        if first != place and not first.endswith(" and elsewhere"):
            self._places[cause] += " and elsewhere"

    def report(self, *, nothing_left: bool) -> None:
        """Warn of each cause; if the whole corpus is gone, that is an error."""
        messages = [
            f"{self._places[cause]}: skipped {size:,} characters of {cause}"
            for cause, size in self.characters.items()
        ]
        if nothing_left and messages:
            raise InputError("; ".join(messages) + "; nothing is left")
        for message in messages:
            warnings.warn(message, PlsiWarning, stacklevel=3)


@dataclass
class Piece:
    """Paragraphs in a row, of one file."""

    source: Source
    number: int
    paragraphs: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the paragraphs that begin a document
    document_ids: list[str] = field(default_factory=list)
    size: int = 0

    def text_key(self) -> str:
        return hashlib.sha256("\n".join([str(self.starts), *self.paragraphs]).encode()).hexdigest()[:32]


def _tidy(text: str) -> str:
    return " ".join(_NOT_TEXT.sub(" ", text).split())


def _spans(line: str, place: str, skipped: Skipped) -> Iterator[str]:
    """A long line in spans of whole sentences, without the stretches that are no sentences."""
    start = 0
    while len(line) - start > MAX_PARAGRAPH:
        if whole := _LAST_END.match(line, start, start + MAX_PARAGRAPH):
            yield whole[0]
            start = whole.end()
            continue
        after = _NEXT_END.search(line, start + MAX_PARAGRAPH - 1)
        end = after.end() if after else len(line)
        skipped.add(f"lines that run over {MAX_PARAGRAPH:,} characters with no full stop", place, end - start)
        start = end
    yield line[start:]


def split_paragraphs(lines: Iterable[tuple[int, str]], name: str, skipped: Skipped) -> Iterator[str]:
    """Unwrap numbered lines. Only a blank line ends a paragraph, unless it grows too long."""
    text = ""
    for number, line in lines:
        long = len(line) > MAX_PARAGRAPH
        for span in map(_tidy, _spans(line, f"{name}, line {number:,}", skipped) if long else [line]):
            if span and len(text) + len(span) > MAX_PARAGRAPH and (whole := _LAST_END.match(text + " ")):
                yield whole[0].rstrip()
                text = text[whole.end() :].lstrip()
            if text and (not span or len(text) + len(span) > MAX_PARAGRAPH):
                yield text
                text = ""
            text += span if not text or _BOTH_UNSPACED.match(text[-1] + span[0]) else " " + span
    if text:
        yield text


def _json(text: str, name: str, first_line: int, wanted: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line, cause = first_line + error.lineno - 1, f"{error.msg} at column {error.colno}"
    except (ValueError, RecursionError) as error:
        line, cause = first_line, str(error)
    raise InputError(f"{name}, line {line:,}: not {wanted} ({cause})")


def _values(source: Source) -> Iterator[tuple[int, str, Any]]:
    """The number, the place and the value of each line, or of each item if the file is one array."""
    lines = read_lines(source.path, source.encoding)
    first = True
    for number, line in lines:
        if first and line.lstrip().startswith("["):
            whole, size = [line], len(line)
            for _, more in lines:
                whole.append(more)
                if (size := size + len(more)) > MAX_LINE:
                    raise InputError(
                        f"{source.name}: over {MAX_LINE:,} characters in one array; use JSON Lines"
                    )
            for index, item in enumerate(_json("\n".join(whole), source.name, number, "one JSON array"), 1):
                yield index, f"{source.name}, item {index:,}", item
        elif line.strip():
            first = False
            yield (
                number,
                f"{source.name}, line {number:,}",
                _json(line, source.name, number, "one whole JSON record"),
            )


def _field(record: dict[str, Any], name: str) -> str | None:
    """The record's own spelling of a field's name."""
    return name if name in record else next((key for key in record if key.lower() == name.lower()), None)


def _records(source: Source) -> Iterator[tuple[int, str, str]]:
    """The number, the id and the text of each JSON record."""
    for number, place, record in _values(source):
        if not isinstance(record, dict):
            record = {source.field: record}
        if (key := _field(record, source.field)) is None:
            fields = ", ".join(repr(name[:40]) for name in islice(record, 12)) or "none"
            raise InputError(f"{place}: no field {source.field!r}; it has {fields}: choose one (--field)")
        text = record[key]
        if not isinstance(text, str | None):
            raise InputError(f"{place}: the field {source.field!r} is not a string")
        name = record.get(_field(record, "id"))
        yield (
            number,
            f"{source.short_name}:{number}" if name in (None, "") else _tidy(str(name)),
            composed(text or ""),
        )


def texts(source: Source) -> Iterator[tuple[str, str]]:
    """The id and the whole text of each document of raw text, for uses that need no parser."""
    if source.format == "text":
        yield source.short_name, read_text(source.path, source.encoding)
    else:
        yield from ((name, text) for _, name, text in _records(source))


def _text_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines of a text, unless the first shows that the file is something else under a text's name."""
    lines = read_lines(source.path, source.encoding)
    for number, line in lines:
        if found := _OTHER_FORMAT.match(line):
            raise InputError(
                f"{source.name}, line {number}: is no plain text; say --input-format {found.lastgroup}"
            )
        yield number, line
        if line.strip() and not line.startswith("#"):
            break
    yield from lines


def _documents(source: Source, skipped: Skipped) -> Iterator[tuple[str, Iterator[str]]]:
    if source.format == "text":
        yield (
            source.short_name,
            split_paragraphs(_text_lines(source), source.name, skipped),
        )
        return
    for number, name, text in _records(source):
        lines = ((number, line) for line in re.split(r"\r\n?|\n", text))
        yield name, split_paragraphs(lines, source.name, skipped)


def pieces(source: Source, skipped: Skipped) -> Iterator[Piece]:
    """Where a piece ends depends on the text there, so an edit changes its own piece and seldom another."""
    piece = Piece(source, 0)
    for name, paragraphs in _documents(source, skipped):
        for index, paragraph in enumerate(paragraphs):
            if index == 0:
                piece.starts.append(len(piece.paragraphs))
                piece.document_ids.append(_tidy(name))
            piece.paragraphs.append(paragraph)
            piece.size += len(paragraph)
            chosen = zlib.crc32(paragraph.encode()) % PIECE_SIZE < len(paragraph)
            if piece.size >= (PIECE_SIZE if chosen else 4 * PIECE_SIZE):
                yield piece
                piece = Piece(source, piece.number + 1)
    if piece.paragraphs:
        yield piece
