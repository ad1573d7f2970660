"""Save a fit's state now and then, and find it again."""

import json
import logging
import os
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.files import StrPath, check_writable, remove_drafts
from plsi.io.storage import Archive, Blocks, write_archive
from plsi.matrix.csr import Csr
from plsi.model.settings import Settings
from plsi.model.start import Start
from plsi.model.state import Saved, State
from plsi.runtime.group import Group
from plsi.runtime.lock import locked

INTERVAL = 600.0
_MAX_SHARE = 0.02  # of the time that writing may take, under the default interval
_DIGESTS = "counts", "init", "prior"

log = logging.getLogger("plsi")


class Slot(NamedTuple):
    """Where a larger job keeps one fit's checkpoint, and what that fit's counts and start derive from."""

    path: StrPath
    origin: dict[str, Any]


def identity_of(
    counts: Csr, start: Start, settings: Settings, own_rows: slice, n_rows: int, group: Group
) -> dict[str, Any]:
    """What a checkpoint must share with this fit. None of it depends on how the rows are divided."""
    digest = sum(group.collect(counts.fingerprint(own_rows.start))) % 2**64
    init: Any = "random" if start.random else None
    if start.columns is not None:
        rows = enumerate(() if start.rows is None else start.rows, own_rows.start)
        checksum = sum(zlib.crc32(row.tobytes(), at) for at, row in rows)
        init = [group.total(checksum), zlib.crc32(np.ascontiguousarray(start.columns).data)]
    prior = start.prior and start.prior.fingerprint(0)
    return {"counts": [n_rows, counts.n_columns, digest], **settings.given(), "init": init, "prior": prior}


class Checkpoint:
    """One file, written by rank 0. Its rows are in global order, so any number of ranks can resume."""

    def __init__(self, path: StrPath, identity: dict[str, Any], interval: float | None, group: Group) -> None:
        self.path, self._group = path, group
        self._identity = json.loads(json.dumps(identity, default=str))
        self._interval = interval
        self._due = time.monotonic() + (INTERVAL if interval is None else interval)

    @contextmanager
    def claimed(self) -> Iterator["Checkpoint"]:
        with ExitStack() as stack:
            if self._group.rank == 0:
                check_writable(self.path)
                stack.enter_context(locked(self.path))
                remove_drafts(self.path)
            yield self

    def load(self, own_rows: slice) -> Saved | None:
        """The saved state and arrays, if there are any. Another fit's are refused, and left alone."""
        if not self._group.collect(os.path.exists(self.path))[0]:
            return None
        archive = Archive(self.path, mmap=True)
        if archive.kind != "checkpoint":
            raise InputError(f"{self.path}: holds a {archive.kind}, not a checkpoint; name another file")
        with archive.reading():
            meta = archive.meta
            for name in self._identity | meta["identity"]:
                if (was := meta["identity"].get(name)) != (value := self._identity.get(name)):
                    cause = f"other {name}" if name in _DIGESTS else f"{name}={was!r:.40}, not {value}"
                    raise InputError(
                        f"{self.path}: the checkpoint is of a fit with {cause}; delete it or name another"
                    )
            verify = self._group.rank == 0
            arrays = {name: archive.array(name, verify=verify)[own_rows] for name in meta["by_row"]}
            arrays |= {name: archive.array(name, verify=verify) for name in meta["shared"]}
            if not all(array.dtype.kind == "f" for array in arrays.values()):
                raise ValueError("wrong types of array")
            log.info("resuming from %s", self.path)
            return Saved(State.from_json(meta["state"]), arrays, archive.reading)

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def _of_all_ranks(self, rows: Blocks) -> Blocks:
        if self._group.size == 1:
            return rows

        def blocks() -> Iterator[NDArray[Any]]:
            yield from self._group.relay(
                np.concatenate([np.empty((0, *rows.shape[1:]), rows.dtype), *rows.blocks])
            )

        return Blocks((sum(self._group.collect(rows.shape[0])), *rows.shape[1:]), rows.dtype, blocks())

    def save(self, state: State, by_row: Mapping[str, Blocks], shared: Mapping[str, Any]) -> None:
        began = time.monotonic()
        arrays = {name: self._of_all_ranks(rows) for name, rows in by_row.items()}
        if self._group.rank:
            for array in arrays.values():
                list(array.blocks)
        else:
            meta = {
                "identity": self._identity,
                "state": asdict(state),
                "by_row": list(by_row),
                "shared": list(shared),
            }
            write_archive(self.path, "checkpoint", meta, {**arrays, **shared})
        self._group.collect(None)  # no rank goes on, or exits, before the file is whole
        took = time.monotonic() - began
        log.info("wrote the checkpoint %s in %.2f s", self.path, took)
        wait = max(INTERVAL, took / _MAX_SHARE) if self._interval is None else self._interval
        self._due = time.monotonic() + wait
