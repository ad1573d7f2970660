"""Parse pieces of text into the cache, on all cores, and never the same piece twice."""

import json
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from plsi.corpus.conllu import CONTINUED
from plsi.corpus.paragraphs import PIECE_SIZE, Piece, Skipped
from plsi.corpus.parsers import PARSERS
from plsi.corpus.parsers.choice import ParserChoice
from plsi.corpus.parsers.language import LanguageCheck
from plsi.corpus.parsers.stanza import MAX_SENTENCE
from plsi.errors import InputError
from plsi.io.files import atomic_write

SKIPPED_COMMENT = "# skipped = "
Task = list[tuple[Piece, Path]]


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "plsi")
    return Path(os.environ.get("PLSI_CACHE") or default, "parses")


def note_skipped(path: Path, piece: Piece, skipped: Skipped) -> bool:
    """Add what the parse at `path` left out to `skipped`, and say whether it has any sentence."""
    with path.open(encoding="utf-8") as file:
        for line in file:
            if line.startswith(SKIPPED_COMMENT):
                for cause, (characters, document) in json.loads(line.removeprefix(SKIPPED_COMMENT)).items():
                    place = piece.source.name
                    if piece.source.format == "jsonl" and document >= 0:
                        place += f", document {piece.document_ids[document]}"
                    skipped.add(cause, place, characters)
            elif not line.startswith("#"):
                return True
    return False


class _Worker:
    """A loaded parser."""

    def __init__(self, choice: ParserChoice, trees: bool) -> None:
        self.lang = choice.lang
        self.pipeline = PARSERS[choice.parser].Pipeline(
            choice.lang, choice.model, trees=trees, gpu=choice.gpu
        )
        self.check = LanguageCheck(choice.lang, choice.parser) if choice.check_language else None

    def _foreign(self, piece: Piece) -> list[str | None]:
        if not self.check:
            return [None] * len(piece.paragraphs)
        bounds = pairwise([0, *piece.starts, len(piece.paragraphs)])
        return [lang for start, end in bounds for lang in self.check.foreign(piece.paragraphs[start:end])]

    def run(self, task: Task) -> None:
        languages = [self._foreign(piece) for piece, _ in task]
        wanted = [
            paragraph
            for (piece, _), foreign in zip(task, languages, strict=True)
            for paragraph, lang in zip(piece.paragraphs, foreign, strict=True)
            if not lang
        ]
        parses = self.pipeline.parse(wanted)
        for (piece, path), foreign in zip(task, languages, strict=True):
            with atomic_write(path, "w") as file:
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


def _start_process(inherited: _Worker | None, choice: ParserChoice, trees: bool) -> None:
    global _worker

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _worker = inherited or _Worker(choice, trees)
    import threadpoolctl

    threadpoolctl.threadpool_limits(1)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)


def _run_in_process(task: Task) -> None:
    _worker.run(task)


class Parser:
    """Fills the cache. Nothing is loaded, and no process starts, until a piece turns out to be missing."""

    def __init__(self, choice: ParserChoice, *, trees: bool, n_processes: int) -> None:
        self.choice = choice
        self.trees = trees
        self.n_processes = 1 if choice.gpu or multiprocessing.current_process().daemon else n_processes
        self.n_parsed = 0
        self._worker: _Worker | None = None
        self._pool: ProcessPoolExecutor | None = None

    def _path(self, piece: Piece) -> Path:
        name = piece.text_key()
        full, lemmas = (
            cache_folder() / self.choice.key(trees=trees) / name[:2] / f"{name}.conllu"
            for trees in (True, False)
        )
        return full if self.trees or full.exists() else lemmas

    def _start(self, task: Task, stack: ExitStack, *, last: bool) -> Future[None] | None:
        """Parse here and now if a pool would not pay; otherwise hand the task to the pool."""
        # Loaded here first, so that a missing model is reported, or fetched, once.
        self._worker = self._worker or _Worker(self.choice, self.trees)
        try:
            for _, path in task:
                path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{cache_folder()}: {error.strerror}; set PLSI_CACHE to another folder"
            ) from error
        self.n_parsed += len(task)
        if self.n_processes == 1 or (last and not self._pool):
            self._worker.run(task)
            return None
        if not self._pool:
            # Forked processes share the model's memory, and need no `if __name__ == "__main__"` in a script.
            fork = sys.platform == "linux"
            self._pool = ProcessPoolExecutor(
                self.n_processes,
                multiprocessing.get_context("fork" if fork else "spawn"),
                _start_process,
                (self._worker if fork else None, self.choice, self.trees),
            )
            stack.callback(self._pool.shutdown, cancel_futures=True)
        return self._pool.submit(_run_in_process, task)

    def run(self, pieces: Iterable[Piece], finished: Callable[[Piece, Path], None]) -> None:
        """Call `finished` with each piece and its parse, in order. Bad input stops it only at that place."""
        waiting: deque[tuple[Task, Future[None] | None]] = deque()
        group: Task = []  # consecutive pieces, of which those in `missing` are parsed together
        missing: dict[Path, Piece] = {}
        started: set[Path] = set()

        def flush(*, last: bool) -> None:
            task = [(piece, path) for path, piece in missing.items()]
            waiting.append((group.copy(), self._start(task, stack, last=last) if task else None))
            started.update(missing)
            group.clear()
            missing.clear()
            while waiting and (last or len(waiting) > 4 * self.n_processes or _is_done(waiting[0][1])):
                done, future = waiting.popleft()
                if future:
                    future.result()
                for piece, path in done:
                    started.discard(path)
                    finished(piece, path)

        with ExitStack() as stack:
            try:
                size, stream, fault = 0, iter(pieces), None
                while True:
                    try:
                        piece = next(stream)
                    except StopIteration:
                        break
                    except (InputError, OSError) as error:
                        fault = error
                        break
                    if size >= PIECE_SIZE:
                        flush(last=False)
                        size = 0
                    path = self._path(piece)
                    if path not in started and not path.exists():
                        missing[path] = piece
                    group.append((piece, path))
                    size += piece.size
                flush(last=True)
            except BrokenProcessPool as error:
                raise MemoryError("a parser process was killed; rerun with fewer --processes") from error
        if fault:
            raise fault


def _is_done(future: Future[None] | None) -> bool:
    return future is None or future.done()
