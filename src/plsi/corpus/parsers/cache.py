"""Parse pieces of text into the cache, on all cores, and never the same piece twice."""

import gc
import json
import os
import sys
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from plsi.corpus.conllu import CONTINUED
from plsi.corpus.parsers import PARSERS
from plsi.corpus.parsers.choice import ParserChoice
from plsi.corpus.parsers.language import LanguageCheck
from plsi.corpus.parsers.stanza import MAX_SENTENCE
from plsi.corpus.sources.pieces import PIECE_SIZE, Piece, Skipped
from plsi.corpus.sources.source import ROWS
from plsi.errors import InputError, PlsiWarning, import_extra
from plsi.io.cache import CacheFolder
from plsi.io.files import atomic_write
from plsi.io.text import open_bytes
from plsi.runtime.memory import format_bytes, free_memory
from plsi.runtime.processes import FORKS, possible_workers, process_pool

SKIPPED_COMMENT = "# skipped = "


class Order(NamedTuple):
    """A piece to parse, and its file in the cache."""

    piece: Piece
    path: Path
    permissions: int


Task = list[Order]


def note_skipped(path: Path, piece: Piece, skipped: Skipped) -> bool:
    """Add what the parse at `path` left out to `skipped`, and say whether it has any sentence."""
    with open_bytes(path) as file:
        for line in map(bytes.decode, file):
            if line.startswith(SKIPPED_COMMENT):
                for cause, (characters, document) in json.loads(line.removeprefix(SKIPPED_COMMENT)).items():
                    place = piece.source.name
                    if piece.source.format in ROWS and document >= 0:
                        place += f", document {piece.document_ids[document]}"
                    skipped.add(cause, place, characters)
            elif not line.startswith("#"):
                return True
    return False


class _Worker:
    """A loaded parser."""

    def __init__(self, choice: ParserChoice, trees: bool) -> None:
        self.lang = choice.lang
        # The language model is unpacked while the parser is imported.
        with ThreadPoolExecutor(1) as thread:
            check = (
                thread.submit(LanguageCheck, choice.lang, choice.parser) if choice.check_language else None
            )
            adapter = PARSERS[choice.parser]
            self.pipeline = adapter.Pipeline(choice.lang, choice.model, trees=trees, gpu=choice.gpu)
        self.check = check.result() if check else None

    def _foreign(self, piece: Piece) -> list[str | None]:
        if not self.check:
            return [None] * len(piece.paragraphs)
        bounds = pairwise([0, *piece.starts, len(piece.paragraphs)])
        return [lang for start, end in bounds for lang in self.check.foreign(piece.paragraphs[start:end])]

    def run(self, task: Task) -> None:
        languages = [self._foreign(piece) for piece, *_ in task]
        wanted = [
            paragraph
            for (piece, *_), foreign in zip(task, languages, strict=True)
            for paragraph, lang in zip(piece.paragraphs, foreign, strict=True)
            if not lang
        ]
        parses = self.pipeline.parse(wanted)
        for (piece, path, permissions), foreign in zip(task, languages, strict=True):
            with atomic_write(path, "w", permissions) as file:
                file.write(self._conllu(piece, foreign, parses))

    def _conllu(self, piece: Piece, foreign: list[str | None], parses: Iterator[tuple[str, int]]) -> str:
        body: list[str] = []
        sizes: Counter[str] = Counter()
        first: dict[str, int] = {}
        starts, document, announced = set(piece.starts), -1, -1
        for index, (paragraph, lang) in enumerate(zip(piece.paragraphs, foreign, strict=True)):
            document += index in starts
            sentences, left_out = ("", len(paragraph)) if lang else next(parses)
            if left_out:
                cause = f"sentences of over {MAX_SENTENCE} words"
                if lang:
                    cause = f"text that looks like {lang}, not {self.lang} (see --lang, --no-language-check)"
                sizes[cause] += left_out
                first.setdefault(cause, document)
            if sentences:
                body += [f"# newdoc id = {document}\n"] * (document != announced) + ["# newpar\n", sentences]
                announced = document
        header = [] if 0 in starts else [CONTINUED]
        if sizes:
            header.append(
                SKIPPED_COMMENT + json.dumps({one: [sizes[one], first[one]] for one in sizes}) + "\n"
            )
        return "".join(header + body)


_worker: _Worker


