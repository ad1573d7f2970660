"""The processes that share a job: just this one, or the ranks of an MPI communicator."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from plsi.errors import MissingExtra, import_extra
from plsi.runtime.stopping import uninterrupted
from plsi.runtime.threads import resolve_threads, usable_cpus

T = TypeVar("T")
_TAG = 30_517  # apart from the caller's own messages
_MESSAGE = 1 << 18  # values per message: stays in cache while it is summed, and far under MPI's 32-bit counts


class Group:
    """One process. Every method is collective: all members call it, in the same order."""

    rank = 0
    size = 1

    def collect(self, value: T) -> list[T]:
        """Every member's value, by rank."""
        return [value]

    def add(self, array: NDArray[Any]) -> None:
        """Replace a contiguous array by its sum over the members."""

    def deal(self, values: list[T]) -> T:
        """This member's one of rank 0's `values`."""
        return values[0]

    def relay(self, rows: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """On rank 0, each member's rows in turn. The others must exhaust the iterator too."""
        for rank in range(self.size):
            yield self._fetch(rows, rank)

    def _fetch(self, rows: NDArray[Any], rank: int) -> NDArray[Any]:
        return rows

    def stack(self, rows: NDArray[Any]) -> NDArray[Any]:
        """On rank 0, every member's rows, by rank. Elsewhere, the member's own."""
        if self.size == 1:
            return rows
        height, start = sum(self.collect(len(rows))), 0
        whole = rows if self.rank else np.empty((height, *rows.shape[1:]), rows.dtype)
        for block in self.relay(rows):
            if self.rank == 0:
                whole[start : start + len(block)] = block
                start += len(block)
        return whole

    @contextmanager
    def together(self) -> Iterator[None]:
        """An error on any member is raised on all, at their next collective call or the block's end."""
        yield

    def stack_everywhere(self, rows: NDArray[Any]) -> NDArray[Any]:
        counts = self.collect(len(rows))
        whole = np.zeros((sum(counts), *rows.shape[1:]), rows.dtype)
        whole[sum(counts[: self.rank]) :][: len(rows)] = rows
        self.add(whole)
        return whole

    def on_this_node(self) -> int:
        """How many members share this machine's memory."""
        return self.collect(platform.node()).count(platform.node())

    def threads(self, n_threads: int | None) -> int:
        """By default, members that may run on the same CPUs divide them."""
        place = platform.node(), os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        share = max(1, usable_cpus() // self.collect(place).count(place))
        return min(resolve_threads(), share) if n_threads is None else resolve_threads(n_threads)

    def total(self, value: float) -> float:
        return sum(self.collect(value))


class MpiGroup(Group):
    def __init__(self, comm: Any) -> None:
        self._mpi = import_extra("mpi4py.MPI", "mpi")
        self.comm, self.rank, self.size = comm, comm.Get_rank(), comm.Get_size()

    @uninterrupted()
    def _exchange(self, value: T, error: BaseException | None = None) -> list[T]:
        """Every collective call starts here, where a failed member meets the others."""
        values, errors = zip(*self.comm.allgather((value, error)), strict=True)
        if any(errors):
            rank = next(rank for rank, one in enumerate(errors) if one)
            shared: Any = error or errors[rank]
            shared.failed_rank = rank = self.rank if error else rank
            if not all(errors):
                shared.add_note(f"raised on rank {rank} of {self.size}")
            raise shared
        return list(values)

    def collect(self, value: T) -> list[T]:
        return self._exchange(value)

    @uninterrupted()
    def add(self, array: NDArray[Any]) -> None:
        self._exchange(None)
        flat = array.reshape(-1)
        for start in range(0, flat.size, _MESSAGE):
            self.comm.Allreduce(self._mpi.IN_PLACE, flat[start : start + _MESSAGE])

    @uninterrupted()
    def deal(self, values: list[T]) -> T:
        self._exchange(None)
        # One at a time, and with arrays apart from the pickle: a scatter stops at 2 GiB in all.
        comm = import_extra("mpi4py.util.pkl5", "mpi").Intracomm(self.comm)
        if self.rank:
            return comm.recv(source=0, tag=_TAG)
        for rank in range(1, self.size):
            comm.send(values[rank], dest=rank, tag=_TAG)
        return values[0]

    @uninterrupted()
    def _fetch(self, rows: NDArray[Any], rank: int) -> NDArray[Any]:
        height = self.collect(len(rows))[rank]
        if self.rank == 0 != rank:
            rows = np.empty((height, *rows.shape[1:]), rows.dtype)
        self._exchange(None)
        flat = rows.reshape(-1)
        for at in range(0, flat.size if rank else 0, _MESSAGE):
            if self.rank == rank:
                self.comm.Send(flat[at : at + _MESSAGE], dest=0, tag=_TAG)
            elif self.rank == 0:
                self.comm.Recv(flat[at : at + _MESSAGE], source=rank, tag=_TAG)
        return rows

    @contextmanager
    def together(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if hasattr(error, "failed_rank"):  # all members have it already
                raise
            self._exchange(None, error)
        self._exchange(None)


def group_of(comm: Any) -> Group:
    return Group() if comm is None else MpiGroup(comm)


def world() -> Any:
    """The communicator of all the ranks that were launched."""
    try:
        return import_extra("mpi4py.MPI", "mpi").COMM_WORLD
    except RuntimeError as error:
        raise MissingExtra(
            "mpi4py finds no MPI library; load the cluster's, or run: apt install openmpi-bin"
        ) from error
