"""Parquet files as blocks of rows, with their values as Arrow means them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import numpy as np

from plsi.corpus.sources.rows import Block
from plsi.corpus.sources.source import Source
from plsi.errors import InputError, import_extra
from plsi.io.text import format_suffix, open_bytes

_BLOCK_ROWS = 4096
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_NO_PERIOD = -(2**63)
_MONTHS = "- JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split()
_UNITS = {"H": "h", "T": "m", "min": "m", "S": "s"}  # pandas' names for those of NumPy


def is_parquet(path: str) -> bool:
    """Hive's parts have no suffix."""
    with open(path, "rb") as file:
        return format_suffix(path) == ".parquet" or file.read(4) == b"PAR1"


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    arrow, parquet = (import_extra(module, "parquet") for module in ("pyarrow", "pyarrow.parquet"))
    with open_bytes(source.path) as file:
        try:
            yield parquet.ParquetFile(file)
        except (arrow.ArrowException, OSError, EOFError, ValueError, OverflowError) as error:
            cause = " ".join(str(error).split())[:160]
            raise InputError(f"{source.name}: is damaged, or is no Parquet file ({cause!r})") from error


def parquet_names(source: Source) -> list[str]:
    with _opened(source) as table:
        return table.schema_arrow.names


def _is_bulky(kind: Any) -> bool:
    """Embeddings, and images inside records, would take far longer to read than the texts."""
    types = import_extra("pyarrow.types", "parquet")
    inner = [kind.field(at).type for at in range(kind.num_fields)]
    if any(types.is_binary(one) or types.is_large_binary(one) for one in inner):
        return True
    is_numbers = not types.is_struct(kind) and any(
        types.is_floating(one) or types.is_integer(one) for one in inner
    )
    return is_numbers or any(map(_is_bulky, inner))


def _period_starts(ordinals: list[int | None], frequency: str) -> list[Any]:
    """pandas numbers its periods from 1970. A frequency such as Q-DEC or W-SUN names where they end."""
    name, _, end = frequency.partition("-")
    unit, length, shift = _UNITS.get(name, name), 1, 0
    if name in ("Y", "A", "Q"):
        unit, length, shift = "M", 3 if name == "Q" else 12, _MONTHS.index(end or "DEC") - 12
    elif name == "W":
        unit, length, shift = "D", 7, _WEEKDAYS.index(end or "SUN") - 10
    counts = [None if one in (None, _NO_PERIOD) else length * (one or 0) + shift for one in ordinals]
    return np.array(counts, f"M8[{unit}]").astype("M8[us]").tolist()


def _values(field: Any, cells: Any) -> Sequence[Any] | None:
    """None for bytes that are no text."""
    arrow = import_extra("pyarrow", "parquet")
    about = field.metadata or {}
    if getattr(field.type, "extension_name", None) == "pandas.period":  # pandas has been imported
        return _period_starts(cells.storage.to_pylist(), field.type.freq)
    if about.get(b"ARROW:extension:name") == b"pandas.period":
        return _period_starts(cells.to_pylist(), json.loads(about[b"ARROW:extension:metadata"])["freq"])
    if arrow.types.is_timestamp(field.type):  # Python has no nanoseconds
        return cells.cast(arrow.timestamp("us", field.type.tz), safe=False).to_pylist()
    if arrow.types.is_binary(field.type) or arrow.types.is_large_binary(field.type):
        with suppress(arrow.ArrowInvalid):
            return cells.cast(arrow.large_string()).to_pylist()
        return None
    return cells.to_pylist()


def _partition(source: Source) -> dict[str, str | None]:
    """The columns that the folders above a part give it, as in year=2024/part-0.parquet."""
    pairs = (folder.partition("=") for folder in source.short_name.split("/")[:-1])
    return {
        unquote(name): None if value == _NO_PARTITION else unquote(value)
        for name, sign, value in pairs
        if sign
    }


def parquet_blocks(source: Source) -> Iterator[Block]:
    done, partition = 0, _partition(source)
    with _opened(source) as table:
        fields = [field for field in table.schema_arrow if not _is_bulky(field.type)]
        for batch in table.iter_batches(_BLOCK_ROWS, columns=[field.name for field in fields]):
            found = {
                field.name: _values(field, cells) for field, cells in zip(fields, batch.columns, strict=True)
            }
            columns = {name: cells for name, cells in found.items() if cells is not None}
            columns |= {
                name: [value] * len(batch) for name, value in partition.items() if name not in columns
            }
            yield Block(columns, range(done + 1, done + len(batch) + 1))
            done += len(batch)
