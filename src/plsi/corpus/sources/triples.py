"""The triples table: verb, case, noun, count. With a relation column it holds the other contexts too."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from plsi.corpus._rules import Link
from plsi.corpus.contexts import RELATIONS
from plsi.corpus.sources.columns import listed
from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.reader import Table
from plsi.io.tables import Column, named_positions, open_table, read_in_blocks

COLUMNS = (
    Column("verb", aliases=("predicate", "word")),
    Column("case", aliases=("role",)),
    Column("noun", aliases=("argument",)),
    Column("count", aliases=("counts", "frequency", "freq", "occurrences", "n"), numeric=True, optional=True),
    Column("relation", optional=True),
)
NO_CASE = "_"
MAX_TOTAL = 10**15  # sums of counts stay exact in float64
_SENTENCE = re.compile(r"(\S+ ){5}|.{60}")
_CORE_CASES = {"subj", "obj", "iobj", "nsubj", "dobj"}
_MARKERS = {NO_CASE, *"of in on at to by for from with into が を に で と から へ nom acc dat gen".split()}
_LINKS: dict[str, int] = {"": Link.GOVERNING_VERB, **{one.name: link for link, one in RELATIONS.items()}}

Entry = tuple[str, str, str, int, int]  # context word, case, noun, count, link
Entries = tuple[Sequence[str], Sequence[str], Sequence[str], Sequence[int], Sequence[int]]  # by column


def names_triples(cells: list[str]) -> bool:
    return len(cells) > 2 and len(named_positions(cells[:20], COLUMNS[:3])) == 3


def _have_cases(rows: list[list[str]]) -> bool:
    """Whether most are three short cells, with a known case in the middle."""
    triples = [cells[:3] for cells in rows if len(cells) >= 3]
    cases = [cells[1].lower() for cells in triples if not any(map(_SENTENCE.match, cells))]
    n_markers = sum(case in _MARKERS for case in cases)
    are_known = bool(_CORE_CASES.intersection(cases)) or 2 * n_markers > len(cases)
    return are_known and 2 * len(cases) >= len(rows)


def holds_triples(table: Table, names_texts: bool) -> bool:
    """Whether its header names verbs, cases and nouns, or its second column has cases. Or it is empty."""
    rows = table.sample
    first = table.header or next(iter(rows), None)
    if first is None or names_triples(first):
        return True
    if names_texts:
        return False
    if table.width == 1:  # spaces part the cells, with or without commas
        lines = (re.split(r"[\s,;|]+", cells[0].strip()) for cells in (first, *rows))
        rows = [cells if len(cells) <= len(COLUMNS) else [] for cells in lines]
    if any(map(names_triples, rows[:10])) or _have_cases([[cell.strip() for cell in row] for row in rows]):
        return True
    has_texts = any(sample.is_prose or sample.has_gaps for sample in table.samples)
    if table.width > 2 and not table.header and not has_texts:
        raise InputError(
            f"{table.name}: is no table of texts or of triples; it begins with {listed(first)}. "
            "Triples need verb, case (subj, obj or a preposition) and noun; for texts, name one (--field)"
        )
    return False


def read_entries(path: StrPath, encoding: str | None = None) -> Iterator[Entries]:
    """Many rows at a time. A table without a count column has a row for each occurrence."""
    link_of = cache(lambda name: _LINKS.get(name.lower(), -1))
    case_of = cache(lambda case: "" if case == NO_CASE else unicodedata.normalize("NFKC", case).lower())
    counted, total = None, 0
    for block in read_in_blocks(open_table(path, COLUMNS, encoding), COLUMNS):
        verbs, cases, nouns, counts, relations = block.columns.values()
        if counted is None:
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
