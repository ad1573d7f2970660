"""Linear algebra for the start of a fit.

BLAS would leave threads spinning against OpenMP's, and need not round alike at every thread count.
Dense arrays have rows of whole vectors.
"""

from cython.parallel cimport prange
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t

from plsi._simd cimport *

VECTOR = WIDTH

cdef enum:
    AHEAD = 6  # non-zeros that are prefetched
    TILE = 32  # rows that are transposed together


cdef inline void gather(
    const int32_t *indices, const float *data, int64_t n, const float *dense, Py_ssize_t width, float *out,
    int vectors
) noexcept nogil:
    cdef vec sums[8]
    cdef const float *row
    cdef int64_t p
    cdef int i
    for i in range(vectors):
        sums[i] = vset(0)
    for p in range(n):
        row = dense + indices[min(p + AHEAD, n - 1)] * width
        for i in range(0, vectors * WIDTH, 16):
            prefetch(row + i)
        row = dense + indices[p] * width
        for i in range(vectors):
            sums[i] = vfma(vset(data[p]), vload(row + i * WIDTH), sums[i])
    for i in range(vectors):
        vstore(out + i * WIDTH, sums[i])


def multiply(matrix, const float[:, ::1] dense, float[:, ::1] out, int n_threads):
    """out = matrix @ dense"""
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    cdef Py_ssize_t width = dense.shape[1], row, j
    cdef int64_t p, n
    for row in prange(out.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=32):
        p = indptr[row]
        n = indptr[row + 1] - p
        j = 0
        while j + 8 * WIDTH <= width:
            gather(&indices[p], &data[p], n, &dense[0, j], width, &out[row, j], 8)
            j = j + 8 * WIDTH
        if (width - j) & 4 * WIDTH:
            gather(&indices[p], &data[p], n, &dense[0, j], width, &out[row, j], 4)
            j = j + 4 * WIDTH
        if (width - j) & 2 * WIDTH:
            gather(&indices[p], &data[p], n, &dense[0, j], width, &out[row, j], 2)
            j = j + 2 * WIDTH
        if j < width:
            gather(&indices[p], &data[p], n, &dense[0, j], width, &out[row, j], 1)


def inner_products(const float[:, ::1] a, const float[:, ::1] b, float[:, ::1] out, int n_threads):
    """out = a @ b.T, two rows of a by four of b at a time. `b` has a multiple of four rows."""
    cdef Py_ssize_t pair
    for pair in prange((a.shape[0] + 1) // 2, nogil=True, num_threads=n_threads):
        two_rows(a, b, out, 2 * pair, min(2 * pair + 1, a.shape[0] - 1))


cdef void two_rows(
    const float[:, ::1] a, const float[:, ::1] b, float[:, ::1] out, Py_ssize_t one, Py_ssize_t other
) noexcept nogil:
    cdef vec d[4]
    cdef vec e[4]
    cdef vec x, y, z
    cdef Py_ssize_t row, i, j
    for row in range(0, b.shape[0], 4):
        for i in range(4):
            d[i] = e[i] = vset(0)
        for j in range(a.shape[1] // WIDTH):
            x, y = vload_once(&a[one, j * WIDTH]), vload_once(&a[other, j * WIDTH])
            for i in range(4):
                z = vload_once(&b[row + i, j * WIDTH])
                d[i], e[i] = vfma(x, z, d[i]), vfma(y, z, e[i])
        vsum4(&out[one, row], d[0], d[1], d[2], d[3])
        vsum4(&out[other, row], e[0], e[1], e[2], e[3])


def eliminate(double[:, ::1] gram, const double[::1] weights, int64_t[::1] order):
    """Gram-Schmidt on vectors that are given by their inner products, the first columns of `gram`.

    Each step takes the vector with the most weighted square length left, notes it in `order`, scales it to
    length 1 and removes it from the others. Further columns undergo the same row operations.
    """
    cdef Py_ssize_t n = gram.shape[0], step, pivot, i, j
    cdef double factor
    cdef char[::1] taken = bytearray(n)
    for step in range(order.shape[0]):
        pivot = -1
        for i in range(n):
            if not taken[i] and (pivot < 0 or weights[i] * gram[i, i] > weights[pivot] * gram[pivot, pivot]):
                pivot = i
        order[step], taken[pivot] = pivot, True
        factor = 1 / sqrt(gram[pivot, pivot]) if gram[pivot, pivot] > 0 else 0
        for j in range(gram.shape[1]):
            gram[pivot, j] *= factor
        for i in range(n):
            if not taken[i]:
                factor = gram[pivot, i]
                for j in range(gram.shape[1]):
                    gram[i, j] -= factor * gram[pivot, j]


def transpose(
    const float[:, ::1] a, const float[::1] row_scale, const float[::1] column_scale, float[:, ::1] out, int n_threads
):
    """out = (row_scale[:, None] * a * column_scale).T"""
    cdef Py_ssize_t tile, i, j
    for tile in prange((a.shape[0] + TILE - 1) // TILE, nogil=True, num_threads=n_threads):
        for j in range(a.shape[1]):
            for i in range(tile * TILE, min(tile * TILE + TILE, a.shape[0])):
                out[j, i] = a[i, j] * column_scale[j] * row_scale[i]
