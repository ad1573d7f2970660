"""Writing that never leaves a half-written file under the final name."""

import glob
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any

from plsi.errors import InputError
from plsi.terminal import Printable

StrPath = str | os.PathLike[str]


def is_stream(path: StrPath) -> bool:
    """A pipe, a device or a descriptor, such as /dev/stdout or "-": written to, and not replaced."""
    if path == "-":
        return True
    descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return os.path.exists(path) and (descriptor or not (os.path.isfile(path) or os.path.isdir(path)))


def _input(path: StrPath) -> StrPath | int:
    return 0 if path == "-" else path


def _same_file(one: StrPath | int, other: StrPath | int) -> bool:
    try:
        return os.path.samestat(os.stat(one), os.stat(other))
    except OSError:
        return False


def is_standard_output(path: StrPath) -> bool:
    return path == "-" or (is_stream(path) and path != os.devnull and _same_file(path, 1))


def umask() -> int:
    mask = os.umask(0o077)  # it can be read only by setting it
    os.umask(mask)
    return mask


def permissions_of(*paths: StrPath) -> int:
    """Those of a file that shows what is in these: a group or others that cannot read one get nothing."""
    permissions = 0o777
    for path in paths:
        with suppress(OSError):  # a missing input is reported when it is read
            mode = os.stat(_input(path)).st_mode
            for may_read, everything in (stat.S_IRGRP, stat.S_IRWXG), (stat.S_IROTH, stat.S_IRWXO):
                if (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) and not mode & may_read:
                    permissions &= ~everything
    return permissions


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
    if is_stream(path):
        return
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError(f"{path}: is a folder; name a file to write")
    if os.path.exists(path) and any(_same_file(path, _input(one)) for one in inputs):
        raise InputError(f"{path}: is also an input; write to another file")
    draft = _draft_of(os.path.realpath(path))
    try:
        open(draft, "xb").close()
        os.unlink(draft)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def check_replaceable(
    path: StrPath, is_ours: Callable[[StrPath], bool], what: str, remedy: str = "say --force"
) -> None:
    """Refuse to replace anything but an empty file or `what` is written anyway: its name may be a slip."""
    if not is_stream(path) and os.path.isfile(path) and os.path.getsize(path) and not is_ours(path):
        raise InputError(f"{path}: exists, and is not {what}; name another file, or {remedy}")


def check_distinct(*outputs: StrPath | None) -> None:
    paths = [os.fspath(path) for path in outputs if path]
    targets = {"-" if is_standard_output(path) else os.path.realpath(path) for path in paths}
    if len(targets) < len(paths):
        raise InputError(f"two outputs have the same name: {', '.join(paths)}")


@contextmanager
def atomic_write(path: StrPath, mode: str = "wb", permissions: int | None = None) -> Iterator[IO[Any]]:
    """Open a draft that replaces `path` only once it is complete. Mode "w" is UTF-8 with LF line ends.

    Without `permissions`, the file keeps those that it has, and a new one follows the umask.
    """
    options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    if is_stream(path):
        import shutil
        import tempfile

        with tempfile.TemporaryFile(f"{mode}+", **options) as file:
            yield file
            file.seek(0)
            # Appended to, since the shell may have said >>.
            with open(os.dup(1) if path == "-" else path, mode.replace("w", "a"), **options) as stream:
                shutil.copyfileobj(file, Printable(stream) if options and stream.isatty() else stream)
        return
    target = os.path.realpath(path)
    draft = _draft_of(target)
    if permissions is None and os.path.exists(target):
        permissions = stat.S_IMODE(os.stat(target).st_mode)
    create = partial(os.open, mode=0o666 if permissions is None else permissions)
    try:
        with open(draft, mode.replace("w", "x"), opener=create, **options) as file:
            if permissions is not None:
                os.chmod(draft, permissions)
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
