"""Measure one call, or one command."""

import ctypes
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

from plsi.runtime.memory import peak_memory

T = TypeVar("T")
_MAIN = (
    "import sys; from plsi.cli.main import main; from plsi.runtime.memory import peak_memory;"
    "status = main(sys.argv[1:]); print(peak_memory(), file=sys.stderr); sys.exit(status)"
)


class Cost(NamedTuple):
    seconds: float
    memory: int

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 0.0995 else f"{1000 * self.seconds:.2g} ms"
        return f"{time}, {self.memory >> 20:,}"


def command_cost(*arguments: object) -> Cost:
    """From start to exit, with the peak memory of the whole process."""
    start = time.perf_counter()
    argv = [sys.executable, "-c", _MAIN, *map(str, arguments)]
    done = subprocess.run(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"plsi {' '.join(argv[3:])}: {done.stderr}")
    return Cost(time.perf_counter() - start, int(done.stderr.splitlines()[-1]))


class Clock:
    """Collects the costs of the jobs on one input."""

    def __init__(self) -> None:
        self.costs: dict[str, Cost] = {}

    def call(self, name: str, function: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """The memory is the most that the call adds to the process."""
        ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse, unseen, what earlier ones freed
        Path("/proc/self/clear_refs").write_text("5")  # Linux then forgets this process's earlier peak
        before, start = psutil.Process().memory_info().rss, time.perf_counter()
        result = function(*arguments, **options)
        self.costs[name] = Cost(time.perf_counter() - start, max(0, peak_memory() - before))
        return result

    def command(self, name: str, arguments: str) -> None:
        """`name` begins the command line, and `arguments` ends it."""
        self.costs[f"`plsi {name}`"] = command_cost(*name.split(), *shlex.split(arguments))
