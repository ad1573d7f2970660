"""The one container for saved objects: an uncompressed ZIP of arrays and JSON (docs/reference/files.md)."""

import io
import json
import math
import mmap as mmap_module
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, NamedTuple, get_args, get_origin

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from plsi import __version__
from plsi.errors import InputError
from plsi.io.files import StrPath, atomic_write, check_replaceable, check_writable

FORMAT_VERSION = 3
_DESCRIPTION = "plsi.json"
_ALIGNMENT = 64
_ZIP_HEADER = struct.Struct("<26xHH")  # the lengths of a member's name and extra field
_ZIP64_FIELD = 20
_PADDING_FIELD = struct.Struct("<HH")
_PADDING_ID = 0xD935

# What ZIP, .npy and JSON readers raise on damaged bytes, and code on a description of the wrong shape.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    tokenize.TokenError,
    EOFError,
    SyntaxError,
    RuntimeError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
)


def _json_bytes(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=np.generic.item).encode()


class Blocks(NamedTuple):
    """An array whose rows arrive a block at a time."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    blocks: Iterable[NDArray[Any]]


def _write_blocks(file: IO[bytes], array: Blocks) -> None:
    npy.write_array_header_1_0(file, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    for block in array.blocks:
        file.write(np.ascontiguousarray(block).reshape(-1).data)


def check_savable(path: StrPath, force: bool = False) -> None:
    """Unless forced, a saved object replaces only an empty file or another saved object."""
    check_writable(path)
    if not force:
        check_replaceable(path, is_archive, "a file saved by plsi", "say --force (force=True)")


def write_archive(
    path: StrPath, kind: str, meta: Mapping[str, Any], members: Mapping[str, Any], *, force: bool = False
) -> None:
    """Save atomically. `meta` is a small description; a member is a numeric array or any JSON value."""
    check_savable(path, force)
    description = {"format": FORMAT_VERSION, "kind": kind, "plsi": __version__, "meta": meta}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), _json_bytes(description))
        for name, value in members.items():
            if not isinstance(value, np.ndarray | Blocks):
                archive.writestr(zipfile.ZipInfo(f"{name}.json"), _json_bytes(value))
                continue
            # Pad the member's header, so that a mapped array starts on a cache line.
            info = zipfile.ZipInfo(f"{name}.npy")
            header = _ZIP_HEADER.size + len(info.filename) + _PADDING_FIELD.size + _ZIP64_FIELD
            padding = -(archive.start_dir + header) % _ALIGNMENT
            info.extra = _PADDING_FIELD.pack(_PADDING_ID, padding) + bytes(padding)
            with archive.open(info, "w", force_zip64=True) as member:
                if isinstance(value, Blocks):
                    _write_blocks(member, value)
                else:
                    npy.write_array(member, value, version=(1, 0), allow_pickle=False)


def is_archive(path: StrPath) -> bool:
    with open(path, "rb") as file:
        start = file.read(_ALIGNMENT)
    return start.startswith(b"PK") and _DESCRIPTION.encode() in start


def _all_are(values: Iterable[Any], form: Any) -> bool:
    """Whether these JSON values have a type such as dict[str, list[str]]."""
    if form is Any:
        return True
    outer, values = get_origin(form), list(values)
    if not set(map(type, values)) <= {outer or form}:
        return False
    inner = chain.from_iterable(map(dict.values, values) if outer is dict else values)
    return not outer or _all_are(inner, get_args(form)[-1])


class Archive:
    """A saved object, opened. Members are read on demand, even after the file has been replaced."""

    def __init__(self, path: StrPath, *, mmap: bool = False) -> None:
        self.path = path
        self._mapped = mmap
        if not is_archive(path):
            raise InputError(f"{path}: not a file saved by plsi")
        with open(path, "rb") as file:
            with self.reading():
                self._members = {info.filename: info for info in zipfile.ZipFile(file).infolist()}
            self._bytes: Any
            if mmap:
                self._bytes = np.frombuffer(
                    mmap_module.mmap(file.fileno(), 0, access=mmap_module.ACCESS_READ), np.uint8
                )
            else:
                file.seek(0)
                self._bytes = np.fromfile(file, np.uint8)
        with self.reading():
            description = self.json(_DESCRIPTION.removesuffix(".json"))
            if description["format"] > FORMAT_VERSION:
                raise InputError(
                    f"{path}: saved by plsi {description['plsi']} in format {description['format']}; "
                    f"this is plsi {__version__}, which reads up to format {FORMAT_VERSION}: upgrade plsi"
                )
            self.kind: str = description["kind"]
            self.version: str = description["plsi"]
            self.meta: dict[str, Any] = description["meta"]
            if not (self.kind.isidentifier() and isinstance(self.meta, dict)):
                raise ValueError("the description is malformed")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever goes wrong while the contents are interpreted as damage to this file."""
        try:
            yield
        except InputError:
            raise
        except DAMAGE as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> InputError:
        return InputError(
            f"{self.path}: the file is truncated or damaged ({' '.join(str(cause).split()):.200})"
        )

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._members or f"{name}.json" in self._members

    def _member(self, filename: str, *, verify: bool) -> NDArray[np.uint8]:
        info = self._members[filename]
        start = info.header_offset + _ZIP_HEADER.size
        start += sum(_ZIP_HEADER.unpack_from(self._bytes, info.header_offset))
        content = self._bytes[start : start + info.file_size]
        if verify and zlib.crc32(content) != info.CRC:
            raise ValueError(f"wrong checksum for {filename}")
        return content

    def json(self, name: str, form: Any = Any) -> Any:
        """The JSON value `name`, which must have the type `form`."""
        with self.reading():
            value = json.loads(self._member(f"{name}.json", verify=True).tobytes())
            if not _all_are([value], form):
                raise ValueError(f"{name} is not a {form}")
            return value

    def array(self, name: str, of: DTypeLike | None = None, *, verify: bool = False) -> NDArray[Any]:
        """The array `name`, which must be `of` that type.

        If the file is mapped it is read-only, and checksummed only with `verify`.
        """
        with self.reading():
            content = self._member(f"{name}.npy", verify=verify or not self._mapped)
            header = io.BytesIO(content[:4096].tobytes())
            npy.read_magic(header)
            shape, fortran, dtype = npy.read_array_header_1_0(header)
            if dtype.kind not in "biuf" or dtype != (dtype if of is None else of):
                raise ValueError(f"{name} holds {dtype}")
            flat = np.frombuffer(content, dtype, math.prod(shape), header.tell())
            flat = np.require(flat, requirements="A")  # another ZIP tool may have moved it
            return flat.reshape(shape, order="F" if fortran else "C")
