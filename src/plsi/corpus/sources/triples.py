"""The triples table: verb, case, noun, count. With a relation column it holds the other contexts too."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from plsi.corpus._rules import Link
from plsi.corpus.contexts import RELATIONS
from plsi.corpus.sources.columns import SAMPLE_ROWS, is_prose, listed, named, plain_text_column
from plsi.corpus.sources.source import Source
from plsi.corpus.sources.tables import Layout, layout_of
from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.tables import SEPARATORS, Block, Column, read_in_blocks, split_cells
from plsi.io.text import read_lines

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
_SENTENCE = re.compile(r"(\S+ ){5}|.{60}")
_CORE_CASES = {"subj", "obj", "iobj", "nsubj", "dobj"}
_MARKERS = {NO_CASE, *"of in on at to by for from with into が を に で と から へ nom acc dat gen".split()}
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
                f"{block.columns[name][odd[0]][:40]!r}; for texts, say --input-format table"
            )


def _is_our_header(cells: list[str]) -> bool:
    names = {cell.casefold() for cell in cells}
    return all(names & {column.name, *column.aliases} for column in COLUMNS[:3])


def _have_cases(rows: list[list[str]]) -> bool:
    """Whether most are three short cells, with a known case in the middle."""
    triples = [cells[:3] for cells in rows if len(cells) >= 3]
    cases = [cells[1].lower() for cells in triples if not any(map(_SENTENCE.match, cells))]
    are_known = bool(_CORE_CASES.intersection(cases)) or 2 * sum(map(_MARKERS.__contains__, cases)) > len(
        cases
    )
    return are_known and 2 * len(cases) >= len(rows)


def is_plainly_triples(source: Source) -> bool:
    """Whether its header names verbs, cases and nouns, or its second column has cases. Or it is empty."""
    layout = layout_of(source)
    if not layout:
        return True
    if named(layout.names, source.field or "text"):
        return not source.field and _is_our_header(layout.names)
    lines = [
        line for _, line in islice(read_lines(source.path, source.encoding), SAMPLE_ROWS) if line.strip()
    ]
    samples = {separator: [split_cells(line, separator) for line in lines] for separator in SEPARATORS}
    samples[" "] = [cells if len(cells) <= len(COLUMNS) else [] for cells in samples[" "]]  # no sentences
    if any(_is_our_header(cells) for rows in samples.values() for cells in rows):
        return True
    if any(map(_have_cases, samples.values())):
        return True
    _refuse_other_triples(source, layout)
    return False


def _refuse_other_triples(source: Source, layout: Layout) -> None:
    """A table with no prose in it was most likely meant as one of triples."""
    if (
        len(layout.names) > 2
        and any(layout.sample.values())
        and not source.field
        and not any(map(is_prose, layout.sample.values()))
        and not plain_text_column(layout.sample)
    ):
        raise InputError(
            f"{source.name}: is no table of texts or of triples; it has the columns {listed(layout.names)}. "
            "Triples need verb, case (subj, obj or a preposition) and noun; for texts, name one (--field)"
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