def _prepare_process(inherited: _Worker | None, choice: ParserChoice, trees: bool) -> None:
    global _worker
    _worker = inherited or _Worker(choice, trees)
    gc.freeze()  # the collector would walk, and so copy, the model's objects again and again
    import_extra("threadpoolctl", choice.parser).threadpool_limits(1)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)


def _run_in_process(task: Task) -> None:
    _worker.run(task)


def _groups(pieces: Iterable[Piece], faults: list[Exception]) -> Iterator[tuple[list[Piece], bool]]:
    """Enough pieces at a time to fill a parser's batches, and whether they are the last.

    Bad input ends the groups and is put in `faults`, so that what came before it is still parsed.
    """
    group: list[Piece] = []
    size = 0
    try:
        for piece in pieces:
            if size >= PIECE_SIZE:
                yield group, False
                group, size = [], 0
            group.append(piece)
            size += piece.size
    except (InputError, OSError) as error:
        faults.append(error)
    yield group, True


def _is_cached(path: Path) -> bool:
    return os.access(path, os.R_OK)  # in a shared cache, the parse of a private text is its owner's


def _affordable(n_workers: int, parser: str) -> int:
    """As many as fit beside this process, which has loaded the model. Spawned ones load it again."""
    import psutil

    resident = psutil.Process().memory_info().rss
    each = PARSERS[parser].WORKER_BYTES + (0 if FORKS else resident)
    room = max(1, int(free_memory() // each))
    if room < n_workers:
        message = (
            f"parsing in {room} of {n_workers} processes, since each needs {format_bytes(each)} of memory"
        )
        warnings.warn(message, PlsiWarning, stacklevel=2)
    return min(room, n_workers)


class Parser:
    """Fills the cache. Nothing is loaded, and no process starts, until a piece turns out to be missing."""

    def __init__(self, choice: ParserChoice, *, trees: bool, n_processes: int) -> None:
        self.choice = choice
        self.trees = trees
        self.n_processes = 1 if choice.gpu else possible_workers(n_processes)
        self.n_parsed = self._n_workers = 0
        self._cache = CacheFolder()
        self._worker: _Worker | None = None
        self._pool: ProcessPoolExecutor | None = None

    def _path(self, piece: Piece) -> Path:
        name = piece.text_key()
        full, lemmas = (
            self._cache.path / self.choice.key(trees=trees) / name[:2] / f"{name}.conllu"
            for trees in (True, False)
        )
        return full if self.trees or _is_cached(full) else lemmas

    def _start(self, task: Task, stack: ExitStack, *, last: bool) -> Future[None] | None:
        """Parse here and now if a pool would not pay; otherwise hand the task to the pool."""
        # Loaded here first, so that a missing model is reported, or fetched, once.
        if not self._worker:
            self._worker = _Worker(self.choice, self.trees)
            self._n_workers = self.n_processes if last else _affordable(self.n_processes, self.choice.parser)
        for order in task:
            self._cache.make_room(order.path)
        self.n_parsed += len(task)
        if self._n_workers == 1 or (last and not self._pool):
            with import_extra("threadpoolctl", self.choice.parser).threadpool_limits(self.n_processes):
                self._worker.run(task)
            return None
        if not self._pool:
            prepare = partial(_prepare_process, self._worker if FORKS else None, self.choice, self.trees)
            self._pool = stack.enter_context(process_pool(self._n_workers, "parser", prepare))
        return self._pool.submit(_run_in_process, task)

    def run(self, pieces: Iterable[Piece], finished: Callable[[Piece, Path], None]) -> None:
        """Call `finished` with each piece and its parse, in order. Bad input stops it only at that place."""
        waiting: deque[tuple[list[tuple[Piece, Path]], Future[None] | None]] = deque()
        started: set[Path] = set()  # a text that comes twice is parsed once
        faults: list[Exception] = []
        with ExitStack() as stack:
            for group, last in _groups(pieces, faults):
                placed = [(piece, self._path(piece)) for piece in group]
                missing = {
                    path: piece for piece, path in placed if path not in started and not _is_cached(path)
                }
                task = [
                    Order(piece, path, self._cache.permissions(piece.source.permissions))
                    for path, piece in missing.items()
                ]
                waiting.append((placed, self._start(task, stack, last=last) if task else None))
                started.update(missing)
                while waiting:
                    placed, future = waiting[0]
                    if future and not (future.done() or last or len(waiting) > 4 * self.n_processes):
                        break
                    waiting.popleft()
                    if future:
                        future.result()
                    for piece, path in placed:
                        started.discard(path)
                        finished(piece, path)
        if faults:
            raise faults[0]
