"""Which files of a folder are the corpus. A site or a repository has many that are not."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec

from plsi.corpus.sources.columns import is_prose, named
from plsi.corpus.sources.listings import check_finished
from plsi.corpus.sources.records import has_field, is_parquet
from plsi.corpus.sources.source import MARKUP, Source, format_by_name
from plsi.corpus.sources.tables import layout_of
from plsi.corpus.sources.triples import is_plainly_triples
from plsi.errors import InputError, PlsiWarning
from plsi.io.text import format_suffix, unpacked_name

# They hold the text a second time, or none. A UD treebank keeps a copy in not-to-release/.
_OTHER_FOLDERS = frozenset(
    """__MACOSX __pycache__ node_modules not-to-release _sources _static _images _downloads _modules _build
    _templates _site""".split()
)
_NO_TEXT = re.compile(
    r"""(licen[cs]e|copying)(\.\w+){0,2} | (robots|requirements|cmakelists)\.txt | makefile | cname
    | (genindex.*|py-modindex|bookindex|search|404)\.html | search_?index\.\w+ | sitemap\.xml(\.gz)?
    | .*\.(css|js|map|png|jpe?g|gif|svg|webp|ico|woff2?|ttf|otf|eot|inv)""",
    re.IGNORECASE | re.VERBOSE,
)
_README = re.compile(r"(readme|contributing)(\.\w+)?", re.IGNORECASE)


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in seen:  # a link back up the tree
        return
    seen.add(real)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from () if entry.name in _OTHER_FOLDERS else _walk(entry.path, seen)
        elif entry.is_file() or not os.path.exists(entry.path):  # a broken link is reported when read
            yield entry.path


def _candidates(folder: str) -> dict[str, str | None]:
    """Each file with its format by name. A README is a page of a manual, but is about any other corpus."""
    names = {path: os.path.basename(path) for path in _walk(folder, set())}
    formats = {path: format_by_name(name) for path, name in names.items() if not _NO_TEXT.fullmatch(name)}
    readmes = {path for path in formats if _README.fullmatch(names[path])}
    manuals = {format for path, format in formats.items() if path not in readmes} & set(MARKUP)
    return {path: format for path, format in formats.items() if path not in readmes or format in manuals}


def with_kind_of_table(source: Source) -> Source:
    """A table holds texts, unless it plainly is one of triples."""
    if source.format != "table" or is_parquet(source) or not is_plainly_triples(source):
        return source
    return source._replace(format="triples")


def _columns(table: Source) -> dict[str, list[str]]:
    with suppress(InputError):  # it is reported if the table is read
        if not is_parquet(table) and (layout := layout_of(table)):
            return layout.sample
    return {}


def _is_text(source: Source) -> bool:
    """A table or a .json file may be about the texts beside it, unless it has a column named for texts."""
    if source.format == "table":
        return bool(named(_columns(source), source.field or "text"))
    if source.format == "jsonl" and format_suffix(source.path) == ".json":
        return has_field(source)
    return source.format != "pdf" or bool(find_spec("pypdfium2"))


def _chosen(sources: list[Source]) -> list[Source]:
    """The files that are surely texts; failing those, the likeliest."""
    tables = [source for source in sources if source.format == "table"]
    return (
        list(filter(_is_text, sources))
        or [table for table in tables if is_parquet(table) or any(map(is_prose, _columns(table).values()))]
        or [source for source in sources if source.format == "jsonl"]
        or tables
        or sources
    )


def in_folder(folder: str, input_format: str | None, encoding: str | None, field: str | None) -> list[Source]:
    formats = _candidates(folder)
    if input_format:
        # It applies to every file; but among the files of a site, only to the pages.
        own = [path for path in formats if formats[path] == input_format in MARKUP]
        taken = [Source(path, input_format, path, folder, encoding, field) for path in own or formats]
    else:
        taken = _chosen(
            [Source(path, one, path, folder, encoding, field) for path, one in formats.items() if one]
        )
    if left := sorted(formats.keys() - {source.path for source in taken}):
        message = (
            f"{folder}: left out {len(left):,} of {len(formats):,} files for their type, such as {left[0]}"
        )
        if not taken:
            raise InputError(f"{message}; if they are text, say --input-format text")
        if not input_format and "pdf" in map(formats.get, left):
            message += '; for PDF, in the plsi source folder run: pip install ".[pdf]"'
        warnings.warn(message, PlsiWarning, stacklevel=2)
    if not taken:
        check_finished(folder)
        raise InputError(f"{folder}: the folder holds no corpus files")
    return list(map(with_kind_of_table, taken))


def left_out(folder: str, taken: list[Source]) -> list[str]:
    """The folder's files that are not taken, under their own suffix or another."""

    def stem(path: str) -> str:
        return os.path.splitext(unpacked_name(path))[0]

    stems = {stem(source.name) for source in taken}
    return [path for path in _walk(folder, set()) if stem(path) not in stems]
