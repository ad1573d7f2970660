"""Spreading activation: a(t+1) = M a(t) + E(t), with M = alpha I + K and K in CSR form.

A text is an array of nodes, and feeding node i adds energy[i]. Callers check shapes and indices. Each
output has one owner, so the thread count never changes a bit.
"""

from cython.parallel cimport parallel, prange, threadid
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from plsi._simd cimport *

from plsi.runtime.memory import aligned_zeros, padded

cdef enum:
    BAND = 16  # rows that one thread takes: a cache line of results


cdef struct Links:
    Py_ssize_t n, stride
    const int64_t *indptr
    const int32_t *indices
    const float *data
    const float *dense  # the same rows in full, `stride` apart, or NULL
    const float *energy
    float alpha


cdef inline float gather_row(const Links *k, Py_ssize_t row, const float *a) noexcept nogil:
    cdef int64_t p = k.indptr[row], end = k.indptr[row + 1]
    cdef float s0 = 0, s1 = 0, s2 = 0, s3 = 0
    while p + 4 <= end:
        s0 += k.data[p] * a[k.indices[p]]
        s1 += k.data[p + 1] * a[k.indices[p + 1]]
        s2 += k.data[p + 2] * a[k.indices[p + 2]]
        s3 += k.data[p + 3] * a[k.indices[p + 3]]
        p += 4
    while p < end:
        s0 += k.data[p] * a[k.indices[p]]
        p += 1
    return (s0 + s1) + (s2 + s3)


