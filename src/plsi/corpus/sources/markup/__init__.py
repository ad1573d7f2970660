"""The prose of HTML, Markdown, reStructuredText and PDF. Each reader is imported when it is first needed."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from importlib import import_module

from plsi.corpus.sources.source import Source
from plsi.errors import InputError
from plsi.runtime.processes import FORKS, possible_workers, process_pool

_TASK_BYTES = 1 << 19
# Below this a pool does not pay: it takes 20 ms to fork, and half a second to spawn.
_POOL_BYTES = 1 << (21 if FORKS else 25)


def html_paragraphs(text: str) -> list[str]:
    return import_module(f"{__name__}.html").prose(text)


def _read(sources: list[Source], lang: str) -> list[list[str] | InputError | OSError]:
    """The paragraphs of each. An error keeps its place, so that the files before it are still read."""
    results: list[list[str] | InputError | OSError] = []
    for source in sources:
        try:
            results.append(import_module(f"{__name__}.{source.format}").read(source, lang))
        except (InputError, OSError) as error:
            return [*results, error]
    return results


def _tasks(sources: list[Source], sizes: list[int]) -> Iterator[list[Source]]:
    task, total = [], 0
    for source, size in zip(sources, sizes, strict=True):
        task.append(source)
        if (total := total + size) >= _TASK_BYTES:
            yield task
            task, total = [], 0
    if task:
        yield task


def _results(
    task: list[Source], results: list[list[str] | InputError | OSError]
) -> Iterator[tuple[Source, list[str]]]:
    for source, result in zip(task, results, strict=False):
        if isinstance(result, Exception):
            raise result
        yield source, result


def extracted(sources: list[Source], lang: str, n_processes: int) -> Iterator[tuple[Source, list[str]]]:
    """Each file with its paragraphs, in order."""
    sizes = [os.path.getsize(source.path) for source in sources]
    tasks = list(_tasks(sources, sizes))
    n_processes = possible_workers(min(n_processes, len(tasks)))
    if n_processes == 1 or sum(sizes) < _POOL_BYTES:
        for source in sources:
            yield from _results([source], _read([source], lang))
        return
    with process_pool(n_processes, "reading") as pool:
        waiting: deque[tuple[list[Source], Future]] = deque()
        for task in tasks:
            waiting.append((task, pool.submit(_read, task, lang)))
            while waiting and (len(waiting) > 8 * n_processes or task is tasks[-1]):
                done, future = waiting.popleft()
                yield from _results(done, future.result())
