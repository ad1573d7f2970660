"""Single passes over a stream of types. Callers check that tables cover every type."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np


def hash_runs(const int32_t[::1] stream, const int64_t[::1] table, const int64_t[::1] starts, const int64_t[::1] ends):
    """A hash of table[type] over each stream[start:end], leaving out zeros."""
    cdef int64_t[::1] hashes = np.empty(len(starts), np.int64)
    cdef int64_t run, at
    cdef uint64_t mixed
    with nogil:
        for run in range(starts.shape[0]):
            mixed = 1
            for at in range(starts[run], ends[run]):
                if table[stream[at]]:
                    mixed = (mixed + table[stream[at]]) * 0x9E3779B97F4A7C15ULL
                    mixed ^= mixed >> 29
            hashes[run] = mixed
    return hashes.base


def nearest(const int32_t[::1] stream, const uint8_t[::1] stops, const int64_t[::1] positions, int step):
    """From each position on, by `step`, the first whose type `stops`. Or the end of the stream."""
    cdef int64_t[::1] found = np.empty(len(positions), np.int64)
    cdef int64_t i, at
    with nogil:
        for i in range(positions.shape[0]):
            at = min(max(positions[i], 0), stream.shape[0] - 1)
            while not stops[stream[at]] and 0 < at < stream.shape[0] - 1:
                at += step
            found[i] = at
    return found.base


def run_lengths(int64_t[::1] keys):
    """Move the distinct values of sorted `keys` to its front, and return how often each came."""
    cdef int64_t[::1] counts = np.empty(len(keys), np.int64)
    cdef int64_t at, n = 0
    with nogil:
        for at in range(keys.shape[0]):
            if n and keys[at] == keys[n - 1]:
                counts[n - 1] += 1
            else:
                keys[n], counts[n] = keys[at], 1
                n += 1
    return counts.base[:n]


def merge_counts(
    const int64_t[::1] keys, const int64_t[::1] counts, const int64_t[::1] other_keys, const int64_t[::1] other_counts
):
    """Two lists of rising keys as one, with the counts of equal keys summed."""
    cdef int64_t i = 0, j = 0, n = 0, size = keys.shape[0], other_size = other_keys.shape[0]
    cdef int64_t[::1] merged = np.empty(size + other_size, np.int64), sums = np.empty(size + other_size, np.int64)
    cdef bint first, second
    with nogil:
        while i < size and j < other_size:
            first, second = keys[i] <= other_keys[j], keys[i] >= other_keys[j]
            merged[n], sums[n] = min(keys[i], other_keys[j]), first * counts[i] + second * other_counts[j]
            i, j, n = i + first, j + second, n + 1
        for i in range(i, size):
            merged[n], sums[n], n = keys[i], counts[i], n + 1
        for j in range(j, other_size):
            merged[n], sums[n], n = other_keys[j], other_counts[j], n + 1
    return merged.base[:n], sums.base[:n]


def split_cells(const int64_t[::1] cells, int64_t width):
    """From rising cells, key * width + column: the columns, the distinct keys, and where each key's cells start."""
    cdef int32_t[::1] columns = np.empty(len(cells), np.int32)
    cdef int64_t[::1] keys = np.empty(len(cells), np.int64), starts = np.empty(len(cells) + 1, np.int64)
    cdef int64_t at, n = 0, base = -width
    with nogil:
        for at in range(cells.shape[0]):
            if cells[at] - base >= width:
                keys[n], starts[n] = cells[at] // width, at
                base = keys[n] * width
                n += 1
            columns[at] = cells[at] - base
        starts[n] = cells.shape[0]
    return columns.base, keys.base[:n].copy(), starts.base[:n + 1]
