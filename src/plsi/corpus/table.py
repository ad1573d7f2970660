"""The triples table: verb, case, noun, count. With a relation column it holds the other contexts too."""

from collections.abc import Iterable, Iterator
from itertools import repeat

from plsi.corpus._rules import Link
from plsi.corpus.contexts import RELATIONS
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_in_blocks

COLUMNS = (
    Column("verb", aliases=("predicate", "word")),
    Column("case", aliases=("role",)),
    Column("noun", aliases=("argument",)),
    Column("count", aliases=("counts", "frequency", "freq", "n"), numeric=True, optional=True),
    Column("relation", optional=True),
)
NO_CASE = "_"
_LINKS: dict[str, int] = {"": Link.GOVERNING_VERB, **{one.name: link for link, one in RELATIONS.items()}}

Entry = tuple[str, str, str, int, int]  # context word, case, noun, count, link


def read_entries(path: StrPath, encoding: str | None = None) -> Iterator[Entry]:
    """A table without a count column has a row for each occurrence."""
    counted = None
    for block in read_in_blocks(path, COLUMNS, encoding):
        verbs, cases, nouns, counts, relations = block.columns.values()
        links = list(map(_LINKS.get, map(str.lower, relations), repeat(-1)))
        if -1 in links:
            raise block.row(links.index(-1)).error(
                f"the relation must be one of {', '.join(list(_LINKS)[1:])}"
            )
        given = list(map(bool, counts))
        counted = given[0] if counted is None else counted
        if (not counted) in given:
            raise block.row(given.index(not counted)).error("some rows have a count and others have none")
        cases = ["" if case == NO_CASE else case.lower() for case in cases]
        numbers = block.wholes("count") if counted else repeat(1)
        yield from zip(map(str.lower, verbs), cases, nouns, numbers, links, strict=False)


def as_rows(entries: Iterable[Entry], *, relations: bool) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The header and the rows to write."""
    names = [relation.name for relation in RELATIONS.values()]
    width = len(COLUMNS) if relations else len(COLUMNS) - 1
    rows = (
        (word, case or NO_CASE, noun, count, names[link])[:width] for word, case, noun, count, link in entries
    )
    return [column.name for column in COLUMNS[:width]], rows
