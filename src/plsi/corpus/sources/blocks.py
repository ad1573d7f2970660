"""Rows travel in blocks, which may be kept in a private temporary file."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from plsi.corpus.sources.columns import Columns
from plsi.io.spool import Temporary

_BETWEEN_CELLS = "\0"


class Block(NamedTuple):
    """Some rows, by column."""

    columns: Columns
    numbers: Sequence[Any]  # They name the rows that have no id.


def _packed(cells: Sequence[Any]) -> Sequence[Any]:
    """One long string is pickled ten times faster than many short ones."""
    try:
        text = _BETWEEN_CELLS.join(cells)
    except TypeError:
        return cells
    return text if text.count(_BETWEEN_CELLS) == len(cells) - 1 else cells


def _unpacked(cells: Sequence[Any]) -> Sequence[Any]:
    return cells.split(_BETWEEN_CELLS) if isinstance(cells, str) else cells


class Store:
    """One file serves a whole corpus, which may have more tables than a process may have open files."""

    @cached_property
    def temporary(self) -> Temporary:
        return Temporary()

    def put(self, block: Block) -> int:
        """Returns its place."""
        file = self.temporary.file
        place = file.tell()
        pickle.dump(({name: _packed(cells) for name, cells in block.columns.items()}, block.numbers), file)
        file.flush()
        return place

    def get(self, places: list[int]) -> Iterator[Block]:
        with open(self.temporary.path, "rb") as file:
            for place in places:
                file.seek(place)
                packed, numbers = pickle.load(file)  # This process wrote it, to a file of its own.
                yield Block({name: _unpacked(cells) for name, cells in packed.items()}, numbers)
