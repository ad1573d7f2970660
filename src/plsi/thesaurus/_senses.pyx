"""The inner loops of senses.py."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

cdef enum:
    MOST_ROWS = 128
    MOST_MEMBERS = 8
    STEPS = 1 << 19  # Scores below 16 are compared in so many steps to the unit.


def nearest_few(const float[:, ::1] cosines, const float[::1] bonus, int64_t[:, ::1] members):
    """Fill each row of `members` with the others for which cosine + bonus is largest. No bonus is negative.

    A key is a score with the other's number in its last bits. All rows sort their keys at once and without
    a branch, so that the compiler can use vector instructions.
    """
    cdef Py_ssize_t row, place, n = cosines.shape[0]
    cdef int32_t other, excess, score
    cdef int32_t[MOST_MEMBERS][MOST_ROWS] best
    cdef int32_t[MOST_ROWS] offered
    cdef float shift
    cdef const float *of_other
    if not members.shape[1] <= min(n, MOST_MEMBERS) or n > MOST_ROWS:
        raise ValueError("too many rows or members")
    with nogil:
        for place in range(members.shape[1]):
            for row in range(n):
                best[place][row] = MOST_ROWS - 1
        for other in range(n):
            of_other, shift = &cosines[other, 0], bonus[other] + 2
            for row in range(n):
                score = <int32_t>((of_other[row] + shift) * STEPS) & (16 * STEPS - 1)
                offered[row] = score * MOST_ROWS + (MOST_ROWS - 1 - other)
            for place in range(members.shape[1]):
                for row in range(n):
                    excess = offered[row] - best[place][row]
                    excess &= ~(excess >> 31)  # This is the larger of it and 0.
                    best[place][row] += excess
                    offered[row] -= excess
        for place in range(members.shape[1]):
            for row in range(n):
                members[row, place] = MOST_ROWS - 1 - best[place][row] % MOST_ROWS


def gains(
    const float[:, ::1] products, const float[::1] scales, const float[::1] merits, float alike, float[:, ::1] out
):
    """For each pair of cores: their mean merit less their cosine, or -infinity if the cosine reaches `alike`."""
    cdef Py_ssize_t row, column
    cdef float cosine, scale, merit, half = 0.5, never = INFINITY, nothing = 0
    cdef const float *own
    cdef float *target
    with nogil:
        for row in range(products.shape[0]):
            own, target, scale, merit = &products[row, 0], &out[row, 0], scales[row], merits[row]
            for column in range(products.shape[1]):
                cosine = own[column] * scale * (&scales[0])[column]
                target[column] = half * (merit + (&merits[0])[column]) - cosine - (never if cosine >= alike else nothing)


def add_rows(const float[:, ::1] matrix, const int64_t[:, ::1] members, float[:, ::1] sums):
    """Add to each row of `sums` the rows of `matrix` that its `members` name."""
    cdef Py_ssize_t row, at, column
    cdef const float *source
    cdef float *target
    with nogil:
        for row in range(members.shape[0]):
            target = &sums[row, 0]
            for at in range(members.shape[1]):
                source = &matrix[members[row, at], 0]
                for column in range(matrix.shape[1]):
                    target[column] += source[column]


def count_columns(
    const int64_t[::1] indptr, const int32_t[::1] indices, const int64_t[::1] rows, int32_t[::1] counts
):
    """Add to `counts` how many of the `rows` of a sparse matrix have each column."""
    cdef Py_ssize_t at, entry
    with nogil:
        for at in range(rows.shape[0]):
            for entry in range(indptr[rows[at]], indptr[rows[at] + 1]):
                counts[indices[entry]] += 1
