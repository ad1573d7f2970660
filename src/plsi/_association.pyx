"""Link strengths for a block of nodes against all nodes.

Matrices are `Csr`. Blocks are (rows, nodes padded with zeros to a multiple
of TILE). Callers check shapes and indices. Each row has one owner, so the thread count never changes a bit.
"""

from cython.parallel cimport prange, threadid
from libc.float cimport FLT_MIN
from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy, memset

from plsi._simd cimport *

from plsi.runtime.memory import aligned_zeros

cdef enum:
    SPAN = 128
    GROUPS = 8 * SPAN
    VECTORS = 8  # sums that stay in registers

TILE = SPAN


cdef struct Rows:
    const int64_t *indptr
    const int32_t *indices
    const float *data


cdef Rows rows_of(matrix):
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    return Rows(&indptr[0], &indices[0], &data[0])


cdef inline void scatter(Rows left, Py_ssize_t row, Rows right, bint least, float *out) noexcept nogil:
    """Add to out[y] the sum over u of left[row, u] times right[u, y], or of the lesser of the two."""
    cdef int64_t p, q
    cdef float own, other
    for p in range(left.indptr[row], left.indptr[row + 1]):
        own = left.data[p]
        for q in range(right.indptr[left.indices[p]], right.indptr[left.indices[p] + 1]):
            other = right.data[q]
            out[right.indices[q]] += min(own, other) if least else own * other


def information(
    const int64_t[::1] indptr, const int32_t[::1] columns, const int64_t[::1] counts, const int64_t[::1] totals,
    double n_tokens, double reach, float[::1] out, int n_threads,
):
    """I = log2(N / reach * f(x, y) / (f(x) f(y))) for each count, or 0 where that is negative. Row x is word x."""
    cdef Py_ssize_t row
    cdef int64_t p
    cdef double ratio
    for row in prange(indptr.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=16):
        for p in range(indptr[row], indptr[row + 1]):
            ratio = n_tokens * counts[p] / (reach * totals[row] * totals[columns[p]])
            out[p] = log2(ratio) if ratio > 1 else 0


