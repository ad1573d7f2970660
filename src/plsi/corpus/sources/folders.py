"""Which files of a folder are the corpus. A site or a repository has many that are not."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec

from plsi.corpus.sources.listings import check_finished
from plsi.corpus.sources.opening import Opener
from plsi.corpus.sources.parquet import is_parquet
from plsi.corpus.sources.source import MARKUP, UNREAD, Source, format_by_name
from plsi.errors import InputError, PlsiWarning
from plsi.io.outputs import is_own_output
from plsi.io.text import format_suffix

# They hold the text a second time, or none. A UD treebank keeps a copy in not-to-release/.
_OTHER_FOLDERS = frozenset(
    """__MACOSX __pycache__ node_modules not-to-release _sources _static _images _downloads _modules _build
    _templates _site _temporary _delta_log""".split()
)
_NO_TEXT = re.compile(
    r"""(licen[cs]e|copying)(\.\w+){0,2} | (robots|requirements|cmakelists)\.txt | makefile | cname
    | (genindex.*|py-modindex|bookindex|search|404)\.html | search_?index\.\w+ | sitemap\.xml(\.gz)?
    | _success | _(common_)?metadata | _(started|committed)_\w+ | ~\$.*
    | .*\.(css|js|map|png|jpe?g|gif|svg|webp|ico|woff2?|ttf|otf|eot|inv|plsi)""",
    re.IGNORECASE | re.VERBOSE,
)
_README = re.compile(r"(readme|contributing)(\.\w+)?", re.IGNORECASE)
# How plsi's pages begin.
_OWN_PAGE = re.compile(
    rb"<!doctype html>\n.{0,400}; script-src 'sha256-[^<]{0,100}<link rel=\"icon\" href=\"data:,\">",
    re.DOTALL,
)
# The columns of its tables of topics, to which a user may have added others.
_OWN_COLUMNS = {"position", "words", "topic"}, {"column", "group", "documents"}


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


def _is_own(source: Source, opener: Opener) -> bool:
    """Whether it is a page or a table that plsi wrote."""
    with suppress(InputError, OSError):  # it is reported if the file is read
        if source.format == "html":
            with open(source.path, "rb", buffering=0) as file:
                return bool(_OWN_PAGE.match(file.read(1000)))
        return is_own_output(source.path) or any(own <= set(opener.names(source)) for own in _OWN_COLUMNS)
    return False


def _chosen(sources: list[Source], opener: Opener) -> list[Source]:
    """The files that are surely texts; failing those, the likeliest."""

    def is_text(source: Source) -> bool:
        """A table or a .json file may be about the texts beside it, unless a column is named for texts."""
        if source.format == "table" or (source.format == "jsonl" and format_suffix(source.path) == ".json"):
            return opener.names_texts(source)
        return source.format != "pdf" or bool(find_spec("pypdfium2"))

    tables = [source for source in sources if source.format == "table"]
    return (
        list(filter(is_text, sources))
        or list(filter(opener.has_prose, tables))
        or [source for source in sources if source.format == "jsonl"]
        or tables
        or sources
    )


def in_folder(folder: str, input_format: str | None, opener: Opener) -> tuple[list[Source], int]:
    """The files that are taken, and how many are left out for their type."""
    formats, encoding = _candidates(folder), opener.options.encoding
    parts = (path for path, one in formats.items() if one == "text" and "." not in path.rpartition(os.sep)[2])
    formats |= {path: "table" for path in parts if os.path.isfile(path) and is_parquet(path)}
    sources = [Source(path, one, path, folder, encoding) for path, one in formats.items() if one]
    own = {one.path for one in sources if one.format in ("html", "table") and _is_own(one, opener)}
    if len(own) < len(sources):
        formats = {path: one for path, one in formats.items() if path not in own}
        sources = [source for source in sources if source.path not in own]
    if input_format:
        # It applies to every file; but among the files of a site, only to the pages.
        pages = [path for path in formats if formats[path] == input_format in MARKUP]
        taken = [Source(path, input_format, path, folder, encoding) for path in pages or formats]
    else:
        taken = list(map(opener.with_format, _chosen(sources, opener)))
    if left := sorted(formats.keys() - {source.path for source in taken}):
        message = (
            f"{folder}: left out {len(left):,} of {len(formats):,} files for their type, such as {left[0]}"
        )
        if advice := UNREAD.get(format_suffix(left[0])):
            message += f", which is {advice}"
        elif not taken:
            message += "; if they are text, say --input-format text"
        if not taken:
            raise InputError(message)
        if not input_format and "pdf" in map(formats.get, left):
            message += '; for PDF, in the plsi source folder run: pip install ".[pdf]"'
        warnings.warn(message, PlsiWarning, stacklevel=2)
    if not taken:
        check_finished(folder)
        raise InputError(f"{folder}: the folder holds no corpus files")
    return taken, len(left)
