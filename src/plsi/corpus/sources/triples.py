"""The triples table: verb, case, noun, count. With a relation column it holds the other contexts too."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from plsi.corpus._rules import Link
from plsi.corpus.contexts import RELATIONS
from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import Block, Column, read_in_blocks

COLUMNS = (
    Column("verb", aliases=("predicate", "word")),
    Column("case", aliases=("role",)),
    Column("noun", aliases=("argument",)),
    Column("count", aliases=("counts", "frequency", "freq", "occurrences", "n"), numeric=True, optional=True),
    Column("relation", optional=True),
)
NO_CASE = "_"
MAX_TOTAL = 10**15  # sums of counts stay exact in float64
_NO_WORD = re.compile(r"-?\d[\d.,]*$|(\S+ ){5}|.{60}")  # a number, or a sentence
_LINKS: dict[str, int] = {"": Link.GOVERNING_VERB, **{one.name: link for link, one in RELATIONS.items()}}

Entry = tuple[str, str, str, int, int]  # context word, case, noun, count, link
Entries = tuple[Sequence[str], Sequence[str], Sequence[str], Sequence[int], Sequence[int]]  # by column


def _refuse_other_tables(block: Block) -> None:
    """Any table of three columns could be read as triples, such as one of ids, texts and labels."""
    if {"subj", "obj"} & set(block.columns["case"]) or any(block.columns["relation"]):
        return
    for name in ("verb", "case", "noun"):
        odd = [at for at, cell in enumerate(block.columns[name]) if _NO_WORD.match(cell)]
        if 2 * len(odd) >= len(block) > 1:
            raise block.row(odd[0]).error(
                f"no table of triples: the {name}s are numbers or texts, such as "
                f"{block.columns[name][odd[0]][:40]!r}; give texts as plain text or JSON Lines"
            )


def read_entries(path: StrPath, encoding: str | None = None) -> Iterator[Entries]:
    """Many rows at a time. A table without a count column has a row for each occurrence."""
    link_of = cache(lambda name: _LINKS.get(name.lower(), -1))
    case_of = cache(lambda case: "" if case == NO_CASE else unicodedata.normalize("NFKC", case).lower())
    counted, total = None, 0
    for block in read_in_blocks(path, COLUMNS, encoding):
        verbs, cases, nouns, counts, relations = block.columns.values()
        if counted is None:
            _refuse_other_tables(block)
            counted = bool(counts[0])
        links = list(map(link_of, relations))
        if -1 in links:
            raise block.row(links.index(-1)).error(
                f"the relation must be one of {', '.join(list(_LINKS)[1:])}"
            )
        if not all(counts) if counted else any(counts):
            odd = list(map(bool, counts)).index(not counted)
            raise block.row(odd).error("some rows have a count and others have none")
        numbers = block.wholes("count") if counted else [1] * len(block)
        if (total := total + sum(numbers)) > MAX_TOTAL:
            raise block.row(len(block) - 1).error("the counts up to here add up to more than 10^15")
        yield list(map(str.lower, verbs)), list(map(case_of, cases)), nouns, numbers, links
    if counted is None:
        raise InputError(f"{path}: has a header, but no triples")


def as_rows(entries: Iterable[Entry], *, relations: bool) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The header and the rows to write."""
    names = [relation.name for relation in RELATIONS.values()]
    width = len(COLUMNS) if relations else len(COLUMNS) - 1
    rows = (
        (word, case or NO_CASE, noun, count, names[link])[:width] for word, case, noun, count, link in entries
    )
    return [column.name for column in COLUMNS[:width]], rows