cdef inline void stream_rows(const float *rows, Py_ssize_t stride, const float *a, float *out) noexcept nogil:
    """Four full rows times a."""
    cdef vec s0 = vset(0), s1 = vset(0), s2 = vset(0), s3 = vset(0), part
    cdef Py_ssize_t j
    for j in range(stride // WIDTH):
        part = vload(a + j * WIDTH)
        s0 = vfma(vload(rows + j * WIDTH), part, s0)
        s1 = vfma(vload(rows + stride + j * WIDTH), part, s1)
        s2 = vfma(vload(rows + 2 * stride + j * WIDTH), part, s2)
        s3 = vfma(vload(rows + 3 * stride + j * WIDTH), part, s3)
    vsum4(out, s0, s1, s2, s3)


cdef void step_band(const Links *k, Py_ssize_t first, const float *a, int32_t fed, float *out) noexcept nogil:
    cdef Py_ssize_t row, end = min(first + BAND, k.n)
    if k.dense:
        for row in range(first, end, 4):
            stream_rows(k.dense + row * k.stride, k.stride, a, out + row)
    else:
        for row in range(first, end):
            out[row] = gather_row(k, row, a)
    for row in range(first, end):
        out[row] += k.alpha * a[row]
    if first <= fed < end:
        out[fed] += k.energy[fed]


cdef void sweep(const Links *k, const float *a, const float *counts, float *out) noexcept nogil:
    """out = M a + energy * counts for WIDTH texts, each array laid out (nodes, WIDTH)."""
    cdef Py_ssize_t row
    cdef int64_t p = 0, end
    cdef vec s0, s1, s2, s3
    for row in range(k.n):
        s0 = vmul(vset(k.alpha), vload(a + row * WIDTH))
        s1 = vmul(vset(k.energy[row]), vload(counts + row * WIDTH))
        s2 = s3 = vset(0)
        end = k.indptr[row + 1]
        while p + 4 <= end:
            s0 = vfma(vset(k.data[p]), vload(a + <int64_t>k.indices[p] * WIDTH), s0)
            s1 = vfma(vset(k.data[p + 1]), vload(a + <int64_t>k.indices[p + 1] * WIDTH), s1)
            s2 = vfma(vset(k.data[p + 2]), vload(a + <int64_t>k.indices[p + 2] * WIDTH), s2)
            s3 = vfma(vset(k.data[p + 3]), vload(a + <int64_t>k.indices[p + 3] * WIDTH), s3)
            p += 4
        while p < end:
            s0 = vfma(vset(k.data[p]), vload(a + <int64_t>k.indices[p] * WIDTH), s0)
            p += 1
        vstore(out + row * WIDTH, vadd(vadd(s0, s1), vadd(s2, s3)))


cdef inline void add_count(int64_t *tallies, float *counts, int64_t at, int change) noexcept nogil:
    tallies[at] += change  # a float would stop counting at 2^24
    counts[at] = tallies[at]


cdef void mean_group(
    const Links *k, const int32_t *nodes, const int64_t *spans, Py_ssize_t n_spans, int64_t depth,
    bint settle, float *scratch, int64_t *tallies, float *out,
) noexcept nogil:
    """The sum of a(t) over steps [s, e) is sum_d M^d W_d, where W_d is the energy of words [s - d, e - d).

    Letting the activation settle afterwards makes that [s - d, e). Horner's rule takes d from `depth` down
    to 0, and W_d slides by a word each time. Its counts are whole numbers, so sliding leaves no residue.
    """
    cdef Py_ssize_t lane, row, size = k.n * WIDTH
    cdef float *a = scratch
    cdef float *ahead = scratch + size
    cdef float *counts = scratch + 2 * size
    cdef int64_t d, p, text, start, end, lag = not settle, longest = 0
    cdef float steps
    cdef uint64_t state = flush_denormals()
    for lane in range(n_spans):
        longest = max(longest, spans[3 * lane + 2] - spans[3 * lane] - 1)
    if not settle:
        depth = min(depth, longest)
    memset(a, 0, size * sizeof(float))
    memset(counts, 0, size * sizeof(float))
    memset(tallies, 0, size * sizeof(int64_t))
    for d in range(depth, -1, -1):
        for lane in range(n_spans):
            text, start, end = spans[3 * lane], spans[3 * lane + 1] - d, spans[3 * lane + 2] - lag * d
            if d == depth:
                for p in range(max(text, start), end):
                    add_count(tallies, counts, <int64_t>nodes[p] * WIDTH + lane, 1)
                continue
            if lag and end > text:
                add_count(tallies, counts, <int64_t>nodes[end - 1] * WIDTH + lane, 1)
            if start > text:
                add_count(tallies, counts, <int64_t>nodes[start - 1] * WIDTH + lane, -1)
        sweep(k, a, counts, ahead)
        a, ahead = ahead, a
    for lane in range(n_spans):
        steps = max(1, spans[3 * lane + 2] - spans[3 * lane + 1])
        for row in range(k.n):
            out[lane * k.n + row] = a[row * WIDTH + lane] / steps
    restore_denormals(state)


cdef class Update:
    """The update rule. `dense`, if given, holds the links again in full, both sides padded with zeros."""

    cdef Links k
    cdef object owners

    def __init__(
        self, const int64_t[::1] indptr, const int32_t[::1] indices, const float[::1] data,
        const float[:, ::1] dense, const float[::1] energy, float alpha,
    ):
        cdef Py_ssize_t n = energy.shape[0]
        self.owners = indptr, indices, data, dense, energy
        self.k = Links(n, padded(n), &indptr[0], &indices[0], &data[0], NULL, &energy[0], alpha)
        if dense is not None:
            self.k.dense = &dense[0, 0]

    def steps(self, const int32_t[::1] nodes, float[:, ::1] states, int n_threads):
        """From states[0], write the state after each of `nodes` into the next padded row. -1 feeds nothing."""
        cdef Py_ssize_t t = 0, band, n_bands = self.k.stride // BAND
        cdef uint64_t state = 0
        with nogil, parallel(num_threads=n_threads):
            state = flush_denormals()
            for t in range(nodes.shape[0]):
                # Static shares keep each thread's rows in its own cache from step to step.
                for band in prange(n_bands, schedule="static", chunksize=1):
                    step_band(&self.k, band * BAND, &states[t, 0], nodes[t], &states[t + 1, 0])
            restore_denormals(state)

    def means(
        self, const int32_t[::1] nodes, const int64_t[:, ::1] spans, int64_t depth, bint settle,
        float[:, ::1] out, int n_threads,
    ):
        """The context vector of each span: where its text begins, and its own start and end, in `nodes`."""
        cdef Py_ssize_t group, n_spans = spans.shape[0], n_groups = (n_spans + WIDTH - 1) // WIDTH
        n_threads = max(1, min(n_threads, n_groups))
        cdef float[:, ::1] scratch = aligned_zeros(n_threads, 5 * self.k.stride * WIDTH)
        for group in prange(n_groups, nogil=True, num_threads=n_threads, schedule="dynamic"):
            mean_group(
                &self.k, &nodes[0], &spans[group * WIDTH, 0], min(WIDTH, n_spans - group * WIDTH), depth, settle,
                &scratch[threadid(), 0], <int64_t *>&scratch[threadid(), 3 * self.k.stride * WIDTH],
                &out[group * WIDTH, 0],
            )
