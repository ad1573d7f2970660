"""Count which words occur near which, in a stream of word ids with -1 between documents."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi import _windows
from plsi.matrix.rows import offsets
from plsi.runtime.threads import resolve_threads

Window = tuple[int, int, int]  # before, after, cutoff
Counted = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]  # CSR, with unsorted columns

# Rows are counted in groups whose positions and results fit this many entries, about 200 MB.
GROUP_ENTRIES = 1 << 24


def word_frequencies(tokens: NDArray[np.int32], n_words: int) -> NDArray[np.int64]:
    frequencies = np.zeros(n_words, np.int64)
    if not _windows.tally(tokens, frequencies):
        raise ValueError(f"a word id is not below {n_words}")
    return frequencies


def count_in_windows(
    tokens: NDArray[np.int32],
    n_words: int,
    rows: ArrayLike,
    windows: Sequence[Window],
    n_threads: int | None = None,
) -> list[Counted]:
    """`window_counts` for several windows, which share the search for each word's positions."""
    rows, n_threads = np.asarray(rows, np.int64), resolve_threads(n_threads)
    frequencies = word_frequencies(tokens, n_words)[rows]
    rooms = [
        np.minimum(frequencies * (before + after) // (cutoff + 1), n_words)
        for before, after, cutoff in windows
    ]
    groups = np.flatnonzero(np.diff(np.cumsum(frequencies + np.max(rooms, 0)) // GROUP_ENTRIES)) + 1
    parts: list[list[Counted]] = [[] for _ in windows]
    for group in np.split(np.arange(len(rows)), groups):
        starts = offsets(frequencies[group])
        cursors, positions = np.full(n_words + 1, starts[-1]), np.empty(starts[-1] + 1, np.int64)
        cursors[rows[group] + 1] = starts[:-1]
        _windows.locate(tokens, cursors, positions)
        for window, room, found in zip(windows, rooms, parts, strict=True):
            found.append(
                _windows.count(tokens, n_words, positions, starts, *window, room[group].sum(), n_threads)
            )
    return [found[0] if len(found) == 1 else _stacked(found) for found in parts]


def _stacked(parts: list[Counted]) -> Counted:
    indptrs, columns, counts = zip(*parts, strict=True)
    return (
        offsets(np.concatenate([np.diff(one) for one in indptrs])),
        np.concatenate(columns),
        np.concatenate(counts),
    )


def window_counts(
    tokens: NDArray[np.int32],
    n_words: int,
    rows: ArrayLike,
    *,
    before: int = 0,
    after: int = 0,
    cutoff: int = 0,
    n_threads: int | None = None,
) -> Counted:
    """How often each word is at most `before` tokens before, or `after` tokens after, each word of `rows`.

    Only counts above `cutoff` are kept. The ids in `rows` are distinct. Each row is finished and cut before
    the next begins, so the pairs under the cut-off are never stored, and `tokens` can be a mapped file.
    """
    return count_in_windows(tokens, n_words, rows, [(before, after, cutoff)], n_threads)[0]
