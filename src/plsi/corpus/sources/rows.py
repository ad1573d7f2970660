"""The rows of one table, file of records or frame, whatever its format: their ids, texts and columns."""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from plsi.corpus.sources.columns import Columns, cells_of, listed, named, namesakes, paths_in, text_column
from plsi.errors import InputError
from plsi.io.cells import cell_text
from plsi.io.spool import Temporary


class Block(NamedTuple):
    """Some rows, by column."""

    columns: Columns
    numbers: Sequence[Any]  # They name the rows that have no id.


class Store:
    """Keeps blocks in one file for a whole corpus, which may have more tables than can be open at once."""

    @cached_property
    def temporary(self) -> Temporary:
        return Temporary()

    def put(self, block: Block) -> int:
        """Returns its place."""
        file = self.temporary.file
        place = file.tell()
        pickle.dump(block, file)
        file.flush()
        return place

    def get(self, places: list[int]) -> Iterator[Block]:
        with open(self.temporary.path, "rb") as file:
            for place in places:
                file.seek(place)
                yield pickle.load(file)  # This process wrote it, to a file of its own.


def _text_of(cell: Any) -> str:
    """Among texts, a spreadsheet takes an answer such as "42" for a number. A list holds paragraphs."""
    return "\n\n".join(filter(None, map(_text_of, cell))) if isinstance(cell, list) else cell_text(cell)


def _texts_of(cells: Sequence[Any]) -> Sequence[str]:
    return cells if set(map(type, cells)) == {str} else list(map(_text_of, cells))


class Rows:
    """Gives a file's rows as often as they are asked for.

    Args:
        read: parses the file.
        given: the columns of the texts, if the user named them.
        prefix: of the ids that are made of row numbers.
        store: where the rows of the corpus's files are kept.
        peers: the rows of all those files.

    Attributes:
        keeps: whether the rows are kept, so that the file is parsed once. That pays if they are read again.
    """

    def __init__(
        self,
        read: Callable[[], Iterator[Block]],
        name: str,
        given: Sequence[str],
        prefix: str = "",
        store: Store | None = None,
        peers: "list[Rows] | None" = None,
    ) -> None:
        self._read, self._name, self._given, self._prefix = read, name, given, prefix
        self._store, self._peers = store, [self] if peers is None else peers
        self.keeps = False
        self.left_out: Counter[str] = Counter()
        self._begun: Iterator[Block] | None = None
        self._n_rows: int | None = None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # A worker process is handed its text, and reads no rows.

    def blocks(self) -> Iterator[Block]:
        blocks, self._begun = self._begun or self._read(), None
        store, places = self._store, []
        if not (self.keeps and store):
            yield from blocks
            return
        for block in blocks:
            places.append(store.put(block))
            yield block
        self._read, self._store = partial(store.get, places), None

    @cached_property
    def _names(self) -> set[str]:
        return next((set(block.columns) for block in self._read()), set())

    @cached_property
    def fields(self) -> list[str]:
        """The columns of the texts. There are none if there are no rows."""
        blocks = self._read()
        if (first := next(blocks, None)) is None:
            return []
        # The next reading goes on from here, so that no file is opened twice.
        self._begun, self._names = chain([first], blocks), set(first.columns)
        if not self._given and not named(first.columns, "text"):
            return self._judged_fields()
        fields = []
        for wanted in self._given or ["text"]:
            self._check(wanted, first.columns)
            fields += namesakes(first.columns, wanted)
        return list(dict.fromkeys(fields))

    def _judged_fields(self) -> list[str]:
        """Tables with the same columns are parts of one, and have their texts in the same column."""
        parts = [part for part in self._peers if part._names == self._names]
        for part in parts:
            part.keeps = True
        field = text_column((block.columns for part in parts for block in part.blocks()), self._name)
        for part in parts:
            part.fields = [field]
        return [field]

    def _check(self, wanted: str, first: Columns) -> None:
        """Records differ in their fields, so one that the first lack may come later."""
        if (cells := cells_of(first, wanted)) is None:
            later = (cells_of(block.columns, wanted) for block in self.blocks())
            cells = next(filter(None, later), None)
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
        name = named(block.columns, "id")
        own = _texts_of(block.columns[name]) if name else [""] * len(block.numbers)
        if all(own):
            return own
        return [one or f"{self._prefix}{number}" for one, number in zip(own, block.numbers, strict=True)]

    def texts(self) -> Iterator[tuple[Block, Sequence[str]]]:
        """Each block with its texts. Those of several columns are joined as paragraphs."""
        fields, n_rows, n_empty = self.fields, 0, 0
        for block in self.blocks():
            found = (cells_of(block.columns, field) for field in fields)
            parts = [_texts_of(cells) for cells in found if cells is not None] or [[""] * len(block.numbers)]
            texts = parts[0] if len(parts) == 1 else [_text_of(list(row)) for row in zip(*parts, strict=True)]
            n_rows += len(texts)
            n_empty += texts.count("") + sum(map(str.isspace, texts))
            yield block, texts
        self._n_rows, self.left_out["rows with no text"] = n_rows, n_empty

    def others(self, block: Block) -> Iterator[dict[str, Any]]:
        """Each row's cells, without its text."""
        names = [name for name in block.columns if name not in self.fields]
        rows = zip(*(block.columns[name] for name in names), strict=True) if names else repeat(())
        return map(dict, map(zip, repeat(names), rows))

    def count(self) -> int:
        if self._n_rows is None:
            deque(self.texts(), 0)
        return self._n_rows or 0
