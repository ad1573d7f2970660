"""The steps that fit unit vectors to lists of neighbours, and their decimal digits.

Vectors are padded with zeros to whole SIMD vectors, and lists with -1. Callers check shapes and indices.
Each row has one owner, so the thread count never changes a bit.
"""

import numpy as np

from cython.parallel cimport prange, threadid
from libc.math cimport fabs, lrint, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from plsi._simd cimport *


cdef inline float dot(const float *a, const float *b, Py_ssize_t width) noexcept nogil:
    cdef vec total = vset(0)
    cdef Py_ssize_t j
    for j in range(width // WIDTH):
        total = vfma(vload(a + j * WIDTH), vload(b + j * WIDTH), total)
    return vsum(total)


cdef inline void add(float *out, float factor, const float *a, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(width // WIDTH):
        vstore(out + j * WIDTH, vfma(vset(factor), vload(a + j * WIDTH), vload(out + j * WIDTH)))


cdef inline void insert(int32_t *ids, float *cosines, Py_ssize_t n, int32_t word, float cosine) noexcept nogil:
    """Into a list of `n`, nearest first, whose last entry drops out."""
    if cosine <= cosines[n - 1]:
        return
    while n > 1 and cosines[n - 2] < cosine:
        ids[n - 1], cosines[n - 1] = ids[n - 2], cosines[n - 2]
        n -= 1
    ids[n - 1], cosines[n - 1] = word, cosine


def compare(
    const float[:, ::1] vectors, const int32_t[:, ::1] wanted, const int32_t[:, ::1] known,
    const int32_t[:, ::1] onward, int32_t[:, ::1] ids, float[:, ::1] cosines, int n_threads,
):
    """Write each word's `wanted` ones with their cosines, and after them the nearest others that are found.

    They are looked for in its row of `known`, and in the `onward` rows of the words in its own `onward` row.
    The `cosines` come filled with the least that counts, and the `ids` with -1.
    """
    cdef Py_ssize_t row, i, top = wanted.shape[1], width = vectors.shape[1]
    cdef Py_ssize_t n_known = known.shape[1], fan = onward.shape[1]
    cdef int32_t word
    cdef int32_t *met_by
    cdef int32_t[:, ::1] marks = np.full((n_threads, len(vectors) + 16), -1, np.int32)
    for row in prange(vectors.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=64):
        met_by = &marks[threadid(), 0]
        met_by[row] = row
        for i in range(top):
            word = wanted[row, i]
            if word >= 0:
                met_by[word] = row
                ids[row, i], cosines[row, i] = word, dot(&vectors[row, 0], &vectors[word, 0], width)
        for i in range(n_known + fan * fan):
            word = known[row, i] if i < n_known else onward[row, (i - n_known) // fan]
            if i >= n_known and word >= 0:
                word = onward[word, (i - n_known) % fan]
            if word >= 0 and met_by[word] != row:
                met_by[word] = row
                insert(
                    &ids[row, top], &cosines[row, top], ids.shape[1] - top,
                    word, dot(&vectors[row, 0], &vectors[word, 0], width),
                )


def move(const float[:, ::1] vectors, pulls, pulled, float rate, float[:, ::1] out, int n_threads):
    """Step along the sphere by (pulls + pulled) @ vectors, where both are `Csr`.

    A word that is pulled many ways takes a shorter step, or it would overshoot.
    """
    cdef const int64_t[::1] starts = pulls.indptr, other_starts = pulled.indptr
    cdef const int32_t[::1] words = pulls.indices, other_words = pulled.indices
    cdef const float[::1] forces = pulls.data, other_forces = pulled.data
    cdef Py_ssize_t row, p, width = vectors.shape[1]
    cdef float step, length
    cdef float *moved
    for row in prange(vectors.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=64):
        moved = &out[row, 0]
        step = rate / sqrt(1 + starts[row + 1] - starts[row] + other_starts[row + 1] - other_starts[row])
        memset(moved, 0, width * sizeof(float))
        for p in range(starts[row], starts[row + 1]):
            add(moved, step * forces[p], &vectors[words[p], 0], width)
        for p in range(other_starts[row], other_starts[row + 1]):
            add(moved, step * other_forces[p], &vectors[other_words[p], 0], width)
        add(moved, 1 - dot(moved, &vectors[row, 0], width), &vectors[row, 0], width)
        length = sqrt(dot(moved, moved, width))
        if length > 0:
            add(moved, 1 / length - 1, moved, width)


def decimals(const float[::1] vector):
    """Numbers from -1 to 1 as " 0.123456 -0.000789". Python's formatting takes twenty times as long."""
    cdef bytearray text = bytearray(10 * len(vector))
    cdef char *out = text
    cdef Py_ssize_t i, place, n = 0
    cdef unsigned millionths
    for i in range(vector.shape[0]):
        millionths = lrint(min(fabs(vector[i]), 1) * 1e6)
        out[n], out[n + 1] = c" ", c"-"
        n += 1 + ((vector[i] < 0) & (millionths > 0))
        for place in range(6):
            out[n + 7 - place] = c"0" + millionths % 10
            millionths //= 10
        out[n], out[n + 1] = c"0" + millionths, c"."
        n += 8
    return out[:n].decode("ascii")
