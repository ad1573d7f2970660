"""Let a scheduler's warning signal end a job at a point from which it can resume."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGUSR1") if hasattr(signal, name)]
RESUME_STATUS = 75  # EX_TEMPFAIL of sysexits.h


class Stopped(SystemExit):
    """A signal ended the job, and the same call or command resumes it. Uncaught, it exits with status 75."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.code = RESUME_STATUS


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Within the block the signals are only noted, in the list. Python allows this in the main thread alone."""
    received: list[int] = []
    numbers = SIGNALS if threading.current_thread() is threading.main_thread() else []
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
