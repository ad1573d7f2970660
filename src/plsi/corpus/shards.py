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
from plsi.corpus.sources.files import RAW, SHARD_NAME, path_key, shard_stem
from plsi.corpus.sources.paragraphs import Piece, Skipped
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath, atomic_write, check_writable

_NUMBERED_DOCUMENT = re.compile(r"^(# newdoc id = )(\d+)$", re.MULTILINE)


class ParseReport(NamedTuple):
    shards: list[str]  # of this job, in the order of the corpus
    parsed: int  # how many of them were in neither the folder nor the cache
    removed: int  # shards of text that has changed or gone
    skipped: dict[str, int]  # characters, by cause


class _Folder:
    """The shards in the output folder, and those that the corpus calls for."""

    def __init__(self, path: Path, corpus: Corpus, job: int, n_jobs: int) -> None:
        self.path, self.corpus = path, corpus
        self.old = {name: match for name in os.listdir(path) if (match := SHARD_NAME.fullmatch(name))}
        self.by_content = {match["content"]: name for name, match in self.old.items()}
        self.planned: dict[str, bool] = {}  # name: whether it is this job's
        self._turns = (turn % n_jobs == job for turn in count(1))

    def name_of(self, piece: Piece) -> str:
        source = piece.source
        parts = [self.corpus.choice.key(trees=True), piece.text_key(), *piece.document_ids]
        content = hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
        stem = shard_stem(source.short_name)
        return (
            f"{stem}.{path_key(source.root)[:6]}-{path_key(source.name)}.{piece.number:06}.{content}.conllu"
        )

    def lacks(self, piece: Piece, skipped: Skipped) -> bool:
        """Whether this job must get the piece's parse. A shard that has only moved is copied."""
        name = self.name_of(piece)
        self.planned[name] = next(self._turns)
        same = name if name in self.old else self.by_content.get(name.split(".")[-2])
        if not self.planned[name] or not same:
            return self.planned[name]
        try:
            note_skipped(self.path / same, piece, skipped)
            if same != name:
                self._save(name, (self.path / same).read_text(encoding="utf-8"))
        except FileNotFoundError:  # another job of the array has just tidied it away
            return True
        return False

    def write(self, piece: Piece, cached: Path) -> None:
        text = cached.read_text(encoding="utf-8")
        body = _NUMBERED_DOCUMENT.sub(lambda found: found[1] + piece.document_ids[int(found[2])], text)
        header = CONTINUED if text.startswith(CONTINUED) else ""
        header += PARSER_COMMENT + json.dumps(self.corpus.description) + "\n"
        self._save(self.name_of(piece), header + body.removeprefix(CONTINUED))

    def _save(self, name: str, text: str) -> None:
        with atomic_write(self.path / name, "w") as file:
            file.write(text)

    def remove_stale(self) -> int:
        """Remove the shards that the corpus has outdated. Those of other corpora stay."""
        # A pipe or a list of texts has no name by which to tell its earlier version from another corpus.
        sources = [source for source in self.corpus.sources if not source.owner]
        roots = {path_key(root)[:6] for root in {one.root for one in sources if one.root != one.name}}
        files = {path_key(source.name) for source in sources}
        mine = {name.split(".")[-2]: own for name, own in self.planned.items()}
        removed = foreign = 0
        for name, match in self.old.items():
            if name in self.planned or not mine.get(match["content"], True):
                continue
            if match["root"] in roots or match["file"] in files or match["content"] in mine:
                (self.path / name).unlink(missing_ok=True)
                removed += 1
            else:
                foreign += 1
        if foreign:
            message = f"{self.path}: also holds {foreign:,} shards of other files, which are kept"
            warnings.warn(message, PlsiWarning, stacklevel=3)
        return removed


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
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder}: is a file; name a folder for the shards")
    os.makedirs(folder, exist_ok=True)
    check_writable(Path(folder, "shard.conllu"))
    output = _Folder(Path(folder), corpus, job, n_jobs)
    parsed, skipped = corpus.parse(output.write, trees=True, wanted=output.lacks)
    removed = output.remove_stale()
    paths = (os.path.join(folder, name) for name, own in output.planned.items() if own)
    return ParseReport(list(filter(os.path.exists, paths)), parsed, removed, skipped.characters)
