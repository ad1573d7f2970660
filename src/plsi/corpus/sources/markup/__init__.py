"""The prose of HTML, Markdown, reStructuredText and PDF. Each reader is imported when it is first needed."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from importlib import import_module

from plsi.corpus.sources.source import Source
from plsi.runtime.processes import FORKS, possible_workers, process_pool

_TASK_BYTES = 1 << 19
# Below this a pool does not pay: it takes 20 ms to fork, and half a second to spawn.
_POOL_BYTES = 1 << (21 if FORKS else 25)


def html_paragraphs(text: str) -> list[str]:
    return import_module(f"{__name__}.html").prose(text)


def _read(sources: list[Source], lang: str) -> list[tuple[Source, list[str]]]:
    return [(one, import_module(f"{__name__}.{one.format}").read(one, lang)) for one in sources]


def _tasks(sources: list[Source], sizes: list[int]) -> Iterator[list[Source]]:
    task, total = [], 0
    for source, size in zip(sources, sizes, strict=True):
        task.append(source)
        if (total := total + size) >= _TASK_BYTES:
            yield task
            task, total = [], 0
    if task:
        yield task


def extracted(sources: list[Source], lang: str, n_processes: int) -> Iterator[tuple[Source, list[str]]]:
    """Each file with its paragraphs, in order."""
    sizes = [os.path.getsize(source.path) for source in sources]
    tasks = list(_tasks(sources, sizes))
    n_processes = possible_workers(min(n_processes, len(tasks)))
    if n_processes == 1 or sum(sizes) < _POOL_BYTES:
        for task in tasks:
            yield from _read(task, lang)
        return
    with process_pool(n_processes, "reading") as pool:
        waiting: deque[Future] = deque()
        for task in tasks:
            waiting.append(pool.submit(_read, task, lang))
            while waiting and (len(waiting) > 8 * n_processes or task is tasks[-1]):
                yield from waiting.popleft().result()
