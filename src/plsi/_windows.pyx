"""Count the words around each occurrence of chosen words."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t, int64_t, uint8_t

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


def translate(
    const int32_t[::1] types, const int32_t[::1] table, const int32_t[::1] terms, const int64_t[::1] starts,
    const int64_t[::1] ends, int32_t[::1] out,
):
    """Write table[type] for each token, unless it is under -1; and one of `terms` for its start to its end.

    Terms come by their starts, and one that begins within another is passed over. Returns the size written.
    """
    cdef int64_t term, stop, at = 0, size = 0, n_terms = terms.shape[0]
    with nogil:
        for term in range(n_terms + 1):
            stop = starts[term] if term < n_terms else types.shape[0]
            while at < stop:
                out[size] = table[types[at]]
                size += out[size] >= -1
                at += 1
            if term < n_terms and at == stop:
                out[size] = terms[term]
                size += 1
                at = ends[term]
    return size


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
    const int32_t[::1] tokens, int32_t n_nodes, const int64_t[::1] origins, const int64_t[::1] starts,
    const int64_t[::1] ends, int64_t farthest,
):
    """The ids under `n_nodes` in each passage, whose start and end count from its origin, with their counts.

    Returns CSR arrays and, for each entry, how far from the origin it first stands, up to `farthest`.
    """
    cdef int64_t passage, place, i, entry, n_found, size = 0
    cdef int32_t node
    cdef bint is_new
    lengths = np.subtract(ends, starts)
    cdef int64_t[::1] indptr = np.zeros(len(origins) + 1, np.int64)
    cdef int64_t[::1] latest = np.full(n_nodes, -1, np.int64)  # the entry of each node
    cdef int64_t[::1] found = np.empty(lengths.max(initial=0), np.int64)  # the places of a passage's nodes
    cdef int32_t[::1] nodes = np.empty(lengths.sum(), np.int32)
    cdef float[::1] counts = np.zeros(lengths.sum(), np.float32)
    cdef uint8_t[::1] places = np.empty(lengths.sum(), np.uint8)
    cdef const int32_t *text
    with nogil:
        for passage in range(origins.shape[0]):
            # Written always and kept sometimes: branches here would be mispredicted.
            text, n_found = &tokens[origins[passage]], 0
            for place in range(starts[passage], ends[passage]):
                found[n_found] = place
                n_found += text[place] < n_nodes
            for i in range(n_found):
                node = text[found[i]]
                nodes[size], places[size] = node, min(found[i], farthest)
                is_new = latest[node] < indptr[passage]
                entry = latest[node] + is_new * (size - latest[node])
                latest[node] = entry
                counts[entry] += 1
                size += is_new
            indptr[passage + 1] = size
    return indptr.base, nodes.base[:size], counts.base[:size], places.base[:size]


def document_totals(bags, const int64_t[::1] documents):
    """For each entry of `bags`, a `Csr` of passages, the sum of its column over the passages of its document."""
    cdef const int64_t[::1] indptr = bags.indptr
    cdef const int32_t[::1] nodes = bags.indices
    cdef const float[::1] counts = bags.data
    cdef float[::1] totals = np.empty(len(counts), np.float32)
    cdef double[::1] sums = np.zeros(bags.n_columns)
    cdef int64_t passage, entry, first = 0, n_passages = documents.shape[0]
    with nogil:
        for passage in range(1, n_passages + 1):
            if passage < n_passages and documents[passage] == documents[passage - 1]:
                continue
            for entry in range(first, indptr[passage]):
                sums[nodes[entry]] += counts[entry]
            for entry in range(first, indptr[passage]):
                totals[entry] = sums[nodes[entry]]
            for entry in range(first, indptr[passage]):
                sums[nodes[entry]] = 0
            first = indptr[passage]
    return totals.base
