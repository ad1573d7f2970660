"""Tempered EM over CSR, one side at a time.

The posterior is q(z|d,w) ~ [P(z|d) P(z|w) / P(z)]^beta, which is symmetric in d and w. So rows and columns
are both *items*: each holds its distribution over classes raised to beta, and one sweep serves either side.
An item's expected counts need only its own non-zeros and the other side's vectors, so each item has one
owner, nothing is kept per non-zero, and the result does not depend on the thread count.

Factors are (items, width) with width a multiple of 16. `scale` is P(z)^-beta, and 0 in the padding.
Work comes in chunks, items bounds[c] to bounds[c + 1], each with its own float64 sums.
"""

cimport cython
from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, M_LN2, log, log2f
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from plsi._random cimport mix
from plsi._simd cimport *

import numpy as np

include "plsi/_e_step.pxi"

cdef struct Step:  # see plsi.model.backend.Step
    float beta
    float floor
    float momentum
    float push

cdef float FLOOR = -60  # as plsi.model.backend.FLOOR
cdef float LIMIT = 2  # bits: the largest velocity


cdef class Scratch:
    """A few aligned vectors for each thread."""

    cdef object array
    cdef float *start
    cdef Py_ssize_t stride

    def __init__(self, int n_threads, Py_ssize_t floats):
        self.stride = floats + 1024  # a page apart, or one core's prefetcher steals the next one's lines
        self.array = np.zeros(n_threads * self.stride + LINE, np.float32)
        self.start = <float *>((<size_t>self.array.ctypes.data + 63) & ~<size_t>63)

    @cython.final
    cdef float *of(self, int thread) noexcept nogil:
        return self.start + thread * self.stride


cdef inline vec power(vec log_p, float exponent, float floor) noexcept nogil:
    return vexp2(vmul(vset(exponent), vmax(log_p, vset(floor))))


