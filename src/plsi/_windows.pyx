"""Count the words around each occurrence of chosen words."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef extern from "_simd.h" nogil:
    """
    static int64_t claim(int64_t *used, int64_t size) {
        int64_t at;
    #pragma omp critical(plsi_claim)
        { at = *used; *used += size; }
        return at;
    }
    """
    int64_t claim(int64_t *used, int64_t size)
    void prefetch(const void *p)


def tally(const int32_t[::1] tokens, int64_t[::1] frequencies):
    """Add each word's occurrences to `frequencies`. Returns False at an id that is out of range."""
    cdef int64_t p
    cdef int32_t word
    with nogil:
        for p in range(tokens.shape[0]):
            word = tokens[p]
            if word >= frequencies.shape[0]:
                with gil:
                    return False
            if word >= 0:
                frequencies[word] += 1
    return True


def locate(const int32_t[::1] tokens, int64_t[::1] cursors, int64_t[::1] positions):
    """A counting sort: list the positions of word w from cursors[w + 1] on.

    A cursor on the last position stays there, which drops a word without a branch that would be mispredicted.
    """
    cdef int64_t p, at, last = positions.shape[0] - 1
    cdef int64_t *cursor
    with nogil:
        for p in range(tokens.shape[0]):
            cursor = &cursors[max(tokens[p], -1) + 1]
            at = cursor[0]
            positions[at] = p
            cursor[0] = at + (at < last)


cdef inline int64_t _scan(
    const int32_t *token, int64_t direction, int64_t reach, int64_t *tallies, int64_t base, int64_t enough,
    int32_t *kept, int64_t n_kept,
) noexcept nogil:
    cdef int64_t count, _
    cdef int32_t word
    for _ in range(reach):
        token += direction
        word = token[0]
        if word < 0:
            break
        count = max(tallies[word], base) + 1
        tallies[word] = count
        kept[n_kept] = word  # written always and kept sometimes: a branch here would be mispredicted
        n_kept += count == enough
    return n_kept


cdef int64_t _count_row(
    const int32_t *tokens, int64_t n_tokens, const int64_t *positions, int64_t n_positions, int64_t before,
    int64_t after, int64_t enough, int64_t *tallies, int64_t base, int32_t *kept,
) noexcept nogil:
    cdef int64_t i, p, line, size = 0
    for i in range(n_positions):
        p = positions[min(i + 8, n_positions - 1)]
        for line in range(0, min(before + after, 64) + 16, 16):
            prefetch(tokens + max(p - before, 0) + line)
        p = positions[i]
        size = _scan(tokens + p, -1, min(before, p), tallies, base, enough, kept, size)
        size = _scan(tokens + p, 1, min(after, n_tokens - 1 - p), tallies, base, enough, kept, size)
    return size


def count(
    const int32_t[::1] tokens, Py_ssize_t n_words, const int64_t[::1] positions, const int64_t[::1] starts,
    int64_t before, int64_t after, int64_t cutoff, int64_t room, int n_threads,
):
    """Row r counts the words around positions[starts[r]:starts[r + 1]], and keeps counts above `cutoff`.

    At most `room` are kept in all. A thread's tallies are never cleared: each row counts up from a base
    that no earlier row can have passed. Rows are piled up as they finish, and put in order at the end.
    """
    cdef int64_t r, i, at, base, size, piled = 0, n_rows = starts.shape[0] - 1
    cdef int thread
    cdef int64_t[:, ::1] tallies = np.zeros((n_threads, n_words + 1), np.int64)  # and the base
    cdef int32_t[:, ::1] kept = np.empty((n_threads, n_words + 1), np.int32)
    cdef int32_t[::1] columns, piled_columns = np.empty(room, np.int32)
    cdef int64_t[::1] counts, piled_counts = np.empty(room, np.int64)
    cdef int64_t[::1] places = np.empty(n_rows, np.int64), indptr = np.zeros(n_rows + 1, np.int64)
    for r in prange(n_rows, nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=4):
        thread = threadid()
        base = tallies[thread, n_words]
        tallies[thread, n_words] = base + (starts[r + 1] - starts[r]) * (before + after)
        size = _count_row(
            &tokens[0], tokens.shape[0], &positions[starts[r]], starts[r + 1] - starts[r], before, after,
            base + cutoff + 1, &tallies[thread, 0], base, &kept[thread, 0],
        )
        at = claim(&piled, size)
        places[r], indptr[r + 1] = at, size
        for i in range(size):
            piled_columns[at + i] = kept[thread, i]
            piled_counts[at + i] = tallies[thread, kept[thread, i]] - base
    columns, counts = np.empty(piled, np.int32), np.empty(piled, np.int64)
    for r in range(n_rows):
        for i in range(indptr[r + 1]):
            columns[indptr[r] + i] = piled_columns[places[r] + i]
            counts[indptr[r] + i] = piled_counts[places[r] + i]
        indptr[r + 1] += indptr[r]
    return indptr.base, columns.base, counts.base


def bags(
    const int32_t[::1] tokens, const int32_t[::1] node_of, const int64_t[:, ::1] passages, int64_t[::1] last_seen,
    int64_t[::1] indptr, int32_t[::1] nodes, float[::1] counts, int64_t[::1] first_at,
):
    """The distinct nodes of each passage (start, end), their counts and their first positions, in CSR form.

    `last_seen` starts as -1 for each node, and holds its latest entry.
    """
    cdef int64_t passage, p, size = 0
    cdef int32_t node
    with nogil:
        for passage in range(passages.shape[0]):
            indptr[passage] = size
            for p in range(passages[passage, 0], passages[passage, 1]):
                node = node_of[tokens[p]]
                if node < 0:
                    continue
                if last_seen[node] < indptr[passage]:
                    last_seen[node] = size
                    nodes[size], counts[size], first_at[size] = node, 0, p
                    size += 1
                counts[last_seen[node]] += 1
        indptr[passages.shape[0]] = size
