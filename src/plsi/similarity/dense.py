"""Score words by dense vectors: one per run of an ensemble."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.errors import InputError, real_number, whole_number
from plsi.io.storage import Archive
from plsi.runtime import kernels
from plsi.runtime.memory import LANES, aligned_zeros, padded
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.measures import MEASURES, MERGES, calibrate, form_of, one_of
from plsi.similarity.scorer import Positions, Scorer, pieces

CALIBRATION_PAIRS = 20_000
_FEW_QUERIES = 8  # below this, packing the candidates costs more than pruning saves
_QUERY_BLOCK = 96  # the kernel's
_WORK_PER_THREAD = 10**7  # terms; for fewer, waking a thread can cost more than it saves
_WORK_PER_CALL = 10**10  # multiplications on a thread between two chances to answer Ctrl-C


def _sample_pairs(n_words: int, seed: int) -> tuple[Positions, Positions]:
    if n_words * (n_words - 1) // 2 <= CALIBRATION_PAIRS:
        first, second = np.triu_indices(n_words, 1)
        return first.astype(np.int64), second.astype(np.int64)
    random = np.random.default_rng(seed)
    first = random.integers(n_words, size=CALIBRATION_PAIRS)
    return first, (first + random.integers(1, n_words, size=CALIBRATION_PAIRS)) % n_words


def _lengths(vectors: Floats) -> Floats:
    """Along the last axis; 1 for a zero vector, so that it can be divided by."""
    lengths = np.sqrt(np.einsum("...k,...k->...", vectors, vectors))
    return np.where(lengths > 0, lengths, 1)


class DenseScorer(Scorer):
    """`table` is (words, runs, k padded with zeros); `rates` has each run's lambda."""

    kind = "dense"

    def __init__(
        self, table: Floats, k: int, measure: str, alpha: float, merge: str, rates: ArrayLike
    ) -> None:
        self.table, self.k, self.alpha = table, k, alpha
        self.measure, self.merge = one_of("measure", measure, MEASURES), one_of("merge", merge, MERGES)
        self.rates = np.array(rates, np.float64)
        self._form = form_of(measure, alpha)
        self.n_words, runs, width = table.shape
        if not (
            table.dtype == np.float32
            and table.flags.c_contiguous
            and table.size
            and width % LANES == 0
            and 0 < k <= width
            and self.rates.shape == (runs,)
        ):
            raise ValueError("the vectors do not match their description")

    @classmethod
    def of(
        cls,
        runs: Sequence[NDArray[Any]],
        measure: str = "cosine",
        *,
        alpha: float = 0.99,
        merge: str = "mean",
        rate: float | None = None,
        seed: int = 0,
    ) -> "DenseScorer":
        """From one (words, k) array per run: distributions, or any vectors for one run under cosine.

        Unless `rate` is given, each run's lambda makes its mean similarity equal its mean cosine.
        """
        k = max(run.shape[1] for run in runs)
        table = aligned_zeros(len(runs[0]), len(runs), padded(k))
        for i, run in enumerate(runs):
            table[:, i, : run.shape[1]] = run
        scorer = cls(table, k, measure, alpha, merge, np.ones(len(runs)))
        if scorer.measure == "cosine":
            table /= _lengths(table)[..., None]
        if rate is not None:
            scorer.rates[:] = real_number("rate", rate, 1e-6, 1e6)
        elif scorer._form.is_distance and scorer.n_words > 1:
            scorer._calibrate(seed)
        return scorer

    def _calibrate(self, seed: int) -> None:
        first, second = _sample_pairs(self.n_words, seed)
        dots = DenseScorer(self.table, self.k, "dot", self.alpha, self.merge, self.rates)
        for run, lengths in enumerate(_lengths(self.table).T):
            cosines = dots.measures(first, second, run) / lengths[first] / lengths[second]
            self.rates[run] = calibrate(self.measures(first, second, run), float(cosines.mean()))

    def _kernel(self) -> Any:
        return kernels.neighbours.Dense(self.table, self.k, self.rates, *self._form, MERGES.index(self.merge))

    def measures(self, first: Positions, second: Positions, run: int) -> NDArray[np.float64]:
        """The distance or product of each pair in one run, before it becomes a similarity."""
        out = np.empty(len(first))
        self._kernel().measures(first, second, run, out)
        return out

    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        out = np.empty(len(first), np.float32)
        n_threads = min(n_threads, 1 + len(first) * self.table[0].size // _WORK_PER_THREAD)
        for piece in pieces(len(out), max(1024, _WORK_PER_CALL // 32 // self.table[0].size) * n_threads):
            self._kernel().pairs(first[piece], second[piece], out[piece], n_threads)
        return out

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        """As exhaustive search would, but scoring only the pairs that an upper bound cannot rule out."""
        if len(rows) < _FEW_QUERIES:
            return super().top(rows, n, among, n_threads)
        ids, scores = lists = Lists.empty(len(rows), n)
        kernel = self._kernel()
        panels = kernel.panels(among, n_threads)
        blocks = max(1, _WORK_PER_CALL // (_QUERY_BLOCK * self.table[0].size * (len(among) + 100 * n)))
        for piece in pieces(len(rows), _QUERY_BLOCK * blocks * n_threads):
            kernel.search(rows[piece], among, panels, ids[piece], scores[piece], n_threads)
        return lists

    def vectors(self) -> Floats:
        """The runs end to end. The cosine of square roots is the bound that the search prunes by."""
        table = self.table[..., : self.k]
        if self.measure not in ("dot", "cosine", "euclidean"):
            table = np.sqrt(table)
        unit = table / (_lengths(table)[..., None] * np.float32(len(self.rates) ** 0.5))
        return unit.reshape(self.n_words, -1)

    def members(self, name: str) -> dict[str, Any]:
        description = {
            "kind": self.kind,
            "k": self.k,
            "measure": self.measure,
            "alpha": self.alpha,
            "merge": self.merge,
            "rates": self.rates.tolist(),
        }
        return {name: description, f"{name}/table": self.table}

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "DenseScorer":
        saved = archive.json(name)
        table = archive.array(f"{name}/table")
        try:
            k = whole_number("k", saved["k"], 1)
            return cls(table, k, saved["measure"], saved["alpha"], saved["merge"], saved["rates"])
        except InputError as error:  # not the user's mistake, but the file's
            raise ValueError(error) from error
