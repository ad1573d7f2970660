"""Files of many documents, as blocks of rows: tables, JSON, and a text a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from plsi.corpus.sources.columns import cells_of, distinct_names, listed, named, paths_in
from plsi.corpus.sources.rows import Block
from plsi.corpus.sources.source import Source
from plsi.errors import InputError
from plsi.io.cells import BLOCK_ROWS, cell_text
from plsi.io.reader import Table
from plsi.io.text import MAX_LINE, raw_lines

_DECODER = json.JSONDecoder(strict=False)
_BLOCK_CHARACTERS = 1 << 22  # a JSON line may hold a whole book


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def table_blocks(table: Table) -> Iterator[Block]:
    """The rows that pandas gives: a blank line is none, but a row of empty cells is one."""
    table.check_header()
    width, header = table.width, table.header
    names = distinct_names(header or [""] * width)

    def fitted(number: int, cells: list[Any]) -> list[Any]:
        if any(cell_text(cell).strip() for cell in cells[width:]):
            raise table.too_wide(number, cells)
        return cells[:width] + [""] * (width - len(cells))

    rows, done = table.rows(typed=True), 0
    while numbered := list(islice(rows, BLOCK_ROWS)):
        block = [
            cells if len(cells) == width else fitted(number, cells) for number, cells in numbered if cells
        ]
        if not block:
            continue
        if width > 1 and header in block:  # where `cat` has repeated the header, a row stays for a join
            block = [[""] * width if cells == header else cells for cells in block]
        columns = dict(zip(names, zip(*block, strict=True), strict=True))
        yield Block(columns, range(done + 1, done + len(block) + 1))
        done += len(block)


def _batches(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Sequence[int], Sequence[str]]]:
    numbers, texts, size = [], [], 0
    for number, line in lines:
        numbers.append(number)
        texts.append(line)
        size += len(line)
        if len(texts) == BLOCK_ROWS or size > _BLOCK_CHARACTERS:
            yield numbers, texts
            numbers, texts, size = [], [], 0
    if texts:
        yield numbers, texts


def line_blocks(source: Source) -> Iterator[Block]:
    """A blank line keeps its place, unless only blank lines follow it."""

    def lines() -> Iterator[tuple[int, str]]:
        last = 0
        for number, line in enumerate(raw_lines(source.path, source.encoding), 1):
            if line and not line.isspace():
                for blank in range(last + 1, number):
                    yield blank, ""
                yield number, line
                last = number

    return (Block({"text": texts}, numbers) for numbers, texts in _batches(lines()))


def _json(text: str, name: str, first_line: int, wanted: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line, cause = first_line + error.lineno - 1, f"{error.msg} at column {error.colno}"
    except (ValueError, RecursionError) as error:
        line, cause = first_line, str(error)
    raise InputError(f"{name}, line {line:,}: not {wanted} ({cause})")


def _joined(lines: Iterable[str], name: str) -> str:
    whole, size = [], 0
    for line in lines:
        whole.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise InputError(f"{name}: over {MAX_LINE:,} characters in one JSON value; use JSON Lines")
    return "\n".join(whole)


def _values(source: Source) -> Iterator[tuple[Sequence[int], list[Any]]]:
    """Many values at a time, with the numbers of their lines, or their own if the file is one JSON value."""
    name, lines = source.name, raw_lines(source.path, source.encoding)
    number, first = next(((at, line) for at, line in enumerate(lines, 1) if line.strip()), (1, ""))
    lines = chain([first], lines)
    is_array = first.lstrip().startswith("[")
    if is_array or first.strip() == "{":
        value = _json(_joined(lines, name), name, number, "one JSON array" if is_array else "one JSON record")
        items = value if is_array else [value]
        for start in range(0, len(items), BLOCK_ROWS):
            some = items[start : start + BLOCK_ROWS]
            yield range(start + 1, start + len(some) + 1), some
        return
    filled = (one for one in enumerate(lines, number) if one[1] and not one[1].isspace())
    for numbers, texts in _batches(filled):
        yield numbers, list(map(_json, texts, repeat(name), numbers, repeat("one whole JSON record")))


def record_block(values: Sequence[Any], numbers: Sequence[Any], field: str) -> Block:
    """Of records, among which a bare value is a text under `field`."""
    records = [value for value in values if isinstance(value, dict)]
    names = dict.fromkeys(chain.from_iterable(records))
    if len(records) < len(values):
        key = named(map(str, names), field) or field
        names[key] = None
        records = [value if isinstance(value, dict) else {key: value} for value in values]
    return Block({str(name): [record.get(name) for record in records] for name in names}, numbers)


def _as_columns(record: dict[str, Any]) -> dict[str, list[Any]] | None:
    """An object of equally long lists is a table. pandas writes each list as an object with numbered keys."""
    columns = {}
    for name, cells in record.items():
        if isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            cells = list(cells.values())
        if not (isinstance(cells, list) and cells):
            return None
        columns[name] = cells
    return columns if len(set(map(len, columns.values()))) == 1 else None


def _wrapped(record: dict[str, Any]) -> list[Any]:
    """The list of records that is most of `record`, as in the reply of a web service; or an empty one."""
    bulk: Any = record
    while isinstance(bulk, dict) and bulk:
        bulk = max(bulk.values(), key=lambda value: len(repr(value)))
    are_records = isinstance(bulk, list) and len(bulk) > 1 and all(isinstance(one, dict) for one in bulk)
    return bulk if are_records and 2 * len(repr(bulk)) > len(repr(record)) else []


def _only_block(record: dict[str, Any], name: str, given: str | None) -> Block:
    """A file of one object is a table, or one document, or a wrapper of many."""
    if columns := _as_columns(record):
        return Block(columns, range(1, len(next(iter(columns.values()))) + 1))
    field = given or "text"
    whole = record_block([record], [1], field)
    if cells_of(whole.columns, field) is not None or not (records := _wrapped(record)):
        return whole
    inner = record_block(records, range(1, len(records) + 1), field)
    if given:
        return inner
    raise InputError(
        f"{name}: is one record that holds {len(records):,} more; to read each as a document, choose "
        f"among {listed(paths_in(inner.columns))}, and to read the whole, among {listed(record)} (--field)"
    )


def json_blocks(source: Source, given: str | None, bare_field: str) -> Iterator[Block]:
    """`given` is the field of the texts, if the user named one. Bare values are put under `bare_field`."""
    batches = _values(source)
    first = list(islice(batches, 2))
    values = [value for _, some in first for value in some]
    if len(values) == 1 and isinstance(values[0], dict):
        yield _only_block(values[0], source.name, given)
        return
    for numbers, values in chain(first, batches):
        yield record_block(values, numbers, bare_field)
