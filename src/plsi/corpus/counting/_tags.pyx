"""A mixture of classes over tokens: P(class | type) P(shape before | class) P(shape after | class)."""

from libc.stdint cimport int32_t, int64_t

cdef enum:
    CLASSES = 5


def expect(
    const int32_t[::1] types, const int32_t[::1] before, const int32_t[::1] after, const float[:, ::1] p_class,
    const float[:, ::1] p_before, const float[:, ::1] p_after, float[:, ::1] expected,
):
    """Add each token's posterior to its type's row of `expected`."""
    cdef float[CLASSES] joint
    cdef float total
    cdef int64_t at, z
    with nogil:
        for at in range(types.shape[0]):
            total = 0
            for z in range(CLASSES):
                joint[z] = p_class[types[at], z] * p_before[before[at], z] * p_after[after[at], z]
                total += joint[z]
            for z in range(CLASSES):
                expected[types[at], z] += joint[z] / total


def retag(
    int32_t[::1] stream, const int32_t[::1] shapes, const float[:, ::1] p_class, const float[:, ::1] p_before,
    const float[:, ::1] p_after, const int32_t[:, ::1] tagged, int64_t[::1] counts,
):
    """Replace each type between the two ends of `stream` by tagged[type, its likeliest class], and count those."""
    cdef int64_t at, z, best
    cdef int32_t own, before, after
    cdef float joint, most
    with nogil:
        before = shapes[stream[0]]
        for at in range(1, stream.shape[0] - 1):
            own, after, most, best = stream[at], shapes[stream[at + 1]], -1, 0
            for z in range(CLASSES):
                joint = p_class[own, z] * p_before[before, z] * p_after[after, z]
                best, most = z if joint > most else best, max(joint, most)
            stream[at], before = tagged[own, best], shapes[own]
            counts[stream[at]] += 1
