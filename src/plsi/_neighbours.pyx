"""Similarities of word vectors, and exact top-n search.

Dense vectors are laid out (words, runs, k), with k padded by zeros to a multiple of 16. Callers check shapes
and indices. Each output row has one owner, so the thread count never changes a bit.
"""

from cython.parallel cimport prange, threadid
from libc.float cimport FLT_MIN
from libc.math cimport exp, fabs, fmax, fmin, log, pow, sqrt, sqrtf
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from plsi._simd cimport *

import numpy as np

from plsi.runtime.memory import aligned_zeros


cdef enum:
    # The order of plsi.similarity.measures.FORMS and MERGES.
    DIVERGENCE = 0
    L1 = 1
    EUCLIDEAN = 2
    PRODUCT = 3
    KL = 4
    MEAN = 0
    GEOMETRIC = 1
    MAXIMUM = 2
    MINIMUM = 3

cdef enum:
    # A tile of products fills three quarters of the registers: TILE queries by PANEL candidates.
    TILE = 3 * REGISTERS // 8
    PANEL = 2 * WIDTH
    # A thread holds the bounds of BLOCK queries by CHUNK candidates. The spare line per row keeps
    # a tile's rows out of each other's cache sets.
    BLOCK = 96
    CHUNK = 8192
    STRIDE = CHUNK + 16

cdef enum:
    SMALL = 64  # counts whose logarithms are looked up

cdef double LN2 = 0.6931471805599453


# A top-n list is a min-heap of n keys. A key orders by similarity, then by lower position; 0 is an empty slot.

cdef inline uint64_t key_of(float score, int64_t position) noexcept nogil:
    cdef uint32_t bits
    memcpy(&bits, &score, 4)
    return <uint64_t>bits << 32 | <uint32_t>~position


cdef inline float score_of(uint64_t key) noexcept nogil:
    cdef uint32_t bits = key >> 32
    cdef float score
    memcpy(&score, &bits, 4)
    return score


cdef inline int32_t position_of(uint64_t key) noexcept nogil:
    return <int32_t>~<uint32_t>key


cdef void replace_least(uint64_t *heap, Py_ssize_t n, uint64_t key) noexcept nogil:
    cdef Py_ssize_t at = 0, child = 1
    while child < n:
        child += heap[min(child + 1, n - 1)] < heap[child]
        if key <= heap[child]:
            break
        heap[at] = heap[child]
        at = child
        child = 2 * at + 1
    heap[at] = key


cdef inline void offer(uint64_t *heap, Py_ssize_t n, float score, int64_t position) noexcept nogil:
    if score > 0 and key_of(score, position) > heap[0]:
        replace_least(heap, n, key_of(score, position))


