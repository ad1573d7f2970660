"""Writing that never leaves a half-written file under the final name."""

import glob
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from plsi.errors import InputError

StrPath = str | os.PathLike[str]


def _is_stream(path: StrPath) -> bool:
    """A pipe, a device or a descriptor, such as /dev/stdout or "-": written to, and not replaced."""
    if path == "-":
        return True
    descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return os.path.exists(path) and (descriptor or not (os.path.isfile(path) or os.path.isdir(path)))


def _draft_prefix(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:48]}.{zlib.crc32(os.fsencode(name)):08x}.")


def _draft_of(target: str) -> str:
    return f"{_draft_prefix(target)}{os.urandom(4).hex()}.part"


def remove_drafts(path: StrPath) -> None:
    """Delete what writers of `path` left when they were killed. None may be writing it now."""
    for draft in glob.glob(f"{glob.escape(_draft_prefix(os.path.realpath(path)))}*.part"):
        os.unlink(draft)


def check_writable(path: StrPath, *inputs: StrPath) -> None:
    """Refuse, before any work is spent, an output that cannot be written or is one of the `inputs`."""
    if _is_stream(path):
        return
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError(f"{path}: is a folder; name a file to write")
    if os.path.exists(path) and any(os.path.exists(one) and os.path.samefile(path, one) for one in inputs):
        raise InputError(f"{path}: is also an input; write to another file")
    draft = _draft_of(os.path.realpath(path))
    try:
        open(draft, "xb").close()
        os.unlink(draft)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def check_distinct(*outputs: StrPath | None) -> None:
    paths = [os.fspath(path) for path in outputs if path]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError(f"two outputs have the same name: {', '.join(paths)}")


@contextmanager
def atomic_write(path: StrPath, mode: str = "wb") -> Iterator[IO[Any]]:
    """Open a draft that replaces `path` only once it is complete. Mode "w" is UTF-8 with LF line ends."""
    options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    if _is_stream(path):
        import shutil
        import tempfile

        with tempfile.TemporaryFile(f"{mode}+", **options) as file:
            yield file
            file.seek(0)
            # Appended to, since the shell may have said >>.
            with open(os.dup(1) if path == "-" else path, mode.replace("w", "a"), **options) as stream:
                shutil.copyfileobj(file, stream)
        return
    target = os.path.realpath(path)
    draft = _draft_of(target)
    try:
        with open(draft, mode.replace("w", "x"), **options) as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)
