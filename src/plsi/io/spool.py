"""Private temporary files, so that memory does not follow the length of a corpus."""

import os
import tempfile
import threading
import weakref
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Temporary:
    """A private file that lasts while something in this process refers to it.

    On Linux it has no name in any folder, so that even a process that is killed leaves no copy of a text.
    """

    def __init__(self) -> None:
        descriptors = f"/proc/{os.getpid()}/fd"
        is_linux = os.path.isdir(descriptors)
        make: Any = tempfile.TemporaryFile if is_linux else tempfile.NamedTemporaryFile
        self.file: IO[bytes] = make(prefix="plsi-")
        self.path = f"{descriptors}/{self.file.fileno()}" if is_linux else self.file.name
        weakref.finalize(self, self.file.close)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (self.path,)  # a copy in another process owns nothing


class Spool:
    """An array that grows in a file."""

    def __init__(self, dtype: DTypeLike, values: NDArray[Any] | None = None) -> None:
        self._dtype, self._size = np.dtype(dtype), 0
        self._file = tempfile.TemporaryFile(prefix="plsi-")  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)
        if values is not None:
            self.append(values)

    def __len__(self) -> int:
        return self._size

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Spool, (self._dtype, self.read(0, len(self)))

    def append(self, values: NDArray[Any] | memoryview) -> None:
        try:
            with self._lock:
                self._file.seek(0, 2)
                self._file.write(np.ascontiguousarray(values, self._dtype).data)
                self._file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, f"{tempfile.gettempdir()} (TMPDIR)") from error
        self._size += len(values)

    def read(self, start: int, end: int) -> NDArray[Any]:
        values = np.empty(min(end, len(self)) - start, self._dtype)
        with self._lock:
            self._file.seek(start * self._dtype.itemsize)
            self._file.readinto(values.view(np.uint8).data)
        return values

    def mapped(self) -> NDArray[Any]:
        """All of it, writable, and read from the file on demand."""
        return np.asarray(np.memmap(self._file, self._dtype, "r+")) if len(self) else self.read(0, 0)
