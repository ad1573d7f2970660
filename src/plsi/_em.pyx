"""Tempered EM over CSR, one side at a time.

The posterior is q(z|d,w) ~ [P(z|d) P(z|w) / P(z)]^beta, which is symmetric in d and w. So rows and columns
are both *items*: each holds its distribution over classes raised to beta, and one sweep serves either side.
An item's expected counts need only its own non-zeros and the other side's vectors, so each item has one
owner, nothing is kept per non-zero, and the result does not depend on the thread count.

`scale` is P(z)^-beta for the k classes, and 0 for two lines more.
Work comes in chunks, items bounds[c] to bounds[c + 1], each with its own float64 sums.
"""

cimport cython
from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, M_LN2, log2f
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from plsi._random cimport mix
from plsi._simd cimport *

import numpy as np

include "plsi/_factor.pxi"
include "plsi/_e_step.pxi"

cdef struct Step:  # see plsi.model.backend.Step
    float beta
    float floor
    float momentum
    float push
    float sharpness
    float next_beta

cdef float FLOOR = -60  # as plsi.model.backend.FLOOR
cdef float LIMIT = 2  # bits: the largest velocity


cdef inline vec power(vec log_p, float exponent, float floor) noexcept nogil:
    return vexp2(vmul(vset(exponent), vmax(log_p, vset(floor))))


