"""Open a file of many documents: tell texts from triples, and give it the reader of its rows."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from plsi.corpus.sources.columns import USUAL_NAMES, cells_of, named
from plsi.corpus.sources.parquet import is_parquet, parquet_blocks, parquet_names
from plsi.corpus.sources.records import json_blocks, line_blocks, table_blocks
from plsi.corpus.sources.rows import Rows
from plsi.corpus.sources.source import ROWS, Source
from plsi.corpus.sources.triples import holds_triples, names_triples
from plsi.errors import InputError
from plsi.io.header import is_prose, samples_of
from plsi.io.layout import Wanted
from plsi.io.reader import Table, TableOptions
from plsi.io.spool import Spool
from plsi.io.text import read_blocks


class Opener:
    """Opens each table of a corpus once, with what the user has said about them."""

    def __init__(self, fields: Sequence[str], options: TableOptions) -> None:
        self.fields, self.options = fields, options
        self._wanted = fields or ["text"]
        self._tables: dict[str, Table] = {}
        self._parts: dict[tuple[str, ...], list[Rows]] = defaultdict(list)
        self._spool = cache(partial(Spool, "u1"))

    def _names_texts(self, cells: list[str]) -> bool:
        """A number is the name of a column where there is no header, so a cell of that name shows none."""
        return any(named(cells, name) for name in self._wanted if not name.isdecimal())

    def table(self, source: Source) -> Table:
        def is_named(cells: list[str]) -> bool:
            return self._names_texts(cells) or names_triples(cells)

        if source.path not in self._tables:
            wanted = Wanted(is_named, text_names=USUAL_NAMES)
            self._tables[source.path] = Table(source.path, self.options, wanted, source.name)
        return self._tables[source.path]

    def names(self, table: Source) -> list[str]:
        return parquet_names(table) if is_parquet(table.path) else self.table(table).header or []

    def names_texts(self, source: Source) -> bool:
        """Whether a table or a file of records has a column of the name that was asked for, or "text"."""
        with suppress(InputError):  # it is reported if the file is read
            if source.format == "jsonl":
                for block in json_blocks(source, ""):
                    cells = cells_of(block.columns, self._wanted[0])
                    return cells is not None and not any(isinstance(cell, dict) for cell in cells)
            else:
                return self._names_texts(self.names(source))
        return False

    def has_prose(self, source: Source) -> bool:
        """Whether a table may hold texts, by its first rows."""
        with suppress(InputError):
            if is_parquet(source.path):
                return True
            samples = samples_of(self.table(source).sample)
            return any(is_prose(sample.cells) for sample in samples)
        return False

    def _is_table(self, text: Source) -> bool:
        """Whether a file under a text's name has a header with the wanted column, or is a grid of tabs."""
        is_named_alone = text.name == text.root
        if not (self.fields or is_named_alone):
            return False
        with suppress(InputError):
            first_line = (
                next(read_blocks(text.path, text.encoding), "")[:10_000].partition("\n")[0].casefold()
            )
            if "\t" in first_line or any(name.casefold() in first_line for name in self._wanted):
                table = self.table(text)
                is_grid = table.width > 1 and all(len(cells) >= table.width for cells in table.sample)
                if is_grid and table.header and table.first_line == 1 and table.sample:
                    is_tabbed = is_named_alone and table.separator == "\t" and table.width > 2
                    return is_tabbed or self._names_texts(table.header)
        self._tables.pop(text.path, None)
        return False

    def with_format(self, source: Source) -> Source:
        """For a file whose format the user has not named."""
        if source.format == "text" and self._is_table(source):
            source = source._replace(format="table")
        if source.format != "table" or is_parquet(source.path):
            return source
        table = self.table(source)
        if self.fields or not holds_triples(table, self._names_texts(table.header or [])):
            return source
        return source._replace(format="triples")

    def _rows(self, source: Source) -> Rows:
        name, prefix = source.name, f"{source.short_name}:"
        if source.format == "lines":
            return Rows(partial(line_blocks, source), name, ["text"], prefix)
        if source.format == "jsonl":
            return Rows(partial(json_blocks, source, self._wanted[0]), name, self.fields, prefix)
        if is_parquet(source.path):
            rows = Rows(partial(parquet_blocks, source), name, self.fields, prefix)
        else:
            rows = Rows(partial(table_blocks, self.table(source)), name, self.fields, prefix)
            rows.left_out = self.table(source).left_out
        if names := tuple(self.names(source)):  # tables with the same columns are parts of one
            rows.parts = self._parts[names]
            rows.parts.append(rows)
        return rows

    def with_rows(self, source: Source) -> Source:
        if source.format not in ROWS:
            return source
        rows = self._rows(source)
        rows.spool = self._spool
        return source._replace(rows=rows)
