"""Allocate arrays for the kernels, and refuse what cannot fit."""

import math
import sys
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.runtime import cgroups

LANES = 16  # float32 values in a cache line, and in the widest vector
_ALWAYS_FITS = 1 << 26


def padded(k: int) -> int:
    """`k` rounded up to whole cache lines of float32."""
    return -(-k // LANES) * LANES


def aligned_zeros(*shape: int) -> NDArray[np.float32]:
    """Float32 zeros that start on a cache line."""
    size = math.prod(shape)
    raw = np.zeros(size + LANES, np.float32)
    start = -raw.ctypes.data // raw.itemsize % LANES
    return raw[start : start + size].reshape(shape)


def format_bytes(size: float) -> str:
    return f"{size / 2**30:,.1f} GiB" if size >= 2**30 else f"{size / 2**20:,.1f} MiB"


def free_memory() -> float:
    import psutil

    free = min(psutil.virtual_memory().available, cgroups.memory_left())
    if sys.platform == "linux":
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)  # ulimit -v
        free = free if limit == psutil.RLIM_INFINITY else min(free, limit - process.memory_info().vms)
    return max(free, 0)


def require_memory(size: float, job: str, remedy: str) -> None:
    """Refuse `job` if it needs more bytes than this process can get."""
    if size <= _ALWAYS_FITS:
        return
    if size > (free := free_memory()):
        raise InputError(
            f"{job} needs {format_bytes(size)} of memory, but {format_bytes(free)} is free; {remedy}"
        )


def release_freed() -> None:
    """glibc keeps what one stage of a job has freed, in pieces that the next stage's arrays do not fit."""
    import ctypes

    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has no such call, and no such habit
            ctypes.CDLL(None).malloc_trim(0)


def resident_memory() -> int:
    import psutil

    return psutil.Process().memory_info().rss


def peak_memory() -> int:
    """The most bytes that this process has had resident, mapped files included."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # where getrusage would count the parent's peak too
        with open("/proc/self/status", "rb") as status:
            return 1024 * int(status.read().partition(b"VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
