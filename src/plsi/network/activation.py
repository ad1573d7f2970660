"""Spreading activation over numbered nodes: a(t+1) = alpha a(t) + K a(t) + E(t)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.matrix.csr import Csr
from plsi.matrix.rows import row_of_entries
from plsi.runtime import kernels
from plsi.runtime.memory import LANES, aligned_zeros, padded
from plsi.similarity.lists import Floats

Nodes = NDArray[np.int32]

FADED = 1e-6  # A word that has faded to this share of its energy is forgotten.
MAX_DEPTH = 20_000  # Activation that needs more steps to fade is refused.
OVERFLOW = 1e30
DENSE_SHARE = 0.2  # Links that fill more of the matrix are quicker to stream in full than to index.
_RADIUS_STEPS = 300
_RADIUS_TOLERANCE = 1e-4
_THREAD_WORK = 1 << 15  # With fewer links for each thread, the threads would mostly wait.
_CALL_WORK = 1 << 28  # A kernel follows at most so many links in a call, since Ctrl-C waits for it.
_CALL_SIZE = 1 << 20  # It writes at most so many activations in a call.


@dataclass(frozen=True)
class Rule:
    """The update. Row i of `links` holds the links into node i, and feeding node i adds energy[i]."""

    links: Csr
    energy: Floats
    alpha: float

    @cached_property
    def _dense(self) -> Floats | None:
        n = len(self.energy)
        if self.links.nnz <= DENSE_SHARE * n * n:
            return None
        dense = aligned_zeros(padded(n), padded(n))
        dense[row_of_entries(self.links), self.links.indices] = self.links.data
        return dense

    def _kernel(self, dense: Floats | None = None) -> Any:
        links = self.links
        return kernels.activation.Update(
            links.indptr, links.indices, links.data, dense, self.energy, self.alpha
        )

    def steps(self, nodes: Nodes, n_threads: int, start: Floats | float = 0) -> Iterator[Floats]:
        """The activation after each of `nodes`, in runs of rows that share a buffer. -1 feeds nothing."""
        n, kernel = len(self.energy), self._kernel(self._dense)
        size = max(1, min(len(nodes), _CALL_SIZE // n, _CALL_WORK // (self.links.nnz + 1)))
        n_threads = min(n_threads, 1 + self.links.nnz // _THREAD_WORK)
        states = aligned_zeros(size + 1, padded(n))
        states[0, :n] = start
        for at in range(0, len(nodes), size):
            fed = nodes[at : at + size]
            kernel.steps(fed, states, n_threads)
            yield states[1 : len(fed) + 1, :n]
            states[0] = states[len(fed)]

    def free_steps(self, start: Floats, count: int, n_threads: int) -> Floats:
        """The `count` states that follow `start` when nothing is fed."""
        silence = np.full(count, -1, np.int32)
        return np.concatenate([run.copy() for run in self.steps(silence, n_threads, start)])

    @cached_property
    def depth(self) -> int | None:
        """After how many steps activation has faded, if it does. M is not negative, so M^d 1 bounds M^d."""
        state, stride = np.ones_like(self.energy), 8
        for done in range(0, MAX_DEPTH, stride):
            states = self.free_steps(state, stride, 1)
            state, peaks = states[-1], states.max(1)
            if not peaks.max() < OVERFLOW:
                break
            if peaks[-1] < FADED:
                return done + int(np.argmax(peaks < FADED))
        return None

    @cached_property
    def _without_memory(self) -> "Rule":
        """(I - alpha I - K)^-1 = (I - K / (1 - alpha))^-1 / (1 - alpha), which takes far fewer steps."""
        rest = np.float32(1 - self.alpha)
        return Rule(replace(self.links, data=self.links.data / rest), self.energy / rest, 0)

    def means(self, nodes: Nodes, spans: NDArray[np.int64], settle: bool, n_threads: int) -> Iterator[Floats]:
        """Context vectors, in runs of rows. A span is (start of its text, start, end) in `nodes`."""
        are_whole_texts = (spans[:, 0] == spans[:, 1]).all()
        rule = self._without_memory if settle and are_whole_texts else self
        n, depth = len(self.energy), rule.depth
        if depth is None:
            raise InputError(f"activation would not fade within {MAX_DEPTH:,} steps; lower alpha or the gain")
        kernel, work_per_group = rule._kernel(), (self.links.nnz + n) * (depth + 1)
        groups = min(_CALL_SIZE // (n * LANES), _CALL_WORK // work_per_group)
        size = LANES * n_threads * max(1, groups // n_threads)
        for at in range(0, len(spans), size):
            some = spans[at : at + size]
            vectors = np.empty((len(some), n), np.float32)
            kernel.means(nodes, some, depth, settle, vectors, n_threads)
            yield vectors

    @cached_property
    def _reversed(self) -> "Rule":
        rule = self._without_memory
        return Rule(rule.links.transposed(1), np.ones_like(self.energy), 0)

    def reach(self, targets: list[int], n_threads: int) -> Iterator[Floats]:
        """For each target, how much of its settled activation comes from feeding each node once."""
        spans = np.arange(len(targets), dtype=np.int64)[:, None] + np.array([0, 0, 1])
        for run in self._reversed.means(np.array(targets, np.int32), spans, True, n_threads):
            yield from run * self._without_memory.energy


def spectral_radius(links: Csr, n_threads: int) -> float:
    """By power iteration. The shift keeps a bipartite network from oscillating."""
    state = np.ones(links.shape[0], np.float32)
    largest = links.row_totals(n_threads).max(initial=0) or 1
    scaled = replace(links, data=(links.data / largest).astype(np.float32))
    rule = Rule(scaled, state.copy(), 0)
    for _ in range(_RADIUS_STEPS):
        (spread,) = rule.free_steps(state, 1, n_threads)
        growth = float(spread.max())
        if np.abs(spread - growth * state).max() <= _RADIUS_TOLERANCE * growth:
            break
        state = spread + growth / 4 * state
        state /= state.max()
    return float(growth * largest)
