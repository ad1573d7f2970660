"""Corpora that are Python objects. They are spooled to private files, and take the path that files do."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any

from plsi.corpus.parsers import parsed_sentences
from plsi.corpus.sources.columns import distinct_names, named
from plsi.corpus.sources.records import is_missing, record_block
from plsi.corpus.sources.rows import Block, Rows, Store
from plsi.corpus.sources.source import Source
from plsi.errors import InputError
from plsi.io.spool import Temporary
from plsi.lazy import is_instance

_BLOCK_ROWS = 1024


def _is_missing(value: Any) -> bool:
    return is_missing(value) or ("pandas" in sys.modules and value is sys.modules["pandas"].NA)


def _of_pandas(frame: Any) -> Block:
    cells = (cells.astype(object).where(cells.notna(), None).tolist() for _, cells in frame.items())
    return Block(dict(zip(distinct_names(map(str, frame.columns)), cells, strict=True)), frame.index.tolist())


def _of_dict(corpus: Mapping[Any, Any], field: str) -> Block:
    """It holds columns, or the texts by their ids, or one record."""
    values = list(corpus.values())
    if all(isinstance(value, Mapping) for value in values):
        return record_block(list(map(dict, values)), list(corpus), field)
    if all(isinstance(value, Iterable) and not isinstance(value, str | Mapping) for value in values):
        columns = {str(name): list(cells) for name, cells in corpus.items()}
        if len(sizes := set(map(len, columns.values()))) > 1:
            raise InputError(f"the corpus: its columns differ in length: {sorted(sizes)}")
        return Block(columns, range(sizes.pop()))
    if named(map(str, corpus), field):
        return record_block([dict(corpus)], [0], field)
    return Block({field: values}, list(corpus))


def frame_blocks(corpus: Any, fields: Sequence[str]) -> Iterator[Block] | None:
    """The rows of a frame, a series or a dict, which are numbered from 0 unless they have an index."""
    field = fields[0] if fields else "text"
    if is_instance(corpus, "pandas", "Series") and not (len(corpus) and _is_a_path(corpus.iloc[0])):
        corpus = corpus.to_frame(field)
    if is_instance(corpus, "polars", "LazyFrame"):
        corpus = corpus.collect()
    if is_instance(corpus, "pandas", "DataFrame"):
        columns, ids = _of_pandas(corpus)
    elif is_instance(corpus, "polars", "DataFrame"):
        # A column of lists most likely holds embeddings, which take far longer to read than the texts.
        asked = {name.partition(".")[0] for name in fields}
        kept = (one for one in corpus if not hasattr(one.dtype, "inner") or one.name in asked)
        columns, ids = {cells.name: cells.to_list() for cells in kept}, range(len(corpus))
    elif isinstance(corpus, Mapping):
        columns, ids = _of_dict(corpus, field)
    else:
        return None
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(ids), _BLOCK_ROWS))
    return (Block({name: cells[rows] for name, cells in columns.items()}, ids[rows]) for rows in blocks)


def _is_a_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and os.path.isfile(value)


def _item_blocks(items: Iterable[Any], field: str, parses: IO[bytes]) -> Iterator[Block]:
    """Texts and records, numbered from 1. Parsed documents go to the file `parses`."""
    numbered = enumerate(items, 1)
    while some := list(islice(numbered, _BLOCK_ROWS)):
        rows = {}
        for number, item in some:
            if isinstance(item, str | dict) or _is_missing(item):
                rows[number] = item
            else:
                sentences = parsed_sentences(item, f"item {number:,} of the corpus")
                parses.write("".join([f"# newdoc id = {number}\n", *sentences]).encode())
        kinds = {isinstance(row, dict) for row in rows.values() if not _is_missing(row)}
        if len(kinds) > 1:
            raise InputError("the corpus has both records and texts; give one or the other")
        if True in kinds:
            yield record_block(
                [row if isinstance(row, dict) else {} for row in rows.values()], list(rows), field
            )
        elif rows:
            yield Block({field: list(rows.values())}, list(rows))


def _without_na(block: Block) -> Block:
    """pandas' NA cannot even be asked whether it is true."""
    if not (pandas := sys.modules.get("pandas")):
        return block
    na = pandas.NA
    columns = {
        name: [None if cell is na else cell for cell in cells] for name, cells in block.columns.items()
    }
    return Block(columns, block.numbers)


def spool(items: Iterable[Any], blocks: Iterator[Block] | None, fields: Sequence[str]) -> list[Source]:
    store, parses = Store(), Temporary()
    field = fields[0] if fields else "text"
    names, places = set[str](), []
    for block in _item_blocks(items, field, parses.file) if blocks is None else blocks:
        names.update(block.columns)
        places.append(store.put(_without_na(block)))
    parses.file.flush()
    # Bare texts are one column, however many fields the topics that are applied to them were read from.
    rows = Rows(partial(store.get, places), "the corpus", [field] if names == {field} else fields)
    found = [
        Source(store.temporary.path, "spooled", "the texts", "the texts", owner=store.temporary, rows=rows),
        Source(parses.path, "conllu", "the parsed documents", "the parsed documents", owner=parses),
    ]
    return [source for source in found if os.path.getsize(source.path)]
