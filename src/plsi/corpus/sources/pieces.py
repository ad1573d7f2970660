"""Gather paragraphs into the pieces that are parsed and cached, and count what no parser can take."""

import hashlib
import warnings
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from plsi.corpus.sources.documents import Document
from plsi.corpus.sources.paragraphs import MAX_PARAGRAPH
from plsi.corpus.sources.source import ROWS, Source
from plsi.errors import InputError, PlsiWarning
from plsi.io.text import raw_lines

PIECE_SIZE = 32_000  # characters: the least, half the mean and a quarter of the most
_NO_SENTENCE = f"lines that run over {MAX_PARAGRAPH:,} characters with no full stop"


class Skipped:
    """What is left out of a corpus: how many characters for each cause, and where first."""

    def __init__(self) -> None:
        self.characters: dict[str, int] = {}
        self.sources: set[Source] = set()  # with text that no parser can take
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
    document_positions: list[int] = field(default_factory=list)
    size: int = 0

    def text_key(self) -> str:
        return hashlib.sha256("\n".join([str(self.starts), *self.paragraphs]).encode()).hexdigest()[:32]


def _place_of_long_line(document: Document) -> str:
    source = document.source
    if source.format == "text":
        lines = enumerate(raw_lines(source.path, source.encoding), 1)
        return f"{source.name}, line {next((at for at, line in lines if len(line) > MAX_PARAGRAPH), 1):,}"
    return f"{source.name}, document {document.id}" if source.format in ROWS else source.name


def pieces(documents: Iterable[Document], skipped: Skipped) -> Iterator[Piece]:
    """Where a piece ends depends on the text there, so an edit changes its own piece and seldom another."""
    for source, of_one_file in groupby(documents, attrgetter("source")):
        piece = Piece(source, 0)
        for document in of_one_file:
            begun, place = False, None
            for paragraph in document.paragraphs:
                if len(paragraph) > MAX_PARAGRAPH:
                    place = place or _place_of_long_line(document)
                    skipped.add(_NO_SENTENCE, place, len(paragraph) + 1)  # with the space that it was cut at
                    skipped.sources.add(source)
                    continue
                if not begun:
                    piece.starts.append(len(piece.paragraphs))
                    piece.document_ids.append(document.id)
                    piece.document_positions.append(document.position)
                    begun = True
                piece.paragraphs.append(paragraph)
                piece.size += len(paragraph)
                chosen = zlib.crc32(paragraph.encode()) % PIECE_SIZE < len(paragraph)
                if piece.size >= (PIECE_SIZE if chosen else 4 * PIECE_SIZE):
                    yield piece
                    piece = Piece(source, piece.number + 1)
        if piece.paragraphs:
            yield piece
