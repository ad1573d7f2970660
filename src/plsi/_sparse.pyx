"""Passes over rows lo to hi of a CSR matrix. They need no memory of their own: the matrix may be on disk."""

from cython.parallel cimport prange
from libc.math cimport M_PI, cos, ilogb, log, rint, sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from plsi._random cimport mix, uniform


cdef class View:
    cdef const int64_t[::1] indptr
    cdef const int32_t[::1] indices
    cdef const float[::1] data

    def __init__(self, matrix):
        self.indptr, self.indices, self.data = matrix.indptr, matrix.indices, matrix.data


def is_canonical(matrix, Py_ssize_t n_columns, float low, float high, Py_ssize_t lo, Py_ssize_t hi):
    """Whether each row's columns rise and lie in range, and each value is from `low` to `high`."""
    cdef View m = View(matrix)
    cdef Py_ssize_t row
    cdef int64_t p, start, end
    cdef int bad = 0
    for row in range(lo, hi):
        start, end = m.indptr[row], m.indptr[row + 1]
        if start < end:
            bad |= (m.indices[start] < 0) | (m.indices[end - 1] >= n_columns)
        for p in range(start + 1, end):
            bad |= m.indices[p] <= m.indices[p - 1]
    for p in range(m.indptr[lo], m.indptr[hi]):
        bad |= 1 ^ ((m.data[p] >= low) & (m.data[p] <= high))
    return not bad


def sum_rows(matrix, double[::1] totals, Py_ssize_t lo, Py_ssize_t hi, int n_threads):
    cdef View m = View(matrix)
    cdef Py_ssize_t row
    cdef int64_t p
    cdef double total
    for row in prange(lo, hi, nogil=True, num_threads=n_threads):
        total = 0
        for p in range(m.indptr[row], m.indptr[row + 1]):
            total = total + m.data[p]
        totals[row] = total


def count_columns(matrix, int64_t[::1] counts, Py_ssize_t lo, Py_ssize_t hi):
    cdef View m = View(matrix)
    cdef int64_t p
    for p in range(m.indptr[lo], m.indptr[hi]):
        counts[m.indices[p]] += 1


cdef inline int64_t first_from(const int32_t *indices, int64_t lo, int64_t hi, int64_t column) noexcept nogil:
    cdef int64_t middle
    while lo < hi:
        middle = (lo + hi) >> 1
        if indices[middle] < column:
            lo = middle + 1
        else:
            hi = middle
    return lo


def scatter(
    matrix,
    const int64_t[::1] shares,
    int64_t[::1] cursor,
    int32_t[::1] indices,
    float[::1] data,
    Py_ssize_t lo,
    Py_ssize_t hi,
):
    """Append the entries to their columns at `cursor`. Thread t owns columns shares[t] to shares[t + 1]."""
    cdef View m = View(matrix)
    cdef Py_ssize_t share, row
    cdef int64_t p, end, to
    for share in prange(shares.shape[0] - 1, nogil=True, num_threads=shares.shape[0] - 1):
        for row in range(lo, hi):
            end = m.indptr[row + 1]
            p = first_from(&m.indices[0], m.indptr[row], end, shares[share])
            while p < end and m.indices[p] < shares[share + 1]:
                to = cursor[m.indices[p]]
                cursor[m.indices[p]] = to + 1
                indices[to] = <int32_t>row
                data[to] = m.data[p]
                p = p + 1


def fingerprint(matrix, int64_t first, Py_ssize_t lo, Py_ssize_t hi):
    """A sum of hashes of (first + row, column, value), modulo 2^64: the same however rows are divided."""
    cdef View m = View(matrix)
    cdef const uint32_t *bits = <const uint32_t *>&m.data[0]
    cdef uint64_t total = 0, key
    cdef Py_ssize_t row
    cdef int64_t p
    for row in range(lo, hi):
        key = mix(0, first + row)
        for p in range(m.indptr[row], m.indptr[row + 1]):
            total += mix(key, (<uint64_t>m.indices[p] << 32) | bits[p])
    return total


