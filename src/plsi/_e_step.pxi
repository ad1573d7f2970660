# The walk over one item's non-zeros, where nearly all of a fit's time goes. Part of _em.pyx.

cdef enum:
    LINE = 16  # floats in a cache line
    BATCH = 64  # non-zeros whose addresses, weights and logarithms are computed together

cdef struct Walk:
    const int64_t *indptr
    const int32_t *indices
    const float *data
    int64_t nnz
    const float *other
    const float *scale
    Py_ssize_t width
    int ahead  # how many non-zeros ahead vectors are prefetched: as many as the first-level cache can spare
    bint scoring  # whether the objective is wanted

cdef float LANE[BATCH]
LANE[:] = list(range(BATCH))


cdef Walk walk_over(matrix, const float[:, ::1] other, const float[::1] scale, bint scoring):
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    cdef Py_ssize_t width = other.shape[1]
    cdef int ahead = max(4, min(BATCH, 3072 // width))
    return Walk(
        &indptr[0], &indices[0], &data[0], data.shape[0], &other[0, 0], &scale[0], width, ahead, scoring
    )


cdef inline void dots(
    const vec *own, const float **b, const float **soon, size_t lines, float *out
) noexcept nogil:
    """out[i] = own . b[i] for four vectors, while two later ones are fetched."""
    cdef vec a, d0 = vset(0), d1 = vset(0), d2 = vset(0), d3 = vset(0)
    cdef const float *b0 = b[0]
    cdef const float *b1 = b[1]
    cdef const float *b2 = b[2]
    cdef const float *b3 = b[3]
    cdef const float *n0 = soon[0]
    cdef const float *n1 = soon[1]
    cdef size_t line, lane, j
    for line in range(lines):
        prefetch(n0 + line * LINE)
        prefetch(n1 + line * LINE)
        for lane in range(LINE // WIDTH):
            j = line * LINE + lane * WIDTH
            a = own[j // WIDTH]
            d0 = vfma(a, vload(b0 + j), d0)
            d1 = vfma(a, vload(b1 + j), d1)
            d2 = vfma(a, vload(b2 + j), d2)
            d3 = vfma(a, vload(b3 + j), d3)
    vsum4(out, d0, d1, d2, d3)


cdef inline void add_scaled(
    vec *sums, const float **b, const float **soon, size_t lines, const float *ratio
) noexcept nogil:
    """sums += ratio[i] b[i] for four vectors, while two later ones are fetched."""
    cdef vec r0 = vset(ratio[0]), r1 = vset(ratio[1]), r2 = vset(ratio[2]), r3 = vset(ratio[3]), x
    cdef const float *b0 = b[0]
    cdef const float *b1 = b[1]
    cdef const float *b2 = b[2]
    cdef const float *b3 = b[3]
    cdef const float *n0 = soon[0]
    cdef const float *n1 = soon[1]
    cdef size_t line, lane, j
    for line in range(lines):
        prefetch(n0 + line * LINE)
        prefetch(n1 + line * LINE)
        for lane in range(LINE // WIDTH):
            j = line * LINE + lane * WIDTH
            x = vfma(r0, vload(b0 + j), sums[j // WIDTH])
            x = vfma(r1, vload(b1 + j), x)
            x = vfma(r2, vload(b2 + j), x)
            sums[j // WIDTH] = vfma(r3, vload(b3 + j), x)


cdef inline double gather(
    const Walk *s, int64_t p, int64_t end, int64_t then, const vec *own, float unit, vec *sums, size_t lines
) noexcept nogil:
    """Add weight / (own . b) times b to sums for each non-zero. Returns sum weight log2(own . b).

    The non-zeros are p to end, and those from `then` on come next.
    """
    cdef const float *b[BATCH]
    cdef const float *soon[BATCH]
    cdef float weight[BATCH]
    cdef float dot[BATCH]
    cdef float ratio[BATCH]
    cdef const float *counts
    cdef const int32_t *now
    cdef vec d, logs
    cdef double total = 0
    cdef Py_ssize_t width = lines * LINE, ahead = s.ahead, i, j, n, quads, vectors
    while p < end:
        n = min(end - p, BATCH)
        quads = (n + 3) >> 2
        vectors = (4 * quads + WIDTH - 1) // WIDTH
        now = s.indices + p
        counts = s.data + p
        if max(p, then) + 2 * BATCH <= s.nnz:
            # Reading on into the next item's non-zeros spares a special case: they get weight 0 below.
            for i in range(4 * quads):
                b[i] = s.other + now[i] * width
                soon[i] = s.other + now[i + ahead] * width
            if then != end and p + n == end:
                for i in range(min(ahead, n)):
                    soon[n - min(ahead, n) + i] = s.other + s.indices[then + i] * width
        else:
            for i in range(BATCH):
                b[i] = soon[i] = s.other + now[min(i, n - 1)] * width
                weight[i] = counts[min(i, n - 1)]
            counts = weight
        for i in range(vectors):
            d = vmul(vload(counts + i * WIDTH), vset(unit))
            vstore(weight + i * WIDTH, vwhere_less(vload(LANE + i * WIDTH), vset(n), d, vset(0)))
        # Each quad's dot products overlap the last one's division, which would otherwise be waited for.
        for i in range(quads + 1):
            if i < quads:
                dots(own, b + 4 * i, soon + max(0, 4 * i - 2), lines, dot + 4 * i)
                for j in range(4):
                    ratio[4 * i + j] = weight[4 * i + j] / dot[4 * i + j]
            if i > 0:
                add_scaled(sums, b + 4 * i - 4, soon + min(4 * i, 4 * quads - 2), lines, ratio + 4 * i - 4)
        if s.scoring:
            logs = vset(0)
            for i in range(vectors):
                d = vwhere_less(vload(LANE + i * WIDTH), vset(n), vload(dot + i * WIDTH), vset(1))
                logs = vfma(vload(weight + i * WIDTH), vlog2(d), logs)
            total += vsum(logs)
        p += n
    return total


cdef inline double expect(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, float unit, float *out,
    vec *scaled, vec *sums, size_t lines
) noexcept nogil:
    cdef size_t i, vectors = lines * (LINE // WIDTH)
    cdef double objective
    for i in range(vectors):
        scaled[i] = vmul(vload(own + i * WIDTH), vload(s.scale + i * WIDTH))
        sums[i] = vsub(scaled[i], scaled[i])  # a plain 0 would be compiled to a slow memset
    objective = gather(s, p, end, then, scaled, unit, sums, lines)
    for i in range(vectors):
        vstore(out + i * WIDTH, vfma(scaled[i], sums[i], vload(out + i * WIDTH)))
    return objective


cdef inline bint in_registers(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, float unit, float *out,
    double *objective, size_t lines
) noexcept nogil:
    """Do the work if vectors have this constant length, and two of them fit the registers."""
    cdef vec scaled[16]
    cdef vec sums[16]
    if 2 * lines * LINE > REGISTERS * WIDTH or <size_t>s.width != lines * LINE:
        return False
    objective[0] = expect(s, p, end, then, own, unit, out, scaled, sums, lines)
    return True


cdef double e_step(
    const Walk *s, int64_t p, int64_t end, int64_t then, const float *own, double total, float *out,
    float *work
) noexcept nogil:
    """Add to `out` the expected counts of non-zeros p to end, over their item's `total`.

    Returns their part of the objective. `work` is two vectors long.
    """
    cdef float unit = 1 / total
    cdef double bits
    if not (
        in_registers(s, p, end, then, own, unit, out, &bits, 1)
        or in_registers(s, p, end, then, own, unit, out, &bits, 2)
        or in_registers(s, p, end, then, own, unit, out, &bits, 3)
        or in_registers(s, p, end, then, own, unit, out, &bits, 4)
        or in_registers(s, p, end, then, own, unit, out, &bits, 5)
        or in_registers(s, p, end, then, own, unit, out, &bits, 6)
        or in_registers(s, p, end, then, own, unit, out, &bits, 7)
        or in_registers(s, p, end, then, own, unit, out, &bits, 8)
        or in_registers(s, p, end, then, own, unit, out, &bits, 10)
        or in_registers(s, p, end, then, own, unit, out, &bits, 13)
        or in_registers(s, p, end, then, own, unit, out, &bits, 16)
    ):
        bits = expect(s, p, end, then, own, unit, out, <vec *>work, <vec *>(work + s.width), s.width // LINE)
    return bits * total * M_LN2


cdef inline double whole_e_step(
    const Walk *s, Py_ssize_t item, const float *own, double total, float *work
) noexcept nogil:
    """Leave an item's expected counts in the first of three vectors."""
    cdef int64_t end = s.indptr[item + 1]
    memset(work, 0, s.width * sizeof(float))
    return e_step(s, s.indptr[item], end, end, own, total, work, work + s.width)


cdef inline void fetch(const float *vector, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t line
    for line in range(width // LINE):
        prefetch(vector + line * LINE)


cdef inline void claim(const float *vector, Py_ssize_t width) noexcept nogil:
    """Fetch for writing. Other cores have read the old values, and may be a long way off."""
    cdef Py_ssize_t line
    for line in range(width // LINE):
        prefetch_to_write(vector + line * LINE)
