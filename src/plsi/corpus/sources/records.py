"""Files of many documents: JSON, Parquet, and a text a line."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

from plsi.corpus.sources.columns import SAMPLE_ROWS, listed, named, text_column
from plsi.corpus.sources.source import Source
from plsi.errors import InputError, import_extra
from plsi.io.text import MAX_LINE, open_bytes, raw_lines

Record = tuple[str, str, dict[str, Any]]  # an id, a text, and the other columns

_DECODER = json.JSONDecoder(strict=False)
_PARQUET_ROWS = 4096


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def line_records(source: Source) -> Iterator[Record]:
    """A blank line keeps its place, unless only blank lines follow it."""
    name, last = source.short_name, 0
    for number, line in enumerate(raw_lines(source.path, source.encoding), 1):
        if line.strip():
            for blank in range(last + 1, number):
                yield f"{name}:{blank}", "", {}
            yield f"{name}:{number}", line, {}
            last = number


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


def _values(source: Source) -> tuple[str, Iterator[tuple[int, Any]]]:
    """Each value with its number, and what is numbered: lines, or items if the file is one JSON value."""
    name, lines = source.name, raw_lines(source.path, source.encoding)
    number, first = next(((at, line) for at, line in enumerate(lines, 1) if line.strip()), (1, ""))
    lines = chain([first], lines)
    if first.lstrip().startswith("["):
        return "item", enumerate(_json(_joined(lines, name), name, number, "one JSON array"), 1)
    if first.strip() == "{":
        return "item", enumerate([_json(_joined(lines, name), name, number, "one JSON record")], 1)
    numbered = ((at, line) for at, line in enumerate(lines, number) if line and not line.isspace())
    return "line", ((at, _json(line, name, at, "one whole JSON record")) for at, line in numbered)


def has_field(source: Source) -> bool:
    """Whether the first record has a text under the name that was asked for, or "text"."""
    with suppress(InputError):
        for _, record in _values(source)[1]:
            key = isinstance(record, dict) and named(record, source.field or "text")
            return bool(key) and (isinstance(record[key], str) or is_missing(record[key]))
    return False


def field_of(records: Sequence[Any], field: str | None, place: str) -> str:
    dicts = [record for record in records if isinstance(record, dict)]
    sample = {key: [one.get(key) for one in dicts] for key in dict.fromkeys(chain.from_iterable(dicts))}
    return text_column(sample, field, place, "field") if dicts else field or "text"


def json_records(source: Source) -> Iterator[Record]:
    unit, values = _values(source)
    first = list(islice(values, 1))
    if not first:
        return
    if source.field is None and not (isinstance(first[0][1], dict) and "text" in first[0][1]):
        first += islice(values, SAMPLE_ROWS)
    field = field_of([value for _, value in first], source.field, f"{source.name}, {unit} {first[0][0]:,}")
    name = source.short_name
    keys, id_key = None, None
    for number, record in chain(first, values):
        if not isinstance(record, dict):
            record = {field: record}
        key = field if field in record else named(record, field)
        if key is None:
            raise InputError(
                f"{source.name}, {unit} {number:,}: no field {field!r}; "
                f"it has {listed(record)}: choose one (--field)"
            )
        text = record.pop(key)
        if not isinstance(text, str) and not is_missing(text):
            raise InputError(f"{source.name}, {unit} {number:,}: the field {field!r} is not a string")
        if record.keys() != keys:
            keys, id_key = set(record), named(record, "id")
        own_id, text = _strings((record.get(id_key), text))
        yield own_id or f"{name}:{number}", text, record


def _strings(cells: Sequence[Any]) -> list[str]:
    """Among texts, a spreadsheet takes an answer such as "42" for a number."""
    return [cell if type(cell) is str else "" if is_missing(cell) else str(cell) for cell in cells]


def column_records(columns: Mapping[str, Sequence[Any]], field: str, ids: Iterable[str]) -> Iterator[Record]:
    """The rows of these columns. `ids` serve where there is no id column, or its cell is empty."""
    others = {name: cells for name, cells in columns.items() if name != field}
    texts = _strings(columns[field])
    if id_column := named(others, "id"):
        ids = [own or other for own, other in zip(_strings(others[id_column]), ids, strict=True)]
    rows = zip(*others.values(), strict=True) if others else repeat(())
    return zip(ids, texts, map(dict, map(zip, repeat(tuple(others)), rows)), strict=False)


def typed_text_column(sample: Mapping[str, Sequence[Any]], field: str | None, place: str) -> str:
    name = text_column(sample, field, place, "column")
    kinds = {type(cell) for cell in sample[name] if not is_missing(cell)}
    if kinds and not any(issubclass(kind, str) for kind in kinds):
        raise InputError(f"{place}: the column {name!r} holds {kinds.pop().__name__} values, not texts")
    return name


def is_parquet(source: Source) -> bool:
    with open(source.path, "rb") as file:
        return file.read(4) == b"PAR1" or ".parquet" in source.path.lower()[-12:]


def parquet_records(source: Source) -> Iterator[Record]:
    arrow, parquet = (import_extra(module, "parquet") for module in ("pyarrow", "pyarrow.parquet"))
    name, field, done = source.short_name, None, 0
    with open_bytes(source.path) as file:
        try:
            table = parquet.ParquetFile(file)
            # Embeddings and images would take far longer to read than the texts.
            large = arrow.types.is_nested, arrow.types.is_binary, arrow.types.is_large_binary
            wanted = [one.name for one in table.schema_arrow if not any(test(one.type) for test in large)]
            for batch in table.iter_batches(_PARQUET_ROWS, columns=wanted):
                columns = batch.to_pydict()
                sample = {column: cells[:SAMPLE_ROWS] for column, cells in columns.items()}
                field = field or typed_text_column(sample, source.field, source.name)
                ids = [f"{name}:{done + row}" for row in range(1, len(batch) + 1)]
                yield from column_records(columns, field, ids)
                done += len(batch)
        except InputError:
            raise
        except (arrow.ArrowException, OSError, EOFError, ValueError, OverflowError) as error:
            cause = " ".join(str(error).split())[:160]
            raise InputError(f"{source.name}: is damaged, or is no Parquet file ({cause!r})") from error
