"""Each word's closest neighbours as a stored list, and dense vectors for all the other pairs."""

from typing import Any

import numpy as np

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.rows import only, row_of_entries, take_rows
from plsi.matrix.saved import csr_members, load_csr
from plsi.similarity.dense import DenseScorer
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer, pieces

_ROWS = 1024  # lists read at a time


class ListedScorer(Scorer):
    """`lists` is symmetric, and holds every pair that scores above the `floors` of either of its words.

    Any other pair gets logistic(slope * cosine + intercept) of its `distant` vectors, or the lower of the two
    floors if that is less. So a word's list, down to its floor, is exactly the top of its ranking.
    """

    kind = "listed"
    calibrated = True

    def __init__(self, lists: Csr, floors: Floats, distant: DenseScorer, curve: tuple[float, float]) -> None:
        self.lists, self.floors, self.distant = lists, floors, distant
        self.slope, self.intercept = map(float, curve)
        self.n_words = distant.n_words
        if lists.shape != (self.n_words,) * 2 or floors.shape != (self.n_words,):
            raise ValueError("the lists of neighbours do not match the words")
        if not (0 <= floors.min() <= floors.max() <= 1 and abs(self.slope) + abs(self.intercept) < 80):
            raise ValueError("the scores of the pairs that are not listed are out of range")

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
        listed = take_rows(self.lists, rows)
        scores[row_of_entries(listed), listed.indices] = listed.data
        return scores

    def top(self, rows: Positions, n: int, among: Positions, n_threads: int) -> Lists:
        ids, scores = lists = Lists.empty(len(rows), n)
        allowed = np.zeros(self.n_words, bool)
        allowed[among] = True
        for piece in pieces(len(rows), _ROWS):
            listed = take_rows(self.lists, rows[piece])
            above_floor = listed.data > self.floors[rows[piece]].repeat(np.diff(listed.indptr))
            ids[piece], scores[piece] = Lists.of(only(listed, above_floor & allowed[listed.indices]), n)
        short = np.flatnonzero(ids[:, -1] < 0)
        if len(short):
            ids[short], scores[short] = super().top(rows[short], n, among, n_threads)
        return lists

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
