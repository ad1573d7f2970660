"""Turn what the user calls a corpus into a list of files, each of a known format."""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from typing import Any

from plsi.corpus.parsers import adapter_of
from plsi.corpus.sources.folders import in_folder
from plsi.corpus.sources.listings import SHARD_NAME
from plsi.corpus.sources.objects import frame_blocks, spool
from plsi.corpus.sources.opening import Opener
from plsi.corpus.sources.source import FORMATS, SUFFIXES, UNREAD, Source, format_by_name
from plsi.errors import InputError
from plsi.io.spool import Temporary
from plsi.io.text import format_suffix, open_bytes

Found = tuple[list[Source], int]  # and how many files of their folders are left out


class _CopyOfPipe(str):
    """A path that would mean nothing to the user in a message."""

    def __format__(self, spec: str) -> str:
        return format("the piped input", spec)


def _spooled(source: Source) -> Source:
    """Copy a pipe to a file, since a corpus is read more than once."""
    copy = Temporary()
    with open_bytes(source.path) as pipe:
        shutil.copyfileobj(pipe, copy.file)
    copy.file.flush()
    return source._replace(path=_CopyOfPipe(copy.path), owner=copy)


def _of_root(root: str, input_format: str | None, opener: Opener) -> Found:
    if os.path.isdir(root):
        return in_folder(root, input_format, opener)
    if root != "-" and not os.path.exists(root):
        raise InputError(f"{root[:200]}: no such file or folder")
    if not input_format and (advice := UNREAD.get(format_suffix(root))):
        raise InputError(f"{root}: is {advice}")
    source = Source(root, input_format or format_by_name(root) or "text", root, root, opener.options.encoding)
    if root == "-" or not os.path.isfile(root):
        source = _spooled(source)
    return [source if input_format else opener.with_format(source)], 0


def _real_path(path: str, real_folder: Callable[[str], str]) -> str:
    """Most of the time of os.path.realpath goes to the folders above a file, which many files share."""
    folder, name = os.path.split(path)
    return os.path.realpath(path) if os.path.islink(path) else os.path.join(real_folder(folder), name)


def _named_apart(sources: list[Source]) -> list[Source]:
    """Where two files would have one name, as 2023/0.txt and 2024/0.txt, all are named from above."""
    has_one_root = len({source.root for source in sources}) < 2
    if has_one_root or len({source.short_name for source in sources}) == len(sources):
        return sources
    paths = [os.path.abspath(source.name) for source in sources]
    above = os.path.commonpath(paths)
    labels = (os.path.relpath(path, above).replace(os.sep, "/") for path in paths)
    return [source._replace(label=label) for source, label in zip(sources, labels, strict=True)]


def _of_paths(roots: list[str], input_format: str | None, opener: Opener) -> Found:
    sources: dict[str, Source] = {}
    real_folder = cache(os.path.realpath)
    n_left_out = 0
    for root in roots:
        found, n_left = _of_root(root, input_format, opener)
        n_left_out += n_left
        for source in found:
            # A shard is UTF-8, whatever the texts around it are.
            if source.path.endswith(".conllu") and SHARD_NAME.fullmatch(os.path.basename(source.path)):
                source = source._replace(format="conllu", encoding=None)
            sources.setdefault(_real_path(source.path, real_folder), source)  # a file named twice counts once
    return list(map(opener.with_rows, _named_apart(list(sources.values())))), n_left_out


def _names_a_file(item: Any) -> bool:
    """Whether an item of a list is meant as a path, though perhaps a mistyped one, and not as a text."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > 4096 or "\n" in item:
        return False
    one_word = re.fullmatch(r"[!-~]*[\w/\\-]", item, re.ASCII)
    return bool(one_word or os.path.exists(item) or (format_suffix(item) or None) in SUFFIXES)


def _of_items(corpus: Iterable[Any], input_format: str | None, opener: Opener) -> Found:
    items = iter(corpus)
    paths: list[Any] = []
    for item in items:
        if not _names_a_file(item):
            if any(os.path.isfile(path) or not isinstance(path, str) for path in paths):
                raise InputError(f"{str(item)[:200]}: no such file or folder")
            return spool(chain(paths, [item], items), None, opener.fields), 0
        paths.append(item)
    return _of_paths([os.fspath(path) for path in paths], input_format, opener)


def find_sources(corpus: Any, input_format: str | None, opener: Opener) -> Found:
    """The files of `corpus`, in a fixed order."""
    if input_format not in (None, *FORMATS):
        raise InputError(f"input_format must be one of {', '.join(FORMATS)}, not {input_format!r}")
    if isinstance(corpus, str | os.PathLike):
        return _of_paths([os.fspath(corpus)], input_format, opener)
    if (blocks := frame_blocks(corpus, opener.fields)) is not None:
        found = spool((), blocks, opener.fields), 0
    else:
        is_one = adapter_of(corpus) or not isinstance(corpus, Iterable)
        found = _of_items([corpus] if is_one else corpus, input_format, opener)
    if not found[0]:
        raise InputError("the corpus is empty")
    return found
