"""Turn what the user calls a corpus into a list of files, each of a known format."""

import os
import re
import shutil
from collections.abc import Iterable
from itertools import chain
from typing import Any

from plsi.corpus.parsers import adapter_of
from plsi.corpus.sources.folders import in_folder, with_kind_of_table
from plsi.corpus.sources.listings import SHARD_NAME
from plsi.corpus.sources.objects import frame_blocks, spool
from plsi.corpus.sources.source import FORMATS, SUFFIXES, Source, Temporary, format_by_name
from plsi.errors import InputError
from plsi.io.text import format_suffix, open_bytes


def _spooled(source: Source) -> Source:
    """Copy a pipe to a file, since a corpus is read more than once."""
    folder = Temporary()
    path = os.path.join(folder.name, os.path.basename(source.path))
    with open_bytes("-") if source.path == "-" else open(source.path, "rb") as pipe, open(path, "wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return source._replace(path=path, owner=folder)


def _of_root(root: str, input_format: str | None, encoding: str | None, field: str | None) -> list[Source]:
    if os.path.isdir(root):
        return in_folder(root, input_format, encoding, field)
    if root != "-" and not os.path.exists(root):
        raise InputError(f"{root[:200]}: no such file or folder")
    source = Source(root, input_format or format_by_name(root) or "text", root, root, encoding, field)
    return [with_kind_of_table(source if root != "-" and os.path.isfile(root) else _spooled(source))]


def _real_path(path: str, folders: dict[str, str]) -> str:
    """Most of the time of os.path.realpath goes to the folders above a file, which many files share."""
    folder, name = os.path.split(path)
    if os.path.islink(path):
        return os.path.realpath(path)
    if folder not in folders:
        folders[folder] = os.path.realpath(folder)
    return os.path.join(folders[folder], name)


def _of_paths(
    roots: list[str], input_format: str | None, encoding: str | None, field: str | None
) -> list[Source]:
    sources: dict[str, Source] = {}
    folders: dict[str, str] = {}
    for root in roots:
        for source in _of_root(root, input_format, encoding, field):
            # A shard is UTF-8, whatever the texts around it are.
            if source.path.endswith(".conllu") and SHARD_NAME.fullmatch(os.path.basename(source.path)):
                source = source._replace(format="conllu", encoding=None)
            sources.setdefault(_real_path(source.path, folders), source)  # a file named twice counts once
    return list(sources.values())


def _names_a_file(item: Any) -> bool:
    """Whether an item of a list is meant as a path, though perhaps a mistyped one, and not as a text."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > 4096 or "\n" in item:
        return False
    one_word = re.fullmatch(r"[!-~]*[\w/\\-]", item, re.ASCII)
    return bool(one_word or os.path.exists(item) or (format_suffix(item) or None) in SUFFIXES)


def _of_items(
    corpus: Iterable[Any], input_format: str | None, encoding: str | None, field: str | None
) -> list[Source]:
    items = iter(corpus)
    paths: list[Any] = []
    for item in items:
        if not _names_a_file(item):
            if any(os.path.isfile(path) or not isinstance(path, str) for path in paths):
                raise InputError(f"{str(item)[:200]}: no such file or folder")
            return spool(chain(paths, [item], items), None, field)
        paths.append(item)
    return _of_paths([os.fspath(path) for path in paths], input_format, encoding, field)


def find_sources(
    corpus: Any, input_format: str | None, encoding: str | None, field: str | None
) -> list[Source]:
    """The files of `corpus`, in a fixed order."""
    if input_format not in (None, *FORMATS):
        raise InputError(f"input_format must be one of {', '.join(FORMATS)}, not {input_format!r}")
    field = None if field is None else str(field)
    if isinstance(corpus, str | os.PathLike):
        return _of_paths([os.fspath(corpus)], input_format, encoding, field)
    if (blocks := frame_blocks(corpus, field)) is not None:
        sources = spool((), blocks, field)
    else:
        is_one = adapter_of(corpus) or not isinstance(corpus, Iterable)
        sources = _of_items([corpus] if is_one else corpus, input_format, encoding, field)
    if not sources:
        raise InputError("the corpus is empty")
    return sources
