"""The one rule for tables, pages and exports: they replace only what plsi wrote and nobody has changed.

No mark can go inside a Solr file or a table, so the digest of each output is noted beside it. The note is an
extended attribute, which follows the file to another machine, and a file in the user's cache, since some file
systems have no attributes.
"""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO

from plsi.io.cache import key_of, recall, remember
from plsi.io.files import StrPath, atomic_write, check_replaceable, check_writable, is_stream
from plsi.io.text import compression_of

_ATTRIBUTE = "user.plsi.sha256"


def _digest(path: StrPath) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _cache_key(path: StrPath) -> str:
    return key_of("output", os.path.realpath(path))


def is_own_output(path: StrPath) -> bool:
    """Whether plsi wrote this file, and it has not changed since."""
    noted = recall(_cache_key(path))
    with suppress(OSError, AttributeError):  # only Linux has the function
        noted.append(os.getxattr(path, _ATTRIBUTE).decode(errors="replace"))
    return bool(noted) and _digest(path) in noted


def check_output(path: StrPath, *inputs: StrPath, force: bool = False) -> None:
    """Refuse, before any work is spent, an output that would destroy something."""
    check_writable(path, *inputs)
    if not force:
        check_replaceable(
            path, is_own_output, "a table, page or export as plsi wrote it", "say --force (force=True)"
        )


@contextmanager
def write_bytes(path: StrPath) -> Iterator[IO[bytes]]:
    """Write an output that `check_output` has passed, atomically, and note it as plsi's own."""
    if is_stream(path):
        with atomic_write(path) as file:
            yield file
        return
    with atomic_write(path) as file:
        yield file
        file.flush()
        digest = _digest(file.name)
        with suppress(OSError, AttributeError):
            os.setxattr(file.name, _ATTRIBUTE, digest.encode())
    remember([digest], _cache_key(path))


@contextmanager
def write_text(path: StrPath) -> Iterator[IO[str]]:
    """As `write_bytes`, in UTF-8 and in the compression that the suffix names."""
    if is_stream(path) and not compression_of(path):
        with atomic_write(path, "w") as stream:
            yield stream
        return
    compression = compression_of(path)
    with write_bytes(path) as file, compression.open(file, "wb") if compression else nullcontext(file) as raw:
        text = io.TextIOWrapper(raw, "utf-8", newline="")
        yield text
        text.detach()  # this flushes it, and leaves the file to be closed by its owner
