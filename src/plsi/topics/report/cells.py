"""Turn the columns of a table into rows of text, whatever the format of its file."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

Columns = Mapping[str, Any]  # by their headings: lists of any values, or arrays of shares from 0 to 1

_STEPS = 10_000  # A share is written to four decimals.
_BLOCK_ROWS = 4096


def text_of(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def rows_of(columns: Columns, cell: Callable[[Any], str]) -> Iterator[tuple[str, ...]]:
    """`cell` writes one value. Shares are most of a table, so each possible one is written only once."""
    shares = np.array([*(cell(step / _STEPS) for step in range(_STEPS + 1)), cell(None)], object)

    def texts(block: Any) -> Any:
        if not isinstance(block, np.ndarray):
            return map(cell, block)
        steps = np.nan_to_num(np.rint(block * _STEPS), nan=_STEPS + 1)
        return shares[steps.astype(np.intp)].tolist()

    for first in range(0, max(map(len, columns.values())), _BLOCK_ROWS):
        yield from zip(
            *(texts(cells[first : first + _BLOCK_ROWS]) for cells in columns.values()), strict=True
        )
