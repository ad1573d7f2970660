"""The rows of one table, file of records or frame, whatever its format: their ids, texts and columns."""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from plsi.corpus.sources.columns import Columns, cells_of, listed, named, paths_in, text_column
from plsi.errors import InputError
from plsi.io.cells import cell_text

if TYPE_CHECKING:
    from plsi.io.spool import Spool

_BETWEEN_CELLS = "\0"  # which no text file has


class Block(NamedTuple):
    """Some rows, by column."""

    columns: Columns
    numbers: Sequence[Any]  # they name the rows that have no id


def _packed(cells: Sequence[Any]) -> Any:
    """One long string is pickled ten times faster than many short ones."""
    try:
        text = _BETWEEN_CELLS.join(cells)
    except TypeError:
        return cells
    return text if text.count(_BETWEEN_CELLS) == len(cells) - 1 else cells


def _text_of(cell: Any) -> str:
    """Among texts, a spreadsheet takes an answer such as "42" for a number. A list holds paragraphs."""
    return "\n\n".join(filter(None, map(_text_of, cell))) if isinstance(cell, list) else cell_text(cell)


def _texts_of(cells: Sequence[Any]) -> Sequence[str]:
    return cells if set(map(type, cells)) == {str} else list(map(_text_of, cells))


class Rows:
    """Reads a file's rows as often as they are asked for, and parses them once if they are to be kept.

    Args:
        fields: the columns of the texts, if the user named them.
        prefix: of the ids that are made of row numbers.

    Attributes:
        parts: this table and those that it is one with, so that all have their texts in one column.
        spool: a temporary file, shared by the corpus's tables, in which rows are kept.
        keeps: whether they are. That pays when they will be read again.
    """

    def __init__(
        self, read: Callable[[], Iterator[Block]], name: str, fields: Sequence[str], prefix: str = ""
    ) -> None:
        self._read, self._name, self._given, self.prefix = read, name, list(fields), prefix
        self.parts = [self]
        self.spool: Callable[[], Spool] | None = None
        self.keeps = False
        self.left_out: Counter[str] = Counter()
        self._fields: list[str] | None = None
        self._kept: list[tuple[int, int]] | None = None
        self._n_rows: int | None = None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # a worker process is handed its text, and reads no rows

    def blocks(self) -> Iterator[Block]:
        if not (self.keeps and self.spool):
            yield from self._read()
            return
        spool = self.spool()
        if self._kept is not None:
            for start, end in self._kept:
                packed, numbers = pickle.loads(spool.read(start, end).data)  # this process wrote it
                columns = {
                    name: cells.split(_BETWEEN_CELLS) if type(cells) is str else cells
                    for name, cells in packed.items()
                }
                yield Block(columns, numbers)
            return
        places = []
        for block in self._read():
            start = len(spool)
            packed = {name: _packed(cells) for name, cells in block.columns.items()}
            spool.append(memoryview(pickle.dumps((packed, block.numbers))))
            places.append((start, len(spool)))
            yield block
        self._kept = places

    @property
    def fields(self) -> list[str]:
        """The columns of the texts. There are none if there are no rows."""
        leader = self.parts[0]
        if leader._fields is None:
            first = next(self._all_columns(), None)
            leader._fields = [] if first is None else self._named_fields(first) or [self._judged_field()]
        return leader._fields

    def _named_fields(self, first: Columns) -> list[str]:
        fields = []
        for wanted in self._given or ["text"] * bool(named(first, "text")):
            self._check(wanted, first)
            name = named(first, wanted) or wanted
            # Jira has a column Comment for each comment, and those of one name are told apart by numbers.
            again = (
                other
                for other in first
                if other.startswith(f"{name} (") and other[len(name) + 2 : -1].isdecimal()
            )
            fields += [name, *again]
        return list(dict.fromkeys(fields))

    def _judged_field(self) -> str:
        for part in self.parts:
            part.keeps = True
        return text_column(self._all_columns(), self._name)

    def _all_columns(self) -> Iterator[Columns]:
        return (block.columns for part in self.parts for block in part.blocks())

    def _check(self, wanted: str, first: Columns) -> None:
        """Records differ in their fields, so one that the first lack may come later."""
        found = (cells_of(columns, wanted) for columns in chain([first], self._all_columns()))
        cells = next((cells for cells in found if cells is not None), None)
        if cells is None:
            cause = f"no column {wanted!r:.60}"
        elif any(isinstance(cell, str | list) and cell for cell in cells):
            return
        elif kind := next((type(cell).__name__ for cell in cells if cell_text(cell)), None):
            cause = f"the column {wanted!r:.60} holds {kind} values, not texts"
        else:
            return
        raise InputError(f"{self._name}: {cause}; it has {listed(paths_in(first))}: choose one (--field)")

    def ids(self, block: Block) -> Sequence[str]:
        """From the column "id"; where that is missing or empty, the file's name and the row's number."""
        own = (
            _texts_of(block.columns[name])
            if (name := named(block.columns, "id"))
            else ("",) * len(block.numbers)
        )
        if all(own):
            return own
        return [one or f"{self.prefix}{number}" for one, number in zip(own, block.numbers, strict=True)]

    def texts(self) -> Iterator[tuple[Block, Sequence[str]]]:
        """Each block with its texts. Those of several columns are joined as paragraphs."""
        blocks = self.blocks()
        first = list(islice(blocks, 1))
        # Where the first rows name the column, a corpus of many small files has each opened only once.
        if first and self.parts[0]._fields is None:
            self.parts[0]._fields = self._named_fields(first[0].columns) or None
        if self.parts[0]._fields is None:
            blocks, first = self.blocks(), []  # they will have been kept
        fields, n_rows, n_empty = self.fields, 0, 0
        for block in chain(first, blocks):
            found = (cells_of(block.columns, field) for field in fields)
            parts = [_texts_of(cells) for cells in found if cells is not None] or [("",) * len(block.numbers)]
            texts = parts[0] if len(parts) == 1 else list(map(_text_of, map(list, zip(*parts, strict=True))))
            n_rows += len(texts)
            n_empty += texts.count("") + sum(map(str.isspace, texts))
            yield block, texts
        self._n_rows, self.left_out["rows with no text"] = n_rows, n_empty

    def others(self, block: Block) -> Iterator[dict[str, Any]]:
        """Each row's cells, without its text."""
        fields = self.fields
        names = [name for name in block.columns if name not in fields]
        rows = zip(*(block.columns[name] for name in names), strict=True) if names else repeat(())
        return map(dict, map(zip, repeat(names), rows))

    def count(self) -> int:
        if self._n_rows is None:
            deque(self.texts(), 0)
        return self._n_rows or 0
