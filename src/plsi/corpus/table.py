"""The triples table: verb, case, noun, count. With a relation column it holds the other contexts too."""

from collections.abc import Iterable, Iterator

from plsi.corpus._rules import Link
from plsi.corpus.contexts import RELATIONS
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table

COLUMNS = (
    Column("verb", aliases=("predicate", "word")),
    Column("case", aliases=("role",)),
    Column("noun", aliases=("argument",)),
    Column("count", aliases=("counts", "frequency", "freq", "n"), numeric=True, optional=True),
    Column("relation", optional=True),
)
NO_CASE = "_"
_LINKS = {"": Link.GOVERNING_VERB} | {relation.name: link for link, relation in RELATIONS.items()}

Entry = tuple[str, str, str, int, int]  # context word, case, noun, count, link


def read_entries(path: StrPath, encoding: str | None = None) -> Iterator[Entry]:
    """A table without a count column has a row for each occurrence."""
    counted = None
    for row in read_table(path, COLUMNS, encoding):
        link = _LINKS.get(row["relation"].lower())
        if link is None:
            raise row.error(f"the relation must be one of {', '.join(filter(None, _LINKS))}")
        if counted is None:
            counted = bool(row["count"])
        if counted != bool(row["count"]):
            raise row.error("some rows have a count and others have none")
        case = "" if row["case"] == NO_CASE else row["case"].lower()
        yield row["verb"].lower(), case, row["noun"], row.whole("count") if counted else 1, link


def as_rows(entries: Iterable[Entry], *, relations: bool) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The header and the rows to write."""
    names = [relation.name for relation in RELATIONS.values()]
    width = len(COLUMNS) if relations else len(COLUMNS) - 1
    rows = (
        (word, case or NO_CASE, noun, count, names[link])[:width] for word, case, noun, count, link in entries
    )
    return [column.name for column in COLUMNS[:width]], rows