cdef float m_step(
    const Walk *s, Step step, float *work, const float *own, float *velocity, float *out
) noexcept nogil:
    """Turn one item's expected counts in work[:width], which sum to 1, into its next tempered vector.

    Leaves the untempered vector in work[:width], and returns its sum. With a velocity, the log-probabilities
    move on past the EM update by Nesterov's rule: v = (update - now) + momentum v, next = update + push v.
    """
    cdef Py_ssize_t width = s.width, i, j
    cdef float *logs = work + width
    cdef vec x, v, total = vset(0), floor = vset(step.floor)
    cdef float norm
    if velocity == NULL:
        for i in range(width // WIDTH):
            vstore(out + i * WIDTH, power(vlog2(vload(work + i * WIDTH)), step.beta, step.floor))
        return 1
    for i in range(width // WIDTH):
        j = i * WIDTH
        x = vmax(vlog2(vload(work + j)), floor)
        v = vfma(vlog2(vload(own + j)), vset(-1 / step.beta), x)
        v = vmax(vset(-LIMIT), vmin(vset(LIMIT), vfma(vset(step.momentum), vload(velocity + j), v)))
        vstore(velocity + j, v)
        x = vmax(vfma(vset(step.push), v, x), floor)
        vstore(logs + j, vwhere_less(vset(0), vload(s.scale + j), x, vset(FLOOR)))
    for i in range(width // WIDTH):
        x = vexp2(vload(logs + i * WIDTH))
        vstore(work + i * WIDTH, x)
        total = vadd(total, x)
    norm = vsum(total)
    v = vset(log2f(norm))
    for i in range(width // WIDTH):
        vstore(out + i * WIDTH, power(vsub(vload(logs + i * WIDTH), v), step.beta, FLOOR))
    return norm


def sweep_long(
    matrix,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] totals,
    float[:, ::1] out,
    bint scoring,
    const int64_t[:, ::1] segments,
    const int64_t[::1] bounds,
    double[::1] objectives,
    int n_threads,
):
    """The E step of long items into `out` and `objectives`, in the order of `segments`: (item, start, end).

    Each item's segments lie in one chunk, in rising order.
    """
    cdef Walk s = walk_over(matrix, other, scale, scoring)
    cdef Py_ssize_t width = s.width, chunk, at, following, item
    cdef Scratch scratch = Scratch(n_threads, 2 * width)
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        for at in range(bounds[chunk], bounds[chunk + 1]):
            item = segments[at, 0]
            if segments[at, 1] == s.indptr[item]:
                memset(&out[item, 0], 0, width * sizeof(float))
                objectives[item] = 0
            following = min(at + 2, bounds[chunk + 1] - 1)
            fetch(<const float *>s.indices + segments[following, 1], BATCH + LINE)
            fetch(s.data + segments[following, 1], BATCH + LINE)
            following = min(at + 1, following)
            fetch(&own[segments[following, 0], 0], width)
            claim(&out[item, 0], width)
            objectives[item] += e_step(
                &s, segments[at, 1], segments[at, 2], segments[following, 1], &own[item, 0], totals[item],
                &out[item, 0], scratch.of(threadid()),
            )
        restore_denormals(state)


def sweep(
    matrix,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] totals,
    float[:, ::1] out,
    float[:, ::1] velocity,
    step,
    bint scoring,
    int64_t long_from,
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """One E step and M step for the items in `bounds`, from `own` into `out`.

    Each chunk's row of `sums` gets the new class totals, then the objective at `own` if `scoring`.
    Items with `long_from` non-zeros or more have their expected counts, over their totals, in `out` already.
    Without a `step`, the others get theirs, and there is no M step.
    """
    cdef Walk s = walk_over(matrix, other, scale, scoring)
    cdef bint maximises = step is not None
    cdef Step move
    if maximises:
        move = step._asdict()
    cdef Py_ssize_t width = own.shape[1], size = width * sizeof(float), chunk, item, j
    cdef Scratch scratch = Scratch(n_threads, 5 * width + LINE)
    cdef bint moving = velocity is not None
    cdef float *work
    cdef double *mass
    cdef double share
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        mass = <double *>(work + 3 * width)
        memset(mass, 0, (width + 1) * sizeof(double))
        for item in range(bounds[chunk], bounds[chunk + 1]):
            if totals[item] == 0:
                memcpy(&out[item, 0], &own[item, 0], size)
                continue
            fetch(&own[item, 0] + width, width)
            claim(&out[item, 0] + 2 * width, width)
            if moving:
                claim(&velocity[item, 0], width)
            if s.indptr[item + 1] - s.indptr[item] < long_from:
                mass[width] += whole_e_step(&s, item, &own[item, 0], totals[item], work)
            else:
                memcpy(work, &out[item, 0], size)
            if not maximises:
                memcpy(&out[item, 0], work, size)
                continue
            share = totals[item] / m_step(
                &s, move, work, &own[item, 0], &velocity[item, 0] if moving else NULL, &out[item, 0]
            )
            for j in range(width):
                mass[j] += share * work[j]
        memcpy(&sums[chunk, 0], mass, (width + 1) * sizeof(double))
        restore_denormals(state)


def fold_in(
    matrix,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] totals,
    float[:, ::1] own,
    step,
    int max_iter,
    double tol,
    const int64_t[::1] bounds,
    int n_threads,
):
    """Iterate each item of `own`, by itself, to its optimum against a fixed other side."""
    cdef Walk s = walk_over(matrix, other, scale, True)
    cdef Step move = step._asdict()
    cdef Step plain = Step(move.beta, move.floor, 0, 0)
    cdef Py_ssize_t width = s.width, size = width * sizeof(float), chunk, item
    cdef Scratch scratch = Scratch(n_threads, 5 * width)
    cdef float *work
    cdef float *velocity
    cdef float *trial
    cdef double best, objective
    cdef int iteration, age, quiet
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        velocity = work + 3 * width
        trial = work + 4 * width
        for item in range(bounds[chunk], bounds[chunk + 1]):
            if totals[item] == 0:
                continue
            memcpy(trial, &own[item, 0], size)
            best = -INFINITY
            age = 0
            quiet = 0
            for iteration in range(max_iter):
                objective = whole_e_step(&s, item, trial, totals[item], work) / totals[item]
                quiet = quiet + 1 if objective < best + tol else 0
                if objective >= best or age == 1:  # a plain step cannot be worse, but for rounding
                    best = objective
                    memcpy(&own[item, 0], trial, size)
                    m_step(&s, move if age else plain, work, trial, velocity, trial)
                    age = age + 1
                else:
                    memcpy(trial, &own[item, 0], size)
                    best = -INFINITY
                    age = 0
                if quiet == 3:
                    break
        restore_denormals(state)


def log_likelihood(
    matrix,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] weights,
    float exponent,
    double floor,
    const int64_t[::1] bounds,
    double[::1] sums,
    int n_threads,
):
    """Per chunk, the sum of count log max(floor, weights[w] sum_z scale own^exponent other^exponent)."""
    cdef Walk s = walk_over(matrix, other, scale, True)
    cdef Py_ssize_t width = s.width, chunk, item, i, j
    cdef const float *b
    cdef int64_t p
    cdef vec x, dot
    cdef double total
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        total = 0
        for item in range(bounds[chunk], bounds[chunk + 1]):
            for p in range(s.indptr[item], s.indptr[item + 1]):
                b = s.other + s.indices[p] * width
                dot = vset(0)
                for i in range(width // WIDTH):
                    j = i * WIDTH
                    prefetch(s.other + s.indices[min(p + 4, s.nnz - 1)] * width + j)
                    x = vmul(vload(&own[item, j]), vload(b + j))
                    if exponent != 1:
                        x = power(vlog2(x), exponent, -124 / max(exponent, 1))
                    dot = vfma(x, vload(s.scale + j), dot)
                total = total + s.data[p] * log(max(floor, weights[s.indices[p]] * vsum(dot)))
        sums[chunk] = total
        restore_denormals(state)


def temper(
    float[:, ::1] factor,
    Py_ssize_t k,
    float old_beta,
    float beta,
    const double[::1] totals,
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """Turn weights raised to `old_beta` into distributions raised to `beta`; `sums` gets class totals."""
    cdef Py_ssize_t width = factor.shape[1], chunk, item, i, j
    cdef float *row
    cdef float norm
    cdef vec logs, total
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        memset(&sums[chunk, 0], 0, (width + 1) * sizeof(double))
        for item in range(bounds[chunk], bounds[chunk + 1]):
            row = &factor[item, 0]
            if old_beta != 1:
                for i in range(width // WIDTH):
                    logs = vlog2(vload(row + i * WIDTH))
                    vstore(row + i * WIDTH, power(logs, 1 / old_beta, -100 * old_beta))
            memset(row + k, 0, (width - k) * sizeof(float))
            total = vset(0)
            for i in range(width // WIDTH):
                total = vadd(total, vload(row + i * WIDTH))
            norm = 1 / vsum(total)
            for j in range(width):
                row[j] *= norm
                sums[chunk, j] += totals[item] * row[j]
            for i in range(width // WIDTH):
                if beta == 1:
                    vstore(row + i * WIDTH, vmax(vload(row + i * WIDTH), vexp2(vset(FLOOR))))
                else:
                    vstore(row + i * WIDTH, power(vlog2(vload(row + i * WIDTH)), beta, FLOOR))
        restore_denormals(state)


def randomise(float[:, ::1] factor, uint64_t key, int64_t first, const int64_t[::1] bounds, int n_threads):
    """Fill with weights in (0, 1) that depend on the key, the class and first + item alone."""
    cdef Py_ssize_t lo = bounds[0], hi = bounds[bounds.shape[0] - 1], item, j
    cdef uint64_t stream, bits
    for item in prange(lo, hi, nogil=True, num_threads=n_threads):
        stream = mix(key, first + item)
        for j in range(factor.shape[1] // 2):
            bits = mix(stream, j)
            factor[item, 2 * j] = (<int32_t>(bits >> 41) + <float>0.5) / <float>8388608
            factor[item, 2 * j + 1] = (<int32_t>(bits & 8388607) + <float>0.5) / <float>8388608
