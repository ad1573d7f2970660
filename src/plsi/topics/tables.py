"""Write mixtures and shares as tables that a spreadsheet opens, and runs nothing of."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from plsi.io.files import StrPath
from plsi.io.outputs import check_output, write_text
from plsi.io.tables import escaped_cell
from plsi.io.text import format_suffix
from plsi.model.backend import Floats

_BLOCK_ROWS = 4096


def _separator(path: StrPath) -> str:
    return "," if format_suffix(path) == ".csv" else "\t"


def write_shares(
    path: StrPath, keys: Mapping[str, Iterable[Any]], names: Sequence[str], shares: Floats, force: bool
) -> None:
    """The columns `keys`, then one for each topic. A file named .csv gets commas, and any other tabs."""
    check_output(path, force=force)
    separator = _separator(path)

    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = escaped_cell(value)
        return f'"{text}"' if separator in text and not text.startswith('"') else text

    rows = (separator.join(map(cell, row)) for row in zip(*keys.values(), strict=True))
    numbers = f"{separator}%.4f" * len(names) + "\n"
    with write_text(path) as file:
        file.write(separator.join(map(cell, [*keys, *names])) + "\n")
        for at in range(0, len(shares), _BLOCK_ROWS):
            block = zip(islice(rows, _BLOCK_ROWS), shares[at : at + _BLOCK_ROWS].tolist(), strict=True)
            file.writelines(start + (numbers % tuple(values)).replace("nan", "") for start, values in block)