cdef float m_step(
    const Walk *s, Step step, float *work, const float *own, float *velocity, float *out
) noexcept nogil:
    """Turn one item's expected counts in work[:width], which sum to 1, into its next tempered vector.

    Leaves the untempered vector in work[:width], and returns its sum. With a velocity, the log-probabilities
    move on past the EM update by Nesterov's rule: v = (update - now) + momentum v, next = update + push v.
    """
    cdef Py_ssize_t width = s.other.width, i, j
    cdef const float *scale = s.scale
    cdef float *logs = work + width
    cdef vec x, v, total = vset(0), floor = vset(step.floor)
    cdef float norm, beta = step.next_beta or step.beta
    if velocity == NULL:
        for i in range(width // WIDTH):
            vstore(out + i * WIDTH, power(vlog2(vload(work + i * WIDTH)), beta, step.floor))
        return 1
    # Short loops: the processor overlaps many of their rounds, and few of a long one's.
    for i in range(width // WIDTH):
        vstore(work + i * WIDTH, vlog2(vload(work + i * WIDTH)))
        vstore(logs + i * WIDTH, vlog2(vload(own + i * WIDTH)))
    for i in range(width // WIDTH):
        j = i * WIDTH
        x = vmax(vmul(vset(step.sharpness), vload(work + j)), floor)
        v = vfma(vload(logs + j), vset(-1 / step.beta), x)
        v = vmax(vset(-LIMIT), vmin(vset(LIMIT), vfma(vset(step.momentum), vload(velocity + j), v)))
        vstore(velocity + j, v)
        x = vmax(vfma(vset(step.push), v, x), floor)
        vstore(logs + j, vwhere_less(vset(0), vload(scale + j), x, vset(FLOOR)))
    for i in range(width // WIDTH):
        x = vexp2(vload(logs + i * WIDTH))
        vstore(work + i * WIDTH, x)
        total = vadd(total, x)
    norm = vsum(total)
    v = vset(log2f(norm))
    for i in range(width // WIDTH):
        vstore(out + i * WIDTH, power(vsub(vload(logs + i * WIDTH), v), beta, FLOOR))
    return norm


cdef inline void commit(
    const Factor *f, Py_ssize_t item, const float *tempered, float beta, float *p, float *spare
) noexcept nogil:
    """Store p^beta. If that rounds it, `p` follows, so that class totals are those of what is stored."""
    cdef vec ratio
    cdef Py_ssize_t i
    store(f, item, tempered)
    if f.packed:
        load(f, item, spare)
        for i in range(f.width // WIDTH):
            ratio = vdiv(vload(spare + i * WIDTH), vload(tempered + i * WIDTH))
            ratio = vfma(ratio, vset(1 / beta), vset(1 - 1 / beta))
            vstore(p + i * WIDTH, vmul(vload(p + i * WIDTH), ratio))


def sweep_long(
    matrix,
    Py_ssize_t k,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] totals,
    bint scoring,
    float[:, ::1] expected,
    const int64_t[:, ::1] segments,
    const int64_t[::1] bounds,
    double[::1] objectives,
    int n_threads,
):
    """The E step of long items, in the order of `segments`: (item, start, end, its number among the long).

    By that number it fills `expected` and `objectives`. An item's segments lie in one chunk, in rising order.
    """
    cdef Factor now = factor_of(own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), scale, scoring)
    cdef Py_ssize_t width = now.width, chunk, at, following, item, slot
    cdef Scratch scratch = Scratch(n_threads, 3 * width)
    cdef float *work
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        for at in range(bounds[chunk], bounds[chunk + 1]):
            item, slot = segments[at, 0], segments[at, 3]
            if segments[at, 1] == s.indptr[item]:
                memset(&expected[slot, 0], 0, width * sizeof(float))
                objectives[slot] = 0
            following = min(at + 2, bounds[chunk + 1] - 1)
            fetch(<const float *>s.indices + segments[following, 1], BATCH + LINE)
            fetch(s.data + segments[following, 1], BATCH + LINE)
            following = min(at + 1, following)
            fetch(item_of(&now, segments[following, 0]), now.stride)
            claim(&expected[slot, 0], width)
            load(&now, item, work)
            objectives[slot] += e_step(
                &s, segments[at, 1], segments[at, 2], segments[following, 1], work, totals[item],
                &expected[slot, 0], work + width,
            )
        restore_denormals(state)


def sweep(
    matrix,
    Py_ssize_t k,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    const double[::1] totals,
    bint scoring,
    const float[:, ::1] expected,
    int64_t long_from,
    const int64_t[::1] slots,
    float[:, ::1] out,
    float[:, ::1] velocity,
    step,
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """One E step and M step for the items in `bounds`, from `own` into `out`.

    Each chunk's row of `sums` gets the new class totals, then the objective at `own` if `scoring`.
    Items with `long_from` non-zeros or more have their expected counts, over their totals, in `expected`,
    from slots[chunk] on. Without a `step` there is no M step, and `out` gets the expected counts.
    """
    cdef Factor now = factor_of(own, k), new = factor_of(out, k), known = factor_of(expected, k)
    cdef bint moving = velocity is not None, maximises = step is not None
    cdef Factor speed = factor_of(velocity if moving else own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), scale, scoring)
    cdef Step move
    if maximises:
        move = step._asdict()
    cdef Py_ssize_t width = now.width, chunk, item, slot, j
    cdef Scratch scratch = Scratch(n_threads, 7 * width + LINE)
    cdef float *work
    cdef float *values
    cdef float *v
    cdef double *mass
    cdef double share
    cdef bint is_known
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        values, v, mass = work + 3 * width, work + 4 * width, <double *>(work + 5 * width)
        memset(mass, 0, (k + 1) * sizeof(double))
        slot = slots[chunk]
        for item in range(bounds[chunk], bounds[chunk + 1]):
            is_known = s.indptr[item + 1] - s.indptr[item] >= long_from
            slot = slot + is_known
            if totals[item] == 0:
                if maximises:
                    memcpy(item_of(&new, item), item_of(&now, item), now.stride * sizeof(float))
                continue
            fetch(item_of(&now, item + 1), now.stride)
            claim(item_of(&new, item + 2), new.stride)
            claim(item_of(&speed, item + 1), speed.stride * moving)
            load(&now, item, values)
            if is_known:
                memset(work, 0, width * sizeof(float))
                load(&known, slot - 1, work)
            else:
                mass[k] += whole_e_step(&s, item, values, totals[item], work)
            if not maximises:
                store(&new, item, work)
                continue
            if moving:
                load(&speed, item, v)
            share = totals[item] / m_step(&s, move, work, values, v if moving else NULL, values)
            if moving:
                store(&speed, item, v)
            commit(&new, item, values, move.next_beta or move.beta, work, v)
            for j in range(k):
                mass[j] += share * work[j]
        memcpy(&sums[chunk, 0], mass, (k + 1) * sizeof(double))
        restore_denormals(state)


def fold_in(
    matrix,
    Py_ssize_t k,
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
    cdef Factor found = factor_of(own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), scale, True)
    cdef Step move = step._asdict()
    cdef Step plain = Step(move.beta, move.floor, 0, 0, 1, 0)
    cdef Py_ssize_t width = s.other.width, chunk, item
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
            load(&found, item, trial)
            best = -INFINITY
            age = 0
            quiet = 0
            for iteration in range(max_iter):
                objective = whole_e_step(&s, item, trial, totals[item], work) / totals[item]
                quiet = quiet + 1 if objective < best + tol else 0
                if objective >= best or age == 1:  # a plain step cannot be worse, but for rounding
                    best = objective
                    store(&found, item, trial)
                    m_step(&s, move if age else plain, work, trial, velocity, trial)
                    age = age + 1
                else:
                    load(&found, item, trial)
                    best = -INFINITY
                    age = 0
                if quiet == 3:
                    break
        restore_denormals(state)


def predict(
    matrix,
    Py_ssize_t k,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] scale,
    float[::1] out,
    const int64_t[::1] bounds,
    int n_threads,
):
    """For each non-zero, sum_z scale own other. Neither factor is packed."""
    cdef Factor rows = factor_of(own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), scale, True)
    cdef Py_ssize_t chunk, item, i, j
    cdef const float *b
    cdef int64_t p
    cdef vec dot
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        for item in range(bounds[chunk], bounds[chunk + 1]):
            for p in range(s.indptr[item], s.indptr[item + 1]):
                fetch(item_of(&s.other, s.indices[min(p + 4, s.nnz - 1)]), s.other.stride)
                b = item_of(&s.other, s.indices[p])
                dot = vset(0)
                for i in range(rows.width // WIDTH):
                    j = i * WIDTH
                    dot = vfma(vmul(vload(item_of(&rows, item) + j), vload(b + j)), vload(s.scale + j), dot)
                out[p] = vsum(dot)
        restore_denormals(state)


cdef inline void add_moments(vec *moments, vec weight, vec x) noexcept nogil:
    moments[0] = vadd(moments[0], weight)
    moments[1] = vfma(weight, x, moments[1])
    moments[2] = vfma(vmul(weight, x), x, moments[2])


cdef void log_lift(
    const float *a, const float *b, const float *p_z, const float *log_p_z, Py_ssize_t width, float beta,
    float *out
) noexcept nogil:
    """With x = log2(P(z|d) / P(z)) and y = log2(P(z|w) / P(z)), sharpening both by g gives a lift of

        sum_z P(z) 2^(g (x + y)) / sum_z P(z) 2^(g x) / sum_z P(z) 2^(g y).

    `out` gets its log2, and the two derivatives of that by g, at g = 1: they are moments of x + y, x and y.
    """
    cdef vec moments[12]
    cdef vec x, y, prior, row, column
    cdef float sums[12]
    cdef float mean
    cdef Py_ssize_t i
    for i in range(12):
        moments[i] = vset(0)
    for i in range(width // WIDTH):
        prior = vload(log_p_z + i * WIDTH)
        x = vsub(vmax(vmul(vlog2(vload(a + i * WIDTH)), vset(1 / beta)), vset(FLOOR)), prior)
        y = vsub(vmax(vmul(vlog2(vload(b + i * WIDTH)), vset(1 / beta)), vset(FLOOR)), prior)
        prior, row, column = vload(p_z + i * WIDTH), vexp2(x), vexp2(y)
        add_moments(moments, vmul(vmul(prior, row), column), vadd(x, y))
        add_moments(moments + 3, vmul(prior, row), x)
        add_moments(moments + 6, vmul(prior, column), y)
    for i in range(0, 12, 4):
        vsum4(sums + i, moments[i], moments[i + 1], moments[i + 2], moments[i + 3])
    for i in range(0, 9, 3):
        mean = sums[i + 1] / sums[i]
        sums[i + 1], sums[i + 2] = mean, <float>M_LN2 * (sums[i + 2] / sums[i] - mean * mean)
    out[0] = log2f(sums[0] / sums[3] / sums[6])
    for i in range(1, 3):
        out[i] = sums[i] - sums[3 + i] - sums[6 + i]


def calibrate(
    matrix,
    Py_ssize_t k,
    const float[:, ::1] own,
    const float[:, ::1] other,
    const float[::1] p_z,
    const float[::1] log_p_z,
    float beta,
    float[:, ::1] out,
    const int64_t[::1] bounds,
    int n_threads,
):
    """For each non-zero, the three values of `log_lift`."""
    cdef Factor rows = factor_of(own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), p_z, True)
    cdef Py_ssize_t width = rows.width, chunk, item
    cdef Scratch scratch = Scratch(n_threads, 2 * width)
    cdef float *work
    cdef int64_t p
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        for item in range(bounds[chunk], bounds[chunk + 1]):
            for p in range(s.indptr[item], s.indptr[item + 1]):
                fetch(item_of(&s.other, s.indices[min(p + 2, s.nnz - 1)]), s.other.stride)
                load(&rows, item, work)
                load(&s.other, s.indices[p], work + width)
                log_lift(work, work + width, s.scale, &log_p_z[0], width, beta, &out[p, 0])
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
    cdef Factor f = factor_of(factor, k)
    cdef Py_ssize_t width = f.width, chunk, item, i, j
    cdef Scratch scratch = Scratch(n_threads, 5 * width)
    cdef double *mass
    cdef float *p
    cdef float *tempered
    cdef float norm
    cdef vec x, total
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        p = scratch.of(threadid())
        tempered, mass = p + width, <double *>(p + 3 * width)
        memset(mass, 0, k * sizeof(double))
        for item in range(bounds[chunk], bounds[chunk + 1]):
            load(&f, item, p)
            total = vset(0)
            for i in range(width // WIDTH):
                x = vload(p + i * WIDTH)
                if old_beta != 1:
                    x = power(vlog2(x), 1 / old_beta, -100 * old_beta)
                x = vwhere_less(vload(LANE), vset(k - i * WIDTH), x, vset(0))
                vstore(p + i * WIDTH, x)
                total = vadd(total, x)
            norm = 1 / vsum(total)
            for i in range(width // WIDTH):
                x = vmul(vload(p + i * WIDTH), vset(norm))
                vstore(p + i * WIDTH, x)
                x = vmax(x, vexp2(vset(FLOOR))) if beta == 1 else power(vlog2(x), beta, FLOOR)
                vstore(tempered + i * WIDTH, x)
            commit(&f, item, tempered, beta, p, tempered + width)
            for j in range(k):
                mass[j] += totals[item] * p[j]
        memcpy(&sums[chunk, 0], mass, k * sizeof(double))
        restore_denormals(state)


def convert(const float[:, ::1] source, float[:, ::1] target, Py_ssize_t k):
    """Copy a factor into another stride."""
    cdef Factor old = factor_of(source, k), new = factor_of(target, k)
    cdef Scratch scratch = Scratch(1, max(old.width, new.width))
    cdef Py_ssize_t item
    for item in range(source.shape[0]):
        load(&old, item, scratch.start)
        store(&new, item, scratch.start)


def randomise(
    float[:, ::1] factor, Py_ssize_t k, uint64_t key, int64_t first, const int64_t[::1] bounds, int n_threads
):
    """Fill with weights in (0, 1) that depend on the key, the class and first + item alone."""
    cdef Factor f = factor_of(factor, k)
    cdef Scratch scratch = Scratch(n_threads, f.width + 1)
    cdef Py_ssize_t lo = bounds[0], hi = bounds[bounds.shape[0] - 1], item, j
    cdef float *values
    cdef uint64_t stream, bits
    for item in prange(lo, hi, nogil=True, num_threads=n_threads):
        values = scratch.of(threadid())
        stream = mix(key, first + item)
        for j in range((k + 1) // 2):
            bits = mix(stream, j)
            values[2 * j] = (<int32_t>(bits >> 41) + <float>0.5) / <float>8388608
            values[2 * j + 1] = (<int32_t>(bits & 8388607) + <float>0.5) / <float>8388608
        store(&f, item, values)
