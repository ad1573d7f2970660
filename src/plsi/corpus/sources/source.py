"""One file of a corpus, and the formats that it may have."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import NamedTuple

from plsi.io.files import permissions_of
from plsi.io.text import unpacked_name

MARKUP = ("markdown", "rst", "html", "pdf")
ROWS = ("lines", "jsonl", "table", "spooled")  # many documents to a file; the last is what Python passed in
RAW = ("text", *MARKUP, *ROWS)
FORMATS = ("text", "lines", "html", "markdown", "rst", "pdf", "jsonl", "table", "conllu", "triples")
SUFFIXES = {
    suffix: format
    for format, suffixes in {
        "text": ("", ".txt", ".text"),
        "html": (".html", ".htm", ".xhtml"),
        "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
        "rst": (".rst",),
        "pdf": (".pdf",),
        "jsonl": (".jsonl", ".ndjson", ".json"),
        "table": (".tsv", ".csv", ".parquet"),
        "conllu": (".conllu", ".conllup", ".conll"),
    }.items()
    for suffix in suffixes
}


def format_by_name(path: str) -> str | None:
    stem, suffix = os.path.splitext(unpacked_name(path).lower())
    if suffix == ".txt" and stem.endswith((".rst", ".md")):  # as Sphinx publishes its sources
        suffix = os.path.splitext(stem)[1]
    return SUFFIXES.get(suffix)


class Temporary:
    """A private folder that lasts while something in this process refers to it."""

    def __init__(self) -> None:
        self.name = tempfile.mkdtemp(prefix="plsi-")
        weakref.finalize(self, _remove, self.name, os.getpid())

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (self.name,)  # a copy in another process owns nothing


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Source(NamedTuple):
    path: str
    format: str
    name: str  # for messages
    root: str  # the file or folder that the user named
    encoding: str | None = None
    field: str | None = None  # the column of the texts, if the user named it
    owner: object = None  # a temporary folder, which lasts while its files are referred to

    @property
    def short_name(self) -> str:
        """The name within the corpus, which does not change when the corpus moves."""
        if self.name == self.root:
            return Path(self.name).name
        return self.name[len(self.root) :].lstrip(os.sep).replace(os.sep, "/")

    @property
    def permissions(self) -> int:
        """The widest that a copy of the text may have."""
        return 0o666 & permissions_of(self.path, self.root)
