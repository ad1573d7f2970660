"""Pools of worker processes that start in any script, and end with their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any

FORKS = sys.platform == "linux"  # forked workers share their parent's memory; elsewhere forking is not safe
_WINDOWS_WORKERS = 61  # it can wait for no more


class _Process(SpawnProcess):
    def start(self) -> None:
        """Workers need nothing of the user's script. They would run it again, unless it had a guard."""
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _Spawning(SpawnContext):
    Process = _Process


def possible_workers(wanted: int) -> int:
    """As many as can be started. With 1, do the work in this process."""
    if multiprocessing.current_process().daemon:
        return 1
    return min(wanted, _WINDOWS_WORKERS) if sys.platform == "win32" else wanted


def _start(stop: Any, prepare: Callable[[], object] | None) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            wait([parent.sentinel, stop])
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    if prepare:
        prepare()


@contextmanager
def process_pool(
    n_workers: int, job: str, prepare: Callable[[], object] | None = None
) -> Iterator[ProcessPoolExecutor]:
    """A pool that ends at once when its parent fails or dies: a task can take minutes."""
    context = multiprocessing.get_context("fork") if FORKS else _Spawning()
    stop, stopper = context.Pipe(duplex=False)
    with stop, stopper, ProcessPoolExecutor(n_workers, context, _start, (stop, prepare)) as pool:
        try:
            yield pool
        except BrokenProcessPool as error:
            raise MemoryError(f"a {job} process was killed; rerun with fewer --processes") from error
        except BaseException:
            stopper.send_bytes(b"")
            raise
