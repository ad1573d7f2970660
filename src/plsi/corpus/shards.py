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
from plsi.corpus.sources.folders import left_out
from plsi.corpus.sources.listings import (
    LISTINGS,
    SHARD_NAME,
    Listing,
    Origin,
    by_origin,
    content_of,
    empty_marks,
    mark_empty,
    origin_of,
    path_key,
    read_listings,
    shard_stem,
    shards_in,
)
from plsi.corpus.sources.pieces import Piece, Skipped
from plsi.corpus.sources.source import RAW, Source
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.cache import key_of, recall, remember
from plsi.io.files import StrPath, atomic_write, check_writable, umask
from plsi.io.text import read_blocks

_NUMBERED_DOCUMENT = re.compile(r"^(# newdoc id = )(\d+)$", re.MULTILINE)


class ParseReport(NamedTuple):
    shards: list[str]  # of this job, in the order of the corpus
    parsed: int  # how many of them were in neither the folder nor the cache
    removed: int  # shards of text that has changed or gone
    skipped: dict[str, int]  # characters, by cause


def _origin(source: Source) -> Origin:
    return path_key(source.root)[:6], path_key(source.name)


def _is_linked(source: Source) -> bool:
    """Whether the file may outlive its place in this corpus."""
    return not Path(source.name).resolve().is_relative_to(Path(source.root).resolve())


class _Folder:
    """The shards in the output folder, and those that the corpus calls for."""

    def __init__(self, path: Path, corpus: Corpus, job: int, n_jobs: int) -> None:
        self.path, self.corpus = path, corpus
        self.old = shards_in(path)
        self.by_content = {content_of(name): name for name in self.old}
        self.planned: dict[str, bool] = {}  # name: whether it is this job's
        self._done = set(self.old)
        self._turns = (turn % n_jobs == job for turn in count(1))
        # A pipe or a list of texts has no name by which to tell its earlier version from another corpus.
        self._files = [source for source in corpus.sources if not source.owner]
        self._roots = sorted(map(os.path.realpath, {source.root for source in self._files}))
        try:
            (path / LISTINGS).mkdir()
        except FileExistsError:
            return
        if self.old:  # those of release 0.1.0, or copied here
            Listing(key_of(*self.old), "", by_origin(self.old)).save(path)

    def name_of(self, piece: Piece) -> str:
        parts = [self.corpus.choice.key(trees=True), piece.text_key(), *piece.document_ids]
        content = hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
        origin = "-".join(_origin(piece.source))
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

    def _listing(self, others: list[Listing]) -> Listing:
        """What the corpus calls for, with the shards of its files that exist but were not taken this time."""
        shards = by_origin(self.planned)
        earlier = {origin: names for listing in others for origin, names in listing.shards.items()}
        for root in {source.root for source in self._files if source.root != source.name}:
            origins = [(path_key(root)[:6], path_key(path)) for path in left_out(root, self._files)]
            shards |= {origin: earlier[origin] for origin in origins if origin in earlier}
        named = len(self._files) == len(self.corpus.sources)
        key = remember(self._roots) if named else key_of(*self.planned)
        # With the folder's parent left out, a project can be moved or copied whole.
        place = key_of(*(root.removeprefix(str(self.path.resolve().parent)) for root in self._roots))
        return Listing(key, place if named else "", shards)

    def _has_moved_here(self, other: Listing, own: Listing, contents: set[str]) -> bool:
        """Whether `other` is this corpus where it used to lie, and not one that shares files with it."""
        roots = recall(other.key)
        gone = roots and not any(map(os.path.exists, roots))
        shared = sum(content_of(name) in contents for name in other.names)
        return bool(gone or other.place == own.place != "") and 2 * shared > len(other.names)

    def _relist(self) -> tuple[Listing, set[str]]:
        """List the corpus, and take its files off other listings. Also returns what was listed before."""
        listings = read_listings(self.path)
        before = {name for listing in listings for name in listing.names}
        own = self._listing(listings)
        contents = set(map(content_of, own.names))
        roots = {path_key(root)[:6] for root in self._roots}
        files = {_origin(source)[1]: source for source in self._files}
        own.save(self.path)
        for other in listings:
            if other.key == own.key:
                continue
            kept = {}
            for (root, file), names in other.shards.items():
                if file in files and _is_linked(files[file]) and root not in roots:
                    kept[root, file] = own.shards.get(_origin(files[file]), [])
                elif file not in files and root not in roots:
                    kept[root, file] = names
            if not kept or self._has_moved_here(other, own, contents):
                other.remove(self.path)
            elif kept != other.shards:
                Listing(other.key, other.place, kept).save(self.path)
        return own, before

    def finish(self) -> int:
        """List the corpus and remove the shards that it has outdated. Those of other corpora stay."""
        present = shards_in(self.path)
        for name, is_own in self.planned.items():
            if is_own and name not in self._done:
                mark_empty(self.path, name)
        own, before = self._relist()
        listed = {name for listing in read_listings(self.path) for name in listing.names}
        # Until a moved shard has its new name, the job whose turn it is may need the old one.
        wanted = {content_of(name) for name in self.planned if name not in present}
        roots = {path_key(root)[:6] for root in self._roots}
        files = {_origin(source)[1] for source in self._files}
        contents = set(map(content_of, self.planned))

        def is_stale(name: str) -> bool:
            root, file = origin_of(name)
            ours = name in before or root in roots or file in files or content_of(name) in contents
            return ours and name not in listed and content_of(name) not in wanted

        stale = [path for name, path in present.items() if is_stale(name)]
        for path in stale + [path for name, path in empty_marks(self.path).items() if is_stale(name)]:
            path.unlink(missing_ok=True)
        if foreign := len(listed - set(own.names)):
            message = f"{self.path}: also holds {foreign:,} shards of other files, which are kept"
            warnings.warn(message, PlsiWarning, stacklevel=3)
        return len(stale)


def parse(corpus: Any, folder: StrPath, *, shard: tuple[int, int] = (0, 1), **options: Any) -> ParseReport:
    """Parse the raw text of `corpus` into `folder`, doing only what is missing or has changed.

    With `shard=(i, n)` this is job i of n, counted from 0 or from 1, and does every n-th piece.
    """
    n_jobs = whole_number("the N of shard I/N", shard[1], 1)
    job = whole_number("the I of shard I/N", shard[0], 0, n_jobs) % n_jobs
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
    if not corpus.choice.gives_trees:
        warnings.warn(corpus.choice.without_trees, PlsiWarning, stacklevel=2)
    if folder == "-" or (os.path.exists(folder) and not os.path.isdir(folder)):
        raise InputError(f"{folder}: is a file; name a folder for the shards")
    os.makedirs(folder, exist_ok=True)
    check_writable(Path(folder, "shard.conllu"))
    output = _Folder(Path(folder), corpus, job, n_jobs)
    parsed, skipped = corpus.parse(output.write, trees=True, wanted=output.lacks)
    removed = output.finish()
    present = shards_in(folder)
    paths = [str(present[name]) for name, own in output.planned.items() if own and name in present]
    return ParseReport(paths, parsed, removed, skipped.characters)
