"""Each word's closest neighbours as a stored list, and dense vectors for all the other pairs."""

from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.saved import csr_members, load_csr
from plsi.similarity.dense import DenseScorer
from plsi.similarity.scorer import Floats, Lists, Positions, Scorer, empty_lists, pieces

_ROWS = 1024  # lists read at a time


class ListedScorer(Scorer):
    """`lists` is symmetric, and holds every pair that scores above the `floors` of either of its words.

    Any other pair gets logistic(slope * cosine + intercept) of its `distant` vectors, or the lower of the two
    floors if that is less. So a word's list, down to its floor, is exactly the top of its ranking.
    """

    kind = "listed"

    def __init__(self, lists: Csr, floors: Floats, distant: DenseScorer, curve: tuple[float, float]) -> None:
        self.lists, self.floors, self.distant = lists, floors, distant
        self.slope, self.intercept = map(float, curve)
        self.n_words = distant.n_words
        if lists.shape != (self.n_words,) * 2 or floors.shape != (self.n_words,):
            raise ValueError("the lists of neighbours do not match the words")
        if not (0 <= floors.min() <= floors.max() <= 1 and abs(self.slope) + abs(self.intercept) < 80):
            raise ValueError("the scores of the pairs that are not listed are out of range")

    def _entries(self, rows: Positions) -> tuple[Positions, Positions]:
        """The entries of these rows' lists: for each, its row's place in `rows`, and its own in `lists`."""
        starts = self.lists.indptr[rows]
        sizes = self.lists.indptr[rows + 1] - starts
        owners = np.arange(len(rows)).repeat(sizes)
        return owners, np.arange(len(owners)) + (starts + sizes - np.cumsum(sizes))[owners]

    def _unlisted(self, cosines: Floats, first: Positions, second: Positions) -> Floats:
        scores = 1 / (1 + np.exp(-self.slope * cosines - self.intercept))
        return np.where(first == second, 1, scores.clip(max=self.floors[first]).clip(max=self.floors[second]))

    def pairs(self, first: Positions, second: Positions, n_threads: int) -> Floats:
        scores = self._unlisted(self.distant.pairs(first, second, n_threads), first, second)
        # A binary search of every pair's list at once.
        low, high = self.lists.indptr[first], self.lists.indptr[first + 1]
        searching = np.flatnonzero(low < high)
        while len(searching):
            middle = (low[searching] + high[searching]) // 2
            gap = second[searching] - self.lists.indices[middle]
            scores[searching[gap == 0]] = self.lists.data[middle[gap == 0]]
            low[searching[gap >= 0]], high[searching[gap <= 0]] = middle[gap >= 0] + 1, middle[gap <= 0]
            searching = searching[low[searching] < high[searching]]
        return scores

    def block(self, rows: Positions, n_threads: int) -> Floats:
        scores = self._unlisted(self.distant.block(rows, n_threads), rows[:, None], np.arange(self.n_words))
        owners, entries = self._entries(rows)
        scores[owners, self.lists.indices[entries]] = self.lists.data[entries]
        return scores

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        ids, scores = empty_lists(len(rows), n)
        allowed = np.zeros(self.n_words, bool)
        allowed[among] = True
        for piece in pieces(len(rows), _ROWS):
            owners, entries = self._entries(rows[piece])
            words, values = self.lists.indices[entries], self.lists.data[entries]
            sure = np.flatnonzero(allowed[words] & (values > self.floors[rows[piece]][owners]))
            # Positive floats order as their bits do, and a stable sort leaves ties to the earlier word.
            sure = sure[np.argsort(owners[sure] << 32 | ~values[sure].view(np.uint32), kind="stable")]
            ranks = np.arange(len(sure)) - np.searchsorted(owners[sure], owners[sure])
            sure, ranks = sure[ranks < n], ranks[ranks < n]
            ids[piece][owners[sure], ranks], scores[piece][owners[sure], ranks] = words[sure], values[sure]
        short = np.flatnonzero(ids[:, -1] < 0)
        if len(short):
            ids[short], scores[short] = super().top(rows[short], n, among, n_threads)
        return ids, scores

    def vectors(self) -> Floats:
        return self.distant.vectors()

    def members(self, name: str) -> dict[str, Any]:
        return {
            name: {"kind": self.kind, "slope": self.slope, "intercept": self.intercept},
            f"{name}/floors": self.floors,
            **csr_members(self.lists, f"{name}/lists"),
            **self.distant.members(f"{name}/distant"),
        }

    @classmethod
    def from_archive(cls, archive: Archive, name: str) -> "ListedScorer":
        saved, distant = archive.json(name), DenseScorer.from_archive(archive, f"{name}/distant")
        lists = load_csr(archive, f"{name}/lists", distant.n_words)
        floors = archive.array(f"{name}/floors", np.float32)
        return cls(lists, floors, distant, (saved["slope"], saved["intercept"]))
