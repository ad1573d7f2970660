"""One file of a corpus, and the formats that it may have."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from plsi.io.files import permissions_of
from plsi.io.text import unpacked_name

if TYPE_CHECKING:
    from plsi.corpus.sources.rows import Rows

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
        "table": (".tsv", ".csv", ".tab", ".parquet", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        "conllu": (".conllu", ".conllup", ".conll"),
    }.items()
    for suffix in suffixes
}
# What the files are that people bring and plsi does not read, and what to do with one.
UNREAD = {
    suffix: advice
    for advice, suffixes in {
        "a word processor's document; save it as plain text or HTML": ".docx .doc .odt .rtf .pages",
        "a set of slides; save it as PDF": ".pptx .ppt .odp .key",
        "an e-book; convert it to plain text or HTML": ".epub .mobi",
        "an archive; unpack it, and name the folder": ".zip .tar .tgz .7z .rar .zst",
        "a table in another program's format; export it as CSV or Parquet": """.numbers .sav .dta .sas7bdat
            .rds .rdata .feather .arrow .orc .avro .h5 .pkl .pickle .db .sqlite .sqlite3 .mdb .accdb""",
        "a matrix of counts, and not text. To make a thesaurus of its columns, run plsi fit --col-labels, "
        "and then in Python plsi.Thesaurus.from_model(plsi.load(MODEL)).save(FILE)": """.npz .npy .mtx .mm
            .ldac .svm .svmlight .libsvm""",
        "a mailbox or a message; export the messages as CSV": ".msg .pst",
        "a picture; run text recognition (OCR) on it first": ".png .jpg .jpeg .tif .tiff .gif .webp",
        "a recording; transcribe it first": ".mp3 .mp4 .wav .m4a",
    }.items()
    for suffix in suffixes.split()
}


def format_by_name(path: str) -> str | None:
    stem, suffix = os.path.splitext(unpacked_name(path).lower())
    if suffix == ".txt" and stem.endswith((".rst", ".md")):  # as Sphinx publishes its sources
        suffix = os.path.splitext(stem)[1]
    return SUFFIXES.get(suffix)


class Source(NamedTuple):
    path: str
    format: str
    name: str  # for messages
    root: str  # the file or folder that the user named
    encoding: str | None = None
    owner: object = None  # a temporary file, which lasts while it is referred to
    rows: "Rows | None" = None  # if it holds many documents
    label: str | None = None  # in place of the short name, where two files would have the same

    @property
    def short_name(self) -> str:
        """The name within the corpus, which does not change when the corpus moves."""
        if self.label:
            return self.label
        if self.name == self.root:
            return Path(self.name).name
        return self.name[len(self.root) :].lstrip(os.sep).replace(os.sep, "/")

    @property
    def permissions(self) -> int:
        """The widest that a copy of the text may have."""
        return 0o666 & permissions_of(self.path, self.root)
