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

cdef enum:
    LINE = 16  # floats in a cache line
    MAX_BATCH = 64
    RUN = 4096  # non-zeros summed in one float32 accumulator

cdef struct Walk:
    const int64_t *indptr
    const int32_t *indices
    const float *data
    int64_t nnz
    const float *other
    const float *scale
    Py_ssize_t width
    int batch  # non-zeros taken together: as many as stay in the first-level cache between their two uses
    int ahead  # how many non-zeros ahead the other side's vectors are prefetched
    bint scoring  # whether the objective is wanted

cdef struct Step:  # see plsi.model.backend.Step
    float beta
    float floor
    float momentum
    float push

cdef float LIMIT = 2  # bits: the largest velocity
cdef float LANE[MAX_BATCH]
LANE[:] = list(range(MAX_BATCH))


cdef Walk walk_over(matrix, const float[:, ::1] other, const float[::1] scale, bint scoring):
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    cdef Py_ssize_t width = other.shape[1]
    cdef int batch = 64 if width <= 64 else 32 if width <= 128 else 16 if width <= 384 else 4
    return Walk(
        &indptr[0], &indices[0], &data[0], data.shape[0], &other[0, 0], &scale[0], width, batch, batch, scoring
    )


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


cdef inline void dots(
    const float *own, const float **b, const float **soon, Py_ssize_t width, float *out
) noexcept nogil:
    """out[i] = own . b[i] for four vectors, while two later ones are fetched."""
    cdef vec a, d0 = vset(0), d1 = vset(0), d2 = vset(0), d3 = vset(0)
    cdef const float *b0 = b[0]
    cdef const float *b1 = b[1]
    cdef const float *b2 = b[2]
    cdef const float *b3 = b[3]
    cdef const float *n0 = soon[0]
    cdef const float *n1 = soon[1]
    cdef Py_ssize_t line = 0, lane, j
    while line < width:
        prefetch(n0 + line)
        prefetch(n1 + line)
        for lane in range(LINE // WIDTH):
            j = line + lane * WIDTH
            a = vload(own + j)
            d0 = vfma(a, vload(b0 + j), d0)
            d1 = vfma(a, vload(b1 + j), d1)
            d2 = vfma(a, vload(b2 + j), d2)
            d3 = vfma(a, vload(b3 + j), d3)
        line += LINE
    vsum4(out, d0, d1, d2, d3)


cdef inline void add_scaled(
    float *sums, const float **b, const float **soon, Py_ssize_t width, const float *ratio
) noexcept nogil:
    """sums += ratio[i] b[i] for four vectors, while two later ones are fetched."""
    cdef vec r0 = vset(ratio[0]), r1 = vset(ratio[1]), r2 = vset(ratio[2]), r3 = vset(ratio[3]), x
    cdef const float *b0 = b[0]
    cdef const float *b1 = b[1]
    cdef const float *b2 = b[2]
    cdef const float *b3 = b[3]
    cdef const float *n0 = soon[0]
    cdef const float *n1 = soon[1]
    cdef Py_ssize_t line = 0, lane, j
    while line < width:
        prefetch(n0 + line)
        prefetch(n1 + line)
        for lane in range(LINE // WIDTH):
            j = line + lane * WIDTH
            x = vfma(r0, vload(b0 + j), vload(sums + j))
            x = vfma(r1, vload(b1 + j), x)
            x = vfma(r2, vload(b2 + j), x)
            vstore(sums + j, vfma(r3, vload(b3 + j), x))
        line += LINE


cdef inline double gather(
    const Walk *s, int64_t p, int64_t end, const float *own, float unit, float *sums, Py_ssize_t width
) noexcept nogil:
    """Add weight / (own . b) times b to sums for non-zeros p to end. Returns sum weight log2(own . b)."""
    cdef const float *b[MAX_BATCH]
    cdef const float *soon[MAX_BATCH]
    cdef float padded[MAX_BATCH]
    cdef float dot[MAX_BATCH]
    cdef float ratio[MAX_BATCH]
    cdef const float *weight
    cdef const int32_t *now
    cdef const int32_t *later
    cdef vec w, d, logs
    cdef double total = 0
    cdef Py_ssize_t i, n, quads, vectors
    while p < end:
        n = min(end - p, s.batch)
        quads = (n + 3) >> 2
        vectors = (n + WIDTH - 1) // WIDTH
        now = s.indices + p
        later = now + s.ahead
        weight = s.data + p
        if p + s.ahead + MAX_BATCH <= s.nnz:
            # Reading on into the next item's non-zeros spares a special case: they get weight 0 below.
            for i in range(4 * quads):
                b[i] = s.other + now[i] * width
                soon[i] = s.other + later[i] * width
        else:
            for i in range(MAX_BATCH):
                b[i] = soon[i] = s.other + now[min(i, n - 1)] * width
                padded[i] = weight[min(i, n - 1)]
            weight = padded
        for i in range(quads):
            dots(own, b + 4 * i, soon + 2 * i, width, dot + 4 * i)
        logs = vset(0)
        for i in range(max(vectors, 4 * quads // WIDTH)):
            w = vwhere_less(vload(LANE + i * WIDTH), vset(n), vmul(vload(weight + i * WIDTH), vset(unit)), vset(0))
            d = vwhere_less(vload(LANE + i * WIDTH), vset(n), vload(dot + i * WIDTH), vset(1))
            vstore(ratio + i * WIDTH, vdiv(w, d))
            if s.scoring:
                logs = vfma(w, vlog2(d), logs)
        for i in range(quads):
            add_scaled(sums, b + 4 * i, soon + 2 * (quads + i), width, ratio + 4 * i)
        total += vsum(logs)
        p += n
    return total


cdef double e_step(const Walk *s, Py_ssize_t item, const float *own, float unit, float *work) noexcept nogil:
    """Leave in work[:width] one item's expected counts times `unit`. Returns its objective times `unit`.

    `work` is three vectors long, and the third is zero between calls.
    """
    cdef Py_ssize_t width = s.width, i, j
    cdef float *scaled = work + width
    cdef float *sums = work + 2 * width
    cdef int64_t p = s.indptr[item], end = s.indptr[item + 1]
    cdef double objective = 0
    for i in range(width // WIDTH):
        j = i * WIDTH
        vstore(scaled + j, vmul(vload(own + j), vload(s.scale + j)))
        vstore(work + j, vset(0))
    while p < end:
        if width == LINE:  # a constant width removes the inner loops
            objective += gather(s, p, min(end, p + RUN), scaled, unit, sums, LINE)
        else:
            objective += gather(s, p, min(end, p + RUN), scaled, unit, sums, width)
        for i in range(width // WIDTH):
            j = i * WIDTH
            vstore(work + j, vfma(vload(scaled + j), vload(sums + j), vload(work + j)))
            vstore(sums + j, vset(0))
        p += RUN
    return objective * M_LN2


cdef inline vec power(vec log_p, float exponent, float floor) noexcept nogil:
    return vexp2(vmul(vset(exponent), vmax(log_p, vset(floor))))


cdef float m_step(
    Step step, Py_ssize_t width, float *work, const float *own, float *velocity, float *out
) noexcept nogil:
    """Turn one item's expected counts in work[:width], which sum to 1, into its next tempered vector.

    Leaves the untempered vector in work[:width], and returns its sum. With a velocity, the log-probabilities
    move on past the EM update by Nesterov's rule: v = (update - now) + momentum v, next = update + push v.
    """
    cdef float *logs = work + width
    cdef vec x, v, total = vset(0), floor = vset(step.floor)
    cdef Py_ssize_t i, j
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
        vstore(logs + j, vmax(vfma(vset(step.push), v, x), floor))
    for i in range(width // WIDTH):
        x = vexp2(vload(logs + i * WIDTH))
        vstore(work + i * WIDTH, x)
        total = vadd(total, x)
    norm = vsum(total)
    v = vset(log2f(norm))
    for i in range(width // WIDTH):
        vstore(out + i * WIDTH, power(vsub(vload(logs + i * WIDTH), v), step.beta, step.floor))
    return norm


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
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """One E step and M step for the items in `bounds`, from `own` into `out`.

    Each chunk's row of `sums` gets the new class totals, then the objective at `own` if `scoring`.
    Without a `step`, `out` gets the expected counts over `totals`; without a `matrix`, it is read as such.
    """
    cdef bint expects = matrix is not None, maximises = step is not None
    cdef Walk s
    cdef Step move
    if expects:
        s = walk_over(matrix, other, scale, scoring)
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
            if expects:
                mass[width] += totals[item] * e_step(&s, item, &own[item, 0], 1 / totals[item], work)
            else:
                memcpy(work, &out[item, 0], size)
            if not maximises:
                memcpy(&out[item, 0], work, size)
                continue
            share = totals[item] / m_step(
                move, width, work, &own[item, 0], &velocity[item, 0] if moving else NULL, &out[item, 0]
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
    """Iterate each item of `own` to its own optimum against a fixed other side, whatever the other items do."""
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
                objective = e_step(&s, item, trial, 1 / totals[item], work)
                quiet = quiet + 1 if objective < best + tol else 0
                if objective >= best or age == 1:  # a plain step cannot be worse, but for rounding
                    best = objective
                    memcpy(&own[item, 0], trial, size)
                    m_step(move if age else plain, width, work, trial, velocity, trial)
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
    float floor,
    const double[::1] totals,
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """Turn weights raised to `old_beta` into distributions raised to `beta`; `sums` gets the class totals."""
    cdef Py_ssize_t width = factor.shape[1], chunk, item, i, j
    cdef float *row
    cdef float norm
    cdef vec total
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        memset(&sums[chunk, 0], 0, (width + 1) * sizeof(double))
        for item in range(bounds[chunk], bounds[chunk + 1]):
            row = &factor[item, 0]
            if old_beta != 1:
                for i in range(width // WIDTH):
                    vstore(row + i * WIDTH, power(vlog2(vload(row + i * WIDTH)), 1 / old_beta, -100 * old_beta))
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
                    vstore(row + i * WIDTH, vmax(vload(row + i * WIDTH), vexp2(vset(floor))))
                else:
                    vstore(row + i * WIDTH, power(vlog2(vload(row + i * WIDTH)), beta, floor))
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
