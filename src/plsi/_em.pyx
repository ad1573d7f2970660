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
from libc.math cimport INFINITY, M_LN2, log2f, powf
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from plsi._random cimport mix
from plsi._simd cimport *

import numpy as np

include "plsi/_factor.pxi"
include "plsi/_e_step.pxi"
include "plsi/_m_step.pxi"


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
    if new.packed and not moving:
        raise ValueError("a packed factor needs a velocity")
    cdef Py_ssize_t width = now.width, chunk, item, slot, n
    cdef Scratch scratch = Scratch(n_threads, (2 * GROUP + 3) * width + 2 * GROUP + LINE)
    cdef float *work
    cdef float *p
    cdef float *values
    cdef int64_t *group
    cdef double *mass
    cdef bint is_known
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        work = scratch.of(threadid())
        values = work + GROUP * width
        group = <int64_t *>(work + (2 * GROUP + 1) * width)
        mass = <double *>(group + GROUP)
        memset(mass, 0, (k + 1) * sizeof(double))
        slot, item = slots[chunk], bounds[chunk]
        while item < bounds[chunk + 1]:
            n = 0
            while n < GROUP and item < bounds[chunk + 1]:
                is_known = s.indptr[item + 1] - s.indptr[item] >= long_from
                if totals[item]:
                    fetch(item_of(&now, item + 2), now.stride)
                    claim(item_of(&new, item), new.stride)
                    claim(item_of(&speed, item), speed.stride * moving)
                    p = work + n * width
                    if is_known:
                        memset(p, 0, width * sizeof(float))
                        load(&known, slot, p)
                    else:
                        load(&now, item, values)
                        mass[k] += whole_e_step(&s, item, values, totals[item], p, values + width)
                    if maximises:
                        group[n] = item
                        n = n + 1
                    else:
                        store(&new, item, p)
                elif maximises:
                    memcpy(item_of(&new, item), item_of(&now, item), now.stride * sizeof(float))
                slot, item = slot + is_known, item + 1
            if new.packed:
                packed_m_steps(&s, move, &now, &speed, &new, group, n, &totals[0], work, mass)
            else:
                m_steps(&s, move, &now, &speed if moving else NULL, &new, group, n, &totals[0], work, mass)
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
    cdef Step plain = Step(move.beta, move.floor, 0, 0)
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
                objective = whole_e_step(&s, item, trial, totals[item], work, work + width) / totals[item]
                quiet = quiet + 1 if objective < best + tol else 0
                if objective >= best or age == 1:  # a plain step cannot be worse, but for rounding
                    best = objective
                    store(&found, item, trial)
                    m_step(&s, move if age else plain, work, trial, velocity, trial, work + width)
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


cdef inline void summarise(const vec *moments, float *out) noexcept nogil:
    """The sum of the weights, and the mean and ln 2 times the variance of x under them."""
    cdef float sums[4]
    vsum4(sums, moments[0], moments[1], moments[2], moments[2])
    cdef float mean = sums[1] / sums[0]
    out[0], out[1], out[2] = sums[0], mean, <float>M_LN2 * (sums[2] / sums[0] - mean * mean)


