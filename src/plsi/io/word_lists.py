"""A list of words, from a file or as it is."""

import os
from collections.abc import Iterable

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table

_COLUMN = Column("word", ("lemma", "words", "term", "terms"))


def read_words(words: StrPath | Iterable[str], encoding: str | None = None) -> list[str]:
    if isinstance(words, str | os.PathLike):
        return [row["word"] for row in read_table(words, [_COLUMN], encoding)]
    listed = list(words)
    if not all(isinstance(word, str) for word in listed):
        raise InputError("the word list must hold strings")
    return [" ".join(word.split()) for word in listed if word.strip()]
