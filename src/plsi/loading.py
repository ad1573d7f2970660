"""Open a saved object of any kind."""

from importlib import import_module
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.io.storage import Archive

_CLASSES = {
    "model": ("plsi.model.fitted", "Model"),
    "thesaurus": ("plsi.thesaurus", "Thesaurus"),
    "network": ("plsi.network", "Network"),
    "topics": ("plsi.topics", "Topics"),
}


def load(path: StrPath, *, mmap: bool = False, kinds: tuple[str, ...] = (*_CLASSES, "matrix")) -> Any:
    """Open a saved model, thesaurus, network or topics, or map a packed matrix.

    With `mmap`, arrays are mapped read-only instead of being read and checksummed.
    A file whose kind is not among `kinds` is refused.
    """
    archive = Archive(path, mmap=True)
    if archive.kind not in kinds:
        cause = f"holds a {archive.kind}, but a {' or '.join(kinds)} is needed"
        raise InputError(f"{path}: {cause.replace('topics', 'set of topics')}")
    if archive.kind == "matrix":
        from plsi.matrix.packed import packed_rows

        return packed_rows(archive)
    if not mmap:
        archive = Archive(path)
    module, name = _CLASSES[archive.kind]
    with archive.reading():
        return getattr(import_module(module), name).from_archive(archive)
