# The walk over one item's non-zeros, where nearly all of a fit's time goes. Part of _em.pyx.

cdef enum:
    LINE = 16  # floats in a cache line
    MAX_BATCH = 64

cdef struct Walk:
    const int64_t *indptr
    const int32_t *indices
    const float *data
    int64_t nnz
    const float *other
    const float *scale
    Py_ssize_t width
    int batch  # non-zeros taken together: as many as stay in the first-level cache between their two uses
    bint scoring  # whether the objective is wanted

cdef struct Span:  # non-zeros of one item
    int64_t start
    int64_t end
    int64_t then  # where the next span starts

cdef float LANE[MAX_BATCH]
LANE[:] = list(range(MAX_BATCH))


cdef Walk walk_over(matrix, const float[:, ::1] other, const float[::1] scale, bint scoring):
    cdef const int64_t[::1] indptr = matrix.indptr
    cdef const int32_t[::1] indices = matrix.indices
    cdef const float[::1] data = matrix.data
    cdef Py_ssize_t width = other.shape[1]
    cdef int batch = 64 if width <= 64 else 32 if width <= 128 else 16 if width <= 384 else 8 if width <= 640 else 4
    return Walk(
        &indptr[0], &indices[0], &data[0], data.shape[0], &other[0, 0], &scale[0], width, batch, scoring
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
    const Walk *s, Span span, const vec *own, float unit, vec *sums, size_t lines
) noexcept nogil:
    """Add weight / (own . b) times b to sums for each non-zero. Returns sum weight log2(own . b).

    Each batch prefetches the next one's vectors, and the last one those of the next span.
    """
    cdef const float *b[MAX_BATCH]
    cdef const float *soon[MAX_BATCH]
    cdef float padded[MAX_BATCH]
    cdef float dot[MAX_BATCH]
    cdef float ratio[MAX_BATCH]
    cdef const float *weight
    cdef const int32_t *now
    cdef const int32_t *later
    cdef vec w, d, lane, logs
    cdef double total = 0
    cdef int64_t p = span.start, end = span.end, then = span.then
    cdef Py_ssize_t width = lines * LINE, i, n, quads
    while p < end:
        n = min(end - p, s.batch)
        quads = (n + 3) >> 2
        now = s.indices + p
        later = now + s.batch if then == end or p + n < end else s.indices + then
        weight = s.data + p
        if max(p, then) + 2 * MAX_BATCH <= s.nnz:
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
            dots(own, b + 4 * i, soon + 2 * i, lines, dot + 4 * i)
        logs = vset(0)
        for i in range((4 * quads + WIDTH - 1) // WIDTH):
            lane = vload(LANE + i * WIDTH)
            w = vwhere_less(lane, vset(n), vmul(vload(weight + i * WIDTH), vset(unit)), vset(0))
            d = vwhere_less(lane, vset(n), vload(dot + i * WIDTH), vset(1))
            vstore(ratio + i * WIDTH, vdiv(w, d))
            if s.scoring:
                logs = vfma(w, vlog2(d), logs)
        for i in range(quads):
            add_scaled(sums, b + 4 * i, soon + 2 * (quads + i), lines, ratio + 4 * i)
        total += vsum(logs)
        p += n
    return total


cdef inline double expect(
    const Walk *s, Span span, const float *own, float unit, float *out, vec *scaled, vec *sums, size_t lines
) noexcept nogil:
    cdef size_t i, vectors = lines * (LINE // WIDTH)
    cdef double objective
    for i in range(vectors):
        scaled[i] = vmul(vload(own + i * WIDTH), vload(s.scale + i * WIDTH))
        sums[i] = vset(0)
    objective = gather(s, span, scaled, unit, sums, lines)
    for i in range(vectors):
        vstore(out + i * WIDTH, vfma(scaled[i], sums[i], vload(out + i * WIDTH)))
    return objective


cdef inline bint in_registers(
    const Walk *s, Span span, const float *own, float unit, float *out, double *objective, size_t lines
) noexcept nogil:
    """Do the work if vectors have this constant length, and two of them fit the registers."""
    cdef vec scaled[16]
    cdef vec sums[16]
    if 2 * lines * LINE > REGISTERS * WIDTH or <size_t>s.width != lines * LINE:
        return False
    objective[0] = expect(s, span, own, unit, out, scaled, sums, lines)
    return True


cdef double e_step(const Walk *s, Span span, const float *own, double total, float *out, float *work) noexcept nogil:
    """Add to `out` the expected counts of a span, over its item's `total`. Returns its part of the objective.

    `work` is two vectors long.
    """
    cdef float unit = 1 / total
    cdef double bits
    if not (
        in_registers(s, span, own, unit, out, &bits, 1)
        or in_registers(s, span, own, unit, out, &bits, 2)
        or in_registers(s, span, own, unit, out, &bits, 3)
        or in_registers(s, span, own, unit, out, &bits, 4)
        or in_registers(s, span, own, unit, out, &bits, 5)
        or in_registers(s, span, own, unit, out, &bits, 6)
        or in_registers(s, span, own, unit, out, &bits, 7)
        or in_registers(s, span, own, unit, out, &bits, 8)
        or in_registers(s, span, own, unit, out, &bits, 10)
        or in_registers(s, span, own, unit, out, &bits, 13)
        or in_registers(s, span, own, unit, out, &bits, 16)
    ):
        bits = expect(s, span, own, unit, out, <vec *>work, <vec *>(work + s.width), s.width // LINE)
    return bits * total * M_LN2


cdef inline double whole_e_step(
    const Walk *s, Py_ssize_t item, const float *own, double total, float *work
) noexcept nogil:
    """Leave an item's expected counts in the first of three vectors."""
    memset(work, 0, s.width * sizeof(float))
    return e_step(s, Span(s.indptr[item], s.indptr[item + 1], s.indptr[item + 1]), own, total, work, work + s.width)


cdef inline void fetch(const float *vector, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t line
    for line in range(width // LINE):
        prefetch(vector + line * LINE)
