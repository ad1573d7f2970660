"""Write a corpus's parse to a folder of CoNLL-U shards, and keep that folder in step with the corpus."""

import hashlib
import json
import os
import re
import warnings
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from plsi.corpus.conllu import CONTINUED
from plsi.corpus.corpus import PARSER_COMMENT, Corpus, as_corpus
from plsi.corpus.parsers.cache import note_skipped
from plsi.corpus.parsers.choice import BUILT_IN
from plsi.corpus.sources.listings import (
    LISTINGS,
    SHARD_NAME,
    Origin,
    content_of,
    empty_marks,
    mark_empty,
    origin_of,
    path_key,
    shard_stem,
    shards_in,
    write_listing,
)
from plsi.corpus.sources.pieces import Piece, Skipped
from plsi.corpus.sources.source import RAW, Source
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath, atomic_write, check_writable, umask
from plsi.io.text import read_blocks

_NUMBERED_DOCUMENT = re.compile(r"^(# newdoc id = )(\d+)$", re.MULTILINE)


class ParseReport(NamedTuple):
    shards: list[str]  # of this job, in the order of the corpus
    parsed: int  # how many of them were in neither the folder nor the cache
    removed: int  # shards of text that has changed or gone
    skipped: dict[str, int]  # characters, by cause


def _origin(source: Source) -> Origin:
    if source.owner:  # a pipe or a list of texts has no name, and is known by what it holds
        with open(source.path, "rb") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest()
        return key[:6], key[:10]
    return path_key(source.root)[:6], path_key(source.name)


class _Folder:
    """The shards in the output folder, and those that the corpus calls for. It holds one corpus."""

    def __init__(self, path: Path, corpus: Corpus, job: int, n_jobs: int, force: bool) -> None:
        self.path, self.corpus = path, corpus
        self.old = shards_in(path)
        self.by_content = {content_of(name): name for name in self.old}
        self.planned: dict[str, bool] = {}  # name: whether it is this job's
        self._done = set(self.old)
        self._turns = (turn % n_jobs == job for turn in count(1))
        self._origins = {source: _origin(source) for source in corpus.sources if source.format in RAW}
        roots = {root for root, _ in self._origins.values()}
        others = [name for name in self.old if origin_of(name)[0] not in roots]
        if others and not force:
            raise InputError(
                f"{path}: holds {len(others):,} shards of files that are not named, such as {others[-1]}; "
                "name another folder, or say --force (force=True) to keep only this corpus there"
            )
        (path / LISTINGS).mkdir(exist_ok=True)

    def name_of(self, piece: Piece) -> str:
        parts = [self.corpus.choice.key(trees=True), piece.text_key(), *piece.document_ids]
        content = hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
        origin = "-".join(self._origins[piece.source])
        return f"{shard_stem(piece.source.short_name)}.{origin}.{piece.number:06}.{content}.conllu"

    def lacks(self, piece: Piece, skipped: Skipped) -> bool:
        """Whether this job must get the piece's parse. A shard that has only moved is copied."""
        name = self.name_of(piece)
        self.planned[name] = next(self._turns)
        same = name if name in self.old else self.by_content.get(content_of(name))
        if not self.planned[name] or not same:
            return self.planned[name]
        try:
            note_skipped(self.old[same], piece, skipped)
            if same != name:
                self._save(piece, "".join(read_blocks(self.old[same])))
        except FileNotFoundError:  # another job of the array has just tidied it away
            return True
        return False

    def write(self, piece: Piece, cached: Path) -> None:
        text = cached.read_text(encoding="utf-8")
        body = _NUMBERED_DOCUMENT.sub(lambda found: found[1] + piece.document_ids[int(found[2])], text)
        header = CONTINUED if text.startswith(CONTINUED) else ""
        header += PARSER_COMMENT + json.dumps(self.corpus.description) + "\n"
        self._save(piece, header + body.removeprefix(CONTINUED))

    def _save(self, piece: Piece, text: str) -> None:
        name = self.name_of(piece)
        with atomic_write(self.path / name, "w", piece.source.permissions & ~umask()) as file:
            file.write(text)
        self._done.add(name)

    def finish(self) -> int:
        """List the corpus and remove the shards that it has outdated."""
        present = shards_in(self.path)
        for name, is_own in self.planned.items():
            if is_own and name not in self._done:
                mark_empty(self.path, name)
        write_listing(self.path, self.planned)
        # Until a moved shard has its new name, the job whose turn it is may need the old one.
        wanted = {content_of(name) for name in self.planned if name not in present}

        def stale(paths: dict[str, Path]) -> list[Path]:
            return [
                path
                for name, path in paths.items()
                if name not in self.planned and content_of(name) not in wanted
            ]

        shards = stale(present)
        for path in shards + stale(empty_marks(self.path)):
            path.unlink(missing_ok=True)
        return len(shards)


def parse(
    corpus: Any, folder: StrPath, *, shard: tuple[int, int] = (0, 1), force: bool = False, **options: Any
) -> ParseReport:
    """Parse the raw text of `corpus` into `folder`, doing only what is missing or has changed.

    With `shard=(i, n)` this is job i of n, counted from 0 or from 1, and does every n-th piece.
    A folder holds one corpus; `force` removes the shards of another, and reuses those whose text is the same.
    """
    n_jobs = whole_number("the N of shard I/N", shard[1], 1)
    job = whole_number("the I of shard I/N", shard[0], 0, n_jobs) % n_jobs
    if folder == "-" or (os.path.exists(folder) and not os.path.isdir(folder)):
        raise InputError(f"{folder}: is a file; name a folder for the shards")
    corpus = as_corpus(corpus, **options)
    others = [
        one.name for one in corpus.sources if one.format not in RAW and not SHARD_NAME.fullmatch(one.name)
    ]
    if not any(source.format in RAW for source in corpus.sources):
        raise InputError(
            f"{corpus.sources[0].name}: is parsed already; give it to the other commands as it is"
        )
    if others:
        message = (
            f"{others[0]}: is parsed already, so it is not among the shards ({len(others):,} such files)"
        )
        warnings.warn(message, PlsiWarning, stacklevel=2)
    if corpus.choice.parser == BUILT_IN:
        corpus.require_trees()
    if not corpus.choice.gives_trees:
        warnings.warn(corpus.choice.without_trees, PlsiWarning, stacklevel=2)
    os.makedirs(folder, exist_ok=True)
    check_writable(Path(folder, "shard.conllu"))
    output = _Folder(Path(folder), corpus, job, n_jobs, force)
    parsed, skipped = corpus.parse(output.write, trees=True, wanted=output.lacks)
    removed = output.finish()
    present = shards_in(folder)
    paths = [str(present[name]) for name, own in output.planned.items() if own and name in present]
    return ParseReport(paths, parsed, removed, skipped.characters)
