"""Open a file of many documents: tell texts from triples, and give it the reader of its rows."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from plsi.corpus.sources.columns import cells_of, named
from plsi.corpus.sources.parquet import is_parquet, parquet_blocks, parquet_names
from plsi.corpus.sources.records import json_blocks, line_blocks, table_blocks
from plsi.corpus.sources.rows import Rows, Store
from plsi.corpus.sources.source import ROWS, Source
from plsi.corpus.sources.triples import holds_triples, names_triples
from plsi.errors import InputError
from plsi.io.layout import Wanted
from plsi.io.reader import Table, TableOptions
from plsi.io.text import read_blocks


class Opener:
    """Opens each table of a corpus once, with what the user has said about them."""

    def __init__(self, fields: Sequence[str], options: TableOptions) -> None:
        self.fields, self.options = fields, options
        self._given = fields[0] if fields else None
        self._wanted = fields or ["text"]
        self._tables: dict[str, Table] = {}
        self._store = Store()
        self._all_rows: list[Rows] = []

    def _names_texts(self, cells: list[str]) -> bool:
        """A number is the name of a column where there is no header, so a cell of that name shows none."""
        return any(named(cells, name) for name in self._wanted if not name.isdecimal())

    def table(self, source: Source) -> Table:
        def is_named(cells: list[str]) -> bool:
            return self._names_texts(cells) or names_triples(cells)

        if source.path not in self._tables:
            wanted = Wanted(is_named, texts=True)
            self._tables[source.path] = Table(source.path, self.options, wanted, source.name)
        return self._tables[source.path]

    def names(self, table: Source) -> list[str]:
        return parquet_names(table) if is_parquet(table.path) else self.table(table).header or []

    def names_texts(self, source: Source) -> bool:
        """Whether a table or a file of records has a column of the name that was asked for, or "text"."""
        with suppress(InputError):  # it is reported if the file is read
            if source.format == "jsonl":
                # A bare value has no name, so it must not pass for the wanted column.
                for block in json_blocks(source, self._given, bare_field=""):
                    cells = cells_of(block.columns, self._wanted[0])
                    return cells is not None and not any(isinstance(cell, dict) for cell in cells)
            else:
                return self._names_texts(self.names(source))
        return False

    def has_prose(self, source: Source) -> bool:
        """Whether a table may hold texts, by its first rows."""
        with suppress(InputError):
            return is_parquet(source.path) or any(sample.is_prose for sample in self.table(source).samples)
        return False

    def _is_table(self, text: Source) -> bool:
        """Whether a file under a text's name is a grid, with tabs or with the wanted column in its header."""
        is_named_alone = text.name == text.root
        if not (self.fields or is_named_alone):
            return False
        with suppress(InputError):
            beginning = next(read_blocks(text.path, text.encoding), "")[:10_000]
            first_line = beginning.partition("\n")[0]
            has_tabs = is_named_alone and first_line.strip().count("\t") > 1
            if has_tabs or any(name.casefold() in first_line.casefold() for name in self._wanted):
                table = self.table(text)
                is_grid = 1 < table.width <= min(map(len, table.sample), default=0)
                if is_grid and table.header and table.first_line == 1:
                    return (has_tabs and table.separator == "\t") or self._names_texts(table.header)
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

    def with_rows(self, source: Source) -> Source:
        if source.format not in ROWS:
            return source
        fields, table = self.fields, None
        if source.format == "lines":
            read, fields = partial(line_blocks, source), ["text"]
        elif source.format == "jsonl":
            read = partial(json_blocks, source, self._given, bare_field=self._wanted[0])
        elif is_parquet(source.path):
            read = partial(parquet_blocks, source)
        else:
            table = self.table(source)
            read = partial(table_blocks, table)
        rows = Rows(read, source.name, fields, f"{source.short_name}:", self._store, self._all_rows)
        rows.left_out.update(table.left_out if table else {})
        self._all_rows.append(rows)
        return source._replace(rows=rows)
