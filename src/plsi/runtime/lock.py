"""Keep a second job off a file. The lock ends with its process, however that ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from plsi.errors import InputError

if sys.platform == "win32":

    @contextmanager
    def _holding(path: str) -> Iterator[bool]:
        try:  # the system deletes the file when it is closed
            descriptor = os.open(path, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            yield False
        else:
            with open(descriptor, "rb"):
                yield True

else:
    import fcntl

    @contextmanager
    def _holding(path: str) -> Iterator[bool]:
        with open(path, "ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                held = os.fstat(file.fileno()).st_nlink > 0  # or its last holder has just removed it
            except OSError as error:  # some clusters' file systems have no locks
                held = not isinstance(error, BlockingIOError)
            try:
                yield held
            finally:
                if held:
                    os.unlink(path)


@contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[None]:
    folder, name = os.path.split(os.path.realpath(path))
    with _holding(os.path.join(folder, f".{name[-100:]}.lock")) as held:
        if not held:
            raise InputError(f"{path}: another job is using it; wait for that to end, or name another")
        yield
