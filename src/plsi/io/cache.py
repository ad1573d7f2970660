"""Where parses and encodings are kept between runs, and who may read them."""

import hashlib
import json
import os
import stat
from contextlib import suppress
from pathlib import Path

from plsi.errors import InputError
from plsi.io.files import atomic_write

_PRIVATE_FOLDER, _PRIVATE_FILE = 0o700, 0o600


def _own(name: str) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "plsi")
    return Path(os.environ.get("PLSI_CACHE") or default, name)


def _make_private(folder: Path) -> None:
    folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
    if stat.S_IMODE(folder.stat().st_mode) & ~stat.S_ISGID != _PRIVATE_FOLDER:  # as 0.1.0 left it
        folder.chmod(_PRIVATE_FOLDER)


class CacheFolder:
    """The user's own folder of parses, or the one that PLSI_SHARED_CACHE names."""

    def __init__(self) -> None:
        self._shared = os.environ.get("PLSI_SHARED_CACHE")
        self.path = Path(self._shared) if self._shared else _own("parses")
        try:
            if not self._shared:
                _make_private(self.path)
            self._mode = stat.S_IMODE(self.path.stat().st_mode)
        except OSError as error:
            raise self._unusable(error) from error

    def _unusable(self, error: OSError) -> InputError:
        variable = "PLSI_SHARED_CACHE" if self._shared else "PLSI_CACHE"
        return InputError(f"{self.path}: {error.strerror}; set {variable} to another folder")

    def make_room(self, file: Path) -> None:
        """Make the folders above `file`, each as open as the cache is, whatever the umask."""
        folder = self.path
        try:
            for name in file.parent.relative_to(self.path).parts:
                with suppress(FileExistsError):
                    (folder := folder / name).mkdir(self._mode)
                    folder.chmod(self._mode)
        except OSError as error:
            raise self._unusable(error) from error

    def permissions(self, of_text: int) -> int:
        """A parse is open to those who may read both the cache and its text."""
        return _PRIVATE_FILE | (self._mode & of_text & (stat.S_IRGRP | stat.S_IROTH))


def key_of(*parts: str) -> str:
    return hashlib.sha256(os.fsencode("\n".join(parts))).hexdigest()[:10]


def remember(paths: list[str], key: str | None = None) -> str:
    """A key that stands for absolute paths in a file that others may see. Only this user can look it up."""
    key = key or key_of(*paths)
    with suppress(OSError):  # the key serves without the note
        _make_private(_own("paths"))
        if recall(key) != paths:
            with atomic_write(_own("paths") / key, "w", _PRIVATE_FILE) as file:
                json.dump(paths, file)
    return key


def recall(key: str) -> list[str]:
    """The paths behind a key; none on another machine, or once the cache has been deleted."""
    try:
        return json.loads((_own("paths") / key).read_bytes())
    except (OSError, ValueError):
        return []


def private_folder(kind: str, key: str) -> Path:
    """A folder in the user's own cache."""
    try:
        _make_private(_own(kind))
        _make_private(_own(kind) / key)
    except OSError as error:
        raise InputError(f"{_own(kind)}: {error.strerror}; set PLSI_CACHE to another folder") from error
    return _own(kind) / key
