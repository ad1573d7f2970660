"""The fits of one larger job, such as a thesaurus: each with its checkpoint, and each over all ranks."""

import logging
import os
import warnings
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath, check_writable
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import divide
from plsi.model.checkpoint import Slot
from plsi.model.copies import CopiesWarning
from plsi.model.fitted import Model
from plsi.model.fitting import fit, gathered
from plsi.runtime.group import group_of
from plsi.runtime.lock import locked

log = logging.getLogger("plsi")


def _quietly(**arguments: Any) -> Model:
    """A few copies among its classes do a job no harm."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CopiesWarning)
        return fit(**arguments)


def _for_rows(init: Any, lo: int, hi: int) -> Any:
    return (init[0][lo:hi], init[1]) if isinstance(init, tuple) else init


class FitSeries:
    """Rank 0 runs the job and calls `fit`, then `dismiss`. The other ranks only `serve`.

    `origin` is what the job's matrices and starts derive from. It names the checkpoints in their stead, since
    another CPU may round them differently.
    """

    def __init__(
        self, folder: StrPath | None = None, interval: float | None = None, comm: Any = None
    ) -> None:
        self._folder, self._interval, self._comm, self._group = folder, interval, comm, group_of(comm)
        self._fits = 0
        self.origin: dict[str, Any] = {}
        if folder is not None and self._group.rank == 0:
            if os.path.isfile(folder):
                raise InputError(f"{folder}: is a file; name a folder for the checkpoints")
            os.makedirs(folder, exist_ok=True)
            check_writable(os.path.join(folder, "fit-1.plsi"))

    def alone(self) -> AbstractContextManager[None]:
        """Refuse another job on the same folder for as long as this one lasts."""
        guarded = self._folder is not None and self._group.rank == 0
        return locked(f"{self._folder}{os.sep}fits") if guarded else nullcontext()

    def derive_from(self, counts: Any) -> None:
        if self._folder is not None:
            self.origin["counts"] = as_csr(counts).fingerprint(0)

    def fit(self, X: Any, k: int, *, name: str = "fit", init: Any = None, **options: Any) -> Model:
        self._fits += 1
        log.info("fit %d: %d rows, %d columns, k=%d", self._fits, *X.shape, k)
        if self._folder is not None:
            slot = Slot(os.path.join(self._folder, f"{name}-{self._fits}.plsi"), self.origin)
            options.update(checkpoint=slot, checkpoint_interval=self._interval)
        if self._group.size == 1:
            return _quietly(X=X, k=k, init=init, **options)
        counts = as_csr(X)
        shares = [
            {"X": counts.rows(lo, hi), "k": k, "init": _for_rows(init, lo, hi), **options}
            for lo, hi in pairwise(divide(counts.indptr, self._group.size))
        ]
        return self._fit_share(self._group.deal(shares), options.get("n_threads"))

    def _fit_share(self, share: dict[str, Any], n_threads: int | None) -> Model:
        model = _quietly(**{**share, "n_threads": n_threads}, comm=self._comm, gather=False)
        return gathered(model, self._group, everywhere=False)

    def serve(self, n_threads: int) -> None:
        share: dict[str, Any] | None
        while share := self._group.deal([]):
            self._fit_share(share, n_threads)

    def dismiss(self) -> None:
        self._group.deal([None] * self._group.size)