cdef void offer_all(uint64_t *heap, Py_ssize_t n, const float *scores, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t start, j, whole = count - count % WIDTH
    cdef unsigned better
    for start in range(whole // WIDTH):
        better = vmask_less(vset(score_of(heap[0])), vload(scores + start * WIDTH))
        while better:
            j = start * WIDTH + lowest_bit(better)
            better &= better - 1
            offer(heap, n, scores[j], j)
    for j in range(whole, count):
        offer(heap, n, scores[j], j)


cdef void drain(uint64_t *heap, Py_ssize_t n, int32_t *ids, float *scores) noexcept nogil:
    """Write a heap out, best first. An empty slot reads as position -1 and similarity 0."""
    while n:
        n -= 1
        ids[n] = position_of(heap[0])
        scores[n] = score_of(heap[0])
        replace_least(heap, n, heap[n])


def select(const float[:, ::1] block, int32_t[:, ::1] ids, float[:, ::1] scores, int n_threads):
    """The columns and values of each row's largest positive entries."""
    cdef Py_ssize_t row, n = ids.shape[1]
    cdef uint64_t[:, ::1] heaps = np.zeros((block.shape[0], n), np.uint64)
    for row in prange(block.shape[0], nogil=True, num_threads=n_threads):
        offer_all(&heaps[row, 0], n, &block[row, 0], block.shape[1])
        drain(&heaps[row, 0], n, &ids[row, 0], &scores[row, 0])


def select_entries(
    const int64_t[::1] indptr, const float[::1] values, int32_t[:, ::1] places, float[:, ::1] scores, int n_threads
):
    """The same for rows of any length, laid end to end. Places count from the start of each row."""
    cdef Py_ssize_t row, n = places.shape[1]
    cdef uint64_t[:, ::1] heaps = np.zeros((n_threads, n + 8), np.uint64)
    cdef uint64_t *heap
    for row in prange(places.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=64):
        heap = &heaps[threadid(), 0]
        memset(heap, 0, n * sizeof(uint64_t))
        offer_all(heap, n, &values[0] + indptr[row], indptr[row + 1] - indptr[row])
        drain(heap, n, &places[row, 0], &scores[row, 0])


# Exact scores. Swapping p and q changes no bit.

cdef inline double divergence(const float *p, const float *q, Py_ssize_t k, float alpha, float floor) noexcept nogil:
    """The mean of KL(p, alpha q + (1 - alpha) p) and its mirror: JS at alpha 0.5, and KL at 1."""
    cdef vec other = vset(alpha), own = vset(1 - alpha), forth = vset(0), back = vset(0), a, b
    cdef Py_ssize_t z
    for z in range(k // WIDTH):
        a = vmax(vload(p + z * WIDTH), vset(floor))
        b = vmax(vload(q + z * WIDTH), vset(floor))
        forth = vfma(a, vlog2(vdiv(a, vfma(other, b, vmul(own, a)))), forth)
        back = vfma(b, vlog2(vdiv(b, vfma(other, a, vmul(own, b)))), back)
    return fmax(0.5 * LN2 * vsum(vadd(forth, back)), 0)


cdef inline double compare(int form, const float *p, const float *q, Py_ssize_t k) noexcept nogil:
    cdef vec total = vset(0), a, b
    cdef Py_ssize_t z
    for z in range(k // WIDTH):
        a = vload(p + z * WIDTH)
        b = vload(q + z * WIDTH)
        if form == PRODUCT:
            total = vfma(a, b, total)
        elif form == L1:
            total = vadd(vabs(vsub(a, b)), total)
        else:
            total = vfma(vsub(a, b), vsub(a, b), total)
    return sqrt(vsum(total)) if form == EUCLIDEAN else vsum(total)


cdef struct Space:
    const float *vectors
    const double *rates  # lambda, per run
    Py_ssize_t runs, k, width, depth  # width is k padded; depth is the length of a packed vector
    int form, merge
    float alpha, floor, slope


cdef inline double measure(const Space *space, Py_ssize_t first, Py_ssize_t second, Py_ssize_t run) noexcept nogil:
    cdef const float *p = space.vectors + (first * space.runs + run) * space.width
    cdef const float *q = space.vectors + (second * space.runs + run) * space.width
    if space.form == DIVERGENCE or space.form == KL:
        return divergence(p, q, space.width, space.alpha, space.floor)
    return compare(space.form, p, q, space.width)


cdef float similarity(const Space *space, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    cdef double one, merged = 0
    cdef Py_ssize_t run
    for run in range(space.runs):
        one = measure(space, first, second, run)
        one = fmin(one, 1) if space.form == PRODUCT else fmax(exp(-space.rates[run] * one), FLT_MIN)
        if space.merge == GEOMETRIC:
            one = pow(one, 1.0 / space.runs)
        if run == 0:
            merged = one
        elif space.merge == MEAN:
            merged += one
        elif space.merge == GEOMETRIC:
            merged *= one
        else:
            merged = fmax(merged, one) if space.merge == MAXIMUM else fmin(merged, one)
    return <float>(merged / space.runs if space.merge == MEAN else merged)


# Upper bounds on similarities, from one product u.v per pair and run. Each word has a vector and a number h,
# and distance >= slope * gap, where gap = h(p) + h(q) - u.v:
#   skew, JS, L1   u = sqrt p, h = 1/2: gap is the squared Hellinger distance
#   Euclidean      u = p, h = |p|^2 / 2: gap is half the distance squared
#   KL             u = (p, log p) / 2, v = (log q, q), h = p.log p / 2: gap is the distance itself

cdef void pack(
    const Space *space, const int64_t *words, Py_ssize_t count, bint queries, float *out
) noexcept nogil:
    """Lay a tile of queries or a panel of candidates side by side, as (runs, depth + 1, lanes): u, then h."""
    cdef Py_ssize_t lane, run, z, k = space.k, lanes = TILE if queries else PANEL
    cdef const float *p
    cdef float *u
    cdef double h, x, logarithm
    for lane in range(count):
        for run in range(space.runs):
            p = space.vectors + (words[lane] * space.runs + run) * space.width
            u = out + run * (space.depth + 1) * lanes + lane
            h = 0
            for z in range(k):
                if space.form == KL:
                    x = fmax(p[z], space.floor)
                    logarithm = log(x)
                    u[z * lanes] = x / 2 if queries else logarithm
                    u[(k + z) * lanes] = logarithm / 2 if queries else x
                    h += x * logarithm
                elif space.form == DIVERGENCE or space.form == L1:
                    u[z * lanes] = sqrtf(p[z])
                    h += p[z]
                else:
                    u[z * lanes] = p[z]
                    h += <double>p[z] * p[z]
            u[space.depth * lanes] = h / 2


cdef inline void multiply_tile(
    const float *queries, const float *panel, Py_ssize_t k, const float *upcoming, float *products
) noexcept nogil:
    cdef vec[TILE] left, right
    cdef vec low, high, u
    cdef Py_ssize_t i, z
    for i in range(TILE):
        left[i] = right[i] = vset(0)
    for z in range(k):
        low = vload(panel + z * PANEL)
        high = vload(panel + z * PANEL + WIDTH)
        prefetch(upcoming + z * (PANEL * TILE // BLOCK))
        for i in range(TILE):
            u = vset(queries[z * TILE + i])
            left[i] = vfma(u, low, left[i])
            right[i] = vfma(u, high, right[i])
    for i in range(TILE):
        vstore(products + i * PANEL, left[i])
        vstore(products + i * PANEL + WIDTH, right[i])


cdef void bound_tile(
    const Space *space, const float *queries, const float *panel, const float *upcoming, float *bounds
) noexcept nogil:
    """Bound TILE x PANEL similarities. Every merge is monotone, so merged bounds bound the merged runs."""
    cdef float[TILE * PANEL] products
    cdef Py_ssize_t run, i, half, k = space.depth
    cdef int form = space.form, merge = space.merge
    cdef float *out
    cdef vec one, gap, decay
    # What float32 can lose in a product whose terms sum to 1 at most (KL: -log floor), and in later steps.
    cdef vec margin = vset((k + 16) * 1.2e-7 * (28 if form == KL else 1))
    cdef vec slack = vset(1.0001), share = vset(1.0 / space.runs)
    for run in range(space.runs):
        multiply_tile(queries, panel, k, upcoming, products)
        decay = vset(-space.rates[run] * space.slope / LN2)
        for i in range(TILE):
            for half in range(2):
                one = vadd(vload(products + i * PANEL + half * WIDTH), margin)
                if form != PRODUCT:
                    gap = vadd(vset(queries[k * TILE + i]), vload(panel + k * PANEL + half * WIDTH))
                    gap = vmax(vsub(gap, one), vset(0))
                    one = vexp2(vmax(vmul(decay, vsqrt(gap) if form == EUCLIDEAN else gap), vset(-100)))
                out = bounds + i * STRIDE + half * WIDTH
                one = vmul(one, slack)
                if merge == MEAN:
                    one = vfma(one, share, vload(out) if run else vset(0))
                elif merge == GEOMETRIC:
                    one = vmul(vexp2(vmul(vlog2(one), share)), vload(out) if run else slack)
                elif run:
                    one = vmax(one, vload(out)) if merge == MAXIMUM else vmin(one, vload(out))
                vstore(out, one)
        queries += (k + 1) * TILE
        panel += (k + 1) * PANEL
        upcoming += (k + 1) * PANEL


cdef int64_t refine(
    const Space *space,
    int64_t query,
    const int64_t *candidates,
    Py_ssize_t count,
    float *bounds,
    uint64_t *heap,
    uint64_t *likeliest,
    Py_ssize_t n,
) noexcept nogil:
    """Score exactly the candidates whose bounds reach the heap, and say how many those were."""
    cdef Py_ssize_t start, i, j, line, n_open = 0, size = space.runs * space.width
    cdef int32_t[CHUNK] still_open
    cdef unsigned reaching
    cdef int64_t scored = 0
    if heap[0] == 0:
        # Filling the heap from the highest bounds leaves it close to its final threshold.
        memset(likeliest, 0, (n + 1) * sizeof(uint64_t))
        offer_all(likeliest, n + 1, bounds, count)
        for i in range(n + 1):
            j = position_of(likeliest[i])
            if j >= 0 and candidates[j] != query:
                offer(heap, n, similarity(space, query, candidates[j]), candidates[j])
                bounds[j] = 0
                scored += 1
    for start in range((count + WIDTH - 1) // WIDTH):
        # The slack puts a bound strictly above its similarity, so a tie is never pruned.
        reaching = vmask_less(vset(score_of(heap[0])), vload(bounds + start * WIDTH))
        while reaching:
            j = start * WIDTH + lowest_bit(reaching)
            reaching &= reaching - 1
            if j < count and candidates[j] != query:
                still_open[n_open] = j
                n_open += 1
    for i in range(n_open):
        for line in range(size // 16 if i + 1 < n_open else 0):
            prefetch(space.vectors + candidates[still_open[i + 1]] * size + 16 * line)
        j = still_open[i]
        if bounds[j] > score_of(heap[0]):
            offer(heap, n, similarity(space, query, candidates[j]), candidates[j])
            scored += 1
    return scored


cdef int64_t search_block(
    const Space *space,
    const int64_t *queries,
    Py_ssize_t n_queries,
    const int64_t *candidates,
    Py_ssize_t n_candidates,
    const float *panels,
    float *scratch,
    uint64_t *heaps,
    Py_ssize_t n,
) noexcept nogil:
    cdef Py_ssize_t size = space.runs * (space.depth + 1), n_tiles = (n_queries + TILE - 1) // TILE
    cdef Py_ssize_t tile, column, i, count, first = 0
    cdef float *bounds = scratch
    cdef float *tiles = scratch + BLOCK * STRIDE
    cdef const float *panel
    cdef int64_t scored = 0
    cdef uint64_t state = flush_denormals()
    for tile in range(n_tiles):
        pack(space, queries + tile * TILE, min(TILE, n_queries - tile * TILE), True, tiles + tile * TILE * size)
    memset(heaps, 0, n_queries * n * sizeof(uint64_t))
    while first < n_candidates:
        count = min(CHUNK, n_candidates - first)
        for column in range((count + PANEL - 1) // PANEL):
            panel = panels + (first + column * PANEL) * size
            for tile in range(n_tiles):
                # Between them, the tiles fetch the next panel.
                bound_tile(
                    space,
                    tiles + tile * TILE * size,
                    panel,
                    panel + PANEL * size + tile * (space.depth + 1) * (PANEL * TILE // BLOCK),
                    bounds + tile * TILE * STRIDE + column * PANEL,
                )
        for i in range(n_queries):
            scored += refine(
                space, queries[i], candidates + first, count, bounds + i * STRIDE, heaps + i * n, heaps + BLOCK * n, n
            )
        first += count
    restore_denormals(state)
    return scored


cdef void score_run(
    const Space *space, const int64_t *first, const int64_t *second, Py_ssize_t count, float *out
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint64_t state = flush_denormals()
    for i in range(count):
        out[i] = similarity(space, first[i], second[i])
    restore_denormals(state)


cdef class Dense:
    """One vector per word and run, with the way to compare them and to merge the runs."""

    cdef Space space
    cdef object owners

    def __init__(
        self,
        const float[:, :, ::1] vectors,
        Py_ssize_t k,
        const double[::1] rates,
        int form,
        float alpha,
        float floor,
        float slope,
        int merge,
    ):
        self.owners = vectors, rates
        cdef Py_ssize_t runs = vectors.shape[1], width = vectors.shape[2], depth = 2 * k if form == KL else k
        self.space = Space(&vectors[0, 0, 0], &rates[0], runs, k, width, depth, form, merge, alpha, floor, slope)

    def measures(self, const int64_t[::1] first, const int64_t[::1] second, Py_ssize_t run, double[::1] out):
        """The distance or product of each pair in one run."""
        cdef Py_ssize_t i
        cdef uint64_t state = flush_denormals()
        for i in range(out.shape[0]):
            out[i] = measure(&self.space, first[i], second[i], run)
        restore_denormals(state)

    def pairs(self, const int64_t[::1] first, const int64_t[::1] second, float[::1] out, int n_threads):
        cdef Py_ssize_t start, count = out.shape[0]
        for start in prange(0, count, 1024, nogil=True, num_threads=n_threads, schedule="dynamic"):
            score_run(&self.space, &first[start], &second[start], min(1024, count - start), &out[start])

    def panels(self, const int64_t[::1] candidates, int n_threads):
        """The candidates, packed for `search`, with a spare panel for it to prefetch."""
        cdef Py_ssize_t i, count = candidates.shape[0], n_panels = (count + PANEL - 1) // PANEL
        packed = aligned_zeros(n_panels + 1, self.space.runs * (self.space.depth + 1) * PANEL)
        cdef float[:, ::1] out = packed
        for i in prange(n_panels, nogil=True, num_threads=n_threads):
            pack(&self.space, &candidates[i * PANEL], min(PANEL, count - i * PANEL), False, &out[i, 0])
        return packed

    def search(
        self,
        const int64_t[::1] queries,
        const int64_t[::1] candidates,
        const float[:, ::1] panels,
        int32_t[:, ::1] ids,
        float[:, ::1] scores,
        int n_threads,
    ):
        """Find each query's best candidates but itself. Returns how many pairs had to be scored exactly."""
        cdef Py_ssize_t n = ids.shape[1], size = self.space.runs * (self.space.depth + 1)
        cdef Py_ssize_t block, first, count, i, n_blocks = (queries.shape[0] + BLOCK - 1) // BLOCK
        cdef int thread, team = max(1, min(n_threads, n_blocks))
        cdef int64_t scored = 0
        cdef float[:, ::1] scratch = aligned_zeros(team, BLOCK * (STRIDE + size))
        cdef uint64_t[:, ::1] heaps = np.empty((team, (BLOCK + 1) * n + 1), np.uint64)
        for block in prange(n_blocks, nogil=True, num_threads=team, schedule="dynamic"):
            thread = threadid()
            first = block * BLOCK
            count = min(BLOCK, queries.shape[0] - first)
            scored += search_block(
                &self.space,
                &queries[first],
                count,
                &candidates[0],
                candidates.shape[0],
                &panels[0, 0],
                &scratch[thread, 0],
                &heaps[thread, 0],
                n,
            )
            for i in range(count):
                drain(&heaps[thread, i * n], n, &ids[first + i, 0], &scores[first + i, 0])
        return scored


# Sparse vectors, as CSR with sorted indices. Terms are exact in float64 and are added in the order of their
# contexts, so `sparse_pairs` and `sparse_block` agree to the bit.

cdef inline double term(double a, double b, bint hindle) noexcept nogil:
    if not hindle:
        return a * b
    return min(fabs(a), fabs(b)) if a * b > 0 else 0


cdef inline double sparse_sum(
    const float *spread, const int32_t *indices, const float *values, Py_ssize_t size, bint hindle
) noexcept nogil:
    """Four sums at a time, so that none waits for the one before."""
    cdef double[4] totals = [0, 0, 0, 0]
    cdef Py_ssize_t i, lane, whole = 0 if hindle else size - size % 4
    for i in range(0, whole, 4):
        for lane in range(4):
            totals[lane] += term(spread[indices[i + lane]], values[i + lane], False)
    for i in range(whole, size):
        totals[0] += term(spread[indices[i]], values[i], hindle)
    return totals[0] + totals[1] + totals[2] + totals[3]


def sparse_pairs(
    const int64_t[::1] indptr,
    const int32_t[::1] indices,
    const float[::1] values,
    Py_ssize_t n_contexts,
    bint hindle,
    const int64_t[::1] first,
    const int64_t[::1] second,
    float[::1] out,
    int n_threads,
):
    """The product of each pair of rows, or their similarity by Hindle.

    A thread spreads a first row out once for a run of pairs, so each costs only the length of its second row.
    """
    cdef Py_ssize_t piece, pair, held, i
    cdef float *spread
    cdef float[:, ::1] spreads = np.zeros((n_threads, n_contexts + 16), np.float32)
    for piece in prange((out.shape[0] + 4095) // 4096, nogil=True, num_threads=n_threads, schedule="dynamic"):
        spread = &spreads[threadid(), 0]
        pair = piece * 4096
        while pair < min(out.shape[0], (piece + 1) * 4096):
            held = first[pair]
            for i in range(indptr[held], indptr[held + 1]):
                spread[indices[i]] = values[i]
            while pair < min(out.shape[0], (piece + 1) * 4096) and first[pair] == held:
                i = indptr[second[pair]]
                out[pair] = <float>sparse_sum(spread, &indices[i], &values[i], indptr[second[pair] + 1] - i, hindle)
                pair = pair + 1
            for i in range(indptr[held], indptr[held + 1]):
                spread[indices[i]] = 0


def sparse_block(
    const int64_t[::1] indptr,
    const int32_t[::1] indices,
    const float[::1] values,
    const int64_t[::1] context_indptr,
    const int32_t[::1] context_words,
    const float[::1] context_values,
    bint hindle,
    const int64_t[::1] rows,
    float[:, ::1] out,
    int n_threads,
):
    """The same for `rows` against every row, by way of the transposed matrix."""
    cdef Py_ssize_t row, i, j
    cdef double value
    cdef double *total
    cdef double[:, ::1] totals = np.zeros((n_threads, out.shape[1] + 8))
    for row in prange(rows.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic"):
        total = &totals[threadid(), 0]
        for i in range(indptr[rows[row]], indptr[rows[row] + 1]):
            value = values[i]
            for j in range(context_indptr[indices[i]], context_indptr[indices[i] + 1]):
                total[context_words[j]] += term(value, context_values[j], hindle)
        for j in range(out.shape[1]):
            out[row, j] = <float>total[j]
            total[j] = 0


def sparse_top(
    const int64_t[::1] indptr,
    const int32_t[::1] indices,
    const float[::1] values,
    const int64_t[::1] context_indptr,
    const int32_t[::1] context_words,
    const float[::1] context_values,
    const int64_t[::1] rows,
    Py_ssize_t n_words,
    int32_t[:, ::1] ids,
    float[:, ::1] scores,
    int n_threads,
):
    """The other words with the largest products with each of `rows`, in time that follows the products alone.

    The values are positive.
    """
    cdef Py_ssize_t row, i, j, n_met, n = ids.shape[1]
    cdef int32_t word
    cdef float value
    cdef float *total
    cdef int32_t *met
    cdef uint64_t *heap
    cdef float[:, ::1] totals = np.zeros((n_threads, n_words + 16), np.float32)
    cdef int32_t[:, ::1] all_met = np.empty((n_threads, n_words + 16), np.int32)
    cdef uint64_t[:, ::1] heaps = np.empty((n_threads, n + 8), np.uint64)
    for row in prange(rows.shape[0], nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=16):
        total, met, heap, n_met = &totals[threadid(), 0], &all_met[threadid(), 0], &heaps[threadid(), 0], 0
        for i in range(indptr[rows[row]], indptr[rows[row] + 1]):
            value = values[i]
            for j in range(context_indptr[indices[i]], context_indptr[indices[i] + 1]):
                word = context_words[j]
                met[n_met] = word
                n_met = n_met + (total[word] == 0)
                total[word] += max(value * context_values[j], FLT_MIN)
        total[rows[row]] = 0
        memset(heap, 0, n * sizeof(uint64_t))
        for i in range(n_met):
            offer(heap, n, total[met[i]], met[i])
            total[met[i]] = 0
        drain(heap, n, &ids[row, 0], &scores[row, 0])


def weigh(
    const int64_t[::1] indptr, const int32_t[::1] indices, float[::1] counts, const float[::1] log_shares,
    const float[::1] importance, float power, int n_threads,
):
    """In place: positive PMI x log(1 + count)^power x importance, with each row at unit length."""
    cdef Py_ssize_t row, i
    cdef double total, squares
    cdef float count, log_total
    cdef float[:, ::1] small = np.array([np.log(np.arange(SMALL).clip(1)), np.log1p(np.arange(SMALL)) ** power], np.float32)
    for row in prange(indptr.shape[0] - 1, nogil=True, num_threads=n_threads, schedule="dynamic", chunksize=64):
        total, squares = 0, 0
        for i in range(indptr[row], indptr[row + 1]):
            total = total + counts[i]
        log_total = log(total)
        for i in range(indptr[row], indptr[row + 1]):
            count = counts[i]
            if count < SMALL and count == <int>count:
                count = max(small[0, <int>count] - log_total - log_shares[indices[i]], 0) * small[1, <int>count]
            else:
                count = max(log(count) - log_total - log_shares[indices[i]], 0) * pow(log(1 + count), power)
            counts[i] = count * importance[indices[i]]
            squares = squares + counts[i] * counts[i]
        count = 1 / sqrt(squares + 1e-30)
        for i in range(indptr[row], indptr[row + 1]):
            counts[i] *= count
