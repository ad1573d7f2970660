"""Time the way from files to clean paragraphs, beside a usual library for the format where there is one.

python -m benchmarks documents CORPUS...

The first is also written out as one text file, as a file for each document, and as a CSV and a workbook
of short texts.
"""

import csv
import os
import re
import sys
import tempfile
import time
import warnings
from itertools import cycle, islice
from pathlib import Path

import openpyxl

from benchmarks.common.tables import print_table
from plsi.corpus import Corpus


def with_beautiful_soup(path):
    from bs4 import BeautifulSoup

    return BeautifulSoup(Path(path).read_bytes(), "lxml").get_text()


def with_docutils(path):
    from docutils.core import publish_doctree

    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
    return publish_doctree(Path(path).read_text("utf-8"), settings_overrides=settings).astext()


PEERS = {"html": ("Beautiful Soup", with_beautiful_soup), "rst": ("docutils", with_docutils)}
SHEET_ROWS = 200_000
PEER_FILES = 10  # a peer reads every tenth file


def megabytes(paths):
    return sum(map(os.path.getsize, paths)) / 1e6


def read(path):
    began = time.perf_counter()
    corpus = Corpus(path, parser="spacy")  # which is not loaded
    n_documents = sum(all(document.paragraphs) for document in corpus.documents())
    return time.perf_counter() - began, corpus, n_documents


def row(path):
    seconds, corpus, n_documents = min((read(path) for _ in range(3)), key=lambda run: run[0])
    size, format = megabytes(corpus.files), corpus.sources[0].format
    peer = ""
    if format in PEERS:
        name, extract = PEERS[format]
        some, began = corpus.files[::PEER_FILES], time.perf_counter()
        for file in some:
            extract(file)
        peer = f"{name}: {megabytes(some) / (time.perf_counter() - began):.1f}"
    figures = f"{n_documents:,}", f"{size:.0f}", f"{seconds:.2f}", f"{size / seconds:.0f}"
    return Path(path).name, format, *figures, peer


def other_forms(path, folder):
    texts = ["\n\n".join(document.paragraphs) for document in Corpus(path, parser="spacy").documents()]
    one, many, table = (Path(folder, name) for name in ("wrapped.txt", "small-files", "short-texts.csv"))
    one.write_text(re.sub(r"(.{60,}?) ", r"\1\n", "\n\n".join(texts)).replace("'", "’"), "utf-8")
    many.mkdir()
    for number, text in enumerate(texts):
        (many / f"{number}.txt").write_text(text, "utf-8")
    sentences = cycle(sentence[:100] for text in texts for sentence in re.split(r"\. |\n+", text))
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = ((number, number % 5, next(sentences)) for number in range(10**6))
        csv.writer(file).writerows([("id", "stars", "review"), *rows])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(("id", "stars", "review"))
    for number, sentence in enumerate(islice(filter(str.isprintable, sentences), SHEET_ROWS)):
        sheet.append((number, number % 5, sentence))
    book.save(workbook := Path(folder, "short-texts.xlsx"))
    return one, many, table, workbook


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header = "corpus", "format", "documents", "MB", "seconds", "MB/s", "peer on one core, MB/s"
    first, *others = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, list(map(row, [first, *other_forms(first, folder), *others])))
