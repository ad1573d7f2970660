"""Tag a stream from left to right, by sums of integer weights."""

from libc.stdint cimport INT16_MIN, int16_t, int32_t, int64_t, uint8_t

cpdef enum:
    CLASSES = 8
    REACH = 2  # tokens on each side have a say

ctypedef int16_t[5][CLASSES] Scores


def tag(
    const int32_t[::1] stream, int64_t start, int64_t end, int markers, const int16_t[:, :, ::1] scores,
    const uint8_t[::1] has_capital, const int16_t[:, :, :, ::1] history, uint8_t[::1] classes,
):
    """Write the class of each token from the marker at `start` to that at `end`.

    scores[type, REACH + offset] is what a type says of the token from which it lies at that offset. Past the
    end of a sentence every type is a marker. history[has a capital, class before last, last class] adds to that,
    with CLASSES for the class of a marker.
    """
    cdef int64_t at
    cdef int32_t own, before, after, far_before, far_after
    cdef int z, best, last = CLASSES, before_last = CLASSES
    cdef int16_t[CLASSES] total
    cdef int16_t most
    cdef const int16_t* given
    cdef Scores* of_type = <Scores*> &scores[0, 0, 0]
    with nogil:
        for at in range(start, end):
            own = stream[at]
            if own < markers:
                last = before_last = CLASSES
                continue
            before, after = stream[at - 1], stream[at + 1]
            far_before = before if before < markers else stream[at - 2]
            far_after = after if after < markers else stream[at + 2]
            given = &history[has_capital[own], before_last, last, 0]
            for z in range(CLASSES):
                total[z] = (
                    given[z] + of_type[far_before][0][z] + of_type[before][1][z] + of_type[own][2][z]
                    + of_type[after][3][z] + of_type[far_after][4][z]
                )
            # With the class in its low bits, the greatest total tells the best class without a branch.
            most = INT16_MIN
            for z in range(CLASSES):
                most = max(most, <int16_t> (total[z] * CLASSES + z))
            best = most & (CLASSES - 1)
            classes[at], before_last, last = best, last, best


def tally(const int32_t[::1] stream, const uint8_t[::1] classes, int64_t[:, ::1] counts):
    """Add each token to counts[type, class]."""
    cdef int64_t at
    with nogil:
        for at in range(stream.shape[0]):
            counts[stream[at], classes[at]] += 1


def translate(const int32_t[::1] stream, const uint8_t[::1] classes, const int32_t[:, ::1] table, int32_t[::1] out):
    """Write table[type, class] for each token."""
    cdef int64_t at
    with nogil:
        for at in range(stream.shape[0]):
            out[at] = table[stream[at], classes[at]]
