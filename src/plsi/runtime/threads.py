"""How many threads and processes to use."""

import math
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from plsi import _cpu
from plsi.errors import PlsiWarning, whole_number
from plsi.runtime import cgroups

T = TypeVar("T")
U = TypeVar("U")
MAX_THREADS = 1024
_cpu_quota = cache(cgroups.cpu_quota)
_pool_survives_fork = False
_threads_would_hang = False


def usable_cpus() -> int:
    """The CPUs that affinity and the cgroup quota leave to this process."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min(cpus, _cpu_quota())))


@cache
def _warn_of_one_thread() -> None:
    """Once. The build says so too, but pip does not show it."""
    if usable_cpus() > 1 and os.environ.get("OMP_NUM_THREADS") != "1":
        message = (
            "built without OpenMP, so only one core is used; install OpenMP (macOS: brew install libomp), "
            "then plsi again with pip's --no-cache-dir --force-reinstall, or set OMP_NUM_THREADS=1"
        )
        warnings.warn(message, PlsiWarning, stacklevel=3)


def resolve_threads(n_threads: int | None = None) -> int:
    """The thread count to hand to a kernel. None or -1 follows OMP_NUM_THREADS and threadpoolctl too."""
    if not _cpu.HAS_OPENMP and n_threads != 1:
        _warn_of_one_thread()
    if n_threads is None or n_threads == -1:
        n_threads = min(_cpu.max_threads(), usable_cpus(), MAX_THREADS)
    n_threads = whole_number("n_threads", n_threads, 1, MAX_THREADS)
    return n_threads if _cpu.HAS_OPENMP and not _threads_would_hang else 1


def in_parallel(function: Callable[[T], U], items: Iterable[T], n_threads: int) -> Iterator[U]:
    """`map` on threads, for work that leaves the interpreter free. Few results wait at any time."""
    from concurrent.futures import Future, ThreadPoolExecutor

    if n_threads == 1:
        yield from map(function, items)
        return
    waiting: deque[Future[U]] = deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > n_threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


# A forked child inherits OpenMP's pool without its threads, and waits for them for ever. So the pool is
# dismissed before a fork; where the runtime cannot do that, the child keeps to one thread.
def _before_fork() -> None:
    global _pool_survives_fork
    _pool_survives_fork = _threads_would_hang or not _cpu.dismiss_threads()


def _in_child() -> None:
    global _threads_would_hang
    _threads_would_hang = _pool_survives_fork


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
