"""The limits that a container or a batch scheduler puts on this process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def _folders(controller: str) -> Iterator[Path]:
    """Of our group and of each one above it. "" is cgroup v2."""
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controller in controllers.split(","):
                own = Path(group.lstrip("/"))
                yield from (ROOT / controller / level for level in (own, *own.parents))


def _settings(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in `files`, for each group that sets them."""
    for folder in _folders(controller):
        with suppress(OSError, ValueError):  # absent, or "max"
            yield [int(word) for name in files for word in (folder / name).read_text().split()]


def cpu_quota() -> float:
    """How many CPUs' worth of time the process may use; infinite without a quota."""
    quotas = [*_settings("", "cpu.max"), *_settings("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min((quota / period for quota, period in quotas if quota > 0), default=float("inf"))


def memory_left() -> float:
    """How many more bytes the process may take, if there is a limit. Cached files would give way."""
    left = float("inf")
    for controller, limit, held in (
        ("", "memory.max", ("anon", "shmem")),
        ("memory", "memory.limit_in_bytes", ("total_rss", "total_shmem")),
    ):
        for folder in _folders(controller):
            with suppress(OSError, ValueError):
                room = int((folder / limit).read_text())
                with suppress(OSError):
                    sizes = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                    room -= sum(int(sizes.get(name, 0)) for name in held)
                left = min(left, room)
    return left