def place(
    const int32_t[::1] rows,
    const int32_t[::1] columns,
    const float[::1] values,
    int64_t[::1] cursor,
    const int64_t[::1] ends,
    int32_t[::1] indices,
    float[::1] data,
):
    """Append each entry to its row at `cursor`."""
    cdef Py_ssize_t p
    cdef int64_t to
    for p in range(rows.shape[0]):
        to = cursor[rows[p]]
        if to == ends[rows[p]]:
            raise ValueError("it changed while it was read")
        cursor[rows[p]] = to + 1
        indices[to], data[to] = columns[p], values[p]


cdef double token_weight(const float *values, int64_t n) noexcept nogil:
    """The weight that counts as one observation in a row.

    For whole numbers that is their greatest common divisor. Otherwise it is a typical small weight: the mean
    of the octave in which, from below, a fifth of the row's total is reached.
    A few tiny weights cannot move it.
    """
    cdef double mass[64]
    cdef int64_t members[64]
    cdef double total = 0, below = 0
    cdef float largest = 0
    cdef int32_t divisor = 0, other
    cdef bint whole = True
    cdef int64_t p
    cdef int octave
    for p in range(n):
        total += values[p]
        largest = max(largest, values[p])
        whole = whole and values[p] < 16777216 and values[p] == <int32_t>values[p]
        other = <int32_t>values[p] if whole and divisor != 1 else 0
        while other:
            divisor, other = other, divisor % other
    if whole:
        return max(divisor, 1)
    for octave in range(64):
        mass[octave] = members[octave] = 0
    for p in range(n):
        octave = min(63, ilogb(1.001 * largest / values[p])) if values[p] else 63
        mass[octave] += values[p]
        members[octave] += 1
    octave = 64
    while below < total / 5:
        octave -= 1
        below += mass[octave]
    return mass[octave] / members[octave]


cdef inline double binomial(uint64_t key, double n, double share) noexcept nogil:
    cdef double drawn = 0
    cdef int token
    if n <= 200:
        for token in range(<int>n):
            drawn += uniform(key, token) < share
        return drawn
    drawn = sqrt(-2 * log(uniform(key, 0))) * cos(2 * M_PI * uniform(key, 1))  # Box-Muller
    return min(n, max(0, rint(n * share + drawn * sqrt(n * share * (1 - share)))))


def thin(
    matrix,
    uint64_t key,
    int64_t first,
    double share,
    float[::1] kept,
    int64_t[::1] n_held,
    Py_ssize_t lo,
    Py_ssize_t hi,
    int n_threads,
):
    """Hold out each token with probability `share`, by key, first + row and column. Returns the tokens."""
    cdef View m = View(matrix)
    cdef Py_ssize_t row
    cdef int64_t p, held
    cdef double unit, tokens, total = 0
    cdef uint64_t stream
    for row in prange(lo, hi, nogil=True, num_threads=n_threads, schedule="guided"):
        stream = mix(key, first + row)
        held = 0
        unit = token_weight(&m.data[m.indptr[row]], m.indptr[row + 1] - m.indptr[row])
        for p in range(m.indptr[row], m.indptr[row + 1]):
            tokens = max(1, rint(m.data[p] / unit))
            kept[p] = m.data[p] * (1 - binomial(mix(stream, m.indices[p]), tokens, share) / tokens)
            total += tokens
            held = held + (kept[p] != m.data[p])
        n_held[row] = held
    return total


def subtract(
    matrix,
    const float[::1] kept,
    int64_t to,
    int32_t[::1] indices,
    float[::1] data,
    Py_ssize_t lo,
    Py_ssize_t hi,
):
    """Write the non-zeros of matrix - kept, from position `to` on."""
    cdef View m = View(matrix)
    cdef int64_t p
    for p in range(m.indptr[lo], m.indptr[hi]):
        if kept[p] != m.data[p]:
            indices[to] = m.indices[p]
            data[to] = m.data[p] - kept[p]
            to += 1
