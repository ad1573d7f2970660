"""A mixture of classes over tokens: P(class | type) P(shape before | class) P(shape after | class).

A sample has the two types beside each of its tokens, and those of type t from starts[t] to starts[t + 1].
"""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np

cdef enum:
    CLASSES = 5
    MOST = 256  # tokens of a type are fitted
    LANES = 4
    BLOCK = 1024


def draw(const int32_t[::1] stream, const float[::1] share, int64_t start, int64_t end):
    """(before, type, after) of the tokens whose lot, as `tokens.lots` gives it, is under their type's share."""
    cdef int32_t[:, ::1] drawn = np.empty((end - start, 3), np.int32)
    cdef int64_t at, n = 0
    cdef int32_t lot
    with nogil:
        for at in range(start + 1, end):
            drawn[n, 0], drawn[n, 1], drawn[n, 2] = stream[at - 1], stream[at], stream[at + 1]
            lot = (<uint64_t> at * 0x9E3779B97F4A7C15ULL) >> 40
            n += lot < share[stream[at]] * <float> (1 << 24)
    return drawn.base[:n].copy()


def by_type(list parts, int64_t n_types):
    """A sample of what was drawn."""
    cdef int64_t[::1] starts = np.zeros(n_types + 2, np.int64)
    cdef int32_t[:, ::1] drawn, beside = np.empty((sum(map(len, parts)), 2), np.int32)
    cdef int64_t at, place
    for drawn in parts:
        for at in range(drawn.shape[0]):
            starts[drawn[at, 1] + 2] += 1
    np.cumsum(starts, out=starts.base)
    for drawn in parts:
        for at in range(drawn.shape[0]):
            place = starts[drawn[at, 1] + 1]
            starts[drawn[at, 1] + 1] += 1
            beside[place, 0], beside[place, 1] = drawn[at, 0], drawn[at, 2]
    return starts.base[:n_types + 1], beside.base


def count_shapes(
    const int64_t[::1] starts, const int32_t[:, ::1] beside, const int32_t[::1] shapes, const int64_t[::1] seeds,
    int n_shapes,
):
    """(before or after, shape, class), over the types whose seed is a class."""
    cdef int64_t[:, :, ::1] counts = np.zeros((2, n_shapes, CLASSES), np.int64)
    cdef int64_t own, at
    with nogil:
        for own in range(seeds.shape[0]):
            if seeds[own] < CLASSES:
                for at in range(starts[own], starts[own + 1]):
                    counts[0, shapes[beside[at, 0]], seeds[own]] += 1
                    counts[1, shapes[beside[at, 1]], seeds[own]] += 1
    return counts.base


cdef void _fit_type(
    const int32_t* beside, int64_t n, const int32_t* shapes, const float* prior, const float* p_before,
    const float* p_after, int iterations, float* p_class,
) noexcept nogil:
    cdef float[CLASSES][MOST] likelihood
    cdef float[MOST] weight
    cdef float[CLASSES] p
    cdef float[LANES] sums
    cdef float total
    cdef int64_t at, z, lane, _, padded = (n + LANES - 1) // LANES * LANES
    for at in range(n):
        for z in range(CLASSES):
            likelihood[z][at] = (
                p_before[shapes[beside[2 * at]] * CLASSES + z] * p_after[shapes[beside[2 * at + 1]] * CLASSES + z]
            )
    for z in range(CLASSES):
        p[z] = prior[z]
        for at in range(n, padded):
            likelihood[z][at] = 0
    for _ in range(iterations):
        for at in range(padded):
            total = 1e-30
            for z in range(CLASSES):
                total += p[z] * likelihood[z][at]
            weight[at] = 1 / total
        total = 0
        for z in range(CLASSES):
            for lane in range(LANES):
                sums[lane] = 0
            for at in range(padded // LANES):
                for lane in range(LANES):
                    sums[lane] += weight[at * LANES + lane] * likelihood[z][at * LANES + lane]
            p[z] = prior[z] + p[z] * (sums[0] + sums[1] + sums[2] + sums[3])
            total += p[z]
        for z in range(CLASSES):
            p[z] /= total
    for z in range(CLASSES):
        p_class[z] = p[z]


def fit(
    const int64_t[::1] starts, const int32_t[:, ::1] beside, const int32_t[::1] shapes, const float[::1] prior,
    const float[:, ::1] p_before, const float[:, ::1] p_after, int iterations, int n_threads,
):
    """P(class | type), by EM from the prior. The types are independent, so each is fitted to the end in turn."""
    cdef float[:, ::1] p_class = np.empty((len(shapes), CLASSES), np.float32)
    cdef int64_t own
    for own in prange(shapes.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=BLOCK):
        _fit_type(
            &beside[starts[own], 0], min(starts[own + 1] - starts[own], <int64_t> MOST), &shapes[0], &prior[0],
            &p_before[0, 0], &p_after[0, 0], iterations, &p_class[own, 0],
        )
    return p_class.base


def retag(
    int32_t[::1] stream, const uint8_t[::1] is_split, const int32_t[::1] shapes, const float[:, ::1] p_class,
    const float[:, ::1] p_before, const float[:, ::1] p_after, const int32_t[:, ::1] tagged, int64_t n_new,
):
    """Replace each split type between the ends of `stream` by tagged[type, its likeliest class].

    Returns the counts of the new types, which are numbered after the others.
    """
    cdef int64_t[::1] counts = np.zeros(n_new + 1, np.int64)
    cdef int32_t[::1] places = np.empty(len(stream), np.int32), types = np.empty(len(stream), np.int32)
    cdef int64_t i, at, z, best, n = 0
    cdef int32_t own, before, after
    cdef float joint, most
    with nogil:
        for at in range(1, stream.shape[0] - 1):
            places[n] = at
            n += is_split[stream[at]]
        for i in range(n):
            at, most, best = places[i], -1, 0
            own, before, after = stream[at], shapes[stream[at - 1]], shapes[stream[at + 1]]
            for z in range(CLASSES):
                joint = p_class[own, z] * p_before[before, z] * p_after[after, z]
                best += (z - best) * (joint > most)
                most = max(joint, most)
            types[i] = tagged[own, best]
        for i in range(n):
            stream[places[i]] = types[i]
            counts[max(types[i] - shapes.shape[0] + 1, 0)] += 1
    return counts.base[1:]
