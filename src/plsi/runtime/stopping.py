"""Let a scheduler's warning signal end a job at a point from which it can resume."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGUSR1") if hasattr(signal, name)]
RESUME_STATUS = 75  # EX_TEMPFAIL of sysexits.h
_holds: list[bool] = []  # for each open `uninterrupted` block, whether a stop is waiting for its end


class Stopped(SystemExit):
    """A signal ended the job, and running it again resumes it. Uncaught, it exits with status 75."""

    def __init__(self) -> None:
        super().__init__(RESUME_STATUS)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Stopped, ()


@contextmanager
def noting_signals(resumable: bool, *, stop_at_once: bool = False) -> Iterator[list[int]]:
    """Note the signals in the list, and raise `Stopped` at the first of them or at the end of the block.

    Does nothing for a job that is not `resumable`, nor outside the main thread, where Python has no signals.
    """
    received: list[int] = []

    def note(number: int, _: object) -> None:
        received.append(number)
        if stop_at_once and len(received) == 1:
            if not _holds:
                raise Stopped
            _holds[0] = True

    numbers = SIGNALS if resumable and threading.current_thread() is threading.main_thread() else []
    previous = [signal.signal(number, note) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
    if received:
        raise Stopped


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a stop until the block's end: other ranks would wait for ever for half an exchange."""
    _holds.append(False)
    try:
        yield
    finally:
        waiting = _holds.pop()
    if waiting:
        raise Stopped
