"""The limits that a container or a batch scheduler puts on this process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def _settings(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in `files`, for our group and each one above it that sets them. "" is cgroup v2."""
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controller in controllers.split(","):
                own = Path(group.lstrip("/"))
                for level in (own, *own.parents):
                    with suppress(OSError, ValueError):  # absent, or "max"
                        folder = ROOT / controller / level
                        yield [int(word) for name in files for word in (folder / name).read_text().split()]


def cpu_quota() -> float:
    """How many CPUs' worth of time the process may use; infinite without a quota."""
    quotas = [*_settings("", "cpu.max"), *_settings("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min((quota / period for quota, period in quotas if quota > 0), default=float("inf"))


def memory_limit() -> float:
    """How many bytes the process may hold; infinite without a limit."""
    limits = [*_settings("", "memory.max"), *_settings("memory", "memory.limit_in_bytes")]
    return min((limit for (limit,) in limits), default=float("inf"))