cdef void lifts_of(
    const Walk *s, const float *log_p_z, float beta, float *logs, float *lifts, float *summary
) noexcept nogil:
    """Turn the tempered vector `logs` into x = log2(P(z|item) / P(z)), and give `lifts` 2^x."""
    cdef vec moments[3]
    cdef vec x, lift
    cdef Py_ssize_t i, j
    moments[0] = moments[1] = moments[2] = vset(0)
    for i in range(s.other.width // WIDTH):
        j = i * WIDTH
        x = vsub(vmax(vmul(vlog2(vload(logs + j)), vset(1 / beta)), vset(FLOOR)), vload(log_p_z + j))
        lift = vexp2(x)
        vstore(logs + j, x)
        vstore(lifts + j, lift)
        add_moments(moments, vmul(vload(s.scale + j), lift), x)
    summarise(moments, summary)


cdef void joint_lifts(const Walk *s, const float *row, const float *column, float *summary) noexcept nogil:
    """`row` and `column` each hold the logs and then the lifts that `lifts_of` gave."""
    cdef Py_ssize_t width = s.other.width, i, j
    cdef vec moments[3]
    cdef vec weight
    moments[0] = moments[1] = moments[2] = vset(0)
    for i in range(width // WIDTH):
        j = i * WIDTH
        weight = vmul(vmul(vload(s.scale + j), vload(row + width + j)), vload(column + width + j))
        add_moments(moments, weight, vadd(vload(row + j), vload(column + j)))
    summarise(moments, summary)


cdef void calibrate_row(
    const Walk *s, const Factor *rows, Py_ssize_t item, const float *log_p_z, float beta, float *work, float *out
) noexcept nogil:
    cdef float of_row[3]
    cdef float of_column[3]
    cdef float of_both[3]
    cdef float *column = work + 2 * rows.width
    cdef int64_t p
    load(rows, item, work)
    lifts_of(s, log_p_z, beta, work, work + rows.width, of_row)
    for p in range(s.indptr[item], s.indptr[item + 1]):
        fetch(item_of(&s.other, s.indices[min(p + 2, s.nnz - 1)]), s.other.stride)
        load(&s.other, s.indices[p], column)
        lifts_of(s, log_p_z, beta, column, column + rows.width, of_column)
        joint_lifts(s, work, column, of_both)
        out[3 * p] = log2f(of_both[0] / of_row[0] / of_column[0])
        out[3 * p + 1] = of_both[1] - of_row[1] - of_column[1]
        out[3 * p + 2] = of_both[2] - of_row[2] - of_column[2]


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
    """For each non-zero, the log2 of its lift, and the two derivatives of that by an exponent g at g = 1.

    With x = log2(P(z|d) / P(z)) and y = log2(P(z|w) / P(z)), raising both factors to g gives a lift of

        sum_z P(z) 2^(g (x + y)) / sum_z P(z) 2^(g x) / sum_z P(z) 2^(g y),

    so the derivatives are moments of x + y, x and y.
    """
    cdef Factor rows = factor_of(own, k)
    cdef Walk s = walk_over(matrix, factor_of(other, k), p_z, True)
    cdef Py_ssize_t chunk, item
    cdef Scratch scratch = Scratch(n_threads, 4 * rows.width)
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        for item in range(bounds[chunk], bounds[chunk + 1]):
            if s.indptr[item] < s.indptr[item + 1]:
                calibrate_row(&s, &rows, item, &log_p_z[0], beta, scratch.of(threadid()), &out[0, 0])
        restore_denormals(state)


cdef inline double temper_item(
    const Factor *f, const Factor *new, Py_ssize_t item, float old_beta, float beta, float *p, float *spare
) noexcept nogil:
    """Leaves weights in `p`, and returns their sum."""
    cdef vec x, total = vset(0)
    cdef Py_ssize_t vectors = f.width // WIDTH, i
    load(f, item, p)
    for i in range(vectors):
        x = vload(p + i * WIDTH)
        if old_beta != 1:
            x = power(vlog2(x), 1 / old_beta, -100 * old_beta)
        x = vwhere_less(vload(LANE), vset(f.k - i * WIDTH), x, vset(0))
        vstore(p + i * WIDTH, x)
        total = vadd(total, x)
    cdef float norm = vsum(total)
    for i in range(vectors):
        x = vmul(vload(p + i * WIDTH), vset(1 / norm))
        vstore(spare + i * WIDTH, vmax(x, vexp2(vset(FLOOR))) if beta == 1 else power(vlog2(x), beta, FLOOR))
    store(new, item, spare)
    return norm


cdef inline double temper_packed_item(
    const Factor *f, Py_ssize_t item, float old_beta, float beta, float *p, float *spare
) noexcept nogil:
    """As `temper_item`, in place."""
    cdef float *rest = spare + f.width
    cdef Py_ssize_t i
    load(f, item, spare)
    for i in range(f.width // WIDTH):
        vstore(spare + i * WIDTH, vmax(vmul(vrough_log2(vload(spare + i * WIDTH)), vset(1 / old_beta)), vset(FLOOR)))
        vstore(p + i * WIDTH, vset(0))
    cdef float norm = exponentiate(f, beta, spare, rest)
    store_packed(f.stride, beta, spare, rest, powf(norm, -beta), item_of(f, item), 1, p)
    return norm


def temper(
    const float[:, ::1] source,
    float[:, ::1] target,
    Py_ssize_t k,
    float old_beta,
    float beta,
    const double[::1] totals,
    const int64_t[::1] bounds,
    double[:, ::1] sums,
    int n_threads,
):
    """Turn weights raised to `old_beta` into distributions raised to `beta`. `sums` gets the class totals.

    `target` may be `source` itself, or an unpacked factor.
    """
    cdef Factor f = factor_of(source, k), new = factor_of(target, k)
    cdef Py_ssize_t width = f.width, chunk, item, j
    cdef Scratch scratch = Scratch(n_threads, 5 * width)
    cdef double *mass
    cdef float *p
    cdef double share
    cdef uint64_t state
    for chunk in prange(bounds.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic"):
        state = flush_denormals()
        p = scratch.of(threadid())
        mass = <double *>(p + 3 * width)
        memset(mass, 0, k * sizeof(double))
        for item in range(bounds[chunk], bounds[chunk + 1]):
            if new.packed:
                share = totals[item] / temper_packed_item(&f, item, old_beta, beta, p, p + width)
            else:
                share = totals[item] / temper_item(&f, &new, item, old_beta, beta, p, p + width)
            for j in range(k):
                mass[j] += share * p[j]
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


def classify(
    float[:, ::1] factor,
    Py_ssize_t k,
    const int64_t[::1] classes,
    const float[::1] doubt,
    const int64_t[::1] bounds,
    int n_threads,
):
    """Fill each item with the weights `doubt`, and with 1 for its own class."""
    cdef Factor f = factor_of(factor, k)
    cdef Scratch scratch = Scratch(n_threads, f.width)
    cdef Py_ssize_t lo = bounds[0], hi = bounds[bounds.shape[0] - 1], item
    cdef float *values
    for item in prange(lo, hi, nogil=True, num_threads=n_threads):
        values = scratch.of(threadid())
        memcpy(values, &doubt[0], k * sizeof(float))
        values[classes[item]] = 1
        store(&f, item, values)
