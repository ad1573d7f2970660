"""Corpora that are Python objects. They are spooled to private files, and take the path that files do."""

import os
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from plsi.corpus.parsers import parsed_sentences
from plsi.corpus.sources.columns import SAMPLE_ROWS, named
from plsi.corpus.sources.records import Record, column_records, is_missing, typed_text_column
from plsi.corpus.sources.source import Source, Temporary
from plsi.errors import InputError
from plsi.lazy import is_instance

_BLOCK_ROWS = 1024
Block = tuple[dict[str, Sequence[Any]], str, Sequence[Any]]  # columns, the name of the texts', and ids


def _is_missing(value: Any) -> bool:
    return is_missing(value) or ("pandas" in sys.modules and value is sys.modules["pandas"].NA)


def _of_pandas(frame: Any) -> tuple[dict[str, Sequence[Any]], Sequence[Any]]:
    columns = {
        str(name): cells.astype(object).where(cells.notna(), None).tolist() for name, cells in frame.items()
    }
    return columns, frame.index.tolist()


def _of_dict(corpus: Mapping[Any, Any], field: str | None) -> tuple[dict[str, Sequence[Any]], Sequence[Any]]:
    """It holds columns, or the texts by their ids, or one record."""
    values = list(corpus.values())
    if all(isinstance(value, Mapping) for value in values):
        names = dict.fromkeys(name for record in values for name in record)
        return {str(name): [record.get(name) for record in values] for name in names}, list(corpus)
    if all(isinstance(value, Iterable) and not isinstance(value, str) for value in values):
        columns = {str(name): list(cells) for name, cells in corpus.items()}
        if len(sizes := set(map(len, columns.values()))) > 1:
            raise InputError(f"the corpus: its columns differ in length: {sorted(sizes)}")
        return dict(columns), range(sizes.pop())
    if named(map(str, corpus), field or "text"):
        return {str(name): [value] for name, value in corpus.items()}, [0]
    return {field or "text": values}, list(corpus)


def frame_blocks(corpus: Any, field: str | None) -> Iterator[Block] | None:
    """The rows of a frame, a series or a dict, which are numbered from 0 unless they have an index."""
    if is_instance(corpus, "pandas", "Series") and not (len(corpus) and _names_a_file(corpus.iloc[0])):
        corpus = corpus.to_frame(field or "text")
    if is_instance(corpus, "polars", "LazyFrame"):
        corpus = corpus.collect()
    if is_instance(corpus, "pandas", "DataFrame"):
        columns, ids = _of_pandas(corpus)
    elif is_instance(corpus, "polars", "DataFrame"):
        columns = {cells.name: cells.to_list() for cells in corpus if not cells.dtype.is_nested()}
        ids = range(len(corpus))
    elif isinstance(corpus, Mapping):
        columns, ids = _of_dict(corpus, field)
    else:
        return None
    if not len(ids):
        return iter(())
    sample = {name: cells[:SAMPLE_ROWS] for name, cells in columns.items()}
    text = typed_text_column(sample, field, "the corpus")
    columns[text] = [None if _is_missing(cell) else cell for cell in columns[text]]
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(ids), _BLOCK_ROWS))
    return (({name: cells[rows] for name, cells in columns.items()}, text, ids[rows]) for rows in blocks)


def _names_a_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and os.path.isfile(value)


def _item_blocks(items: Iterable[Any], field: str | None, parses: Any) -> Iterator[Block]:
    """Texts and records, numbered from 1. Parsed documents go to the file `parses`."""
    numbered, text = enumerate(items, 1), None
    while some := list(islice(numbered, _BLOCK_ROWS)):
        rows = {}
        for number, item in some:
            if isinstance(item, str | dict) or _is_missing(item):
                rows[number] = item
            else:
                parses.write(f"# newdoc id = {number}\n")
                parses.writelines(parsed_sentences(item, f"item {number:,} of the corpus"))
        records = [row for row in rows.values() if isinstance(row, dict)]
        if not records:
            yield (
                {"text": [row if isinstance(row, str) else None for row in rows.values()]},
                "text",
                list(rows),
            )
            continue
        if len(records) < len(rows):
            raise InputError("the corpus has both records and texts; give one or the other")
        columns, ids = _of_dict(rows, None)
        text = text or typed_text_column(columns, field, "the corpus")
        columns[text] = [None if _is_missing(cell) else cell for cell in columns.get(text, [None] * len(ids))]
        yield columns, text, ids


def spool(items: Iterable[Any], blocks: Iterator[Block] | None, field: str | None) -> list[Source]:
    folder = Temporary()
    texts, parses = (os.path.join(folder.name, name) for name in ("texts", "documents"))
    with open(texts, "wb") as text_file, open(parses, "w", encoding="utf-8") as parse_file:
        for block in _item_blocks(items, field, parse_file) if blocks is None else blocks:
            if len(block[2]):
                pickle.dump(block, text_file)
    found = [(texts, "spooled", "the texts"), (parses, "conllu", "the parsed documents")]
    return [Source(path, one, name, name, owner=folder) for path, one, name in found if os.path.getsize(path)]


def spooled_records(source: Source) -> Iterator[Record]:
    with open(source.path, "rb") as file:
        while file.peek(1):
            columns, field, ids = pickle.load(file)  # this process wrote it, in a folder of its own
            yield from column_records(columns, field, map(str, ids))
