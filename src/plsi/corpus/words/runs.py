"""The runs of words that a corpus repeats, where they stand, and how well they hold together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel


class Runs(NamedTuple):
    """The frequent runs of one length."""

    phrases: Integers  # (runs, length)
    counts: Integers
    keys: Integers  # rising; from the run that is one word shorter, and the last word
    starts: Integers  # of their occurrences
    which: Integers  # run each of those is

    @property
    def length(self) -> int:
        return self.phrases.shape[1]

    def only(self, is_kept: NDArray[np.bool_]) -> "Runs":
        """The same runs, with the occurrences of only some."""
        kept = np.flatnonzero(is_kept.take(self.which))
        return self._replace(starts=self.starts[kept], which=self.which[kept])

    def mean(self, values: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each run, from a value for each occurrence."""
        return np.bincount(self.which, values, len(self.counts)) / self.counts

    def variety(self, values: NDArray[np.integer]) -> Integers:
        """How many distinct values each run has, from one for each occurrence. It is at least 1."""
        seen = Counter()
        seen.number(values.astype(np.int64) * len(self.counts) + self.which)
        return np.bincount(seen.items()[0] % len(self.counts), minlength=len(self.counts)).clip(1)


def frequent_runs(
    words: Words,
    may_begin: NDArray[np.bool_],
    may_follow: NDArray[np.bool_],
    least: int,
    longest: int,
    n_threads: int,
) -> list[Runs]:
    """Of each length from 1 to `longest`, and of those types. Only a frequent run can begin a longer one."""
    stream, n_words = words.tokens.stream, len(words.spellings)
    is_frequent = (words.counts >= least)[words.of_type]
    may_begin, may_follow = may_begin & is_frequent, may_follow & is_frequent

    def beginnings(chunk: tuple[int, int]) -> Integers:
        types = stream[chunk[0] : chunk[1] + 1]
        return np.flatnonzero(may_begin.take(types[:-1]) & may_follow.take(types[1:])) + chunk[0]

    def longer(last: Runs) -> Runs:
        types = stream[last.starts + last.length]
        going = np.flatnonzero(may_follow.take(types))
        seen = Counter()
        numbers = seen.number(last.which[going] * n_words + words.of_type.take(types[going]))
        keys, counts = seen.items()
        frequent = np.flatnonzero(counts >= least)
        frequent = frequent[np.argsort(keys[frequent])]
        place = np.full(len(keys), -1)
        place[frequent] = np.arange(len(frequent))
        which = place.take(numbers)
        shorter, following = np.divmod(keys[frequent], n_words)
        phrases = np.column_stack([last.phrases[shorter], following])
        return Runs(
            phrases, counts[frequent], keys[frequent], last.starts[going[which >= 0]], which[which >= 0]
        )

    starts = np.concatenate(
        [np.empty(0, np.int64), *in_parallel(beginnings, words.tokens.chunks(), n_threads)]
    )
    singles = np.arange(n_words)
    levels = [
        Runs(
            singles[:, None], words.counts, singles, starts, singles.take(words.of_type.take(stream[starts]))
        )
    ]
    while len(levels) < longest:
        levels.append(longer(levels[-1]))
    return levels


def places(levels: list[Runs], phrases: Integers) -> Integers:
    """The place of each phrase among the runs of its length, or -1."""
    found = phrases[:, 0]
    for level, following in zip(levels[1:], phrases.T[1:], strict=False):
        keys = found * len(levels[0].counts) + following
        at = np.searchsorted(level.keys, keys)
        found = np.where((found >= 0) & (np.append(level.keys, -1)[at] == keys), at, -1)
    return found


def cohesion(levels: list[Runs], runs: Runs, is_joint: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The normalised pointwise mutual information of each run's halves, where it is split most easily.

    It is 0 if they meet by chance, and 1 if they never part. A word that `is_joint` belongs to neither half.
    """
    phrases = runs.phrases

    def counts_of(halves: Integers) -> Integers:
        found = places(levels, halves)
        return np.where(found >= 0, np.append(levels[halves.shape[1] - 1].counts, 0)[found], runs.counts)

    chance, left = np.ones(len(phrases)), counts_of(phrases[:, :1]).astype(np.float64)
    for cut in range(1, runs.length):
        left = np.where(is_joint[phrases[:, cut - 1]], left, counts_of(phrases[:, :cut]))
        chance = np.maximum(chance, left * counts_of(phrases[:, cut:]) * ~is_joint[phrases[:, cut]])
    n_tokens = float(levels[0].counts.sum())
    return np.log(runs.counts * n_tokens / chance) / np.log(n_tokens / runs.counts)
