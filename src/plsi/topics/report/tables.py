"""The tables of documents, topics and shares, as frames and as files in which text stays text."""

import re
from collections.abc import Container
from itertools import chain
from typing import Any

import numpy as np

from plsi.errors import InputError, import_extra
from plsi.io.files import StrPath, check_writable
from plsi.io.outputs import check_output, write_bytes, write_text
from plsi.io.text import format_suffix
from plsi.topics.report.cells import Columns, rows_of, text_of
from plsi.topics.report.workbook import Percent, as_numbers, check_size, write_workbook
from plsi.topics.topics import Topics, children_of, words_of
from plsi.topics.trends.shares import change_columns, shares_by

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")
_KEY = re.compile(r"[-@]\w+")
_NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".jsonl", ".html", ".plsi")


def _headings(topics: Topics) -> list[str]:
    given = topics.given_names
    return [f"topic {z}: {given[z]}" if z in given else f"topic {z}" for z in range(topics.k)]


def _names_of_documents(topics: Topics) -> list[str | None]:
    names = [*topics.names, None]
    return [names[z] for z in topics.solution.topic.tolist()]


def _keys(topics: Topics) -> dict[str, Any]:
    return {
        "position": list(range(len(topics.ids))),
        "id": topics.ids,
        "words": topics.documents.lengths.tolist(),
        "topic": [z if z >= 0 else None for z in topics.solution.topic.tolist()],
    }


def _document_columns(topics: Topics, theirs: Columns) -> Columns:
    """`theirs` are the columns of the input."""
    ours: dict[str, Any] = {"topic_name": _names_of_documents(topics)}
    if topics.subtopics:
        ours["subtopic"] = _names_of_documents(topics.subtopics)
    ours["confidence"] = topics.solution.confidence
    ours |= _keys(topics) | dict(zip(_headings(topics), topics.mixtures.T, strict=True))
    if "id" in theirs and list(map(str, theirs["id"])) == topics.ids:
        del ours["id"]
    columns: dict[str, Any] = {}
    for name, cells in theirs.items():
        heading = name
        while heading in ours or heading in columns:
            heading += " (input)"
        columns[heading] = cells
    return columns | ours


def summary_columns(topics: Topics) -> dict[str, list[Any]]:
    solution = topics.solution
    columns = {
        "topic": list(range(topics.k)),
        "name": topics.names,
        "share": topics.shares.tolist(),
        "documents": np.bincount(solution.topic + 1, minlength=topics.k + 1)[1:].tolist(),
        "words": [words_of(topics, z, 10) for z in range(topics.k)],
        "stability": topics.stability.tolist(),
        "example": [own[0].text if own else "" for own in topics.quotes],
    }
    if subtopics := topics.subtopics:
        names = subtopics.names
        columns["subtopics"] = ["; ".join(names[at] for at in own) for own in children_of(topics)]
    return columns


def _report_sheets(topics: Topics) -> dict[str, Columns]:
    sheets = {"Topics": summary_columns(topics)}
    if topics.subtopics:
        parents = {"topic_name": [topics.names[z] for z in topics.parents.tolist()]}
        columns = parents | summary_columns(topics.subtopics)
        del columns["topic"]
        order = list(chain.from_iterable(children_of(topics)))
        sheets["Subtopics"] = {heading: [cells[at] for at in order] for heading, cells in columns.items()}
    for column, groups in topics.documents.groups.items():
        if found := change_columns(topics, groups):
            sheet = sheets.setdefault("Trends" if groups.period else "Differences", {})
            for heading, cells in ({"column": [column] * len(found["topic"])} | found).items():
                sheet.setdefault(heading, []).extend(cells)
    return {
        name: {heading: list(map(_as_percent, cells)) for heading, cells in sheet.items()}
        for name, sheet in sheets.items()
    }


