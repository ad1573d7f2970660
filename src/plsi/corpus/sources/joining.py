"""The input's own columns, with a cell for each document, so that results can be joined to it."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from plsi.corpus.sources.columns import cells_of, listed, named, paths_in
from plsi.corpus.sources.source import Source
from plsi.errors import InputError

_OF_FILES: dict[str, Callable[[Source], str]] = {
    "file": lambda source: source.short_name,
    "folder": lambda source: os.path.basename(os.path.dirname(os.path.abspath(source.name))),
}


def columns_of(sizes: Mapping[Source, int], wanted: Sequence[str] | None = None) -> dict[str, list[Any]]:
    """The `wanted` columns, or all, of files that have so many documents. A missing cell is None."""
    found: dict[str, list[Any]] = {}
    offered: dict[str, None] = {}
    done = 0

    def add(name: str, cells: Sequence[Any]) -> None:
        column = found.setdefault(name, [])
        column += [None] * (done - len(column))
        column += cells

    for source, size in sizes.items():
        if not source.rows:
            if wanted is None:
                add("file", [source.short_name] * size)
            done += size
            continue
        for at, (columns, numbers) in enumerate(source.rows.blocks()):
            offered |= dict.fromkeys(paths_in(columns) if at == 0 else ())
            for name in columns if wanted is None else dict.fromkeys(wanted):
                if (cells := cells_of(columns, name)) is not None:
                    add(name, cells)
            done += len(numbers)
    for name in wanted or ():
        if name in found:
            continue
        if not (kind := named(_OF_FILES, name)):
            cause = f"no column {name!r:.60} to group by; there are {listed([*offered, *_OF_FILES])}"
            raise InputError(f"{next(iter(sizes)).root}: {cause}")
        found[name] = [value for source, size in sizes.items() for value in [_OF_FILES[kind](source)] * size]
    return {name: found[name] + [None] * (done - len(found[name])) for name in wanted or found}
