"""Read the headwords' vectors from a word2vec, fastText or GloVe file."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.text import format_suffix, open_bytes, read_line_blocks
from plsi.similarity.lists import Floats

_LONGEST_KEY = 4096  # bytes


def read_vectors(path: StrPath, words: Sequence[str]) -> Floats:
    """From word2vec's, fastText's or GloVe's text, or word2vec's binary. A missing word gets zeros.

    A word is looked for as it is spelt and else in lower case, and a term with _ for its blanks.
    """
    keys = [word.replace(" ", "_") for word in words]
    wanted = {*keys, *map(str.lower, keys)}
    found = dict(_binary(path, wanted) if format_suffix(path) == ".bin" else _text(path, wanted))
    if not found:
        raise InputError(
            f"{path}: has a vector for none of the {len(words):,} headwords; is it of their language?"
        )
    nothing = np.zeros_like(next(iter(found.values())))
    vectors = np.array([found.get(key, found.get(key.lower(), nothing)) for key in keys], np.float32)
    if not np.isfinite(vectors).all():
        raise InputError(f"{path}: holds values that are no finite numbers")
    return vectors


def _text(path: StrPath, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    width = 0
    for number, line in enumerate(chain.from_iterable(read_line_blocks(path)), 1):
        word, _, rest = line.replace("\t", " ", 1).partition(" ")
        if word in wanted and not (number == 1 and word.isdigit()):
            try:
                vector = np.array(rest.split(), np.float32)
            except ValueError:
                if width and len(rest.split()) > width:  # GloVe has a few keys with blanks
                    continue
                raise InputError(f"{path}, line {number:,}: is not a word followed by numbers") from None
            width = width or len(vector)
            if len(vector) != width or width < 2:
                raise InputError(
                    f"{path}, line {number:,}: has {len(vector)} numbers, but a vector has {max(width, 2)}"
                )
            wanted.discard(word)
            yield word, vector


def _binary(path: StrPath, wanted: set[str]) -> Iterator[tuple[str, Floats]]:
    with open_bytes(path) as file:
        header = re.fullmatch(rb"(\d+) (\d{1,5})\s*", file.readline(40))
        if not header:
            raise InputError(
                f"{path}: is not in word2vec's binary format; of fastText's files, give the .vec"
            )
        size, data, at = 4 * int(header[2]), b"", 0
        for _ in range(int(header[1])):
            if len(data) - at < size + _LONGEST_KEY:
                data, at = data[at:] + file.read(1 << 22), 0
            end = data.find(b" ", at)
            if end < 0 or end + size >= len(data):
                raise InputError(f"{path}: the file is truncated or damaged")
            word, at = data[at:end].strip().decode(errors="replace"), end + 1 + size
            if word in wanted:
                wanted.discard(word)
                yield word, np.frombuffer(data[end + 1 : at], "<f4")
