"""How many threads and processes to use."""

import math
import os
from functools import cache

from plsi import _cpu
from plsi.errors import whole_number
from plsi.runtime import cgroups

MAX_THREADS = 1024
_cpu_quota = cache(cgroups.cpu_quota)
_pool_survives_fork = False
_threads_would_hang = False


def usable_cpus() -> int:
    """The CPUs that affinity and the cgroup quota leave to this process."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min(cpus, _cpu_quota())))


def resolve_threads(n_threads: int | None = None) -> int:
    """The thread count to hand to a kernel. None or -1 follows OMP_NUM_THREADS and threadpoolctl too."""
    if n_threads is None or n_threads == -1:
        n_threads = min(_cpu.max_threads(), usable_cpus(), MAX_THREADS)
    n_threads = whole_number("n_threads", n_threads, 1, MAX_THREADS)
    return n_threads if _cpu.HAS_OPENMP and not _threads_would_hang else 1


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
