"""Count which words occur near which, in a stream of word ids with -1 between documents."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi import _windows
from plsi.runtime.threads import resolve_threads

# Rows are counted in groups whose positions and results fit this many entries, about 200 MB.
GROUP_ENTRIES = 1 << 24


def word_frequencies(tokens: NDArray[np.int32], n_words: int) -> NDArray[np.int64]:
    frequencies = np.zeros(n_words, np.int64)
    if not _windows.tally(tokens, frequencies):
        raise ValueError(f"a word id is not below {n_words}")
    return frequencies


def offsets(sizes: ArrayLike) -> NDArray[np.int64]:
    """Where runs of these sizes start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def window_counts(
    tokens: NDArray[np.int32],
    n_words: int,
    rows: ArrayLike,
    *,
    before: int = 0,
    after: int = 0,
    cutoff: int = 0,
    n_threads: int | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]:
    """How often each word is at most `before` tokens before, or `after` tokens after, each word of `rows`.

    Returns (indptr, columns, counts) of a CSR matrix with unsorted columns, holding only counts above
    `cutoff`. The ids in `rows` are distinct. Each row is finished and cut before the next begins, so the
    pairs under the cut-off are never stored, and `tokens` can be a mapped file.
    """
    rows = np.asarray(rows, np.int64)
    frequencies = word_frequencies(tokens, n_words)[rows]
    room = np.minimum(frequencies * (before + after) // (cutoff + 1), n_words) + 1
    groups = np.flatnonzero(np.diff(np.cumsum(frequencies + room) // GROUP_ENTRIES)) + 1
    n_threads = resolve_threads(n_threads)
    parts = []
    for group in np.split(np.arange(len(rows)), groups):
        starts, slots = offsets(frequencies[group]), offsets(room[group])
        cursors = np.full(n_words, -1, np.int64)
        cursors[rows[group]] = starts[:-1]
        positions = np.empty(starts[-1], np.int64)
        _windows.locate(tokens, cursors, positions)
        tallies = np.zeros((n_threads, n_words + 1), np.int64)
        columns, counts = np.empty(slots[-1], np.int32), np.empty(slots[-1], np.int64)
        indptr = np.empty_like(starts)
        _windows.count(
            tokens, positions, starts, before, after, cutoff, tallies, slots, columns, counts, indptr
        )
        parts.append((np.diff(indptr), columns[: indptr[-1]].copy(), counts[: indptr[-1]].copy()))
    sizes, columns, counts = map(np.concatenate, zip(*parts, strict=True))
    return offsets(sizes), columns, counts
