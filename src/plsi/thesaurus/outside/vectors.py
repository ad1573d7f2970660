"""Read the headwords' vectors from a word2vec, fastText or GloVe file.

Keys are compared as bytes, since published files have keys that were cut in the middle of a character.
"""

import codecs
import io
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import open_bytes
from plsi.similarity.lists import Floats

_LONGEST_KEY = 4096  # bytes
_BLOCK_BYTES = 1 << 22
_HEADER = re.compile(rb"(\d+) (\d{1,5})[ \r]*\n")  # the numbers of words and of dimensions
_NEVER_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_vectors(path: StrPath, words: Sequence[str]) -> Floats:
    """From word2vec's, fastText's or GloVe's text, or word2vec's binary. A missing word gets zeros.

    A word is looked for as it is spelt and else in lower case, and a term with _ for its blanks.
    """
    keys = [(word.encode(), word.lower().encode()) for word in (word.replace(" ", "_") for word in words)]
    with open_bytes(path) as file:
        try:
            found = dict(_entries(path, file, set(chain.from_iterable(keys))))
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path}: the file is truncated or damaged ({error})") from error
    if not found:
        raise InputError(
            f"{path}: has a vector for none of the {len(words):,} headwords; is it of their language?"
        )
    nothing = np.zeros_like(next(iter(found.values())))
    vectors = np.array([found.get(key, found.get(lower, nothing)) for key, lower in keys], np.float32)
    if not np.isfinite(vectors).all():
        raise InputError(f"{path}: holds values that are no finite numbers")
    return vectors


def _entries(path: StrPath, file: IO[bytes], wanted: set[bytes]) -> Iterator[tuple[bytes, Floats]]:
    """The content tells the format: text has a key and then numbers on its first line."""
    start = file.read(_BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
    header = _HEADER.match(start)
    body = start[header.end() :] if header else start
    width = len(_last_numbers(body.partition(b"\n")[0]))
    # The first line of a text may lack one number, if its key is blank.
    if header and width < max(int(header[2]) - 1, 1):
        return _binary(path, body, file, wanted, int(header[1]), int(header[2]))
    if not header and width < 2 and _NEVER_IN_TEXT.search(body[:_LONGEST_KEY]):
        raise InputError(
            f"{path}: is neither UTF-8 text nor word2vec's binary format; of fastText's files, give the .vec"
        )
    if width < 2 and not header:
        raise InputError(f"{path}, line 1: is not a word followed by numbers")
    lines = chain(io.BytesIO(body + file.readline()), file)
    return _text(path, enumerate(lines, 2 if header else 1), wanted, int(header[2]) if header else width)


def _last_numbers(line: bytes) -> list[float]:
    """The numbers that end a line, after a key that may have blanks or be a number itself."""
    numbers = []
    for field in reversed(line.split()[1:]):
        try:
            numbers.append(float(field))
        except ValueError:
            break
    return numbers[::-1]


def _text(
    path: StrPath, lines: Iterable[tuple[int, bytes]], wanted: set[bytes], width: int
) -> Iterator[tuple[bytes, Floats]]:
    for number, line in lines:
        key, *rest = line.split(maxsplit=1) or [b""]
        if key not in wanted:
            continue
        fields = b"".join(rest).split()
        if len(fields) > width:  # This is another key, which has blanks and begins with the wanted one.
            continue
        vector = _last_numbers(line)
        if len(vector) < width:
            raise InputError(f"{path}, line {number:,}: has {len(vector)} numbers, but a vector has {width}")
        wanted.discard(key)
        yield key, np.array(vector, np.float32)


def _binary(
    path: StrPath, data: bytes, file: IO[bytes], wanted: set[bytes], n_words: int, width: int
) -> Iterator[tuple[bytes, Floats]]:
    """`data` is what has been read of the file after its header."""
    size, at = 4 * width, 0
    for _ in range(n_words):
        if len(data) - at < size + _LONGEST_KEY:
            data, at = data[at:] + file.read(_BLOCK_BYTES), 0
        end = data.find(b" ", at)
        if end < 0 or end + size >= len(data):
            raise InputError(f"{path}: the file is truncated or damaged")
        key, at = data[at:end].strip(), end + 1 + size
        if key in wanted:
            wanted.discard(key)
            yield key, np.frombuffer(data[end + 1 : at], "<f4")
