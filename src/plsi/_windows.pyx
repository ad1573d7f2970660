"""Count the words around each occurrence of chosen words."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t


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
    """A counting sort: list each word's positions from its cursor on. A negative cursor skips the word."""
    cdef int64_t p
    cdef int32_t word
    with nogil:
        for p in range(tokens.shape[0]):
            word = tokens[p]
            if word >= 0 and cursors[word] >= 0:
                positions[cursors[word]] = p
                cursors[word] += 1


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
    int64_t after, int64_t cutoff, int64_t *scratch, int32_t *columns, int64_t *counts,
) noexcept nogil:
    cdef int64_t i, p, size = 0, base = scratch[0], enough = base + cutoff + 1
    cdef int64_t *tallies = scratch + 1
    scratch[0] += n_positions * (before + after)
    for i in range(n_positions):
        p = positions[i]
        size = _scan(tokens + p, -1, min(before, p), tallies, base, enough, columns, size)
        size = _scan(tokens + p, 1, min(after, n_tokens - 1 - p), tallies, base, enough, columns, size)
    for i in range(size):
        counts[i] = tallies[columns[i]] - base
    return size


def count(
    const int32_t[::1] tokens, const int64_t[::1] positions, const int64_t[::1] starts, int64_t before,
    int64_t after, int64_t cutoff, int64_t[:, ::1] tallies, const int64_t[::1] slots, int32_t[::1] columns,
    int64_t[::1] counts, int64_t[::1] indptr,
):
    """Row r counts the words around positions[starts[r]:starts[r + 1]], and keeps counts above `cutoff`.

    It works from slots[r] on, with room for one entry more than it can keep; the rows are then packed as
    `indptr` tells. `tallies` has a zero for each thread and word, after one for the thread's base. They are
    never cleared: a row counts up from the base, which no earlier row can have passed.
    """
    cdef int64_t r, i, n_rows = starts.shape[0] - 1
    cdef int n_threads = tallies.shape[0]
    for r in prange(n_rows, nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=4):
        indptr[r + 1] = _count_row(
            &tokens[0], tokens.shape[0], &positions[starts[r]], starts[r + 1] - starts[r], before, after,
            cutoff, &tallies[threadid(), 0], &columns[slots[r]], &counts[slots[r]],
        )
    with nogil:
        indptr[0] = 0
        for r in range(n_rows):
            for i in range(indptr[r + 1]):
                columns[indptr[r] + i] = columns[slots[r] + i]
                counts[indptr[r] + i] = counts[slots[r] + i]
            indptr[r + 1] += indptr[r]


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