def _as_percent(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return None if np.isnan(value) else Percent(value)


def _write_delimited(path: StrPath, columns: Columns, separator: str, keys: Container[str]) -> None:
    """Those of the `keys` that can call nothing, such as @ann, are left as they are for joins."""
    needs_quotes = re.compile(f'["\r\n{separator}]').search

    def cell(value: Any) -> str:
        text = text_of(value)
        if _FORMULA.match(text) and not (_NUMBER.fullmatch(text) or (text in keys and _KEY.fullmatch(text))):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    with write_text(path) as file:
        file.writelines(
            separator.join(row) + "\n" for row in chain([map(cell, columns)], rows_of(columns, cell))
        )


def _write_parquet(path: StrPath, columns: Columns) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")

    def array(cells: Any) -> Any:
        try:
            return arrow.array(cells, from_pandas=True)
        except (arrow.ArrowException, OverflowError):  # A column of JSON may mix numbers and texts.
            return arrow.array([None if cell is None else text_of(cell) for cell in cells])

    with write_bytes(path) as file:
        parquet.write_table(arrow.table({heading: array(cells) for heading, cells in columns.items()}), file)


def _write(path: StrPath, sheets: dict[str, Columns], keys: Container[str] = ()) -> None:
    """Only a workbook holds more than the first of the `sheets`."""
    suffix, columns = format_suffix(path), next(iter(sheets.values()))
    if suffix == ".xlsx":
        check_size(str(path), columns)
        with write_bytes(path) as file:
            write_workbook(file, sheets)
    elif suffix == ".parquet":
        _write_parquet(path, columns)
    else:
        _write_delimited(path, columns, "," if suffix == ".csv" else "\t", keys)


def check_table(path: StrPath, force: bool) -> None:
    """Refuse, before any work is spent, a table that cannot be written."""
    suffix = format_suffix(path)
    is_packed = not str(path).lower().endswith(suffix)
    if suffix in _NOT_WRITTEN or (is_packed and suffix in (".xlsx", ".parquet")):
        raise InputError(f"{path}: a table is written as .csv, .tsv, .xlsx or .parquet")
    if suffix == ".parquet":
        import_extra("pyarrow", "parquet")
    check_output(path, force=force)


def write_table(topics: Topics, path: StrPath, *, force: bool = False) -> None:
    """Write the input's own rows and columns, each row with its topic, as .csv, .tsv, .xlsx or .parquet.

    After the input's columns come `topic_name`, `subtopic` if there are subtopics, `confidence`, and then
    the columns of `to_frame`. A workbook also has sheets for the topics, their trends and their differences.
    Saved topics do not hold the input. To get its columns after `plsi.load`, call `apply` on it first.

    Args:
        path: its suffix gives the format.
        force: replace a file that plsi did not write, or that has been changed since.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).write_table("themes.csv")
        >>> open("themes.csv").read(42)
        'id,date,channel,text,topic_name,confidence'
    """
    check_table(path, force)
    inputs = topics.input.paths if topics.input else []
    check_writable(path, *inputs)
    theirs, is_workbook = topics.input.columns() if topics.input else {}, format_suffix(path) == ".xlsx"
    # Separated text cannot say which cells are numbers, but every other input does.
    if is_workbook and all(format_suffix(one) in (".csv", ".tsv") for one in inputs):
        theirs = {heading: as_numbers(cells) for heading, cells in theirs.items()}
    reports = _report_sheets(topics) if is_workbook else {}
    _write(path, {"Documents": _document_columns(topics, theirs), **reports}, keys=set(topics.ids))


def write_shares(topics: Topics, path: StrPath, *, force: bool = False) -> None:
    """Write the topics' shares in each category or period of the columns that `build` was given as `by`.

    The formats and `force` are those of `write_table`.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8, by="date").write_shares("shares.csv")
    """
    check_table(path, force)
    found = {name: shares_by(topics, name) for name in topics.documents.groups}
    if not found:
        raise InputError(f"{path}: there are no groups to write; name a column (--by)")
    keys = {
        "column": [name for name, one in found.items() for _ in one.labels],
        "group": [label for one in found.values() for label in one.labels],
        "documents": [size for one in found.values() for size in one.sizes.tolist()],
    }
    shares = np.vstack([one.shares for one in found.values()])
    _write(path, {"Shares": keys | dict(zip(_headings(topics), shares.T, strict=True))})


def to_frame(topics: Topics) -> Any:
    """A pandas frame with a row for each document, in the input's order.

    It has the `id`, the number of counted `words`, the number of the `topic` if one fits, and the mixture.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> list(plsi.Topics.build("messages.csv", k=2).to_frame())
        ['id', 'words', 'topic', 'topic 0', 'topic 1']
    """
    pandas = import_extra("pandas", "pandas")
    keys = pandas.DataFrame(_keys(topics)).astype({"topic": "Int64"}).set_index("position")
    return keys.join(pandas.DataFrame(topics.mixtures, columns=_headings(topics)))


def summary(topics: Topics) -> Any:
    """A pandas frame with a row for each topic.

    It has the `name`, the `share`, the number of `documents` that were given the topic, its first ten
    `words`, its `stability`, its most central `example`, and the names of its `subtopics` if there are any.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> list(plsi.Topics.build("messages.csv", k=8).summary())
        ['name', 'share', 'documents', 'words', 'stability', 'example']
    """
    return import_extra("pandas", "pandas").DataFrame(summary_columns(topics)).set_index("topic")