cdef inline void overlap_tile(Rows common, Py_ssize_t row, const float *tile, float *out) noexcept nogil:
    cdef vec[VECTORS] sums
    cdef vec own
    cdef const float *others
    cdef Py_ssize_t part, i
    cdef int64_t p
    for part in range(SPAN // (VECTORS * WIDTH)):
        for i in range(VECTORS):
            sums[i] = vset(0)
        for p in range(common.indptr[row], common.indptr[row + 1]):
            own = vset(common.data[p])
            others = tile + <int64_t>common.indices[p] * SPAN + part * VECTORS * WIDTH
            for i in range(VECTORS):
                sums[i] = vadd(sums[i], vmin(own, vload(others + i * WIDTH)))
        for i in range(VECTORS):
            vstore(out + (part * VECTORS + i) * WIDTH, sums[i])


cdef void finish_similarity(
    Py_ssize_t row, const float *totals, const float *sizes, bint corrected, Py_ssize_t width, float *out
) noexcept nogil:
    cdef Py_ssize_t j
    cdef vec shared, below
    for j in range(width // WIDTH):
        shared = vload(out + j * WIDTH)
        # max(a, b) = a + b - min(a, b), so the minima are all that has to be summed.
        below = vsub(vadd(vset(totals[row]), vload(totals + j * WIDTH)), shared)
        if corrected:
            below = vmul(below, vmul(vadd(vset(sizes[row]), vload(sizes + j * WIDTH)), vset(0.001)))
        vstore(out + j * WIDTH, vdiv(shared, vmax(below, vset(FLT_MIN))))
    out[row] = 0


def similarities(
    common, const float[:, :, ::1] tiles, rare, holders, const float[::1] totals, const float[::1] sizes,
    bint corrected, Py_ssize_t first, float[:, ::1] block, int n_threads,
):
    """csim, or sim if `corrected`, of nodes first, first + 1, ... with every other node.

    Features that many nodes have are in `common` (nodes x features) and again, in full, in `tiles`
    (nodes / TILE, features, TILE). The others are in `rare`, and `holders` is its transpose.
    """
    cdef Rows many = rows_of(common), few = rows_of(rare), postings = rows_of(holders)
    cdef Py_ssize_t tile, r
    for tile in prange(tiles.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        for r in range(block.shape[0]):
            overlap_tile(many, first + r, &tiles[tile, 0, 0], &block[r, tile * SPAN])
    for r in prange(block.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        scatter(few, first + r, postings, True, &block[r, 0])
        finish_similarity(first + r, &totals[0], &sizes[0], corrected, block.shape[1], &block[r, 0])


cdef void sum_by_story(
    Rows sources, Py_ssize_t row, Rows targets, const int64_t *stories, float *sums, float *largest, float *part
) noexcept nogil:
    """Add (sources @ targets)[row] to `sums`, and keep the largest part of each sum that one story gives.

    Every entry of `targets` counts as 1. `part` is all zeros, before and after.
    """
    cdef int64_t p, q, earlier, first = sources.indptr[row], end = sources.indptr[row + 1]
    cdef int32_t passage, y
    cdef float own, whole
    for p in range(first, end):
        passage, own = sources.indices[p], sources.data[p]
        if p + 1 < end:
            prefetch(targets.indices + targets.indptr[sources.indices[p + 1]])
        if p + 1 < end and stories[sources.indices[p + 1]] == stories[passage]:
            for q in range(targets.indptr[passage], targets.indptr[passage + 1]):
                y = targets.indices[q]
                whole = part[y] + own
                sums[y] += own
                part[y], largest[y] = whole, max(largest[y], whole)
            continue
        for q in range(targets.indptr[passage], targets.indptr[passage + 1]):
            y = targets.indices[q]
            whole = part[y] + own
            sums[y] += own
            largest[y] = max(largest[y], whole)
        for earlier in range(first, p):
            passage = sources.indices[earlier]
            for q in range(targets.indptr[passage], targets.indptr[passage + 1]):
                part[targets.indices[q]] = 0
        first = p + 1


cdef void finish_association(
    const float *largest, const float *shares, const float *weights, float least_support, bint root,
    Py_ssize_t width, float *out,
) noexcept nogil:
    cdef Py_ssize_t j, at
    cdef vec total = vset(0), scale, sums, p, pmi, support
    for j in range(width // WIDTH):
        total = vadd(total, vload(out + j * WIDTH))
    scale = vset(1 / max(vsum(total), FLT_MIN))
    for j in range(width // WIDTH):
        at = j * WIDTH
        sums = vload(out + at)
        p = vmul(sums, scale)
        pmi = vlog2(vmax(vdiv(p, vload(shares + at)), vset(1)))
        support = vdiv(vsub(sums, vload(largest + at)), vmax(sums, vset(FLT_MIN)))
        support = vmax(support, vset(least_support))
        vstore(out + at, vmul(vmul(vsqrt(p) if root else p, pmi), vmul(support, vload(weights + at))))


def associations(
    sources, targets, const int64_t[::1] stories, const float[::1] shares, const float[::1] weights,
    float least_support, bint root, Py_ssize_t first, float[:, ::1] block, int n_threads,
):
    """P(y|x), or its root, times max(0, log2 P(y|x) / shares[y]) weights[y] max(support, least_support).

    P(y|x) ~ (sources @ (targets > 0))[x, y] for y other than x, a sum over passages that lie in `stories`. Support
    is the share of that sum which is not from its largest story.
    """
    cdef Rows left = rows_of(sources), right = rows_of(targets)
    cdef Py_ssize_t r, width = block.shape[1]
    cdef float[:, :, ::1] scratch = aligned_zeros(n_threads, 2, width)
    cdef float *largest
    for r in prange(block.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        largest = &scratch[threadid(), 0, 0]
        memset(largest, 0, width * sizeof(float))
        memset(&block[r, 0], 0, width * sizeof(float))
        sum_by_story(left, first + r, right, &stories[0], &block[r, 0], largest, largest + width)
        block[r, first + r] = 0
        largest[first + r] = 0
        finish_association(largest, &shares[0], &weights[0], least_support, root, width, &block[r, 0])


cdef void shortlist_row(float *scores, Py_ssize_t width, Py_ssize_t k) noexcept nogil:
    cdef float[GROUPS] maxima
    cdef Py_ssize_t j, at = 0, groups = min(GROUPS, (k // 96 + 1) * SPAN)
    cdef uint32_t bits = 0, trial, bit = 1 << 30
    cdef float floor
    cdef vec under
    memset(maxima, 0, groups * sizeof(float))
    for j in range(width // WIDTH):
        vstore(maxima + at, vmax(vload(maxima + at), vload(scores + j * WIDTH)))
        at = at + WIDTH if at + WIDTH < groups else 0
    while bit >= 1 << 17:  # positive floats are ordered as their bits are
        trial = bits | bit
        memcpy(&floor, &trial, 4)
        under = vset(0)
        for j in range(groups // WIDTH):
            under = vadd(under, vwhere_less(vload(maxima + j * WIDTH), vset(floor), vset(1), vset(0)))
        bits = trial if groups - vsum(under) >= k else bits
        bit >>= 1
    memcpy(&floor, &bits, 4)
    for j in range(width // WIDTH):
        under = vload(scores + j * WIDTH)
        vstore(scores + j * WIDTH, vwhere_less(under, vset(floor), vset(0), under))


def shortlist(float[:, ::1] block, Py_ssize_t k, int n_threads):
    """Zero most of what is not among a row's k largest: all that is under the maxima of k groups of columns."""
    cdef Py_ssize_t r
    for r in prange(block.shape[0], nogil=True, num_threads=n_threads):
        shortlist_row(&block[r, 0], block.shape[1], k)


def detours(links, Py_ssize_t first, float[:, ::1] block, int n_threads):
    """Rows first, first + 1, ... of links @ links."""
    cdef Rows both = rows_of(links)
    cdef Py_ssize_t r
    for r in prange(block.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        memset(&block[r, 0], 0, block.shape[1] * sizeof(float))
        scatter(both, first + r, both, False, &block[r, 0])
