"""Turn what the user calls a corpus into a list of files, each of a known format."""

import json
import os
import re
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from plsi.corpus.parsers import parsed_sentences
from plsi.corpus.sources.listings import SHARD_NAME, check_finished
from plsi.errors import InputError, PlsiWarning
from plsi.io.cache import key_of
from plsi.io.files import permissions_of
from plsi.io.text import format_suffix, open_bytes, unpacked_name

FORMATS = ("text", "jsonl", "conllu", "triples")
RAW = ("text", "jsonl")
SUFFIXES = {
    **dict.fromkeys(("", ".txt", ".text", ".md", ".rst"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".conllu", ".conllup", ".conll"), "conllu"),
    **dict.fromkeys((".tsv", ".csv"), "triples"),
}
_ABOUT_THE_CORPUS = re.compile(r"(readme|licen[cs]e|copying|contributing)(\.\w+)?", re.IGNORECASE)


class _Temporary:
    """A folder that lasts while something in this process refers to it."""

    def __init__(self) -> None:
        self.name = tempfile.mkdtemp(prefix="plsi-")
        weakref.finalize(self, _remove, self.name, os.getpid())

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (self.name,)  # a copy in another process owns nothing


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Source(NamedTuple):
    path: str
    format: str
    name: str  # for messages
    root: str  # the file or folder that the user named
    encoding: str | None = None
    field: str = "text"
    owner: object = None  # a temporary folder, which lasts while its files are referred to

    @property
    def short_name(self) -> str:
        """The name within the corpus, which does not change when the corpus moves."""
        path = Path(self.name)
        return path.name if self.name == self.root else path.relative_to(self.root).as_posix()

    @property
    def permissions(self) -> int:
        """The widest that a copy of the text may have."""
        return 0o666 & permissions_of(self.path, self.root)


def path_key(path: str) -> str:
    return key_of(os.path.realpath(path))


def shard_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)[-40:]


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in seen:  # a link back up the tree
        return
    seen.add(real)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        # A UD treebank's repository keeps its sentences a second time in not-to-release/.
        if entry.name.startswith((".", "__MACOSX", "not-to-release")):
            continue
        if entry.is_dir():
            yield from _walk(entry.path, seen)
        elif entry.is_file() or not os.path.exists(entry.path):  # a broken link is reported when read
            yield entry.path


def _in_folder(folder: str, input_format: str | None) -> dict[str, str]:
    """The format of each file that is taken. Tables beside texts are metadata, or were counted from them."""
    paths = [path for path in _walk(folder, set()) if not _ABOUT_THE_CORPUS.fullmatch(os.path.basename(path))]
    found = {path: input_format or SUFFIXES.get(format_suffix(path), "") for path in paths}
    known = {path: one for path, one in found.items() if one}
    texts = {path: one for path, one in known.items() if one != "triples"}
    plain = {path: one for path, one in texts.items() if input_format or format_suffix(path) != ".json"}
    taken = plain or texts or known
    if left := [path for path in paths if path not in taken]:
        message = (
            f"{folder}: left out {len(left):,} of {len(paths):,} files for their type, such as {left[0]}"
        )
        if not taken:
            raise InputError(f"{message}; if they are text, say --input-format text")
        warnings.warn(message, PlsiWarning, stacklevel=2)
    if not taken:
        check_finished(folder)
        raise InputError(f"{folder}: the folder holds no corpus files")
    return taken


def left_out(folder: str, taken: list[Source]) -> list[str]:
    """The folder's files that are not taken, under their own suffix or another."""

    def stem(path: str) -> str:
        return os.path.splitext(unpacked_name(path))[0]

    stems = {stem(source.name) for source in taken}
    return [path for path in _walk(folder, set()) if stem(path) not in stems]


def _spooled(source: Source) -> Source:
    """Copy a pipe to a file, since a corpus is read more than once."""
    folder = _Temporary()
    path = os.path.join(folder.name, os.path.basename(source.path))
    with open_bytes("-") if source.path == "-" else open(source.path, "rb") as pipe, open(path, "wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return source._replace(path=path, owner=folder)


def _of_paths(roots: list[str], input_format: str | None, encoding: str | None, field: str) -> list[Source]:
    sources: dict[str, Source] = {}
    for root in roots:
        if os.path.isdir(root):
            found = _in_folder(root, input_format)
        elif root == "-" or os.path.exists(root):
            found = {root: input_format or SUFFIXES.get(format_suffix(root), "text")}
        else:
            raise InputError(f"{root[:200]}: no such file or folder")
        for path, format in found.items():
            # A shard is UTF-8, whatever the texts around it are.
            shard = SHARD_NAME.fullmatch(os.path.basename(path))
            source = Source(
                path, "conllu" if shard else format, path, root, None if shard else encoding, field
            )
            if path == root and (path == "-" or not os.path.isfile(path)):
                source = _spooled(source)
            sources.setdefault(path_key(source.path), source)  # a file that is named twice counts once
    return list(sources.values())


def _of_objects(items: Iterable[Any]) -> list[Source]:
    """Write texts and parsed documents to temporary files, so that they take the path that files do."""
    folder = _Temporary()
    texts, parses = (os.path.join(folder.name, name) for name in ("texts", "documents"))
    with open(texts, "w", encoding="utf-8") as text_file, open(parses, "w", encoding="utf-8") as parse_file:
        for number, item in enumerate(items, 1):
            if isinstance(item, str):
                text_file.write(json.dumps({"id": number, "text": item}) + "\n")
            else:
                parse_file.write(f"# newdoc id = {number}\n")
                parse_file.writelines(parsed_sentences(item, f"item {number:,} of the corpus"))
    found = [(texts, "jsonl", "the texts"), (parses, "conllu", "the parsed documents")]
    return [Source(path, one, name, name, owner=folder) for path, one, name in found if os.path.getsize(path)]


def _names_a_file(item: Any) -> bool:
    """Whether an item of a list is meant as a path, though perhaps a mistyped one, and not as a text."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > 4096 or "\n" in item:
        return False
    one_word = re.fullmatch(r"[!-~]*[\w/\\-]", item, re.ASCII)
    return bool(one_word or os.path.exists(item) or (format_suffix(item) or None) in SUFFIXES)


def find_sources(corpus: Any, input_format: str | None, encoding: str | None, field: str) -> list[Source]:
    """The files of `corpus`, in a fixed order."""
    if input_format not in (None, *FORMATS):
        raise InputError(f"input_format must be one of {', '.join(FORMATS)}, not {input_format!r}")
    if isinstance(corpus, str | os.PathLike):
        return _of_paths([os.fspath(corpus)], input_format, encoding, field)
    if hasattr(corpus, "sents") or hasattr(corpus, "sentences") or not isinstance(corpus, Iterable):
        corpus = [corpus]
    items = iter(corpus)
    paths: list[Any] = []
    for item in items:
        if not _names_a_file(item):
            if any(os.path.isfile(path) or not isinstance(path, str) for path in paths):
                raise InputError(f"{str(item)[:200]}: no such file or folder")
            sources = _of_objects(chain(paths, [item], items))
            break
        paths.append(item)
    else:
        sources = _of_paths([os.fspath(path) for path in paths], input_format, encoding, field)
    if not sources:
        raise InputError("the corpus is empty")
    return sources
