"""Stream text files, plain or compressed, and say where one goes wrong."""

import codecs
import io
import lzma
import os
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from importlib import import_module
from itertools import chain
from typing import Any

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
BLOCK_BYTES = 1 << 20
_LONG_TEXT = 1 << 13
MAX_LINE = 1 << 28  # characters; a JSON line may hold a whole book
BOM = "\ufeff"
# Soft hyphens and ligatures, as text that is copied from a PDF has them.
_TYPESET = {"\xad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}


def composed(text: str) -> str:
    """Join accents to their letters and undo typesetting, so that equal words compare equal."""
    if text.isascii():
        return text
    for typeset, letters in _TYPESET.items():
        text = text.replace(typeset, letters)
    return unicodedata.normalize("NFC", text)


def format_suffix(path: StrPath) -> str:
    """The lower-cased suffix under any compression: ".txt" for "A.TXT.gz"."""
    stem, suffix = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(stem)[1] if suffix in COMPRESSIONS else suffix


def unpacked_name(path: str) -> str:
    return os.path.splitext(path)[0] if path.lower().endswith(tuple(COMPRESSIONS)) else path


def compression_of(path: StrPath) -> Any:
    """The module for the compression that the suffix names, or None."""
    module = COMPRESSIONS.get(os.path.splitext(path)[1].lower())
    return module and import_module(module)


def open_bytes(path: StrPath) -> Any:
    """Open `path` through the compression that its suffix names. "-" is standard input."""
    if compression := compression_of(path):
        return compression.open(path, "rb")
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")


def _decoder(encoding: str | None) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding or "utf-8")  # refuses codecs that are not for text, too
        return codecs.getincrementaldecoder(encoding or "utf-8")()
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, latin-1, cp1252 or shift_jis") from None


def _byte_blocks(path: StrPath) -> Iterator[bytes]:
    done = 0
    with open_bytes(path) as file:
        # Making room for a whole block takes longer than reading a short text does.
        size = (isinstance(file, io.BufferedReader) and os.fstat(file.fileno()).st_size) or BLOCK_BYTES
        try:
            while block := file.read(min(size, BLOCK_BYTES)):
                done += len(block)
                yield block
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if getattr(error, "errno", None):
                raise InputError(f"{path}, byte {done:,}: cannot be read: {error}") from error
            place = f"after {file.tell():,} unpacked bytes"
            cause = f"the archive is truncated or damaged ({error!s:.200})"
            raise InputError(f"{path}, {place}: {cause}") from error
    yield b""


def _count_lines(utf8: bytes) -> int:
    """In a long text NumPy counts ten times faster, and reading waits for this."""
    if len(utf8) < _LONG_TEXT:
        return utf8.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(utf8, np.uint8) == ord("\n")))


def read_blocks(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The text in pieces of bounded size, cut anywhere, with LF line ends. "-" is standard input."""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding), translate=True)
    line = 1
    for block in _byte_blocks(path):
        try:
            text = decoder.decode(block, final=not block)
            n_lines = _count_lines(text.encode() if encoding or b"\n" not in block else block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise _not_text(path, line, encoding) from error
        if "\0" in text:
            raise _not_text(path, line + text.count("\n", 0, text.index("\0")), encoding)
        line += n_lines
        if text:
            yield text.replace(BOM, "") if BOM in text else text  # also in mid-file, where `cat` leaves them


def _not_text(path: StrPath, line: int, encoding: str | None) -> InputError:
    return InputError(
        f"{path}, line {line:,}: the bytes are not {encoding or 'UTF-8'} text; "
        "unless this is a binary file, name its encoding (--encoding), or save it as UTF-8"
    )


def read_line_blocks(
    path: StrPath, encoding: str | None = None, tidy: Callable[[str], str] = composed
) -> Iterator[list[str]]:
    """The lines, without their ends, many at a time."""
    number = 1
    begun: list[str] = []
    for block in read_blocks(path, encoding):
        whole, end, rest = block.rpartition("\n")
        if end:
            lines = tidy("".join([*begun, whole])).split("\n")
            begun.clear()
            number += len(lines)
            yield lines
        begun.append(rest)
        if sum(map(len, begun)) > MAX_LINE:
            raise InputError(f"{path}, line {number:,}: longer than {MAX_LINE:,} characters")
    if any(begun):
        yield [tidy("".join(begun))]


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line, without its end, and its number from 1."""
    return enumerate(chain.from_iterable(read_line_blocks(path, encoding)), 1)


def raw_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines with their accents as they are, for readers that compose only the text in them."""
    return chain.from_iterable(read_line_blocks(path, encoding, str))


def read_bytes(path: StrPath) -> bytes:
    return b"".join(_byte_blocks(path))


def read_text(path: StrPath, encoding: str | None = None) -> str:
    return composed("".join(read_blocks(path, encoding)))
